"""Finding, reading and compiling what `require` names. Any name may come from a script, and is checked again."""

from __future__ import annotations

import os

from jsengine.api.modules import commonjs_function
from jsengine.api.primitives import current_context
from jsengine.host.builtins import script_of_builtin
from jsengine.host.modules import BUILTIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def lend(services: Services) -> dict[str, object]:
    modules = services.modules

    def builtin_script(name: str) -> str | None:
        return script_of_builtin(name) if modules.declared_format(name) == BUILTIN else None

    return {
        "separator": lambda: os.sep,
        "resolve": lambda specifier, referrer, mode, folder: modules.resolve(specifier, referrer, mode, folder),
        "isFile": lambda name: name not in modules.supplied and os.path.isabs(name),
        "realFile": lambda path: modules.resolver.file(path),
        "builtinScript": builtin_script,
        "read": lambda name: modules.source(name),
        "compile": lambda name: modules.compile(current_context(), name, "require"),
        "compileText": lambda name, source: commonjs_function(current_context(), name, source),
        "requireModule": lambda name, is_marked: modules.require_module(current_context(), name, is_marked),
    }
