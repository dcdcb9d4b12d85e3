# Tells actionlint the GPU runner's label. If you use it, copy this to .github/.
self-hosted-runner:
  labels: [gpu]
