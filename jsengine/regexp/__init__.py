"""The regular expression parser, compiler and matcher."""
