name: Test and bundle

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a C library at least as new as the one that it was built with.
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip

      - name: Install Qt's libraries and a display
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libegl1 libgl1 libxkbcommon-x11-0 libxcb-{cursor0,icccm4,keysyms1,shape0,xkb1} \
            fonts-dejavu-core librsvg2-bin poppler-utils xvfb openbox
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --no-progress -y
      - run: python -m pip install -e ".[test,lint,bundle,smoke]"

      - name: Check the source
        if: runner.os == 'Linux'
        run: ruff check . && ruff format --check . && mypy && lint-imports
      - run: python -m pytest -n auto
      - run: python .ci/bundle.py

      - name: Install the bundle
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item dist/*-setup.exe).FullName /S
          "SEPARATRIX_PROGRAM=$env:LOCALAPPDATA\Programs\Separatrix\separatrix.exe" >> $env:GITHUB_ENV
      - name: Smoke test
        run: |
          if [ "$RUNNER_OS" = Linux ]; then
            xvfb-run -s "-screen 0 1280x800x24" sh -c "openbox & python -m pytest tests/bundle/smoke.py"
          else
            python -m pytest tests/bundle/smoke.py
          fi

      - uses: actions/upload-artifact@v4
        with:
          name: Separatrix-${{ runner.os }}
          path: dist/Separatrix-*
          if-no-files-found: error
