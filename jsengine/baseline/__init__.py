"""The baseline tier: machine code for warm functions, copied from stencils."""
