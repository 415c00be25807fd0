"""The file in which Linux's perf looks for the names of generated code.

https://github.com/torvalds/linux/blob/master/tools/perf/Documentation/jit-interface.txt
"""

import os

_is_wanted = False


def _path() -> str:
    return f"/tmp/perf-{os.getpid()}.map"


def open_map() -> str:
    """Makes `name_code` write from now on. Gives the map's path."""
    global _is_wanted
    open(_path(), "a").close()
    _is_wanted = True
    return _path()


def name_code(address: int, size: int, name: str) -> None:
    if _is_wanted:
        with open(_path(), "a", encoding="utf-8", errors="replace") as symbols:
            print(f"{address:x} {size:x}", *name.split(), file=symbols)
