"""`jsengine inspect STAGE FILE`."""

import argparse
import json
from collections.abc import Callable

from jsengine import JSSyntaxError, inspector
from jsengine.api.files import read_source
from jsengine.inspector.disassembler import disassemble_source


def list_tokens(source: str, module: bool) -> str:
    return "\n".join(f"{token['type']:<18} {token['value']}" for token in inspector.tokens(source))


STAGES: dict[str, Callable[[str, bool], str]] = {
    "tokens": list_tokens,
    "ast": lambda source, module: json.dumps(inspector.parse(source, module), indent=2, default=str),
    "scopes": lambda source, module: inspector.scopes(source),
    "bytecode": disassemble_source,
}


def print_stage(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="jsengine inspect", description="Prints one stage of the engine.")
    parser.add_argument("stage", choices=STAGES)
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--module", action="store_true", help="read it as an ES module, as a .mjs file is")
    options = parser.parse_args(arguments)
    source = read_source(options.file)
    module = options.module or options.file.endswith(".mjs")
    try:
        inspector.parse(source, module)
        print(STAGES[options.stage](source, module))
    except JSSyntaxError as error:
        raise JSSyntaxError(error.message, options.file, error.line, error.column, error.text) from None
    return 0
