"""The command line: `jsengine FILE ARGS…`, `-e CODE`, `-`, the REPL, `inspect` and `profile`."""

from __future__ import annotations

import os
import sys

import jsengine
from jsengine.cli.running import EXIT_ERROR, run_program
from jsengine.cli.settings import Settings, make_parser, parse, parse_plainly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser
    from collections.abc import Sequence

EXIT_USAGE = 2
EXIT_INTERRUPTED = 130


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
    return [folders[0], os.path.abspath(os.sep), *hidden]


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


def run(arguments: list[str]) -> int:
    if arguments[:1] == ["inspect"]:
        from jsengine.cli.stages import print_stage

        return print_stage(arguments[1:])
    if arguments[:1] == ["profile"]:
        from jsengine.cli.profiling import profile_program

        return profile_program(arguments[1:])
    if settings := parse_plainly(arguments):
        try:
            context = make_context(settings)
        except (ValueError, NotADirectoryError):
            pass  # The parser meets it again, and explains it with the usage.
        else:
            return run_program(context, settings)
    parser = make_parser(
        "jsengine",
        "Runs scripts or modules in order (- is stdin) until the event loop is idle. With none, starts a REPL.",
        "`jsengine inspect STAGE FILE` prints a stage of the engine; `jsengine profile FILE` writes a report.",
    )
    parser.add_argument("--version", action="version", version=f"jsengine {jsengine.__version__}")
    settings = parse(parser, arguments)
    context = open_context(parser, settings)
    if not settings.has_program():
        if sys.stdin.isatty():
            from jsengine.cli.repl import run_repl

            return run_repl(context)
        settings.files = ["-"]
    return run_program(context, settings)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        status = run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        # Or else Python complains as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_ERROR
    except jsengine.JSError as error:
        print(error, file=sys.stderr)
        return EXIT_ERROR
    except OSError as error:
        print(f"jsengine: {error.filename}: {error.strerror}", file=sys.stderr)
        return EXIT_USAGE
