"""How a Python callable takes its arguments from a script.

Plain functions are read directly: importing `inspect` would take longer than starting the engine. Annotations are read
at the first call, since they may name what is defined later.
"""

from __future__ import annotations

import sys
from types import FunctionType, MethodType

from jsengine.api.errors import Misuse
from jsengine.api.exposure import annotations_of
from jsengine.api.markers import undefined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from jsengine.api.exposure.hints import Hint, Scope

VARIADIC_FLAG = 0x04
KEYWORDS_FLAG = 0x08
NO_DEFAULT: Any = object()
NO_SCOPE: dict[str, object] = {}
# Annotations that ask for nothing. Most functions have no others, and so never load the code that reads them.
PLAIN_TYPES = (int, str, float, bool, object, type(None))
PLAIN_WORDS = frozenset("int str float bool object None Any Handle JSObject JSFunction JSArray JSBuffer".split())
NEVER_PLAIN_OBJECTS = ("datetime", "date", "time", "timedelta", "JSFunction", "JSArray", "")
SPACES_FOR_PUNCTUATION = str.maketrans("[]|,'\"().", " " * 9)


def _words(annotation: object) -> list[str]:
    """The names in whatever part of it is a string."""
    text = annotation if isinstance(annotation, str) else getattr(annotation, "__forward_arg__", None)
    if isinstance(text, str):
        return text.translate(SPACES_FOR_PUNCTUATION).split()
    return [word for each in getattr(annotation, "__args__", None) or () for word in _words(each)]


def _is_plain(annotation: object) -> bool:
    if isinstance(annotation, str):
        return PLAIN_WORDS.issuperset(_words(annotation))
    return annotation is None or annotation in PLAIN_TYPES


def local_scope(owner: Any, annotations: Iterable[object]) -> Scope:
    """The types that are local to the functions in which `owner` was defined, if its annotations need them.

    Nothing else has them once those functions have returned.
    """
    enclosing = getattr(owner, "__qualname__", "").split(".")
    if "<locals>" not in enclosing:
        return NO_SCOPE
    wanted = set()
    for annotation in annotations:
        wanted.update(_words(annotation))
        for cls in (annotation, *(getattr(annotation, "__args__", None) or ())):
            if isinstance(cls, type) and "<locals>" in cls.__qualname__:
                wanted.update(word for each in annotations_of(cls).values() for word in _words(each))
    scope: dict[str, object] = {}
    frame: Any = sys._getframe(1) if wanted - PLAIN_WORDS else None
    while frame is not None:
        code = frame.f_code
        # Reading f_locals keeps their values alive for longer, so it is a last resort.
        if code.co_name in enclosing and frame.f_globals.get("__name__") == owner.__module__:
            if wanted.intersection((*code.co_varnames, *code.co_cellvars, *code.co_freevars)):
                names = frame.f_locals.items()
                scope = {name: value for name, value in names if name in wanted or isinstance(value, type)} | scope
        frame = frame.f_back
    return scope or NO_SCOPE


class Parameter:
    __slots__ = ("annotation", "default", "hint", "may_be_named", "name")
    hint: Hint

    def __init__(self, name: str, annotation: object, default: Any = NO_DEFAULT, may_be_named: bool = True) -> None:
        self.name = name
        self.annotation = annotation
        self.default = default
        self.may_be_named = may_be_named


