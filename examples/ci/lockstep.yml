# Parity on the emulator for every pull request, and parity and the gate on a card for trusted ones.
# Copy to .github/workflows/.
name: Lockstep

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  emulator:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - name: Install packages
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates git cmake g++ ninja-build \
            libbenchmark-dev libboost-context-dev libcli11-dev libfmt-dev libhwy-dev \
            libpugixml-dev libssl-dev libtbb-dev nlohmann-json3-dev zlib1g-dev
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build
        run: |
          cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
          cmake --build build --target parity
      - name: Check
        run: |
          mkdir results
          build/parity check --require emulator \
            --out results/check.json --junit results/check.xml --failures results/failures
      - name: Report
        if: ${{ !cancelled() && hashFiles('results/*.json') != '' }}
        run: |
          build/parity report results/*.json -o results/report.html || true
          build/parity report results/*.json >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: emulator
          path: results
          overwrite: true

  gpu:
    # A fork can edit this line away, so also require approval of its runs in the settings.
    if: >-
      github.event_name != 'pull_request' ||
      github.event.pull_request.head.repo.full_name == github.repository
    needs: emulator
    # It has the packages above, and nvcc on its path. Give it no other work while it is timing.
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 60
    env:
      CARD: 0
      CUDAARCHS: native
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build
        run: |
          cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
          cmake --build build --target parity
      - name: Check
        run: |
          mkdir results
          build/parity check --require cuda --device "$CARD" \
            --out results/check.json --junit results/check.xml --failures results/failures
      - name: Bench
        run: build/parity bench --device "$CARD" --out results/bench.json
      # To move the baseline, commit this job's bench.json as baseline.json.
      - name: Gate
        run: build/parity gate baseline.json results/bench.json | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Report
        if: ${{ !cancelled() && hashFiles('results/*.json') != '' }}
        run: |
          build/parity report results/*.json -o results/report.html || true
          build/parity report results/*.json >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: gpu
          path: results
          overwrite: true
