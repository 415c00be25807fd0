"""ECMA-402, on ICU: a file for each object of the specification, and a few for what they share."""
