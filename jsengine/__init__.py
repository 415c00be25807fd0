"""A JavaScript engine for Python programs."""

from jsengine import _loader as _loader

# isort: split
from jsengine import host as _host
from jsengine.api.context import Context, Isolate
from jsengine.api.errors import (
    ClosedError,
    CrashError,
    Error,
    FormatError,
    JSError,
    JSSyntaxError,
    MemoryLimitError,
    Terminated,
    TimeLimitError,
)
from jsengine.api.markers import BigInt, undefined
from jsengine.api.values.handles import JSArray, JSBuffer, JSFunction, JSObject, JSPromise, JSSymbol, to_python

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine import inspector as inspector
    from jsengine.api.cell import Cell
    from jsengine.api.script import Script
    from jsengine.api.snapshot import Snapshot
    from jsengine.sandbox.reviving import Uncopied
    from jsengine.sandbox.sandbox import Sandbox

__version__ = "0.1.0"
__all__ = [
    "BigInt",
    "Cell",
    "ClosedError",
    "Context",
    "CrashError",
    "Error",
    "FormatError",
    "Isolate",
    "JSArray",
    "JSBuffer",
    "JSError",
    "JSFunction",
    "JSObject",
    "JSPromise",
    "JSSymbol",
    "JSSyntaxError",
    "MemoryLimitError",
    "Sandbox",
    "Script",
    "Snapshot",
    "Terminated",
    "TimeLimitError",
    "Uncopied",
    "to_python",
    "undefined",
]

Context._host_package = _host


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext jsengine` calls, to add `%%js` and `%%ts`."""
    from jsengine.cli.notebook import register_magics

    register_magics(shell)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """These are imported on first use, which keeps them out of every other program's start."""
        if name == "inspector":
            return __import__(f"{__name__}.{name}", fromlist=[name])
        if name == "Cell":
            from jsengine.api.cell import Cell

            return Cell
        if name in ("Script", "Snapshot"):
            from jsengine.api import snapshot

            return globals().setdefault(name, getattr(snapshot, name))
        if name in ("Sandbox", "Uncopied"):
            from jsengine.sandbox import reviving, sandbox

            return globals().setdefault(name, getattr(sandbox if name == "Sandbox" else reviving, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
