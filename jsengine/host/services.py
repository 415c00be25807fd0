"""The services of one context, each started when it is first needed.

They are handed the context at each call and do not keep it, so that it is freed as soon as its last reference goes.

A host script, such as web/url.js, evaluates to `(host, load) => exports`. `host` has what `lend(services)`
of the Python module beside it returns, and `load("web/url")` gives a script's exports. Host scripts share their realm
with untrusted ones, so every permission is checked in Python.
"""

from __future__ import annotations

import os
import sys

from jsengine.api import primitives
from jsengine.api.errors import JSError
from jsengine.api.markers import Verbatim
from jsengine.api.modules import mentioned_builtins
from jsengine.api.outside import OUTSIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from jsengine.api.context import Context
    from jsengine.api.options import Options
    from jsengine.api.values.handles import Handle
    from jsengine.host.cells import Cells, Output
    from jsengine.host.loop.event_loop import EventLoop
    from jsengine.host.modules import Modules
    from jsengine.host.node.fs_system import FileSystem
    from jsengine.host.source_maps import SourceMaps

SCRIPTS_FOLDER = os.path.dirname(__file__)
STRICT = '"use strict";'
# Scripts call `load` on hot paths, so only the first call for a name comes to Python.
REMEMBERING = "(load, loaded = { __proto__: null }) => (name) => loaded[name] ??= load(name)"
LOGGING_LEVELS = {"debug": 10, "log": 20, "info": 20, "warn": 30, "error": 40}


def print_line(level: str, text: str) -> None:
    stream = sys.stderr if level in ("warn", "error") else sys.stdout
    if stream is None:
        return
    try:
        stream.write(text + "\n")
    except UnicodeEncodeError:
        stream.write(text.encode(stream.encoding, "backslashreplace").decode(stream.encoding) + "\n")


