"""What each instruction means, stated once in LLVM IR. The validator's types and both compilers come from here."""

from jsengine.wasm.abi import CONTROL_STEPS
from jsengine.wasm.operations import atomic, references, scalar, state, vector

PARTS = (scalar, state, vector, atomic, references)
# By the number of their step.
OPERATIONS = dict(enumerate((each for part in PARTS for each in part.operations()), len(CONTROL_STEPS)))
