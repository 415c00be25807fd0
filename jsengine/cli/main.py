"""The command line: `jsengine FILE`, `-e CODE`, `-`, the REPL, `inspect` and `profile`."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import partial

import jsengine
from jsengine.api import primitives
from jsengine.api.files import decode_source
from jsengine.cli.running import describe_error, raise_uncaught, run_file, run_text

EXIT_ERROR = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130
SIZE_SHIFTS = {"": 0, "k": 10, "m": 20, "g": 30}


def memory_size(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmg]?)(?:i?b)?", text.lower())
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 64M or 2G")
    return int(float(match[1]) * (1 << SIZE_SHIFTS[match[2]]))


def add_limit_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="for the whole run, or each REPL entry")
    parser.add_argument("--memory-limit", type=memory_size, default="2G", metavar="SIZE", help="default: 2G")
    parser.add_argument("--no-jit", action="store_true", help="only interpret")
    parser.add_argument("--locale", default="en-US", metavar="TAG", help="the default locale, such as de-CH")
    parser.add_argument("--timezone", metavar="NAME", help="the time zone, such as Asia/Tokyo")
    parser.add_argument("--allow-fetch", action="append", default=[], metavar="ORIGIN", help="may be repeated")
    parser.add_argument("--perf-map", action="store_true", help="name compiled code for Linux's perf")


def add_program_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="scripts or modules to run in order; - is stdin")
    parser.add_argument("-e", "--eval", metavar="CODE", help="run this code, after any files")
    parser.add_argument("-p", "--print", metavar="CODE", help="like -e, and print its value")
    add_limit_arguments(parser)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="jsengine",
        description="Runs JavaScript until its event loop is idle. With nothing to run, starts a REPL.",
        epilog="`jsengine inspect STAGE FILE` prints a stage of the engine; `jsengine profile FILE` writes a report.",
    )
    add_program_arguments(parser)
    parser.add_argument("--version", action="version", version=f"jsengine {jsengine.__version__}")
    return parser


def make_context(options: argparse.Namespace) -> jsengine.Context:
    # Modules may be anywhere, as for Node. A specifier with no importer starts from the first folder.
    folder = os.getcwd()
    if options.files and os.path.isfile(options.files[-1]):
        folder = os.path.dirname(os.path.realpath(options.files[-1]))
    return jsengine.Context(
        time_limit=options.time_limit,
        memory_limit=options.memory_limit,
        jit=not options.no_jit,
        module_paths=[folder, os.path.abspath(os.sep)],
        fetch=options.allow_fetch,
        locale=options.locale,
        timezone=options.timezone,
    )


def open_context(parser: argparse.ArgumentParser, options: argparse.Namespace) -> jsengine.Context:
    if options.perf_map:
        from jsengine.inspector.functions import write_perf_map

        write_perf_map()
    try:
        return make_context(options)
    except ValueError as error:
        parser.error(str(error))


def run_program(context: jsengine.Context, options: argparse.Namespace) -> None:
    standard_input = decode_source(sys.stdin.buffer.read(), "<stdin>") if "-" in options.files else ""
    steps: list[Callable[[], object]] = [
        partial(run_text, context, standard_input, "<stdin>") if file == "-" else partial(run_file, context, file)
        for file in options.files
    ]
    if options.eval is not None:
        steps.append(partial(run_text, context, options.eval, "<command line>"))
    if options.print is not None:
        steps.append(lambda: context["console"].log(run_text(context, options.print, "<command line>")))
    context._services().on_uncaught = raise_uncaught
    # One turn, so that the time limit is for them all.
    turn = primitives.current_turn(context)
    for step in [*steps, context.run_until_idle]:
        primitives.run_turn(context, step, *turn)


def run_and_describe_errors(context: jsengine.Context, options: argparse.Namespace) -> int:
    try:
        run_program(context, options)
    except jsengine.Error as error:
        sys.stdout.flush()
        print(describe_error(context, error), file=sys.stderr)
        return EXIT_ERROR
    return 0


def run(arguments: list[str]) -> int:
    if arguments[:1] == ["inspect"]:
        from jsengine.cli.stages import print_stage

        return print_stage(arguments[1:])
    if arguments[:1] == ["profile"]:
        from jsengine.cli.profiling import profile_program

        return profile_program(arguments[1:])
    parser = make_parser()
    options = parser.parse_intermixed_args(arguments)
    context = open_context(parser, options)
    if not options.files and options.eval is None and options.print is None:
        if sys.stdin.isatty():
            from jsengine.cli.repl import run_repl

            return run_repl(context)
        options.files = ["-"]
    return run_and_describe_errors(context, options)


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
