"""Python's functions, classes and objects as scripts see them."""
