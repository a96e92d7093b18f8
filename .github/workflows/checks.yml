name: Checks

on:
  push:
  pull_request:
  # There is no lock file, so the weekly run meets the newest dependencies.
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        python: ["3.10", "3.13"]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: bash .ci/run

  lowest-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - run: pip install uv && uv venv && uv pip install --resolution lowest-direct -e ".[test]"
      - run: .venv/bin/pytest
        env:
          REQUIRE_BROWSER: "1"

  # The usual run tries 50 fixed examples for each property. This one tries 2,000 new ones.
  deep-properties:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install -e ".[test]" && pytest -m hypothesis
        env:
          HYPOTHESIS_PROFILE: deep

  # Each reference solution is changed in many small ways, and its checks must notice.
  mutation:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install -e ".[test]" && python tests/mutation
      - run: pytest tests/test_exercises.py
        env:
          EVERY_CHECK: "1"

  # The declared ranges stop short of new major versions. This shows early what those will break.
  next-sdk:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - run: pip install -e ".[test]" && pip install --upgrade anthropic jupyterlab ipywidgets ipykernel
      - run: pytest
        env:
          REQUIRE_BROWSER: "1"
