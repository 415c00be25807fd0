"""`jsengine inspect STAGE FILE`."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout

from jsengine import Error, JSFunction, JSSyntaxError, inspector
from jsengine.api.files import read_source
from jsengine.cli.opening import open_context
from jsengine.cli.running import EXIT_ERROR, run_program
from jsengine.cli.settings import Settings, add_context_arguments
from jsengine.inspector.disassembler import disassemble_source
from jsengine.inspector.functions import functions_of

TOP_LEVEL = "(top level)"


def list_tokens(source: str, module: bool) -> str:
    return "\n".join(f"{token['type']:<18} {token['value']}" for token in inspector.tokens(source))


def list_graphs(function: JSFunction) -> str:
    return f"// as built\n{inspector.graph(function, passes=False)}\n\n// after the passes\n{inspector.graph(function)}"


SOURCE_STAGES: dict[str, Callable[[str, bool], str]] = {
    "tokens": list_tokens,
    "ast": lambda source, module: json.dumps(inspector.parse(source, module), indent=2, default=str),
    "scopes": lambda source, module: inspector.scopes(source),
    "bytecode": disassemble_source,
}
# These depend on feedback, so the file is run first. Each has its own mark for a comment.
OPTIMIZER_STAGES: dict[str, tuple[Callable[[JSFunction], str], str]] = {
    "graph": (list_graphs, "//"),
    "ir": (inspector.llvm_ir, ";"),
    "asm": (inspector.assembly, "#"),
}


def print_source_stage(options: argparse.Namespace) -> int:
    source = read_source(options.file)
    module = options.module or options.file.endswith(".mjs")
    try:
        if options.stage == "bytecode":
            inspector.parse(source, module)
        print(SOURCE_STAGES[options.stage](source, module))
    except JSSyntaxError as error:
        raise JSSyntaxError(error.message, options.file, error.line, error.column, error.text) from None
    return 0


def choose_functions(functions: list[tuple[str, JSFunction]], wanted: str | None) -> list[tuple[str, JSFunction]]:
    """Unless one is named: those that have run, and the top level only if none has."""
    if wanted is not None:
        return [(name, function) for name, function in functions if name == wanted]
    ran = [(name, function) for name, function in functions if inspector.tier(function) != "lazy"]
    return [(name, function) for name, function in ran if name != TOP_LEVEL] or functions


def print_optimizer_stage(parser: argparse.ArgumentParser, options: argparse.Namespace) -> int:
    settings = Settings()
    vars(settings).update({name: value for name, value in vars(options).items() if value is not None})
    settings.files = [options.file]
    context = open_context(parser, settings)
    with redirect_stdout(sys.stderr):
        status = run_program(context, settings)
    functions = choose_functions(
        functions_of(context, {options.file, os.path.realpath(options.file)}), options.function
    )
    if not functions and not status:
        print(f"jsengine: {options.file} made no function {options.function or 'to list'}", file=sys.stderr)
        return EXIT_ERROR
    listing, comment = OPTIMIZER_STAGES[options.stage]
    for name, function in functions:
        print(comment, "function", *name.split())
        try:
            print(inspector.graph(function, "dot") if options.dot else listing(function), end="\n\n")
        except Error as refusal:
            print(comment, refusal, end="\n\n")
    return status


def print_stage(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="jsengine inspect",
        description="Prints one stage of the engine. For graph, ir and asm the file is run first, to gather feedback.",
    )
    parser.add_argument("stage", choices=[*SOURCE_STAGES, *OPTIMIZER_STAGES])
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--module", action="store_true", help="read it as an ES module, as a .mjs file is")
    parser.add_argument("--function", metavar="NAME", help="for graph, ir and asm; default: all that ran")
    parser.add_argument("--dot", action="store_true", help="print the graph, after the passes, for Graphviz")
    add_context_arguments(parser)
    options = parser.parse_args(arguments)
    if options.dot and options.stage != "graph":
        parser.error("--dot is for the graph stage")
    if options.stage in OPTIMIZER_STAGES:
        return print_optimizer_stage(parser, options)
    if options.function is not None:
        parser.error("--function is for the stages graph, ir and asm")
    return print_source_stage(options)
