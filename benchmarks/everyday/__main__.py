"""Prints the nanoseconds for each item of each operation beside those of Node 26, at two sizes."""

import sys
from pathlib import Path

from benchmarks.families.comparison import compare_with_node

for size in (100, 10000):
    print(f"{size:,} items")
    compare_with_node(Path(__file__).with_name("cases.js"), size, sys.argv[1:])
