"""Plain data from which the build generates code: opcodes, cell layouts, helpers, intrinsics."""
