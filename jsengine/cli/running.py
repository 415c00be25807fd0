"""Running a program to its end, and each file or text as what it is: a classic script, an ES module or CommonJS."""

from __future__ import annotations

import os
import sys

from jsengine import Context, Error, JSError, JSSyntaxError, Terminated
from jsengine.api import primitives
from jsengine.api.errors import MAPPED_PLACE
from jsengine.api.files import decode_source, read_source
from jsengine.api.modules import source_module
from jsengine.host.modules import COMMONJS, MODULE, commonjs, further_error
from jsengine.host.services import services_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from jsengine.cli.settings import Settings

EXIT_ERROR = 1
# What a file can only mean as CommonJS. `require` alone is no sign, since scripts have it as a global.
NEEDS_COMMONJS = r"(?m)\brequire\.main\b|\b__(dir|file)name\b|^(module\.exports|exports\.\w+) *="
COMMONJS_WORDS = ("require.main", "__dirname", "__filename", "exports")
MODULE_WORDS = ("import", "export", "await")


def raise_uncaught(error: BaseException) -> None:
    raise error


def with_original_places(text: str, error: Error) -> str:
    entry = error.__traceback__
    while entry is not None:
        if places := entry.tb_frame.f_globals.get(MAPPED_PLACE):
            text = f"{text}\n".replace(f"{places[0]})", f"{places[1]})").replace(f"{places[0]}\n", f"{places[1]}\n")[
                :-1
            ]
        entry = entry.tb_next
    return text


def describe_error(context: Context, error: Error) -> str:
    if isinstance(error, JSSyntaxError):
        return str(error)
    if not isinstance(error, JSError):
        return f"{type(error).__name__}: {error}"
    try:
        text = context._services().inspect(context, error._thrown) if error._thrown else error.stack
    except Error:
        text = error.stack
    return f"Uncaught {with_original_places(text, error)}"


def run_text(context: Context, source: str, filename: str) -> object:
    """Gives a script's completion value, as a handle that crosses back unchanged."""
    try:
        return primitives.evaluate_opaquely(context, source, filename)
    except JSSyntaxError as error:
        if error.filename != filename or not any(word in source for word in MODULE_WORDS):
            raise
        as_script = error
    name = os.path.realpath(filename) if os.path.isfile(filename) else filename
    try:
        module = source_module(context, name, source)
    except JSSyntaxError as as_module:
        raise further_error(as_script, as_module) from None
    return context._run_module(lambda: module)


def needs_commonjs(source: str) -> bool:
    if not any(word in source for word in COMMONJS_WORDS):
        return False
    import re

    return re.search(NEEDS_COMMONJS, source) is not None


def run_file(context: Context, path: str) -> None:
    source, name = read_source(path), os.path.realpath(path)
    if not os.path.isfile(name):
        run_text(context, source, path)
        return
    modules = services_of(context).modules
    modules.resolver.files.programs.add(name)
    modules.main = name
    format = modules.declared_format(name)
    if format != MODULE and not name.endswith((".cjs", ".cts")) and not needs_commonjs(source):
        run_text(context, source, path)
    elif format != COMMONJS and modules.compile(context, name, "require") is None:
        context._run_module(lambda: modules.module_named(context, name, None))
    else:
        commonjs(context).runMain(name)


def process_hooks(context: Context) -> Any:
    """None if no script has used `process`."""
    process = primitives.retained(context, "node/process")
    return None if process is None else process["_engine"]


def steps_of(context: Context, settings: Settings, standard_input: str) -> Iterator[Callable[[], object]]:
    for file in settings.files:
        # Each step runs before the next is asked for.
        yield lambda: run_text(context, standard_input, "<stdin>") if file == "-" else run_file(context, file)  # noqa: B023
    if (evaluated := settings.eval) is not None:
        yield lambda: run_text(context, evaluated, "<command line>")
    if (printed := settings.print) is not None:
        yield lambda: context["console"].log(run_text(context, printed, "<command line>"))
    yield context.run_until_idle
    if hooks := process_hooks(context):
        yield hooks.beforeExit
        yield context.run_until_idle


def run_steps(context: Context, settings: Settings) -> int:
    services_of(context).on_uncaught = raise_uncaught
    standard_input = decode_source(sys.stdin.buffer.read(), "<stdin>") if "-" in settings.files else ""
    # One turn, so that the time limit is for them all.
    turn = primitives.current_turn(context)

    def run_step(step: Callable[[], Any]) -> Any:
        # A debugger must get in while the program waits, and may pause it for any time.
        return primitives.run_turn(context, step, *turn) if settings.debugger_port is None else step()

    for step in steps_of(context, settings, standard_input):
        try:
            run_step(step)
        except JSError as error:
            hooks = process_hooks(context)
            # The event loop has offered its errors to the listeners already.
            if step == context.run_until_idle or not (hooks and error._thrown and hooks.handleUncaught(error._thrown)):
                raise
    hooks = process_hooks(context)
    return run_step(hooks.finish) if hooks else 0


def run_program(context: Context, settings: Settings) -> int:
    """Gives the exit status."""
    try:
        try:
            return run_steps(context, settings)
        except JSError as error:
            report(context, error)
            hooks = process_hooks(context)
            return hooks.finish(EXIT_ERROR) if hooks else EXIT_ERROR
    except Error as error:
        if isinstance(error, Terminated) and error.exit_code is not None:
            return error.exit_code
        report(context, error)
        return EXIT_ERROR


def report(context: Context, error: Error) -> None:
    sys.stdout.flush()
    print(describe_error(context, error), file=sys.stderr)
