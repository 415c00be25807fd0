"""What the command line asks for. A plain `jsengine FILE ARGS…` does without argparse, which is slow to import."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser

SCRIPT_EXTENSIONS = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
GRANT_OPTIONS = ("--allow-fetch", "--allow-read", "--allow-write", "--env")
CODE_OPTIONS = {"-e": "eval", "-p": "print"}
DEBUGGER_OPTIONS = ("--inspect", "--inspect-brk")
DEBUGGER_PORT = 9229
SIZE_SHIFTS = {"": 0, "k": 10, "m": 20, "g": 30}


class Settings:
    """The defaults, which argparse overwrites."""

    def __init__(self) -> None:
        self.files: list[str] = []
        self.script_arguments: list[str] = []
        self.eval: str | None = None
        self.print: str | None = None
        self.time_limit: float | None = None
        self.memory_limit = 2 << 30
        self.no_jit = False
        self.locale = "en-US"
        self.timezone: str | None = None
        self.allow_fetch: list[str] = []
        self.allow_read: list[str] = []
        self.allow_write: list[str] = []
        self.env: list[str] = []
        self.perf_map = False
        self.inspect: int | None = None
        self.inspect_brk: int | None = None
        self.output = "report.html"

    @property
    def debugger_port(self) -> int | None:
        return self.inspect if self.inspect_brk is None else self.inspect_brk

    def has_program(self) -> bool:
        return bool(self.files) or self.eval is not None or self.print is not None

    def environment(self) -> dict[str, str]:
        """A name without a value takes the host's, if it has one."""
        assignments = (each.partition("=") for each in self.env)
        return {
            name: value if sign else os.environ[name] for name, sign, value in assignments if sign or name in os.environ
        }


def memory_size(text: str) -> int:
    import re
    from argparse import ArgumentTypeError

    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmg]?)(?:i?b)?", text.lower())
    if not match:
        raise ArgumentTypeError(f"{text!r} is not a size such as 64M or 2G")
    return int(float(match[1]) * (1 << SIZE_SHIFTS[match[2]]))


def make_parser(name: str, description: str, epilog: str | None = None) -> ArgumentParser:
    from argparse import ArgumentParser

    parser = ArgumentParser(name, "%(prog)s [OPTION…] [FILE…] [--] [ARGUMENT…]", description, epilog)
    parser.add_argument("-e", "--eval", metavar="CODE", help="run this code, after any files")
    parser.add_argument("-p", "--print", metavar="CODE", help="like -e, and print its value")
    for option, purpose in zip(DEBUGGER_OPTIONS, ("let a debugger attach", "wait for one to attach"), strict=True):
        text = f"{purpose}; write {option}=PORT for another port than {DEBUGGER_PORT}"
        parser.add_argument(option, type=int, nargs="?", const=DEBUGGER_PORT, metavar="=PORT", help=text)
    add_context_arguments(parser)
    return parser


def add_context_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="for the whole run, or each REPL entry")
    parser.add_argument("--memory-limit", type=memory_size, metavar="SIZE", help="default: 2G")
    parser.add_argument("--no-jit", action="store_true", help="only interpret")
    parser.add_argument("--locale", metavar="TAG", help="the default locale, such as de-CH")
    parser.add_argument("--timezone", metavar="NAME", help="the time zone, such as Asia/Tokyo")
    parser.add_argument("--allow-fetch", action="append", metavar="ORIGIN", help="let fetch reach it; may be repeated")
    parser.add_argument("--allow-read", action="append", metavar="DIR", help="let fs read it; may be repeated")
    parser.add_argument("--allow-write", action="append", metavar="DIR", help="let fs change it; may be repeated")
    parser.add_argument("--env", action="append", metavar="NAME[=VALUE]", help="put it in process.env; may be repeated")
    parser.add_argument("--perf-map", action="store_true", help="name compiled code for Linux's perf")


def is_further_file(argument: str) -> bool:
    return argument == "-" or (argument.endswith(SCRIPT_EXTENSIONS) and not argument.startswith("-"))


def count_own_arguments(parser: ArgumentParser, argument: str, is_after_file: bool) -> int:
    """How many arguments the option that starts here takes up, or 0 if it is the script's."""
    name, sign, _ = argument.partition("=")
    actions = parser._option_string_actions
    if is_after_file and (name not in actions or name in ("-h", "--help", "--version")):
        return 0
    # Before a file, argparse takes abbreviations, and complains of what it does not know.
    action = actions.get(name) or next((actions[each] for each in actions if each.startswith(name)), None)
    return 2 if action is not None and action.nargs is None and not sign else 1


def parse(parser: ArgumentParser, arguments: list[str]) -> Settings:
    """The script's arguments start after `--`, or with the first after a file that is no option and no script."""
    settings, options, index = Settings(), [], 0
    while index < len(arguments) and arguments[index] != "--":
        argument = arguments[index]
        if is_further_file(argument) or not (argument.startswith("-") or settings.files):
            settings.files.append(argument)
            index += 1
        elif argument.startswith("-") and (count := count_own_arguments(parser, argument, bool(settings.files))):
            # A port must be joined to its option, which a file may follow.
            options += (
                [f"{argument}={DEBUGGER_PORT}"] if argument in DEBUGGER_OPTIONS else arguments[index : index + count]
            )
            index += count
        else:
            break
    parser.parse_args(options, settings)
    rest = arguments[index + (arguments[index : index + 1] == ["--"]) :]
    if rest and not settings.has_program():
        settings.files.append(rest.pop(0))
    settings.script_arguments = rest
    return settings


def parse_plainly(arguments: list[str]) -> Settings | None:
    """If the arguments are grants, then one file or some code, and then only the script's own."""
    settings, rest = Settings(), list(arguments)
    while rest[1:] and rest[0] in GRANT_OPTIONS and not rest[1].startswith("-"):
        getattr(settings, rest.pop(0)[2:].replace("-", "_")).append(rest.pop(0))
    if rest[1:] and rest[0] in CODE_OPTIONS and not rest[1].startswith("-"):
        setattr(settings, CODE_OPTIONS[rest[0]], rest[1])
        return None if rest[2:] else settings
    if not rest or rest[0].startswith("-") or (rest[1:] and (rest[1].startswith("-") or is_further_file(rest[1]))):
        return None
    settings.files, settings.script_arguments = rest[:1], rest[1:]
    return settings
