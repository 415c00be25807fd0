name: Install
description: Builds the engine in place, with the tools that test it.

inputs:
  python:
    description: The CPython version.
    default: "3.13"

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v7
      with:
        python-version: ${{ inputs.python }}
    - run: python -m pip install -e ".[test,lint]"
      shell: bash
