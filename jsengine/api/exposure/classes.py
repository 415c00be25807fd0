"""What scripts see of an exposed class and its instances, and what they may change. No `_` name is ever among it."""

from __future__ import annotations

from functools import partialmethod, singledispatchmethod
from types import MemberDescriptorType
from weakref import WeakKeyDictionary

from jsengine.api.errors import Misuse
from jsengine.api.exposure import annotations_of
from jsengine.api.exposure.exotics import MISSING
from jsengine.api.exposure.hints import ANY, Hint, Names, field_hints, hint_of
from jsengine.api.exposure.signatures import (
    Member,
    Method,
    Parameter,
    Signature,
    analyze,
    local_scope,
)
from jsengine.api.exposure.views import LOCKED, OPEN, Holding, read_attribute, read_only, write_attribute
from jsengine.api.markers import undefined
from jsengine.api.options import as_tuple
from jsengine.api.values import adapters, models

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


class Exposure:
    """The keywords of `expose`."""

    def __init__(self, members: Any, readonly: Any, construct: Any) -> None:
        self.members = None if members is None else _checked_names("members", members)
        self.locks_all = readonly is True
        self.locked = () if isinstance(readonly, bool) else _checked_names("readonly", readonly)
        if not isinstance(construct, bool):
            raise TypeError(f"construct must be True or False, not {type(construct).__name__}")
        self.construct = construct

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Exposure) and vars(self) == vars(other)


def _checked_names(keyword: str, names: Any) -> tuple[str, ...]:
    if not hasattr(names, "__iter__"):
        raise TypeError(f"{keyword} must be a list of names, not {type(names).__name__}")
    listed = as_tuple(names)
    for name in listed:
        if not isinstance(name, str):
            raise TypeError(f"{keyword} must be a list of names, but has {name!r}")
        if not name or name.startswith("_"):
            raise ValueError(f"{keyword} has {name!r}, but scripts never see a name that starts with an underscore")
    return listed


def is_method(definition: object) -> bool:
    if isinstance(definition, staticmethod | classmethod | partialmethod | singledispatchmethod):
        return True
    return callable(definition) and not isinstance(definition, type) and not hasattr(type(definition), "__set__")


class Layout:
    """Where the instances of a class keep data, apart from their `__dict__`."""

    def __init__(self, cls: Any) -> None:
        definitions = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
        is_mapped, self.is_model = models.is_mapped(cls), models.is_model(cls)
        # These may be unset.
        self.slots = [name for name, value in definitions.items() if isinstance(value, MemberDescriptorType)]
        self.columns = models.column_names(cls) if is_mapped else []
        self.computed = models.computed_fields(cls) if self.is_model else []
        self.listed = frozenset((*self.slots, *self.columns, *self.computed))
        # Listing them would load the whole database, and come back to where it started.
        self.relationships = frozenset(models.relationship_names(cls))
        self.always_copies = is_mapped or self.is_model
        fields = models.model_fields(cls).values() if self.is_model else ()
        self.has_exclusions = any(field.exclude or getattr(field, "exclude_if", None) for field in fields)


_layouts: WeakKeyDictionary[type, Layout] = WeakKeyDictionary()


def layout_of(cls: type) -> Layout:
    return _layouts.get(cls) or _layouts.setdefault(cls, Layout(cls))


def _declaring_classes(cls: type) -> dict[str, type]:
    """For each public name, the class whose definition or annotation counts."""
    declaring: dict[str, type] = {}
    for base in reversed(cls.__mro__):
        annotated = annotations_of(base)
        for name in (*vars(base), *annotated):
            # An ORM copies the columns of a base into each class.
            is_copy = name in declaring and name not in annotated
            if not (is_copy and models.package_of(type(vars(base)[name])) in models.ORM_PACKAGES):
                declaring[name] = base
    return {name: base for name, base in declaring.items() if isinstance(name, str) and not name.startswith("_")}


def _definition(cls: type, name: str) -> Any:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), MISSING)


def _annotations_within(cls: type) -> Iterator[object]:
    for base in cls.__mro__:
        if "<locals>" in base.__qualname__:
            yield from annotations_of(base).values()
            for definition in vars(base).values():
                for function in (definition, *(getattr(definition, part, None) for part in ("__func__", "fset"))):
                    if type(function) is type(is_method):
                        yield from annotations_of(function).values()


