"""The keywords of a Context that say what its host services may do, checked and put in one form.

Every new context makes one of these, so a keyword that is left at its default must cost next to nothing.
"""

from __future__ import annotations

import os

from jsengine.api.outside import FOLDER, Outside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def as_tuple(values: Any) -> tuple[Any, ...]:
    return (values,) if isinstance(values, str | os.PathLike) else tuple(values)


class Options:
    fetch: frozenset[str] = frozenset()

    def __init__(
        self,
        *,
        module_paths: Any,
        module_loader: Any,
        fetch: Any,
        console: Any,
        outside: Outside,
    ) -> None:
        self.outside = outside
        self.module_paths = tuple(outside.real_path(os.fsdecode(path)) for path in as_tuple(module_paths))
        for path in self.module_paths:
            if outside.kind_of(path) != FOLDER:
                raise NotADirectoryError(f"module_paths has {path!r}, which is not a folder")
        if module_loader is not None and not callable(module_loader):
            raise TypeError("module_loader must be a function of a specifier and a referrer")
        self.module_loader = module_loader

        if console is not None and not callable(console) and not hasattr(console, "log"):
            raise TypeError("console must be a function of a level and a text, or a logging.Logger")
        self.console = console

        if fetch:
            from jsengine.api.origins import parse_origin

            self.fetch = frozenset(map(parse_origin, as_tuple(fetch)))
