name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  LINKLAB_DATA: ${{ github.workspace }}/build/data

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest, macos-15-intel]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: actions/cache@v4
        with:
          path: build/data
          key: data-${{ runner.os }}-${{ hashFiles('data/downloads.csv') }}
      - run: python tasks.py python -c "import helpers; helpers.fill_cache()"
      - run: python tasks.py test

  browser:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python tasks.py python -c "import helpers; helpers.fill_cache()"
      - run: make test-browser

  # These can break with no commit: a file moves, or a library has a new release.
  downloads:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Fetch every URL into an empty cache, and check its SHA-256
        run: python tasks.py python -c "import helpers; helpers.fill_cache()"

  installs:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        target: [test-install, test-versions]
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: |
            3.11
            3.13
            3.14
      - run: python tasks.py python -c "import helpers; helpers.fill_cache()"
      - run: make ${{ matrix.target }}
        env:
          LINKLAB_NEWEST: "3.14"