class Services:
    def __init__(self, options: Options, script_of_global: Mapping[str, str]) -> None:
        self.options = options
        self._script_of_global = script_of_global
        # If set, gets the errors that nobody caught in place of the console.
        self.on_uncaught: Callable[[BaseException], None] | None = None
        # A debugger's, which hears of them too.
        self.uncaught_watcher: Callable[[BaseException, str], None] | None = None
        self._started: dict[str, Any] = {}
        # The Python functions that scripts have been given, by group and by name.
        self._lent: dict[str, dict[str, Any]] = {}

    @property
    def loop(self) -> EventLoop:
        if "loop" not in self._started:
            from jsengine.host.loop.event_loop import EventLoop

            self._started.setdefault("loop", EventLoop())
        return self._started["loop"]

    @property
    def modules(self) -> Modules:
        if "modules" not in self._started:
            from jsengine.host.modules import Modules

            self._started.setdefault("modules", Modules(self.options))
        return self._started["modules"]

    @property
    def files(self) -> FileSystem:
        if "files" not in self._started:
            from jsengine.host.node.fs_system import FileSystem

            self._started.setdefault("files", FileSystem(self.options))
        return self._started["files"]

    @property
    def cells(self) -> Cells:
        if "cells" not in self._started:
            from jsengine.host.cells import Cells

            self._started.setdefault("cells", Cells())
        return self._started["cells"]

    @property
    def source_maps(self) -> SourceMaps:
        if "source maps" not in self._started:
            from jsengine.host.source_maps import SourceMaps

            self._started.setdefault("source maps", SourceMaps(self.options))
        return self._started["source maps"]

    # Scripts and globals

    def script(self, context: Context, name: str) -> Any:
        exports = primitives.retained(context, name)
        if exports is not None:
            return exports
        if name == "natives":
            return primitives.retained(context, name, primitives.native_functions(context))
        if not all(part.isidentifier() for part in name.split("/")):
            raise ValueError(f"There is no host script {name!r}")
        data = OUTSIDE.read_bytes(f"{SCRIPTS_FOLDER}{os.sep}{name}.js")
        # A program is free to declare a Map or a Symbol of its own, so the builtins come in as parameters.
        builtins = mentioned_builtins(data)
        source = data.decode().replace(STRICT, f"{STRICT} ({', '.join(builtins)}) =>", 1)
        create = context.eval(source, filename=f"jsengine:{name}")(*primitives.original_globals(context, builtins))
        return primitives.retained(context, name, create(Verbatim(self._lend(name)), self._loader(context)))

    def _loader(self, context: Context) -> Any:
        load = primitives.retained(context, "loader")
        if load is None:
            remembering = context.eval(REMEMBERING, filename="jsengine:loader")
            load = primitives.retained(context, "loader", remembering(Verbatim(self._lend("loader")["load"])))
        return load

    def _lend(self, group: str) -> dict[str, Any]:
        if group not in self._lent:
            self._lent[group] = self._functions_for(group)
        return self._lent[group]

    def _functions_for(self, script: str) -> dict[str, Any]:
        if script == "loader":
            return {"load": load_script}
        module = f"jsengine.host.{script.replace('/', '.')}"
        try:
            return __import__(module, fromlist=["lend"]).lend(self)
        except ModuleNotFoundError as error:
            if error.name != module:
                raise
            return {}

    def create_global(self, context: Context, name: str) -> object:
        return self.script(context, self._script_of_global.get(name, "node/globals"))[name]

    # Output

    def cell_output(self) -> Output | None:
        """That of the cell whose work is running, which takes the place of the console."""
        return self._started["cells"].current_output() if "cells" in self._started else None

    def has_own_output(self) -> bool:
        """Whether `process.stdout` may pass bytes to the process's. If not, it gives lines to `write`."""
        return self.options.console is None

    def write(self, level: str, text: str) -> None:
        console = self.options.console or print_line
        if output := self.cell_output():
            output.write(text + "\n")
        elif callable(console):
            console(level, text)
        else:
            console.log(LOGGING_LEVELS[level], "%s", text)

    def inspect(self, context: Context, value: object) -> str:
        return self.script(context, "web/inspect").inspect(value)

    def report(self, context: Context, error: BaseException, where: str = "") -> None:
        if self.uncaught_watcher:
            self.uncaught_watcher(error, where)
        if self.on_uncaught:
            self.on_uncaught(error)
        else:
            description = error.stack if isinstance(error, JSError) else f"{type(error).__name__}: {error}"
            self.write("error", f"Uncaught{where} {description}")

    # The event loop

    def terminate(self, context: Context) -> None:
        if "loop" in self._started:
            self.loop.terminate(context)

    def close(self, context: Context) -> None:
        if "loop" in self._started:
            self.loop.close(context)
        if "files" in self._started:
            self.files.close()

    # Modules

    def require(self, context: Context, specifier: str) -> object:
        return self.modules.require(context, specifier)

    def load_module(self, context: Context, specifier: str, referrer: str | None, type: str | None) -> Handle:
        return self.modules.load(context, specifier, referrer, type)

    def import_meta(self, context: Context, name: str) -> object:
        return self.modules.import_meta(context, name)

    # Snapshots

    def prepare_to_save(self, context: Context) -> dict[str, object]:
        if "loop" in self._started:
            self.loop.prepare_to_save(context)
        if "files" in self._started:
            self.files.prepare_to_save()
        if (process := primitives.retained(context, "node/process")) is not None:
            process["_engine"].forgetGrants()
        return {f"{key} {group}": value for group, lent in self._lent.items() for key, value in lent.items()}

    def lent_function(self, name: str) -> Verbatim:
        key, _, group = name.partition(" ")
        return Verbatim(self._lend(group)[key])


def services_of(context: Context) -> Services:
    """For those who need more of them than api/hosting.py names."""
    services = context._services()
    assert isinstance(services, Services)
    return services


def load_script(name: str) -> object:
    context = primitives.current_context()
    return context._services().script(context, name)