class Signature:
    """`rest` and `extra` are `*args` and `**kwargs`, and `keywords` the keyword-only parameters.

    `function` is the one whose globals its annotations may name.
    """

    rest: Parameter | None = None
    extra: Parameter | None = None
    # Whether it is the constructor of a class that declares fields, and whether pydantic checks the arguments.
    makes_record = False
    is_validated = False
    always_copies = False
    has_hints = False

    def __init__(self, function: Any, name: str) -> None:
        self.function = function
        self.name = name
        self.positional: list[Parameter] = []
        self.keywords: dict[str, Parameter] = {}
        self.scope: Scope = NO_SCOPE

    @property
    def parameters(self) -> list[Parameter]:
        return [*self.positional, *self.keywords.values(), *filter(None, (self.rest, self.extra))]

    @property
    def length(self) -> int:
        """The parameters that have no default."""
        return sum([each.default is NO_DEFAULT for each in self.positional])

    def keep_only(self, names: frozenset[str]) -> None:
        """Of the keywords that it can do without."""
        kept = {name: each for name, each in self.keywords.items() if name in names or each.default is NO_DEFAULT}
        self.keywords, self.extra = kept, None

    def read_hints(self) -> None:
        from jsengine.api.exposure import hints

        if isinstance(self.function, type):
            names = hints.names_in_class(self.function, self.scope)
            names.scopes += (getattr(self.function.__init__, "__globals__", NO_SCOPE),)  # type: ignore[misc]
        else:
            names = hints.Names(self.scope, getattr(self.function, "__globals__", NO_SCOPE))
        for each in self.parameters:
            each.hint = hints.ANY if each.annotation is None else hints.hint_of(each.annotation, names)
        self.has_hints = True

    def prepare(self) -> tuple[int, bool, int, bool, bool]:
        """What a call needs to know to go without `arrange`.

        That is the number of positional parameters; whether there may be more arguments; a bit for each argument
        that is copied; whether any has to be built; and whether a trailing object may hold keywords.
        """
        copied, builds = 0, False
        if not all([_is_plain(each.annotation) for each in self.parameters]):
            self.read_hints()
            copied = sum(each.hint.copies << index for index, each in enumerate(self.positional))
            if self.rest and self.rest.hint.copies:
                copied |= -1 << len(self.positional)
            builds = any(each.hint.builds(self.scope) for each in (*self.positional, self.rest) if each)
        takes_options = bool(self.keywords or self.extra or self.makes_record)
        return len(self.positional), self.rest is not None, copied, builds, takes_options

    def arrange(self, values: list[object], options: Any, position: int) -> tuple[list[object], dict[str, object]]:
        """`values` are not copied yet, and may be `undefined`. `options` is the last argument if it is a plain object.

        That is a handle, or a dict of its entries. It came at `position`, and is among the values too if there is a
        parameter there.
        """
        named: dict[str, object] = {}
        if options is not None:
            if not self.has_hints:
                self.read_hints()
            from jsengine.api.values.handles import defined_entries

            entries = options if isinstance(options, dict) else defined_entries(options)
            if self._means_keywords(entries, position):
                values, named = values[:position], self._take_keywords(entries, values[:position], position)
        # A default may be a marker that only leaving the argument out sets off, as a pydantic Field is.
        may_skip = len(values) <= len(self.positional)
        arguments: list[object] = []
        for index, value in enumerate(values):
            parameter: Any = self.positional[index] if index < len(self.positional) else self.rest
            if value is undefined and (parameter.default is not NO_DEFAULT or parameter.name in named):
                if may_skip and parameter.may_be_named:
                    continue
                value = parameter.default
            else:
                value = self._take(parameter, value, f"argument {index + 1}")
            if len(arguments) == index:
                arguments.append(value)
            else:
                named[parameter.name] = value
        return arguments, named

    def _take(self, parameter: Parameter, value: object, place: str) -> object:
        if value is undefined:
            value = None
        if not self.has_hints:
            return value
        from jsengine.api.exposure import builders

        hint = parameter.hint
        if self.makes_record and self.is_validated:
            return builders.copy_at(value, place, True)
        if value is None and hint.kind in builders.REQUIRING_KINDS and parameter.default is not None:
            raise Misuse(f"{place}: expected a {hint.name}, but got null")
        if hint.copies or self.always_copies:
            return builders.take(value, hint, self.scope, place, self.is_validated)
        return value

    def _means_keywords(self, entries: dict[str, object], position: int) -> bool:
        parameter = self.positional[position] if position < len(self.positional) else self.rest
        if parameter is None:
            return True
        hints, default = parameter.hint.alternatives, parameter.default
        if any(each.kind in ("dict", "typed dict", "record", "model", "named tuple", "class") for each in hints):
            # Unless the class is one that no plain object could be meant as.
            if not all(each.name in NEVER_PLAIN_OBJECTS for each in hints):
                return parameter is self.rest and bool(entries) and entries.keys() <= self.keywords.keys()
        is_required = default is NO_DEFAULT and parameter is not self.rest
        if not any(each.says_nothing for each in hints):
            return not is_required or parameter.name in entries
        if is_required:
            return False
        return isinstance(default, int | float | str | list | tuple) or any(name in self.keywords for name in entries)

    def _take_keywords(self, entries: dict[str, object], given: list[object], position: int) -> dict[str, object]:
        known = {
            each.name: each
            for index, each in enumerate(self.positional)
            if each.may_be_named and (index >= len(given) or given[index] is undefined)
        }
        known = {name: each for name, each in (known | self.keywords).items() if not name.startswith("_")}
        taken = [each.name for each in self.positional if each.may_be_named]
        named = {}
        for name, value in entries.items():
            parameter = known.get(name)
            if parameter is None and not name.startswith("_") and name not in taken:
                parameter = self.extra
            if parameter is None:
                options = f"; it has {', '.join(known)}" if known else ""
                raise Misuse(f"{self.name or 'The function'}() has no option {name[:60]!r}{options}")
            named[name] = self._take(parameter, value, f'argument {position + 1}, ["{name}"]')
        return named


