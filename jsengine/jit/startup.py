"""Loads the compiler and LLVM, on the compiler's thread, without keeping the GIL from anyone for long."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from jsengine.backend.worker import Abandoned, give_way


def _give_way_at_calls(frame: object, event: str, argument: object) -> None:
    # An import that was cut short would leave half a module behind.
    with suppress(Abandoned):
        give_way()


@cache
def load_compiler() -> Callable[[bytes], object]:
    """The function that compiles a request; it gives None for one that it cannot."""
    sys.settrace(_give_way_at_calls)  # type: ignore[arg-type]
    try:
        from jsengine.backend.llvm import is_supported
        from jsengine.jit.compiler import compile_request
    except (ImportError, OSError):
        return lambda request: None
    finally:
        sys.settrace(None)
    return compile_request if is_supported() else lambda request: None
