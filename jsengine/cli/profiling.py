"""`jsengine profile FILE -o OUTPUT`."""

import argparse
import sys

from jsengine import inspector
from jsengine.cli.main import add_program_arguments, open_context, run_and_describe_errors


def profile_program(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="jsengine profile", description="Runs JavaScript and records where time goes."
    )
    add_program_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        default="report.html",
        metavar="PATH",
        help="an HTML report, or a profile if it ends in .cpuprofile; default: report.html",
    )
    options = parser.parse_intermixed_args(arguments)
    if not options.files and options.eval is None and options.print is None:
        parser.error("there is nothing to run")
    context = open_context(parser, options)
    # A path that cannot be used should be known before the run, not after it.
    for file in options.files:
        if file != "-":
            open(file, "rb").close()
    open(options.output, "a").close()
    recording = inspector.record(context)
    try:
        with recording:
            return run_and_describe_errors(context, options)
    finally:
        # A run that failed, or that had to be interrupted, is the more worth looking at.
        if options.output.endswith(".cpuprofile"):
            recording.save_profile(options.output)
        else:
            recording.save_report(options.output)
        print(f"jsengine: wrote {options.output}", file=sys.stderr)
