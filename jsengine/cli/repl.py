"""The REPL. It edits with prompt_toolkit if that is installed, and with plain `input` otherwise."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from typing import Any

import jsengine
from jsengine.cli.entries import complete, is_unfinished
from jsengine.cli.running import describe_error
from jsengine.host.services import services_of

PROMPT, CONTINUATION = "> ", "... "
HELP = """Enter JavaScript; `await` and `import` work at the top level, and `_` is the last result.
Tab completes names, and Ctrl-C stops a script or the timers.
.exit  leaves, as Ctrl-D does"""
# Gives the function that sets the last result. An entry that assigns `_` has the name to itself from then on.
DEFINE_LAST_RESULT = """(() => {
  let last;
  const define = (attributes) => Object.defineProperty(globalThis, "_", { configurable: true, ...attributes });
  define({ get: () => last, set: (value) => define({ value, writable: true }) });
  return (result) => void (last = result);
})()"""


class Session:
    def __init__(self, context: jsengine.Context) -> None:
        self.context = context
        self.keep_result = context.eval(DEFINE_LAST_RESULT)
        self.has_entry = threading.Event()

    def run_timers(self) -> None:
        """In a thread of its own, so that timers fire while the prompt waits."""
        while self.has_entry.wait():
            self.has_entry.clear()
            try:
                self.context.run_until_idle()
            except jsengine.ClosedError:
                return
            except jsengine.Terminated:
                pass
            except jsengine.Error as error:
                print(describe_error(self.context, error))
                self.has_entry.set()

    def run_entry(self, source: str) -> None:
        try:
            # A promise is shown and not awaited, and timers fire while the prompt waits.
            cells = services_of(self.context).cells
            result = cells.evaluate(self.context, source, typescript=False, time_limit=..., copies=False, waits=False)
            self.keep_result(result)
            print(self.context._services().inspect(self.context, result))
        except jsengine.Error as error:
            if isinstance(error, jsengine.Terminated) and error.exit_code is not None:
                raise SystemExit(error.exit_code) from None
            print(describe_error(self.context, error))
        except KeyboardInterrupt:
            print("\nInterrupted")
        self.has_entry.set()


def read_plainly() -> str:
    source = input(PROMPT)
    while not source.startswith(".") and is_unfinished(source):
        source += "\n" + input(CONTINUATION)
    return source


def make_editor(session: Session) -> Callable[[], str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import Completer, Completion
    from prompt_toolkit.history import FileHistory, History, InMemoryHistory
    from prompt_toolkit.key_binding import KeyBindings
    from prompt_toolkit.patch_stdout import patch_stdout

    class NameCompleter(Completer):
        def get_completions(self, document: Any, event: Any) -> Iterator[Completion]:
            word, names = complete(session.context, document.text_before_cursor)
            return (Completion(name, -len(word)) for name in names)

    keys = KeyBindings()

    @keys.add("enter")
    def accept_if_finished(event: Any) -> None:
        buffer = event.current_buffer
        if is_unfinished(buffer.text):
            buffer.newline()
        else:
            buffer.validate_and_handle()

    path = os.environ.get("JSENGINE_HISTORY", os.path.expanduser("~/.jsengine_history"))
    history: History = InMemoryHistory()
    with contextlib.suppress(OSError), open(path, "a"):
        history = FileHistory(path)
    editor: PromptSession[str] = PromptSession(
        PROMPT,
        multiline=True,
        prompt_continuation=CONTINUATION,
        key_bindings=keys,
        completer=NameCompleter(),
        complete_while_typing=False,
        history=history,
    )

    def read() -> str:
        with patch_stdout():
            return editor.prompt()

    return read


def run_repl(context: jsengine.Context) -> int:
    session = Session(context)
    try:
        read = make_editor(session)
    except ImportError:
        read = read_plainly
    threading.Thread(target=session.run_timers, daemon=True).start()
    print(f"jsengine {jsengine.__version__}. Type .help for help.")
    with context:
        while True:
            try:
                source = read()
            except KeyboardInterrupt:
                context.terminate()
                print("(To leave, press Ctrl-D or type .exit)")
                continue
            except EOFError:
                return 0
            if source.strip() == ".exit":
                return 0
            if source.strip() == ".help":
                print(HELP)
            elif source.strip():
                session.run_entry(source)
