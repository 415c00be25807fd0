"""The only door to llvmlite."""
