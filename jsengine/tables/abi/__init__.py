"""All that compiled code knows of the engine, apart from opcodes and cells.

Each row names its *home*, a module below `jsengine`. The build writes a home's structs and constants to
`<home>_gen.pxi`, which its `.pxd` includes. Stencils and the optimizers read offsets and values from the rows, and the
C compiler checks that it agrees with them (tools/generate/abi.py).
"""
