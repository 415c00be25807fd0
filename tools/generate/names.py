"""The property keys that the engine's source mentions, as permanent cells that all isolates share.

`NAME_length` is the string "length", `SYMBOL_iterator` is Symbol.iterator, and `PRIVATE_stack` is a private symbol
that no script can name. Writing one anywhere from objects/ upwards declares it. The names of the globals are
permanent too, so that a new context need not intern them.
"""

import re
from collections.abc import Iterator

from jsengine.host import NODE_GLOBALS, WEB_GLOBALS
from tools.build.sources import PACKAGE
from tools.generate.intrinsics import ENTRIES

MENTION = re.compile(r"\b(NAME_\w+|(?:SYMBOL|PRIVATE)_[a-z]\w*)")
BELOW_THE_HEAP = ("base", "syntax", "regexp", "bytecode", "heap")


def definition(key: str) -> str:
    sort, name = key.split("_", 1)
    if sort == "NAME":
        return f'{key} = permanent_name("{name}")'
    description = f"Symbol.{name}" if sort == "SYMBOL" else name
    return f'{key} = permanent_symbol("{description}", {sort == "PRIVATE"})'


def generate() -> Iterator[tuple[str, str]]:
    paths = [path for suffix in ("pyx", "pxd") for path in PACKAGE.rglob(f"*.{suffix}") if "_gen." not in path.name]
    texts = [path.read_text("utf-8") for path in paths if path.relative_to(PACKAGE).parts[0] not in BELOW_THE_HEAP]
    keys = sorted({key for text in texts for key in MENTION.findall(text)})
    declarations = "".join(f"cdef Key {key}\n" for key in keys)
    yield "objects/names_gen.pxd", f"from jsengine.heap.core_cells_gen cimport Key\n{declarations}"
    definitions = "".join(f"{definition(key)}\n" for key in keys)
    global_names = [*(name for _, _, name in ENTRIES if name), *WEB_GLOBALS, *NODE_GLOBALS]
    definitions += "".join(f'permanent_name("{name}")\n' for name in global_names)
    cimports = "from jsengine.objects.atoms cimport permanent_name, permanent_symbol\n"
    yield "objects/names_gen.pyx", cimports + definitions
