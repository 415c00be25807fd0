"""Loading ES modules, CommonJS and JSON, each from the others.

A module's name is the real path of its file, or else the specifier that `module_loader` answered. scripts/commonjs.js
has the rest of `require`.
"""

import os
import posixpath
import re
from collections.abc import Callable
from typing import Any

from jsengine.api import primitives
from jsengine.api.context import Context
from jsengine.api.errors import JSError, JSSyntaxError
from jsengine.api.files import read_source
from jsengine.api.options import Options
from jsengine.api.values.handles import Handle, JSObject
from jsengine.host.builtins import builtin_name, script_of_builtin
from jsengine.host.event_loop import Wait
from jsengine.host.resolution import Resolver, Unresolved, is_path

MODULE, COMMONJS, JSON = "module", "commonjs", "json"
FORMAT_OF_EXTENSION = {".mjs": MODULE, ".cjs": COMMONJS, ".json": JSON}
COMMONJS_HEAD = "(function (exports, require, module, __filename, __dirname) {"
USES_COMMONJS = r"""\bmodule\s*[.\[]\W*exports\b|\bexports\s*(\.\w+\s*=|\[|,)|\brequire\s*\(|typeof exports"""
MODULE_SYNTAX = r"\b(import|export|await)\b"
NODE_BUILTINS = frozenset(
    "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain "
    "events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl "
    "stream string_decoder timers tls tty url util v8 vm wasi worker_threads zlib".split()
)


def not_found(specifier: str, referrer: str | None, reason: str) -> JSError:
    importer = f" imported from {referrer}" if referrer else ""
    if specifier.startswith("node:") or specifier.partition("/")[0] in NODE_BUILTINS:
        reason = "it is a builtin of Node, which jsengine does not have"
    return JSError(
        f"Cannot find module '{specifier}'{importer}{reason and ': '}{reason}. "
        "To supply it, return its source from Context(module_loader=...), or put it below module_paths"
    )


