# A long check, shared among machines and merged into one report. Copy to .github/workflows/.
name: Lockstep shards

on:
  schedule:
    - cron: 17 3 * * *
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  CASES: 10000
  PACKAGES: >-
    ca-certificates git cmake g++ ninja-build libbenchmark-dev libboost-context-dev libcli11-dev
    libfmt-dev libhwy-dev libpugixml-dev libssl-dev libtbb-dev nlohmann-json3-dev zlib1g-dev

jobs:
  shard:
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - name: Install packages
        run: |
          apt-get update
          xargs apt-get install --yes --no-install-recommends <<<"$PACKAGES"
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build
        run: |
          cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
          cmake --build build --target parity
      # Naming the emulator lifts its budget, so that it runs every case.
      - name: Check
        run: |
          mkdir results
          build/parity check --backend emulator --cases "$CASES" --shard "$SHARD/$SHARDS" \
            --out "results/shard-$SHARD.json" --failures results/failures
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: results
          overwrite: true

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - name: Install packages
        run: |
          apt-get update
          xargs apt-get install --yes --no-install-recommends <<<"$PACKAGES"
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build
        run: |
          cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
          cmake --build build --target parity
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
          path: results
      # Fails, after writing both reports, if a shard failed, is missing or is doubled.
      - name: Merge
        run: |
          build/parity report results/shard-*.json -o results/report.html || true
          build/parity report results/shard-*.json >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report
          path: results
          overwrite: true
