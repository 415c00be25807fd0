"""Runs test262, the ECMAScript conformance suite: `python -m tests.test262 --help`."""
