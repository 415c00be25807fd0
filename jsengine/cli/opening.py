"""The context that the command's settings describe."""

from __future__ import annotations

import os
import sys

import jsengine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser
    from contextlib import AbstractContextManager

    from jsengine.cli.settings import Settings


def module_folders(files: list[str]) -> list[str]:
    """Modules may be anywhere, as for Node. A specifier with no importer starts from the first folder."""
    folders = [os.path.dirname(os.path.realpath(file)) for file in reversed(files) if os.path.isfile(file)]
    folders = folders or [os.getcwd()]
    # The root does not grant what lies in a hidden folder, so those that the program is in are named.
    hidden = []
    for folder in folders:
        while (parent := os.path.dirname(folder)) != folder:
            hidden += [folder] if os.path.basename(folder).startswith(".") else []
            folder = parent
    roots = {os.path.splitdrive(folder)[0] + os.sep for folder in (*folders, os.getcwd())}
    return [folders[0], *sorted(roots), *hidden]


def make_context(settings: Settings) -> jsengine.Context:
    context = jsengine.Context(
        time_limit=settings.time_limit,
        memory_limit=settings.memory_limit,
        jit=not settings.no_jit,
        module_paths=[*module_folders(settings.files), *settings.allow_read, *settings.allow_write],
        env=settings.environment(),
        files=dict.fromkeys(settings.allow_read, "r") | dict.fromkeys(settings.allow_write, "rw"),
        fetch=settings.allow_fetch,
        locale=settings.locale,
        timezone=settings.timezone,
    )
    program = [file if file == "-" else os.path.abspath(file) for file in settings.files[-1:]]
    context._options.command = ("jsengine", *program, *settings.script_arguments)
    return context


def open_context(parser: ArgumentParser, settings: Settings) -> jsengine.Context:
    if settings.perf_map:
        from jsengine.inspector.functions import write_perf_map

        write_perf_map()
    try:
        return make_context(settings)
    except (ValueError, NotADirectoryError) as error:
        parser.error(str(error))


def open_debugger(
    parser: ArgumentParser, settings: Settings, context: jsengine.Context
) -> AbstractContextManager[object]:
    if settings.debugger_port is None:
        from contextlib import nullcontext

        return nullcontext()
    from jsengine.inspector import serve

    try:
        server = serve(context, settings.debugger_port, settings.inspect_brk is not None)
    except (OSError, ValueError, jsengine.Error) as error:
        parser.error(f"cannot start the debugger: {error}")
    print(f"Debugger listening on {server.url}", file=sys.stderr, flush=True)
    return server
