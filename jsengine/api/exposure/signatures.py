"""How a Python callable takes its arguments from a script.

Plain functions are read directly: importing `inspect` would take longer than starting the engine.
"""

from types import FunctionType, GenericAlias, MethodType

COPIED_TYPES = frozenset(
    "dict Dict Mapping MutableMapping list List Sequence MutableSequence bytes set Set frozenset".split()
)
VARIADIC_FLAG = 0x04

# The function's `length`; the most arguments it takes, or None; and a bit for each argument that it wants copied.
Signature = tuple[int, int | None, int]
ANY_ARGUMENTS: Signature = (0, None, 0)


def wants_copy(annotation: object) -> bool:
    """Whether the annotation, which may be a string, is a container or a union with one."""
    # In Python 3.10, list[int] passes for a class.
    if isinstance(annotation, type) and not isinstance(annotation, GenericAlias):
        if issubclass(annotation, dict | list | bytes):
            return True
    text = annotation if isinstance(annotation, str) else getattr(annotation, "__name__", None)
    if text is None or text in ("Optional", "Union", "Annotated"):
        return any(map(wants_copy, getattr(annotation, "__args__", ())))
    for alternative in _split_top_level(text.strip("'\"")):
        head, _, arguments = alternative.partition("[")
        name = head.strip().rpartition(".")[2]
        if name in COPIED_TYPES or (name in ("Optional", "Union", "Annotated") and wants_copy(arguments[:-1])):
            return True
    return False


def _split_top_level(text: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for index, character in enumerate(text):
        depth += (character == "[") - (character == "]")
        if depth == 0 and character in "|,":
            parts.append(text[start:index].strip())
            start = index + 1
    return [*parts, text[start:].strip()]


def _signature(annotations: list[object], required: int, rest: list[object]) -> Signature:
    copied = sum(wants_copy(annotation) << index for index, annotation in enumerate(annotations) if annotation)
    if rest and rest[0] and wants_copy(rest[0]):
        copied |= -1 << len(annotations)
    return max(required, 0), None if rest else len(annotations), copied


def _annotations_of(function: object) -> dict[str, object]:
    try:
        return function.__annotations__
    except NameError:
        # From Python 3.14 they are evaluated now, and may name what only a type checker imports.
        annotationlib = __import__("annotationlib")
        return annotationlib.get_annotations(function, format=annotationlib.Format.STRING)


def analyze(function: object, bound: int = 0) -> Signature:
    """`bound` counts the leading parameters that no script supplies."""
    if isinstance(function, MethodType):
        return analyze(function.__func__, bound + 1)
    if not isinstance(function, FunctionType) or hasattr(function, "__wrapped__"):
        return _analyze_any(function, bound)
    code, annotations = function.__code__, _annotations_of(function)
    positional = [annotations.get(name) for name in code.co_varnames[bound : code.co_argcount]]
    rest_name = code.co_varnames[code.co_argcount + code.co_kwonlyargcount :][:1]
    rest = [annotations.get(rest_name[0])] if code.co_flags & VARIADIC_FLAG else []
    return _signature(positional, len(positional) - len(function.__defaults__ or ()), rest)


def _analyze_any(function: object, bound: int) -> Signature:
    import inspect

    try:
        parameters = list(inspect.signature(function).parameters.values())  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return ANY_ARGUMENTS
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD][bound:]
    rest = [each.annotation for each in parameters if each.kind == each.VAR_POSITIONAL]
    required = sum(each.default is each.empty for each in positional)
    return _signature([each.annotation for each in positional], required, rest)
