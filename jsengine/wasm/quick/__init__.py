"""A function's steps (wasm/steps.pxd) as low-level instructions, for the quick back end."""
