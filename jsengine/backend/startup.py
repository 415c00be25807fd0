"""Loads LLVM and what uses it, on the compiler's thread, without keeping the GIL from anyone for long."""

import os
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import FrameType, ModuleType

from jsengine.backend.worker import Abandoned, give_way, load_without_gil


def has_code_generator() -> bool:
    try:
        from llvmlite import utils

        load_without_gil(
            os.fsencode(os.path.join(os.path.dirname(utils.__file__), "binding", utils.get_library_name()))
        )
        from jsengine.backend.llvm import is_supported
    except (ImportError, OSError):
        return False
    return is_supported()


@cache
def load_compiler(module: str, is_exiting: Callable[[], bool]) -> ModuleType | None:
    """None where LLVM cannot be used."""

    def give_way_at_call(frame: FrameType, event: str, argument: object) -> None:
        try:
            give_way()
        except Abandoned:
            # A fork must wait for the imports to end. An exit cuts them short, between modules.
            if is_exiting() and frame.f_code.co_name == "<module>":
                raise

    sys.settrace(give_way_at_call)
    try:
        return import_module(module) if has_code_generator() else None
    finally:
        sys.settrace(None)
