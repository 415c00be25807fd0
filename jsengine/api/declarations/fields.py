"""The data that classes have, as far as can be told without an instance, and what their authors wrote about it."""

from __future__ import annotations

import ast
import dis
import inspect
import textwrap
from dataclasses import dataclass
from itertools import pairwise
from types import FunctionType
from typing import TYPE_CHECKING, Any

from jsengine.api.exposure import annotations_of
from jsengine.api.exposure.hints import ANY, NONE, Hint, Names, field_hints, hint_of, hint_of_class, names_in_class
from jsengine.api.values import models

if TYPE_CHECKING:
    from jsengine.api.exposure.hints import Scope

# By how the name of a Django field's type ends.
DJANGO_TYPES = {
    "AutoField IntegerField": "int",
    "FloatField": "float",
    "BooleanField": "bool",
    "DecimalField": "decimal.Decimal",
    "DateTimeField": "datetime.datetime",
    "DateField": "datetime.date",
    "TimeField": "datetime.time",
    "DurationField": "datetime.timedelta",
    "CharField TextField SlugField UUIDField IPAddressField FilePathField": "str",
}


@dataclass
class Field:
    name: str
    hint: Hint
    is_optional: bool = False
    description: str | None = None


def docstring(thing: object) -> str | None:
    """Its own, unless a library made it up from the signature."""
    text = vars(thing).get("__doc__") if isinstance(thing, type) else getattr(thing, "__doc__", None)
    if not isinstance(text, str) or (not isinstance(thing, type) and text == type(thing).__doc__):
        return None
    is_made_up = isinstance(thing, type) and (text.startswith(f"{thing.__name__}(") or text == "An enumeration.")
    return None if is_made_up else inspect.cleandoc(text)


def description_in(annotation: object, names: Names, default: object = None) -> str | None:
    """From `Annotated[int, "text"]`, or from pydantic's `Field(description="text")` there or as the default."""
    annotation = names.evaluate(annotation) if isinstance(annotation, str) else annotation
    for each in (*getattr(annotation, "__metadata__", ()), None if isinstance(default, str) else default):
        text = each if models.package_of(type(each)) != "pydantic" else getattr(each, "description", None)
        if isinstance(text, str):
            return text
    return None


def result_hint(function: Any, scope: Scope) -> Hint:
    annotations = annotations_of(function) if isinstance(function, FunctionType) else {}
    return hint_of(annotations["return"], Names(scope, function.__globals__)) if "return" in annotations else ANY


def hint_of_value(value: object) -> Hint:
    """Of a value that may be replaced by another."""
    if value is None:
        return ANY
    hint = hint_of_class(type(value))
    if hint.kind in ("list", "set", "frozenset") and len(types := set(map(type, value))) == 1:  # type: ignore[call-overload]
        hint.arguments = (hint_of_class(types.pop()),)
    return hint


def declared_fields(cls: Any, scope: Scope, is_input: bool) -> list[Field]:
    """Of a TypedDict, record or model: what a script gives for one, or else what it gets."""
    hints = field_hints(cls, scope)
    if models.is_model(cls):
        return _model_fields(cls, hints, scope, is_input)
    if models.is_record(cls):
        records = [each for each in models.record_fields(cls) if each.init or not is_input]
        optional = {each.name: is_input and models.has_default(each) for each in records}
    elif issubclass(cls, tuple):
        optional = {name: is_input and name in cls._field_defaults for name in cls._fields}
    else:
        optional = {name: _may_be_absent(cls, name) for name in annotations_of(cls)}
        hints = {name: hints.get(name, ANY) for name in optional}
    names = [name for name in optional if name in hints or not name.startswith("_")]
    return [Field(name, hints.get(name, ANY), optional[name], describe_field(cls, name, scope)) for name in names]


def describe_field(cls: type, name: str, scope: Scope) -> str | None:
    if models.is_model(cls) and name in models.model_fields(cls):
        return models.model_fields(cls)[name].description
    for base in cls.__mro__:
        if name in annotations_of(base):
            annotation = annotations_of(base)[name]
            return description_in(getattr(annotation, "__forward_arg__", annotation), names_in_class(base, scope))
    return None


