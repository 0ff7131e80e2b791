# This workflow has not been run.
name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The Linux bundle runs only where glibc is at least as new as its builder's.
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Qt's system libraries, and pandoc
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 \
            libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 fonts-dejavu-core pandoc
      - name: Install
        run: python -m pip install -e ".[test]"
      - name: Test
        run: python -m pytest -n 2
      - name: Build and check the bundle
        run: python packaging/bundle.py
      - uses: actions/upload-artifact@v7
        with:
          name: spinshelf-${{ matrix.os }}
          path: dist/spinshelf-*
          if-no-files-found: error
