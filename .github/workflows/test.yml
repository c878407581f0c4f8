name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0  # The upgrade tests pull from each release's commit.
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python run.py test

  # The guards under every way. Only root can be given a system to throw away, and a separate user in it.
  confinement:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: sudo apt-get update && sudo apt-get install -y bubblewrap
      - run: >-
          sudo LABS_EVERY_GUARD=1 LD_LIBRARY_PATH="$LD_LIBRARY_PATH" "$(which python)" run.py test
          tests/grading/test_confinement.py tests/grading/test_container.py

  # The real image in a real engine. GitHub's macOS and Windows machines cannot run Linux containers.
  container:
    strategy:
      fail-fast: false
      matrix:
        engine: [docker, podman]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python run.py test tests/grading/test_container.py -k same_results
        env:
          LABS_TEST_ENGINE: ${{ matrix.engine }}
