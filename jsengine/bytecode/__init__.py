"""The bytecode format, its generator and its passes."""
