name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      # Ubuntu's own Chromium is a snap, and the runner has Chrome.
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy && rustup default 1.95
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/dohyo-ci
            ~/.cache/huggingface
            ~/.cargo/registry
          key: ci-${{ hashFiles('Cargo.lock') }}
          restore-keys: ci-
      - run: .ci/run
