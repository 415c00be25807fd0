"""The exceptions that jsengine raises."""

# A longer line of source is cut down to the part around the error.
EXCERPT_WIDTH = 120
# How the filenames of cells start. A traceback's frame in one has its column and line under that name in its globals.
CELL_PREFIX = "<cell "
CELL_PLACE = "__cell_place__"
# In the globals of a frame that a source map has moved: where it is in the script, and where in the original.
MAPPED_PLACE = "jsengine mapped place"


def excerpt(before: str, after: str) -> str:
    """A line of source, and under it a caret where `after` starts."""
    if len(before) + len(after) > EXCERPT_WIDTH:
        before = before[-EXCERPT_WIDTH // 2 :]
    line = (before + after)[:EXCERPT_WIDTH].replace("\t", " ")
    return f"    {line}\n    {' ' * len(before)}^"


class Error(Exception):
    """The base of all of jsengine's exceptions."""

    __module__ = "jsengine"
    # What a cell adds to its text, to say where it happened.
    _place = ""

    def __str__(self) -> str:
        return super().__str__() + self._place


class JSError(Error):
    """A script threw `value`. A host function may raise one to throw, say, a real `TypeError`."""

    __module__ = "jsengine"
    # The handle of exactly what was thrown, which `value` cannot always tell.
    _thrown: object = None
    # What `script_error` was given.
    _properties: dict[str, object] | None = None

    def __init__(self, message: str = "", name: str = "Error", stack: str = "", value: object = None) -> None:
        super().__init__(message)
        self.name = name
        self.message = message
        self.stack = stack or self._summary()
        self.value = value

    def _summary(self) -> str:
        return ": ".join(filter(None, (self.name, self.message)))

    def __str__(self) -> str:
        return self._summary() + self._place

    def __reduce__(self) -> tuple[object, ...]:
        state = {name: value for name, value in vars(self).items() if name != "_thrown"}
        if not isinstance(self.value, str | int | float):
            state["value"] = None
        return type(self), self.args, state


class JSSyntaxError(JSError):
    """Source text does not parse. `line` and `column` count from 1, and `text` is that line."""

    __module__ = "jsengine"

    def __init__(self, message: str = "", filename: str = "", line: int = 1, column: int = 1, text: str = "") -> None:
        super().__init__(message, "SyntaxError", f"SyntaxError: {message}\n    at {filename}:{line}:{column}")
        self.filename = filename
        self.line = line
        self.column = column
        self.text = text

    def __str__(self) -> str:
        # Columns count UTF-16 code units.
        units = self.text.encode("utf-16-le", "surrogatepass")[: 2 * (self.column - 1)]
        before = units.decode("utf-16-le", "surrogatepass")
        place = f"{self.filename}:{self.line}:{self.column}"
        return f"{self._summary()} ({place})\n{excerpt(before, self.text[len(before) :])}"


class TimeLimitError(Error):
    """A call took longer than its time limit."""

    __module__ = "jsengine"


class MemoryLimitError(Error):
    """A script needed more memory than its isolate's limit, or than the system would give."""

    __module__ = "jsengine"


class Terminated(Error):
    """`Context.terminate` stopped the script, or it called `process.exit` with `exit_code`."""

    __module__ = "jsengine"
    exit_code: int | None = None


class ClosedError(Error):
    """A closed context, or one of its handles, was used."""

    __module__ = "jsengine"


class CrashError(Error):
    """A Sandbox's process died, or had to be killed."""

    __module__ = "jsengine"


class FormatError(Error, ValueError):
    """A stored Script or Snapshot is truncated, altered, of a later format, or something else altogether."""

    __module__ = "jsengine"


def script_error(message: str, name: str = "Error", **properties: object) -> JSError:
    """What a host function raises to throw an error that has more properties, such as `code`."""
    error = JSError(message, name)
    error._properties = properties
    return error


REVEALED_ERRORS = (ValueError, TypeError, LookupError, ArithmeticError)
# What scripts see of any other.
HIDDEN_MESSAGE = "The host function failed"
LIMIT_ERRORS = (TimeLimitError, MemoryLimitError, Terminated)


def visible_message(error: BaseException, revealed: tuple[type[BaseException], ...]) -> str:
    """An exception's text may hold SQL, paths or keys, so only the types that are `revealed` show theirs."""
    try:
        return str(error) if isinstance(error, (Error, revealed)) else HIDDEN_MESSAGE
    except Exception:
        return ""


def is_stop(error: BaseException) -> bool:
    """Whether scripts must be unable to catch it."""
    return isinstance(error, LIMIT_ERRORS) or not isinstance(error, Exception)


class Misuse(JSError, TypeError):
    """A script asked of an exposed thing what it does not allow. It is a TypeError in both languages."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message, "TypeError")


class BadValue(JSError, ValueError):
    """A script gave a value that an annotation does not allow, such as no member of the Enum."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message, "ValueError")


def path_step(key: object) -> str:
    return f'["{key}"]' if isinstance(key, str) else f"[{key!r}]"


class Unconvertible(TypeError):
    """A value cannot cross. Each container adds its step to `path` as this passes through it."""

    def __init__(self, what: str, is_bad_value: bool = False) -> None:
        super().__init__(what)
        self.path: list[object] = []
        self.is_bad_value = is_bad_value

    def at(self, place: str, raised_as: type[Exception] = TypeError) -> Exception:
        steps = "".join(map(path_step, reversed(self.path)))
        return raised_as(f"{', '.join(filter(None, (place, steps)))}: {self}")


def refusal_error() -> MemoryLimitError:
    return MemoryLimitError("The system refused the engine more memory; see the process's limits, such as `ulimit -v`")
