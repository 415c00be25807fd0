"""Running a file or text as whichever it is: a classic script, an ES module or CommonJS."""

import os
import re

from jsengine import Context, Error, JSError, JSSyntaxError
from jsengine.api import primitives
from jsengine.api.files import read_source
from jsengine.api.modules import source_module
from jsengine.host.modules import further_error

# What a file can only mean as CommonJS. `require` alone is no sign, since scripts have it as a global.
NEEDS_COMMONJS = r"(?m)\brequire\.main\b|\b__(dir|file)name\b|^(module\.exports|exports\.\w+) *="
MODULE_SYNTAX = r"\b(import|export|await)\b"


def raise_uncaught(error: BaseException) -> None:
    raise error


def describe_error(context: Context, error: Error) -> str:
    if isinstance(error, JSSyntaxError):
        return str(error)
    if not isinstance(error, JSError):
        return f"{type(error).__name__}: {error}"
    try:
        return f"Uncaught {context._services().inspect(context, error._thrown) if error._thrown else error.stack}"
    except Error:
        return f"Uncaught {error.stack}"


def run_text(context: Context, source: str, filename: str) -> object:
    """Gives a script's completion value, as a handle that crosses back unchanged."""
    try:
        return primitives.evaluate_opaquely(context, source, filename)
    except JSSyntaxError as error:
        if error.filename != filename or not re.search(MODULE_SYNTAX, source):
            raise
        as_script = error
    name = os.path.realpath(filename) if os.path.isfile(filename) else filename
    try:
        module = source_module(context, name, source)
    except JSSyntaxError as as_module:
        raise further_error(as_script, as_module) from None
    return context._services().modules.run_module(context, lambda: module)


def run_file(context: Context, path: str) -> None:
    source, name = read_source(path), os.path.realpath(path)
    modules = context._services().modules
    modules.resolver.files.programs.add(name)
    modules.main = name
    format = modules.declared_format(name) if os.path.isfile(name) else None
    if format == "module":
        context.import_module(name)
    elif name.endswith(".cjs") or (re.search(NEEDS_COMMONJS, source) and os.path.isfile(name)):
        if modules.compile(context, name, "require") is None:
            context.import_module(name)
        else:
            context._services().script(context, "node/commonjs").runMain(name)
    else:
        run_text(context, source, path)
