"""Loads the compiler and LLVM, on the compiler's thread, without keeping the GIL from anyone for long."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import FrameType

from jsengine.backend.worker import Abandoned, give_way


def has_code_generator() -> bool:
    try:
        from jsengine.backend.llvm import is_supported
    except (ImportError, OSError):
        return False
    return is_supported()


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
        return import_module(module).compile_request if has_code_generator() else lambda request: None
    finally:
        sys.settrace(None)
