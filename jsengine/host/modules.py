"""Loading ES modules, CommonJS, JSON and WebAssembly, each from the others. node/commonjs.js has the rest of `require`.

A module's name is the real path of its file, the specifier that `module_loader` answered, or "node:" and a builtin's
name. A file that is imported with a query or a fragment is another module, and its name is a file URL.
"""

from __future__ import annotations

import os
import posixpath

from jsengine.api import modules as engine
from jsengine.api import primitives
from jsengine.api.errors import JSError, JSSyntaxError
from jsengine.api.files import decode_source
from jsengine.host.builtins import PREFIX, builtin_name
from jsengine.host.module_files import IN_PACKAGES, ModuleFiles, drive_of
from jsengine.host.resolution import EMPTY_MODULE, HIDDEN_FILE, Resolver, Unresolved, is_path, split_package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from jsengine.api.context import Context
    from jsengine.api.options import Options
    from jsengine.api.values.handles import Handle, JSFunction, JSObject

MODULE, COMMONJS, JSON, WASM, BUILTIN = "module", "commonjs", "json", "wasm", "builtin"
FORMAT_OF_EXTENSION = {
    **dict.fromkeys(("mjs", "mts"), MODULE),
    **dict.fromkeys(("cjs", "cts", "node"), COMMONJS),
    "json": JSON,
    "wasm": WASM,
}
USES_COMMONJS = r"""\bmodule\s*[.\[]\W*exports\b|\bexports\s*(\.\w+\s*=|\[|,)|\brequire\s*\(|typeof exports"""
NOT_FOUND_CODES = {"import": "ERR_MODULE_NOT_FOUND", "require": "MODULE_NOT_FOUND"}
LONGEST_QUOTED = 300


def commonjs(context: Context) -> Any:
    return context._services().script(context, "node/commonjs")


def split_url(specifier: str) -> tuple[str, str]:
    """The path that a file URL or a relative URL means, and its query and fragment."""
    path = specifier.partition("?")[0].partition("#")[0]
    suffix = specifier[len(path) :]
    if path.startswith("file:"):
        path = path.removeprefix("file:").removeprefix("//").removeprefix("localhost")
        if not path.startswith("/"):
            raise Unresolved("a file URL cannot name a host", "ERR_INVALID_FILE_URL_HOST")
        path = path[1:] if drive_of(path[1:]).endswith(":") else path
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    return path, suffix


def further_error(one: JSSyntaxError, other: JSSyntaxError) -> JSSyntaxError:
    """Of two readings of a source, the one that got further is the one that was meant."""
    return max(one, other, key=lambda error: (error.line, error.column))


