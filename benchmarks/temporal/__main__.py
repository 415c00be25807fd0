"""Prints the nanoseconds of each Temporal operation, beside those of Node 26."""

import sys
from pathlib import Path

from benchmarks.families.comparison import compare_with_node

compare_with_node(Path(__file__).with_name("cases.js"), 500, sys.argv[1:])
