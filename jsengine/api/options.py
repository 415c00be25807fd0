"""The keywords of a Context that say what its host services may do, checked and put in one form.

Every new context makes one of these, so a keyword that is left at its default must cost next to nothing.
"""

from __future__ import annotations

import os

from jsengine.api.errors import REVEALED_ERRORS
from jsengine.api.outside import FOLDER, Outside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEFAULT_LOCALE = "en-US"


def as_tuple(values: Any) -> tuple[Any, ...]:
    return (values,) if isinstance(values, str | os.PathLike) else tuple(values)


def checked_conditions(conditions: Any) -> tuple[str, ...]:
    names = as_tuple(conditions)
    if not all(isinstance(name, str) for name in names):
        raise TypeError('conditions must be strings, such as "browser"')
    return names


def checked_environment(env: Any) -> dict[str, str]:
    if not hasattr(env, "items"):
        raise TypeError(f"env must be a mapping from names to strings, not {type(env).__name__}")
    for name, value in env.items():
        if not isinstance(name, str) or not isinstance(value, str):
            raise TypeError(f"env must map strings to strings, but maps {name!r} to a {type(value).__name__}")
    return dict(env.items())


def checked_grants(files: Any, outside: Outside) -> dict[str, str]:
    grants = {}
    for path, mode in files.items() if hasattr(files, "items") else ((path, "r") for path in as_tuple(files)):
        if mode not in ("r", "rw"):
            raise ValueError(f'files must map each folder to "r" or "rw", not {mode!r}')
        folder = outside.real_path(os.fsdecode(path))
        if outside.kind_of(folder) != FOLDER:
            raise NotADirectoryError(f"files has {folder!r}, which is not a folder")
        grants[folder] = mode
    return grants


def checked_error_types(types: Any) -> tuple[type[BaseException], ...]:
    listed = tuple(types) if hasattr(types, "__iter__") and not isinstance(types, type) else (types,)
    for each in listed:
        if not isinstance(each, type) or not issubclass(each, BaseException):
            raise TypeError(f"reveal_errors must list exception classes, not {each!r}")
    return listed


class Options:
    reveal_errors: tuple[type[BaseException], ...] = REVEALED_ERRORS
    conditions: tuple[str, ...] = ()
    env: dict[str, str] = {}  # noqa: RUF012
    # From each real path to "r" or "rw".
    files: dict[str, str] = {}  # noqa: RUF012
    has_relative_files = False
    # The command line's own arguments, which bring standard input and the terminal with them.
    command: tuple[str, ...] = ()
    fetch: frozenset[str] = frozenset()
    http_client: Any = None
    # In a sandbox, whose parent makes its requests.
    open_exchange: Any = None
    locale = DEFAULT_LOCALE
    timezone: str | None = None

    def __init__(
        self,
        *,
        module_paths: Any,
        module_loader: Any,
        node: Any,
        conditions: Any,
        env: Any,
        files: Any,
        fetch: Any,
        http_client: Any,
        console: Any,
        locale: Any,
        timezone: Any,
        reveal_errors: Any,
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

        if node is not None and not isinstance(node, bool):
            raise TypeError(f"node must be True or False, not {type(node).__name__}")
        self.node = bool(self.module_paths or module_loader) if node is None else node
        if conditions:
            self.conditions = checked_conditions(conditions)
        if env:
            self.env = checked_environment(env)
        if files:
            files = files if hasattr(files, "items") else as_tuple(files)
            self.has_relative_files = not all(map(os.path.isabs, files))
            self.files = checked_grants(files, outside)

        if console is not None and not callable(console) and not hasattr(console, "log"):
            raise TypeError("console must be a function of a level and a text, or a logging.Logger")
        self.console = console
        if reveal_errors is not REVEALED_ERRORS:
            self.reveal_errors = checked_error_types(reveal_errors)

        if fetch:
            from jsengine.api.origins import parse_origin

            self.fetch = frozenset(map(parse_origin, as_tuple(fetch)))
        if http_client is not None:
            if not hasattr(http_client, "aclose") or not hasattr(http_client, "build_request"):
                raise TypeError(f"http_client must be an httpx.AsyncClient, not {type(http_client).__name__}")
            self.http_client = http_client

        if timezone is not None or locale != DEFAULT_LOCALE:
            from jsengine.api.locales import checked_locale, checked_time_zone

            self.locale = locale if locale == DEFAULT_LOCALE else checked_locale(locale)
            self.timezone = None if timezone is None else checked_time_zone(timezone)

    def zone_in_effect(self) -> str:
        """The `timezone`, or else the process's zone as it was when this was first asked."""
        if self.timezone is None:
            from jsengine.api.locales import process_time_zone

            self.timezone = process_time_zone()
        return self.timezone