def _may_be_absent(cls: Any, name: str) -> bool:
    # The class itself cannot tell where its annotations are strings.
    text = getattr(annotations_of(cls)[name], "__forward_arg__", "")
    return "NotRequired[" in text or (name not in cls.__required_keys__ and "Required[" not in text)


def _model_fields(cls: Any, hints: dict[str, Hint], scope: Scope, is_input: bool) -> list[Field]:
    fields = []
    for name, info in models.model_fields(cls).items():
        hint = hints.get(name, ANY)
        if is_input:
            alias = getattr(info, "validation_alias", None) or info.alias
            is_required = info.is_required() if hasattr(info, "is_required") else cls.__fields__[name].required
            fields.append(Field(alias if isinstance(alias, str) else name, hint, not is_required, info.description))
        elif info.exclude is not True:
            if getattr(cls, "model_config", {}).get("serialize_by_alias"):
                key = info.serialization_alias or name
            else:
                key = name
            hint = ANY if name in models.fields_with_serializers(cls) else hint
            fields.append(Field(key, hint, bool(getattr(info, "exclude_if", None)), info.description))
    for name in () if is_input else models.computed_fields(cls):
        getter = getter_of(inspect.getattr_static(cls, name))
        fields.append(Field(name, result_hint(getter, scope), False, docstring(getter)))
    return fields


def getter_of(definition: object) -> Any:
    """Of a property, a cached one, or the like."""
    return getattr(definition, "fget", None) or getattr(definition, "func", None)


def column_hint(cls: Any, name: str) -> Hint:
    """For a column that has no annotation."""
    try:
        if hasattr(cls, "__mapper__"):
            column = cls.__mapper__.column_attrs[name].columns[0]
            hint, is_nullable = hint_of_class(column.type.python_type), getattr(column, "nullable", True)
        else:
            field = next(each for each in cls._meta.concrete_fields if each.attname == name)
            kind, is_nullable = getattr(field, "target_field", field).get_internal_type(), field.null
            path = next(path for ends, path in DJANGO_TYPES.items() if kind.endswith(tuple(ends.split())))
            module, _, class_name = path.rpartition(".")
            hint = hint_of_class(getattr(__import__(module or "builtins"), class_name))
    except (NotImplementedError, StopIteration):
        return ANY
    return Hint("union", None, (hint, NONE)) if is_nullable else hint


def assigned_attributes(cls: type, scope: Scope) -> dict[str, Hint]:
    """Those that an `__init__` gives to `self`."""
    hints: dict[str, Hint] = {}
    for base in reversed(cls.__mro__):
        function = inspect.unwrap(vars(base).get("__init__", None))  # type: ignore[arg-type]
        if not isinstance(function, FunctionType) or not function.__code__.co_argcount:
            continue
        if models.package_of(base) != models.package_of(cls):
            continue
        this, names = function.__code__.co_varnames[0], Names(scope, function.__globals__)
        parameters = {name: hint_of(each, names) for name, each in annotations_of(function).items()}
        for before, store in pairwise(dis.get_instructions(function)):
            loaded = before.argval[-1] if isinstance(before.argval, tuple) and before.argval else before.argval
            if store.opname == "STORE_ATTR" and loaded == this:
                hints.setdefault(store.argval, parameters.get(store.argval, ANY))
        hints |= _hints_in_source(function, this, parameters, names)
    return hints


def _hints_in_source(function: FunctionType, this: str, parameters: dict[str, Hint], names: Names) -> dict[str, Hint]:
    """Python does not keep the annotations within a function."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError):
        return {}
    hints: dict[str, Hint] = {}
    target: ast.expr
    for node in ast.walk(tree):
        if isinstance(node, ast.AnnAssign):
            target, hint = node.target, hint_of(ast.unparse(node.annotation), names)
        elif isinstance(node, ast.Assign):
            target, hint = node.targets[0], _hint_of_expression(node.value, parameters)
        else:
            continue
        if isinstance(target, ast.Attribute) and isinstance(target.value, ast.Name) and target.value.id == this:
            hints.setdefault(target.attr, hint)
    return hints


def _hint_of_expression(node: ast.expr, parameters: dict[str, Hint]) -> Hint:
    if isinstance(node, ast.Name):
        return parameters.get(node.id, ANY)
    try:
        return hint_of_value(ast.literal_eval(node))
    except (ValueError, TypeError):
        return ANY