class Rules:
    """For the instances of an exposed class, or for one object that `is_bound` alone."""

    def __init__(self, cls: type, exposure: Exposure, is_bound: bool) -> None:
        self.cls = cls
        self.exposure = exposure
        self.is_bound = is_bound
        self.scope = local_scope(cls, _annotations_within(cls))
        # The members of an Enum cross as their values, exposed or not.
        self.is_enum = hasattr(cls, "_member_map_")
        self.definitions: dict[str, Any] = {}
        self.inherited: set[str] = set()
        self.property_hints: dict[tuple[str, str], Hint] = {}

    def defined_names(self) -> set[str]:
        """Those that the prototype or the constructor may have been given."""
        return {*self.definitions, *self.inherited}

    def settle(self, bases: list[Rules]) -> None:
        """`bases` are the rules of those of its bases that are exposed, the nearest first."""
        cls, exposure = self.cls, self.exposure
        declaring = _declaring_classes(cls)
        definitions = {name: _definition(cls, name) for name in declaring}
        self.members = None if exposure.members is None else frozenset(exposure.members)
        self.hidden = set()
        self.locked = set(exposure.locked)
        for name, base in declaring.items():
            rules = next((rules for rules in bases if base in rules.cls.__mro__), None)
            is_foreign = models.package_of(base) != models.package_of(cls)
            if not rules.shows_name(name) if rules else is_foreign:
                self.hidden.add(name)
            if models.is_machinery(cls, name, definitions[name]):
                self.hidden.add(name)
            if rules and rules.is_locked(name):
                self.locked.add(name)
        self.inherited = {name for rules in bases for name in rules.definitions}
        self.definitions = {
            name: each for name, each in definitions.items() if each is not MISSING and self.shows_name(name)
        }
        # Data that the class, not the instance, knows of: descriptors other than plain properties.
        self.described = [
            name
            for name, each in self.definitions.items()
            if not is_method(each) and not isinstance(each, MemberDescriptorType) and self._is_data(name, each)
        ]
        self.described += [name for name in exposure.members or () if definitions.get(name, MISSING) is MISSING]

    def _is_data(self, name: str, definition: object) -> bool:
        if self.members is not None:
            return True
        if not hasattr(type(definition), "__get__") or isinstance(definition, property):
            return False
        return not models.is_mapped(self.cls) or models.package_of(type(definition)) == "functools"

    # Who may do what

    def shows_name(self, name: str) -> bool:
        return name not in self.hidden if self.members is None else name in self.members

    def is_locked(self, name: str) -> bool:
        return self.exposure.locks_all or name in self.locked

    def admits(self, name: str, defining: Rules) -> bool:
        """Whether a member from another prototype may be used on an object that has these rules."""
        return name in self.definitions or (not defining.is_bound and self.members is None and self.shows_name(name))

    def shows(self, instance: object, name: str) -> bool:
        if self.members is not None:
            return name in self.members
        if layout_of(type(instance)).has_exclusions and name in models.excluded_fields(instance):
            return False
        return name not in self.hidden

    # The attributes of an instance, for exotics.pyx

    def _is_own(self, instance: object, name: str) -> bool:
        layout = layout_of(type(instance))
        is_data = (
            name in layout.listed
            or name in self.described
            or (name in getattr(instance, "__dict__", ()) and name not in layout.relationships)
            or (layout.is_model and name in models.extra_fields(instance))
        )
        return is_data and self.shows(instance, name)

    def has(self, instance: object, name: str) -> bool:
        return self._is_own(instance, name) and self._is_set(instance, name)

    def _is_set(self, instance: object, name: str) -> bool:
        may_be_unset = name in layout_of(type(instance)).slots or name not in self.definitions
        return not may_be_unset or hasattr(instance, name)

    def read(self, instance: object, name: str) -> object:
        return self.read_member(instance, name) if self._is_own(instance, name) else MISSING

    def names(self, instance: object) -> list[str]:
        layout = layout_of(type(instance))
        names = [*layout.columns, *layout.slots, *getattr(instance, "__dict__", ())]
        names += [*(models.extra_fields(instance) if layout.is_model else ()), *layout.computed, *self.described]
        public = [name for name in dict.fromkeys(names) if isinstance(name, str) and name and name[0] != "_"]
        return [name for name in public if self.has(instance, name)]

    def accepts(self, instance: object, name: str, is_extended: bool) -> bool:
        """Whether an assignment is for `write`. If not, it is for the prototype's setter or stays with the wrapper."""
        if self._is_own(instance, name):
            return True
        definition = _definition(type(instance), name)
        if name in self.definitions and not is_method(definition):
            return False
        is_annotated = name in field_hints(type(instance), self.scope)
        if is_annotated and definition is MISSING and self.shows(instance, name):
            return True
        is_data = name in getattr(instance, "__dict__", ()) or (definition is not MISSING and not is_method(definition))
        if is_data or is_annotated or (self.exposure.locks_all and not is_extended):
            raise Misuse(f"Cannot assign to '{name}' of {self.cls.__name__}")
        return False

    def read_member(self, instance: object, name: str) -> object:
        hint = self._hint(type(instance), name, "fget")
        access = LOCKED if self.is_locked(name) else OPEN
        value = read_attribute(instance, name, hint, self.scope, f"{self.cls.__name__}.{name}", access)
        if isinstance(value, Holding):
            value.report_change = models.change_reporter(instance, name)
        return value

    def write(self, instance: object, name: str, value: object) -> None:
        cls = type(instance)
        definition = self.definitions.get(name)
        if self.is_locked(name) or (isinstance(definition, property) and not definition.fset):
            raise read_only(self.cls.__name__, name)
        write_attribute(instance, name, value, self._hint(cls, name, "fset"), self.scope, layout_of(cls).always_copies)

    def _hint(self, cls: type, name: str, half: str) -> Hint:
        definition = self.definitions.get(name)
        if not isinstance(definition, property):
            return field_hints(cls, self.scope).get(name, ANY)
        if (name, half) not in self.property_hints:
            self.property_hints[name, half] = self._read_property_hint(definition, half)
        return self.property_hints[name, half]

    def _read_property_hint(self, definition: property, half: str) -> Hint:
        for function in (definition.fset, definition.fget) if half == "fset" else (definition.fget,):
            annotations = annotations_of(function) if hasattr(function, "__globals__") else {}
            for key, annotation in reversed(annotations.items()):
                if (key == "return") == (function is definition.fget):
                    return hint_of(annotation, Names(self.scope, function.__globals__))  # type: ignore[union-attr]
        return ANY

    # The members of the prototype and of the constructor, for bindings.pyx

    def instance_members(self) -> Iterator[Member]:
        for name, definition in self.definitions.items():
            if is_method(definition):
                takes_self = hasattr(type(definition), "__get__") and not _is_static(definition)
                yield Member(name, Method(None, analyze(getattr(self.cls, name), name, takes_self, self.scope)))
            elif not isinstance(definition, MemberDescriptorType):
                yield _accessor(name)
        yield from (Member(name) for name in sorted(self.inherited) if not self.shows_name(name))

    def static_members(self) -> Iterator[Member]:
        cls: Any = self.cls
        for name, definition in self.definitions.items():
            if _is_static(definition):
                yield Member(name, Method(getattr(cls, name), analyze(getattr(cls, name), name, 0, self.scope)))
            elif self.is_enum and name in cls.__members__:
                yield self._class_attribute(name)
            elif not hasattr(type(definition), "__get__") and name not in ("name", "length"):
                yield self._class_attribute(name)
        yield from (Member(name) for name in sorted(self.inherited - {"name", "length"}) if not self.shows_name(name))

    def _class_attribute(self, name: str) -> Member:
        """Read-only, since every context and every instance shares it."""
        cls, scope = self.cls, self.scope

        def read() -> object:
            return read_attribute(cls, name, ANY, scope, f"{cls.__name__}.{name}", LOCKED)

        def write(value: object = None) -> None:
            raise read_only(cls.__name__, name)

        return Member(name, None, Method(read, analyze(read, name)), Method(write, analyze(write, name)))

    def constructor_signature(self, name: str) -> Signature:
        cls: Any = self.cls
        signature = analyze(cls, name, 0, self.scope)
        signature.is_validated = models.is_model(cls)
        signature.makes_record = models.is_model(cls) or models.is_record(cls) or models.is_mapped(cls)
        if models.is_mapped(cls) and signature.extra and not signature.positional and not signature.keywords:
            # An ORM's own constructor would assign to any name at all.
            signature.rest = signature.extra = None
            signature.always_copies = True
            columns = {*models.column_names(cls), *models.relationship_names(cls), *self.definitions}
            hints = field_hints(cls, self.scope)
            for column in sorted(columns):
                if self.shows_name(column) and not is_method(self.definitions.get(column)):
                    signature.keywords[column] = Parameter(column, hints.get(column), None)
        if models.is_model(cls) and models.takes_field_names(cls):
            for field in models.model_fields(cls):
                signature.keywords.setdefault(field, Parameter(field, None, None))
        if signature.makes_record and self.members is not None:
            signature.keep_only(self.members)
        return signature

    def check_construction(self) -> None:
        if not self.exposure.construct or self.is_enum:
            raise Misuse(f"{self.cls.__name__} cannot be constructed by scripts")


def _is_static(definition: object) -> bool:
    return isinstance(definition, staticmethod | classmethod)


def _accessor(name: str) -> Member:
    """Each half is given the rules of its receiver, which may be stricter than those of the class."""

    def read(rules: Rules, instance: object) -> object:
        value = rules.read_member(instance, name) if rules.shows(instance, name) else MISSING
        return undefined if value is MISSING else value

    def write(rules: Rules, instance: object, value: object = None) -> None:
        if not rules.shows(instance, name):
            raise read_only(rules.cls.__name__, name)
        rules.write(instance, name, value)

    halves: list[Callable[..., object]] = [read, write]
    return Member(name, None, *(Method(half, analyze(half, name, 2), takes_rules=True) for half in halves))


def as_container(value: object, name: str, exposure: Exposure) -> Holding | None:
    """A list, dict or set that is exposed by itself is live, as an attribute would be."""
    if exposure.members is not None or adapters.container_kind(value) is None or models.is_model(type(value)):
        return None
    if models.package_of(type(value)) not in ("builtins", "collections"):
        return None
    if exposure.locked:
        raise TypeError(f"readonly must be True or False for a {type(value).__name__}")
    return Holding(value, ANY, {}, name, LOCKED if exposure.locks_all else OPEN)
