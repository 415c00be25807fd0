name: Tests

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/install
      - run: .ci/lint

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04]
        python: ["3.10", "3.11", "3.12", "3.13", "3.14", "3.14t", "3.15"]
        include:
          - { os: ubuntu-24.04-arm, python: "3.13" }
          - { os: macos-15, python: "3.13" }
          - { os: windows-2022, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/install
        with:
          python: ${{ matrix.python }}
      - run: python -m benchmarks.workloads
      - run: python -m pytest --numprocesses=auto --dist=worksteal --ignore=tests/test262

  distributions:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - run: .ci/distributions

  conformance:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm]
        compilers: [{ c: gcc, cpp: g++ }, { c: clang, cpp: clang++ }]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      CC: ${{ matrix.compilers.c }}
      CXX: ${{ matrix.compilers.cpp }}
      JSENGINE_REQUIRE_SUITES: "1"
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/install
      - run: python -m tests.suites test262 wasm-spec node-test
      - run: .ci/run