class Modules:
    def __init__(self, options: Options) -> None:
        self.resolver = Resolver(options.module_paths)
        self.has_builtins = options.node
        self.loader = options.module_loader
        self.supplied: dict[str, str] = {}
        self.formats: dict[str, str] = {}

    # Names and sources

    def resolve(self, specifier: str, referrer: str | None, mode: str) -> str:
        if referrer is not None and referrer.startswith("<"):
            referrer = None
        if self.loader is not None:
            name = specifier
            if is_path(specifier):
                name = posixpath.normpath(posixpath.join(posixpath.dirname(referrer or ""), specifier))
                name = name if is_path(name) else f"./{name}"
            source = self.supplied[name] if name in self.supplied else self.loader(specifier, referrer)
            if isinstance(source, str):
                self.supplied[name] = source.removeprefix("\ufeff")
                return name
            if source is not None:
                raise TypeError(f"module_loader must return str or None, not {type(source).__name__}")
        if self.has_builtins and (name := builtin_name(specifier)):
            return name
        importer = self.resolver.file(referrer) if referrer and referrer not in self.supplied else None
        try:
            return self.resolver.resolve(specifier, importer and os.path.dirname(importer), mode)
        except Unresolved as error:
            reason = str(error) if self.resolver.roots else "the context has no module_paths"
            raise not_found(specifier, referrer, reason) from None

    def source(self, name: str) -> str:
        if name in self.supplied:
            return self.supplied[name]
        path = self.resolver.file(name)
        if path is None:
            raise not_found(name, None, "")
        try:
            return read_source(path)
        except OSError as error:
            raise JSError(f"Cannot read {path}: {error.strerror}") from None

    def declared_format(self, name: str) -> str | None:
        if name not in self.supplied and builtin_name(name):
            return "builtin"
        by_extension = FORMAT_OF_EXTENSION.get(os.path.splitext(name)[1])
        if by_extension or name in self.supplied:
            return by_extension
        declared = self.resolver.package_scope(os.path.dirname(name))[1].get("type")
        return declared if declared in (MODULE, COMMONJS) else None

    def format_of(self, context: Context, name: str, mode: str) -> str:
        if name not in self.formats:
            self.formats[name] = self.declared_format(name) or self._detect_format(context, name, mode)
        return self.formats[name]

    def _detect_format(self, context: Context, name: str, mode: str) -> str:
        """As in Node, what does not parse as CommonJS is a module. So is an imported file that has no use for it."""
        source = self.source(name)
        if mode == "import" and "node_modules" not in re.split(r"[/\\]", name) and not re.search(USES_COMMONJS, source):
            return MODULE
        if re.search(MODULE_SYNTAX, source):
            try:
                compile_commonjs(context, name, source)
            except JSSyntaxError as error:
                if re.search(MODULE_SYNTAX, error.text):
                    return MODULE
        return COMMONJS

    # ES modules

    def load(self, context: Context, specifier: str, referrer: str | None, type: str | None) -> Handle:
        if type not in (None, JSON):
            raise JSError(f"Cannot import '{specifier}' with the unknown type '{type}'", "TypeError")
        return self._module_named(context, self.resolve(specifier, referrer, "import"), type)

    def _module_named(self, context: Context, name: str, type: str | None) -> Handle:
        format = self.format_of(context, name, "import") if type is None else JSON
        type = JSON if format == JSON else None
        known = primitives.known_module(context, name, type)
        if known is not None:
            return known
        if format == MODULE:
            return primitives.source_module(context, name, self.source(name))
        exports = primitives.call_opaquely(commonjs(context).load, name, format)
        return primitives.known_module(context, name, type) or primitives.value_module(exports, name, type)

    def import_module(self, context: Context, specifier: str) -> JSObject:
        return self.run_module(context, lambda: self.load(context, specifier, None, None))

    def run_module(self, context: Context, load: Callable[[], Handle]) -> JSObject:
        def start() -> tuple[Handle, Handle]:
            module = load()
            return module, primitives.evaluate_module(module)

        deadline, call = primitives.current_turn(context)
        module, promise = primitives.run_turn(context, start, deadline, call)
        wait = Wait(context, promise, deadline, call)
        wait.is_selective = True
        context._services().loop.wait(wait)
        return primitives.module_namespace(module)

    def import_meta(self, name: str) -> dict[str, object]:
        meta: dict[str, object] = {"url": self.url_of(name)}
        if name not in self.supplied:
            meta |= {"filename": name, "dirname": os.path.dirname(name)}
        return {**meta, "resolve": lambda specifier: self.url_of(self.resolve(str(specifier), name, "import"))}

    def url_of(self, name: str) -> str:
        from pathlib import Path

        return name if name in self.supplied else Path(name).as_uri()

    # CommonJS

    def require(self, context: Context, specifier: str) -> object:
        turn = primitives.current_turn(context)
        return primitives.run_turn(context, lambda: commonjs(context).createRequire(None)(specifier), *turn)

    def commonjs_functions(self) -> dict[str, Any]:
        current = primitives.current_context
        return {
            "resolve": lambda specifier, referrer: self.resolve(specifier, referrer, "require"),
            "formatOf": lambda name: self.format_of(current(), name, "require"),
            "scriptOf": script_of_builtin,
            "read": self.source,
            "compile": lambda name: compile_commonjs(current(), name, self.source(name)),
            "folderOf": lambda name: os.path.dirname(name),
            "evaluateModule": lambda name: self._require_module(current(), name),
        }

    def _require_module(self, context: Context, name: str) -> JSObject:
        module = self._module_named(context, name, None)
        if primitives.promise_outcome(primitives.evaluate_module(module), False) is primitives.PENDING:
            raise JSError(f"Cannot require {name}, which uses top-level await or is being imported; use import")
        return primitives.module_namespace(module)


def commonjs(context: Context) -> Any:
    return context._services().script(context, "node/commonjs")


def compile_commonjs(context: Context, name: str, source: str) -> object:
    if source.startswith("#!"):
        source = "//" + source[2:]
    try:
        return context.eval(f"{COMMONJS_HEAD}{source}\n}})", filename=name)
    except JSSyntaxError as error:
        if error.line > 1:
            raise
        column = max(1, error.column - len(COMMONJS_HEAD))
        raise JSSyntaxError(error.message, name, 1, column, error.text.removeprefix(COMMONJS_HEAD)) from None
