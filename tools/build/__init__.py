"""Turns the Cython modules into one shared library."""