class Modules:
    def __init__(self, options: Options) -> None:
        self.resolver = Resolver(options)
        self.options = options
        self.loader = options.module_loader
        self.supplied: dict[str, str] = {EMPTY_MODULE: ""}
        # Of the files whose syntax had to decide.
        self.detected_formats: dict[str, str] = {}
        # Of the files that have imported something.
        self.folders: dict[str, str] = {}
        # The module that the command line runs.
        self.main: str | None = None

    # Names

    def resolve(self, specifier: str, referrer: str | None, mode: str, folder: str | None = None) -> str:
        """`folder` is the referrer's, if the caller knows it."""
        if referrer is not None and referrer.startswith("<"):
            referrer = None
        if self.loader is not None and (name := self._ask_loader(specifier, referrer)):
            return name
        if referrer in self.supplied:
            folder = None
        elif folder is not None and os.path.isabs(folder):
            folder = os.path.normpath(folder)
        else:
            folder = None if referrer is None else self.folders.get(referrer) or self._folder_of(referrer)
        try:
            if specifier.startswith("file:"):
                return self._resolve_url(specifier, folder, mode)
            if mode == "import" and ("%" in specifier or "?" in specifier or "#" in specifier or ":" in specifier):
                return self._resolve_url_or_path(specifier, folder)
            return self.resolver.resolve(specifier, folder, mode)
        except Unresolved as error:
            self._fail(specifier, referrer, mode, error)

    def _ask_loader(self, specifier: str, referrer: str | None) -> str | None:
        name = specifier
        if is_path(specifier):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(referrer or ""), specifier))
            name = name if is_path(name) else f"./{name}"
        if name in self.supplied:
            return name
        source = self.loader(specifier, referrer)
        if source is None:
            return None
        if not isinstance(source, str):
            raise TypeError(f"module_loader must return str or None, not {type(source).__name__}")
        self.supplied[name] = source.removeprefix("\ufeff")
        return name

    def _folder_of(self, referrer: str) -> str | None:
        """The referrer may also be the name under which a classic script was run."""
        if not self.resolver.roots or referrer.startswith("data:"):
            return None
        path = split_url(referrer)[0] if referrer.startswith("file:///") else referrer
        if not os.path.isabs(path):
            path = os.path.join(self.options.outside.working_folder(), path)
        file = self.resolver.file(path)
        if file == referrer:
            self.folders[file] = os.path.dirname(file)
        return file and os.path.dirname(file)

    def _resolve_url(self, specifier: str, folder: str | None, mode: str) -> str:
        path, suffix = split_url(specifier)
        name = self.resolver.resolve(path, folder, mode)
        if not suffix or mode != "import" or self.declared_format(name) not in (MODULE, None):
            return name
        escaped = name.replace("%", "%25").replace("?", "%3F").replace("#", "%23").replace(os.sep, "/")
        return f"file:///{escaped.removeprefix('/')}{suffix}"

    def _resolve_url_or_path(self, specifier: str, folder: str | None) -> str:
        if specifier.startswith("data:") and self.options.node:
            return specifier
        if not is_path(specifier):
            return self.resolver.resolve(specifier, folder, "import")
        # Python gives paths, and modules give URLs.
        readings = [self._resolve_url, self.resolver.resolve]
        first, second = readings if folder else reversed(readings)
        try:
            return first(specifier, folder, "import")
        except Unresolved:
            return second(specifier, folder, "import")

    def _fail(self, specifier: str, referrer: str | None, mode: str, error: Unresolved) -> NoReturn:
        reason, advice = error.reason, "put it below module_paths"
        if specifier.startswith(PREFIX) and self.options.node:
            reason, advice = "Node has no such builtin", ""
        elif builtin_name(specifier) or specifier.startswith(PREFIX):
            reason, advice = "it is a builtin of Node", "make the context with node=True"
        elif not self.resolver.roots:
            reason = "the context has no module_paths"
        elif reason == HIDDEN_FILE:
            advice = "read it with fs, from a folder in Context(files=...)"
        elif not reason and not is_path(specifier) and ":" not in specifier:
            package = split_package(specifier)[0][:LONGEST_QUOTED]
            advice = f"run `npm install {package}` where module_paths reaches"
        message = (
            f"Cannot find module '{specifier[:LONGEST_QUOTED]}'{f' imported from {referrer}' if referrer else ''}"
            f"{reason and ': '}{reason}. To supply it, {advice}{advice and ', or '}"
            "return its source from Context(module_loader=...)"
        )
        commonjs(primitives.current_context()).fail(error.code or NOT_FOUND_CODES[mode], message)
        raise AssertionError

    # Sources

    def read(self, name: str) -> bytes:
        if name.startswith("data:"):
            from urllib.request import DataHandler, Request

            try:
                return DataHandler().data_open(Request(name)).read()
            except ValueError:
                raise JSError(f"'{name[:LONGEST_QUOTED]}' is not a valid data URL", "TypeError") from None
        with ModuleFiles.lock:
            path = self.resolver.file(split_url(name)[0] if name.startswith("file:///") else name)
            try:
                if path is not None:
                    return self.resolver.files.read(path)
            except OSError as error:
                raise JSError(f"Cannot read {path}: {error.strerror}") from None
        self._fail(name, None, "require", Unresolved("it is missing, or not a module below module_paths"))

    def source(self, name: str) -> str:
        if name in self.supplied:
            return self.supplied[name]
        # Packages were tested under Node, which lets bad UTF-8 pass, and their users cannot mend them.
        if IN_PACKAGES in name:
            return self.read(name).decode(errors="replace").removeprefix("\ufeff")
        return decode_source(self.read(name), name)

    def declared_format(self, name: str) -> str | None:
        if name in self.supplied:
            return FORMAT_OF_EXTENSION.get(name.rpartition(".")[2])
        if name.startswith(PREFIX):
            return BUILTIN if self.options.node and builtin_name(name) else None
        if name.startswith(("file:", "data:")):
            return JSON if name.startswith("data:application/json") else MODULE
        if by_extension := FORMAT_OF_EXTENSION.get(name.rpartition(".")[2]):
            return by_extension
        if self.resolver.file(name) is None:
            return None
        declared = self.resolver.package_scope(os.path.dirname(name))[1].get("type")
        # TypeScript that is meant for CommonJS is written with `import` and `export` too.
        return declared if declared == MODULE or (declared == COMMONJS and not name.endswith(".ts")) else None

    def compile(self, context: Context, name: str, mode: str) -> JSFunction | None:
        """The function of a file that is CommonJS, or None for an ES module.

        As in Node, what parses only as an ES module is one. So is an imported file that has no use for CommonJS.
        """
        format = self.detected_formats.get(name) or self.declared_format(name)
        if format == MODULE:
            return None
        source = self.source(name)
        function = None
        try:
            function = engine.commonjs_function(context, name, source)
        except JSSyntaxError as as_commonjs:
            if format is not None:
                raise
            try:
                if engine.known_module(context, name, None) is None:
                    engine.source_module(context, name, source)
            except JSSyntaxError as as_module:
                raise further_error(as_commonjs, as_module) from None
        if format is None:
            if function and mode == "import" and IN_PACKAGES not in name:
                import re

                function = function if re.search(USES_COMMONJS, source) else None
            self.detected_formats[name] = MODULE if function is None else COMMONJS
        return function

    # ES modules

    def load(self, context: Context, specifier: str, referrer: str | None, type: str | None) -> Handle:
        if type not in (None, JSON):
            raise JSError(f"Cannot import '{specifier}' with the unknown type '{type}'", "TypeError")
        return self.module_named(context, self.resolve(specifier, referrer, "import"), type)

    def module_named(self, context: Context, name: str, type: str | None) -> Handle:
        known = engine.known_module(context, name, type)
        if known is not None:
            return known
        format = type or self.detected_formats.get(name) or self.declared_format(name)
        if format is None:
            function = self.compile(context, name, "import")
            if function is not None:
                commonjs(context).keepCompiled(name, function)
            return self.module_named(context, name, None)
        if format == MODULE:
            return engine.source_module(context, name, self.source(name))
        if format == WASM:
            source = context._services().script(context, "node/wasm_modules").sourceFor(name, self.read(name))
            return engine.source_module(context, name, source)
        if format == JSON and type is None:
            return self.module_named(context, name, JSON)
        return engine.foreign_module(commonjs(context).providers[format], name, type, format == COMMONJS)

    def import_meta(self, context: Context, name: str) -> object:
        return commonjs(context).importMeta(name, name == self.main)

    # CommonJS

    def require(self, context: Context, specifier: str) -> object:
        turn = primitives.current_turn(context)
        return primitives.run_turn(context, lambda: commonjs(context).createRequire(None)(specifier), *turn)

    def require_module(self, context: Context, name: str, is_marked: bool) -> JSObject | None:
        """The namespace of an ES module, or None if it has yet to finish."""
        module = self.module_named(context, name, None)
        if primitives.promise_outcome(engine.evaluate_module(module), False) is primitives.PENDING:
            return None
        return engine.module_namespace(module, is_marked)