class Method:
    """Without a `function`, it is looked up on each receiver, which honours overrides that were never exposed."""

    def __init__(self, function: Any, signature: Signature, takes_rules: bool = False) -> None:
        self.function = function
        self.signature = signature
        self.takes_rules = takes_rules


class Member:
    """A method or an accessor. One that is neither hides what a base has under that name."""

    def __init__(
        self, name: str, method: Method | None = None, getter: Method | None = None, setter: Method | None = None
    ) -> None:
        self.name = name
        self.method = method
        self.getter = getter
        self.setter = setter


def analyze(function: Any, name: str, bound: int = 0, scope: Scope | None = None) -> Signature:
    """`bound` counts the leading parameters that no script supplies."""
    if isinstance(function, Signature):
        return function
    if isinstance(function, MethodType):
        return analyze(function.__func__, name, bound + 1, scope)
    is_plain = isinstance(function, FunctionType) or type(function).__name__ == "cython_function_or_method"
    if is_plain and not function.__dict__.keys() & {"__wrapped__", "__signature__"}:
        signature = _analyze_function(function, name, bound)
    else:
        signature = _analyze_any(function, name, bound)
    if scope is None:
        scope = local_scope(signature.function, (each.annotation for each in signature.parameters))
    signature.scope = scope
    return signature


def _analyze_function(function: FunctionType, name: str, bound: int) -> Signature:
    signature, code, annotations = Signature(function, name), function.__code__, annotations_of(function)
    names, defaults = code.co_varnames, function.__defaults__ or ()
    first_default, end = code.co_argcount - len(defaults), code.co_argcount + code.co_kwonlyargcount
    for index in range(bound, code.co_argcount):
        default = defaults[index - first_default] if index >= first_default else NO_DEFAULT
        parameter = Parameter(names[index], annotations.get(names[index]), default, index >= code.co_posonlyargcount)
        signature.positional.append(parameter)
    for keyword in names[code.co_argcount : end]:
        default = (function.__kwdefaults__ or {}).get(keyword, NO_DEFAULT)
        signature.keywords[keyword] = Parameter(keyword, annotations.get(keyword), default)
    if code.co_flags & VARIADIC_FLAG:
        signature.rest = Parameter(names[end], annotations.get(names[end]))
        end += 1
    if code.co_flags & KEYWORDS_FLAG:
        signature.extra = Parameter(names[end], annotations.get(names[end]))
    return signature


def _innermost(function: Any) -> Any:
    """The function whose text has the annotations."""
    import inspect

    function = inspect.unwrap(function)
    if isinstance(function, type | FunctionType):
        return function
    inner = getattr(function, "func", None) or getattr(function, "__func__", None)
    return _innermost(inner) if callable(inner) else type(function).__call__


def _analyze_any(function: Any, name: str, bound: int) -> Signature:
    import inspect

    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):
        import annotationlib

        options = {"annotation_format": annotationlib.Format.FORWARDREF}
    try:
        parameters = inspect.signature(function, **options).parameters.values()
    except (TypeError, ValueError):
        signature = Signature(None, name)
        signature.rest = Parameter("values", None)
        return signature
    signature = Signature(_innermost(function), name)
    signature.is_validated = hasattr(function, "raw_function")
    for each in parameters:
        annotation = None if each.annotation is each.empty else each.annotation
        default = NO_DEFAULT if each.default is each.empty else each.default
        parameter = Parameter(each.name, annotation, default, each.kind != each.POSITIONAL_ONLY)
        if each.kind == each.KEYWORD_ONLY:
            signature.keywords[each.name] = parameter
        elif each.kind == each.VAR_POSITIONAL:
            signature.rest = parameter
        elif each.kind == each.VAR_KEYWORD:
            signature.extra = parameter
        else:
            signature.positional.append(parameter)
    del signature.positional[:bound]
    return signature
