"""Loads the compiler and LLVM, on the compiler's thread, without keeping the GIL from anyone for long."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import FrameType

from jsengine.backend.worker import Abandoned, give_way


@cache
def load_compiler(module: str, is_exiting: Callable[[], bool]) -> Callable[[bytes], object]:
    """That module's function that compiles a request; it gives None for one that it cannot."""

    def give_way_at_call(frame: FrameType, event: str, argument: object) -> None:
        try:
            give_way()
        except Abandoned:
            # A fork must wait for the imports to end. An exit cuts them short, between modules.
            if is_exiting() and frame.f_code.co_name == "<module>":
                raise

    sys.settrace(give_way_at_call)
    try:
        from jsengine.backend.llvm import is_supported

        compile_request = import_module(module).compile_request
    except (ImportError, OSError):
        return lambda request: None
    finally:
        sys.settrace(None)
    return compile_request if is_supported() else lambda request: None
