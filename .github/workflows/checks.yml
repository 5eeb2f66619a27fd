name: Checks
on: [push, pull_request]
permissions:
  contents: read
jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # The tests never download, so the case studies' data is fetched first.
      - run: pip install . && teachreg fetch
      - run: bash .ci/run

  # The tests that need no browser, on the systems that most students have.
  elsewhere:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      PYTHONUTF8: "1" # for the tests' own files; tests/test_encodings.py sets Windows' encodings itself
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install -e ".[test]"
      - run: teachreg fetch
      - run: pytest --nbval -n auto --ignore tests/browser
