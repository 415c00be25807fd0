"""The command line."""

import argparse
import sys

import jsengine


def main() -> int:
    parser = argparse.ArgumentParser(prog="jsengine")
    parser.add_argument("files", nargs="*")
    parser.add_argument("-e", "--eval")
    parser.add_argument("--no-jit", action="store_true")
    options = parser.parse_args()
    context = jsengine.Context(jit=not options.no_jit)
    try:
        for file in options.files:
            context.load(file)
        if options.eval:
            context.eval(options.eval)
    except jsengine.JSError as error:
        print("Uncaught", error.stack, file=sys.stderr)
        return 1
    return 0
