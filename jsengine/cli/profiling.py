"""`jsengine profile FILE -o OUTPUT`."""

import sys

from jsengine import inspector
from jsengine.cli.opening import open_context
from jsengine.cli.running import run_program
from jsengine.cli.settings import make_parser, parse


def profile_program(arguments: list[str]) -> int:
    parser = make_parser("jsengine profile", "Runs JavaScript and records where time goes.")
    parser.add_argument(
        "-o",
        "--output",
        metavar="PATH",
        help="an HTML report, or a profile if it ends in .cpuprofile; default: report.html",
    )
    options = parse(parser, arguments)
    if not options.has_program():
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
            return run_program(context, options)
    finally:
        # A run that failed, or that had to be interrupted, is the more worth looking at.
        if options.output.endswith(".cpuprofile"):
            recording.save_profile(options.output)
        else:
            recording.save_report(options.output)
        print(f"jsengine: wrote {options.output}", file=sys.stderr)
