"""The command line: `jsengine FILE ARGS…`, `-e CODE`, `-`, the REPL, `inspect` and `profile`."""

from __future__ import annotations

import os
import sys

import jsengine
from jsengine.cli.opening import make_context, open_context, open_debugger
from jsengine.cli.running import EXIT_ERROR, run_program
from jsengine.cli.settings import Settings, make_parser, parse, parse_plainly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

EXIT_USAGE = 2
EXIT_INTERRUPTED = 130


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
    with open_debugger(parser, settings, context):
        return run_or_prompt(context, settings)


def run_or_prompt(context: jsengine.Context, settings: Settings) -> int:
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
