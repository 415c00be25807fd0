"""A JavaScript engine for Python programs."""

from jsengine import _loader as _loader

# isort: split
from jsengine import host as _host
from jsengine.api.context import Context, Isolate
from jsengine.api.errors import (
    ClosedError,
    Error,
    JSError,
    JSSyntaxError,
    MemoryLimitError,
    Terminated,
    TimeLimitError,
)
from jsengine.api.handles import JSArray, JSBuffer, JSFunction, JSObject, JSPromise, JSSymbol, to_python
from jsengine.api.markers import BigInt, undefined

__version__ = "0.1.0"
__all__ = [
    "BigInt",
    "ClosedError",
    "Context",
    "Error",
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
    "Terminated",
    "TimeLimitError",
    "to_python",
    "undefined",
]

Context._host_package = _host


def __getattr__(name: str) -> object:
    if name == "inspector":
        return __import__(f"{__name__}.{name}", fromlist=[name])
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
