"""What an exposed object holds, as scripts see it: a write either reaches the Python object or throws.

Reading an attribute gives a `Holding`. If its value is a container or a record, the importer makes a view of it: an
exotic object (exotics.pyx) that asks the `View` here about each property. What views hold is held in the same way.
"""

from __future__ import annotations

from collections.abc import Mapping, MutableMapping, MutableSequence, MutableSet
from functools import cmp_to_key
from sys import getrefcount

from jsengine.api.errors import Misuse, Unconvertible, path_step
from jsengine.api.exposure import builders
from jsengine.api.exposure.exotics import MISSING, count_growth, script_text
from jsengine.api.exposure.hints import ANY, MORE, Hint, field_hints
from jsengine.api.markers import Held, undefined
from jsengine.api.values import adapters, models
from jsengine.api.values.handles import JSFunction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from jsengine.api.exposure.hints import Scope
    from jsengine.api.values.converters import Converters

# How far a script may change a value. What is LOCKED stays so throughout, and does not cross back by reference.
OPEN, COMPUTED, LOCKED = range(3)
SCALARS = frozenset((int, str, float, bool, type(None)))
LONGEST_PLACE = 120
BYTES_PER_ITEM = 8


def _references_to_attribute(owner: object, name: str) -> tuple[object, int]:
    value = getattr(owner, name, MISSING)
    return value, getrefcount(value)


def _references_to_items(items: Iterable[object]) -> list[tuple[int, int]]:
    return [(id(item), getrefcount(item)) for item in items if type(item) not in SCALARS]


# Measured, since each version of Python has its own number of references along the way.
REFERENCES_TO_FRESH_ATTRIBUTE = _references_to_attribute(type("", (), {"made": property(lambda self: [])})(), "made")[1]
REFERENCES_TO_FRESH_ITEM = _references_to_items([[]])[0][1]


def read_attribute(owner: object, name: str, hint: Hint, scope: Scope, place: str, access: int) -> object:
    """MISSING if there is none. A value that nothing else refers to was made for this reading alone."""
    value, references = _references_to_attribute(owner, name)
    if type(value) in SCALARS or value is MISSING:
        return value
    if access == OPEN and references <= REFERENCES_TO_FRESH_ATTRIBUTE:
        access = COMPUTED
    return Holding(value, hint, scope, place, access)


def write_attribute(owner: object, name: str, value: object, hint: Hint, scope: Scope, always_copies: bool) -> None:
    """Where nothing is annotated, the new value is made like the old."""
    if hint.says_nothing and not isinstance(getattr(type(owner), name, None), property):
        hint = builders.hint_like(getattr(owner, name, None))
    if hint.copies or always_copies:
        value = builders.take(value, hint, scope, f"attribute {name}")
    try:
        setattr(owner, name, value)
    except AttributeError as error:
        # A setter's own failure is not for scripts to see.
        if getattr(getattr(type(owner), name, None), "fset", None) and "Frozen" not in type(error).__name__:
            raise
        raise read_only(type(owner).__name__, name) from error


def read_only(owner: str, name: str) -> Exception:
    return Misuse(f"Cannot assign to read only property '{name}' of {owner}")


class Holding(Held):
    __slots__ = ("access", "hint", "place", "report_change", "scope")

    def __init__(self, value: object, hint: Hint, scope: Scope, place: str, access: int) -> None:
        self.value = value
        self.hint = hint
        self.scope = scope
        self.place = place if len(place) <= LONGEST_PLACE else f"...{place[-LONGEST_PLACE // 2 :]}"
        self.access = access
        # To be called before a change to anything within it.
        self.report_change: Callable[[], None] | None = None

    def replace(self, value: object) -> None:
        """By what was made of it, which no write could get back from."""
        self.value, self.hint, self.access = value, ANY, self.access or COMPUTED

    @property
    def shares_memory(self) -> bool:
        """A NumPy array can, since it is never resized."""
        flags = getattr(self.value, "flags", None) if models.package_of(type(self.value)) == "numpy" else None
        return self.access == OPEN and flags is not None and flags.writeable and flags.c_contiguous and flags.aligned

    def view(self, converters: Converters | None) -> View | None:
        """None if its value is to be converted as any other is. A view is of `value` as it is afterwards."""
        value = self.value
        cls = type(value)
        if cls is list or cls is dict:
            return ListView(self) if cls is list else DictView(self)
        has_fields = not models.serializes_its_own_way(cls) if models.is_model(cls) else models.is_record(cls)
        if has_fields and not isinstance(value, adapters.BUILTINS) and not hasattr(cls, "_member_map_"):
            return RecordView(self)
        if isinstance(value, str | type) or callable(value):
            return None
        simpler = adapters.simplified(value, converters or adapters.NO_CONVERTERS)
        if type(simpler) is adapters.Slices:
            self.value = simpler
            return ListView(self)
        if simpler is not value:
            simpler = simpler.as_list() if isinstance(simpler, adapters.Rows) else simpler
            if type(simpler) not in (list, dict, tuple):
                return None
            self.replace(simpler)
            # Nothing that an Enum's value holds is a script's to change.
            self.access = LOCKED if hasattr(cls, "_member_map_") else self.access
            return self.view(converters)
        view_class = VIEW_OF_KIND.get(None if adapters.has_buffer(value) else adapters.container_kind(value))
        return view_class(self) if view_class else None


def footprint(value: object) -> int:
    """Roughly the bytes of a copy that a script made."""
    total, seen, waiting = 0, set(), [value]
    while waiting:
        item = waiting.pop()
        total += BYTES_PER_ITEM
        if type(item) in SCALARS:
            total += item.__sizeof__()
        elif id(item) not in seen and not isinstance(item, type):
            seen.add(id(item))
            total += item.__sizeof__()
            if type(item) in (list, tuple, set, dict):
                waiting += [*item, *item.values()] if isinstance(item, dict) else item  # type: ignore[arg-type]
            elif models.is_record(type(item)) or models.is_model(type(item)):
                waiting += [each for each in getattr(item, "__dict__", {}).values() if type(each) in SCALARS]
    return total


class View:
    """Each method is given the Python object, which the view's link holds. To return the view is to return `this`."""

    kind = ""
    hinted_kinds: tuple[str, ...] = ()
    mutable_class: type = object

    def __init__(self, holding: Holding) -> None:
        self.scope, self.place, self.access = holding.scope, holding.place, holding.access
        self.hint = next((each for each in holding.hint.alternatives if each.kind in self.hinted_kinds), ANY)
        self.report_change = holding.report_change
        self.fresh: set[int] | None = None
        # What a computed container shares with its maker can be changed.
        if self.access == COMPUTED and type(value := holding.value) in (list, tuple, dict):
            counts = _references_to_items(value.values() if isinstance(value, dict) else value)  # type: ignore[arg-type]
            self.fresh = {address for address, references in counts if references <= REFERENCES_TO_FRESH_ITEM}

    @property
    def crosses_back(self) -> bool:
        return self.access != LOCKED

    def hold(self, item: object, hint: Hint, key: object) -> object:
        if type(item) in SCALARS:
            return item
        access = OPEN if self.fresh is not None and id(item) not in self.fresh else self.access
        return self.passing_on(Holding(item, hint, self.scope, self.place + path_step(key), access))

    def passing_on(self, value: object) -> object:
        if isinstance(value, Holding):
            value.report_change = self.report_change
        return value

    def check_change(self, target: object) -> None:
        if self.access == COMPUTED:
            raise Misuse(
                f"Cannot change {self.place}: it is made anew for each reading, so the change would be lost. "
                "Change a copy of it"
            )
        if self.access == LOCKED or not isinstance(target, self.mutable_class):
            raise Misuse(f"Cannot change {self.place}, which is read-only. Change a copy of it")
        if self.report_change:
            self.report_change()

    def take(self, value: object, hint: Hint, like: object) -> object:
        """A script's value, made like `like` if nothing is annotated."""
        if hint.says_nothing:
            return builders.take(value, builders.hint_like(like), self.scope, self.place, True)
        return builders.take(value, hint, self.scope, self.place)


def _clamp(position: object, length: int) -> int:
    """As the array methods read a position."""
    try:
        number = float(position or 0)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return 0
    number = int(max(-length, min(number, length))) if number == number else 0
    return number + length if number < 0 else number


class ListView(View):
    """The methods that move items do so in Python, so that an item stays the object that it was."""

    kind = "list"
    hinted_kinds = ("list", "tuple", "deque")
    mutable_class = MutableSequence

    def item_hint(self, index: int) -> Hint:
        is_positional = self.hint.kind == "tuple" and MORE not in self.hint.arguments
        return self.hint.argument(index if is_positional else 0)

    def read(self, items: Any, index: int) -> object:
        return self.hold(items[index], self.item_hint(index), index) if index < len(items) else MISSING

    def has(self, items: Any, index: int) -> bool:
        return index < len(items)

    def write(self, items: Any, key: int | str, value: object) -> None:
        self.check_change(items)
        if key == "length":
            self._resize(items, value)
        elif isinstance(key, str):
            raise Misuse(f"Cannot add the property '{key}' to {self.place}, which is a list")
        elif key < len(items):
            item = self.take(value, self.item_hint(key), items[key])
            count_growth(footprint(item) - footprint(items[key]))
            items[key] = item
        else:
            added = self._take_new(items, [value])
            self._resize(items, key)
            items.append(added[0])

    def delete(self, items: Any, index: int) -> None:
        """A list has no holes."""
        if index < len(items):
            self.write(items, index, None)

    def _resize(self, items: Any, length: object) -> None:
        if not isinstance(length, int) or not 0 <= length < 1 << 32:
            raise Misuse(f"Invalid length for {self.place}")
        if length > len(items):
            count_growth((length - len(items)) * BYTES_PER_ITEM)
            items.extend([None] * (length - len(items)))
        else:
            self._replace(items, length, len(items), [])

    def _take_new(self, items: Any, values: Iterable[object]) -> list[object]:
        self.check_change(items)
        like = items[0] if len(items) and type(items[0]) is type(items[-1]) else None
        added = [self.take(value, self.item_hint(0), like) for value in values]
        count_growth(sum(map(footprint, added)))
        return added

    def _replace(self, items: Any, start: int, end: int, added: list[object]) -> list[object]:
        """Gives what it took out, which is now the script's to change. Not every sequence has slices."""
        removed = [items[index] for index in range(start, end)]
        if type(items) is list:
            items[start:end] = added
        else:
            for index in reversed(range(start, end)):
                del items[index]
            for offset, item in enumerate(added):
                items.insert(start + offset, item)
        count_growth(-sum(map(footprint, removed)))
        return [self.hold(item, self.item_hint(0), start + offset) for offset, item in enumerate(removed)]

    def push(self, items: Any, *values: object) -> int:
        for item in self._take_new(items, values):
            items.append(item)
        return len(items)

    def unshift(self, items: Any, *values: object) -> int:
        added = self._take_new(items, values)
        # A bounded deque refuses to insert once it is full.
        if hasattr(items, "extendleft"):
            items.extendleft(reversed(added))
        else:
            self._replace(items, 0, 0, added)
        return len(items)

    def pop(self, items: Any, *surplus: object) -> object:
        self.check_change(items)
        return self._replace(items, len(items) - 1, len(items), [])[0] if len(items) else undefined

    def shift(self, items: Any, *surplus: object) -> object:
        self.check_change(items)
        return self._replace(items, 0, 1, [])[0] if len(items) else undefined

    def splice(self, items: Any, *arguments: object) -> list[object]:
        added = self._take_new(items, arguments[2:])
        start = _clamp(arguments[0], len(items)) if arguments else len(items)
        count = len(items) - start
        if len(arguments) > 1:
            is_negative = isinstance(arguments[1], int | float) and arguments[1] < 0
            count = 0 if is_negative else _clamp(arguments[1], count)
        return self._replace(items, start, start + count, added)

    def reverse(self, items: Any, *surplus: object) -> View:
        self.check_change(items)
        items.reverse()
        return self

    def sort(self, items: Any, compare: object = None, *surplus: object) -> View:
        if compare is not None and not isinstance(compare, JSFunction):
            raise Misuse("The comparison function must be either a function or undefined")
        self.check_change(items)
        before = list(items)
        held = [self.hold(item, self.item_hint(0), index) for index, item in enumerate(before)]

        def order_of(left: int, right: int) -> int:
            order = compare(held[left], held[right])  # type: ignore[misc]
            return (order > 0) - (order < 0) if isinstance(order, int | float) else 0

        def text_of(index: int) -> bytes:
            return script_text(held[index]).encode("utf-16-be", "surrogatepass")

        order = sorted(range(len(before)), key=cmp_to_key(order_of) if compare else text_of)
        if isinstance(items, list):
            # An ORM's collection would take each assignment for the removal of an item.
            ranks = iter(sorted(range(len(order)), key=order.__getitem__))
            items.sort(key=lambda item: next(ranks, len(order)))
        else:
            for position, index in enumerate(order):
                items[position] = before[index]
        return self


class DictView(View):
    kind = "record"
    hinted_kinds = ("dict", "typed dict")
    mutable_class = MutableMapping

    def _key(self, mapping: Mapping[Any, Any], name: str) -> object:
        """The key that this property has, or would be given."""
        if name in mapping:
            return name
        for hint in self.hint.argument(0), *(builders.hint_of_class(type(key)) for key in _first(mapping)):
            if not hint.says_nothing:
                try:
                    key = builders.build_key(hint, name, self.scope)
                except Unconvertible:
                    return name
                if key is not name:
                    return key if key in mapping or hint.kind != "text" or str(key) == name else name
                break
        number = builders.build_key(INTEGER, name, self.scope)
        return number if number in mapping else name

    def _value_hint(self, name: str) -> Hint:
        if self.hint.kind == "typed dict":
            return field_hints(self.hint.cls, self.scope).get(name, ANY)
        return self.hint.argument(1)

    def read(self, mapping: Any, name: str) -> object:
        key = self._key(mapping, name)
        return self.hold(mapping[key], self._value_hint(name), key) if key in mapping else MISSING

    def has(self, mapping: Any, name: str) -> bool:
        return self._key(mapping, name) in mapping

    def write(self, mapping: Any, name: str, value: object) -> None:
        self.check_change(mapping)
        key = self._key(mapping, name)
        old = mapping[key] if key in mapping else None
        item = self.take(value, self._value_hint(name), old)
        count_growth(footprint(item) + (-footprint(old) if key in mapping else footprint(key)))
        mapping[key] = item

    def delete(self, mapping: Any, name: str) -> None:
        if (key := self._key(mapping, name)) in mapping:
            self.check_change(mapping)
            count_growth(-footprint(key) - footprint(mapping[key]))
            del mapping[key]

    def names(self, mapping: Any) -> list[object]:
        return list(mapping)


INTEGER = builders.hint_of_class(int)


def _first(items: Iterable[object]) -> Iterator[object]:
    for item in items:
        yield item
        break


class RecordView(View):
    """Of a dataclass, attrs instance or pydantic model that is not exposed: the fields that its copy would have."""

    kind = "record"

    def __init__(self, holding: Holding) -> None:
        super().__init__(holding)
        self.cls: Any = type(holding.value)
        self.serialized: set[str] = set()
        if models.is_model(self.cls):
            # pydantic serializes only the fields of the declared class, and programs count on it to hide the others.
            declared = [each.cls for each in holding.hint.alternatives if each.kind == "model"]
            if self.cls not in declared:
                self.cls = next((each for each in declared if isinstance(holding.value, each)), self.cls)
            self.serialized = models.fields_with_serializers(self.cls)
            self.fields = [*models.model_fields(self.cls), *models.computed_fields(self.cls)]
        else:
            self.fields = [field.name for field in models.record_fields(self.cls) if not field.name.startswith("_")]

    def names(self, record: object) -> list[str]:
        if not models.is_model(self.cls):
            return self.fields
        excluded = models.excluded_fields(record)
        return [*(name for name in self.fields if name not in excluded), *models.extra_fields(record)]

    def has(self, record: object, name: str) -> bool:
        return name in self.names(record)

    def read(self, record: object, name: str) -> object:
        if not self.has(record, name):
            return MISSING
        place = f"{self.place}.{name}"
        if name in self.serialized:
            return Holding(models.serialized_field(record, name), ANY, self.scope, place, self.access or COMPUTED)
        if name not in self.fields:
            return self.hold(models.extra_fields(record)[name], ANY, name)
        hint = field_hints(self.cls, self.scope).get(name, ANY)
        return self.passing_on(read_attribute(record, name, hint, self.scope, place, self.access))

    def write(self, record: object, name: str, value: object) -> None:
        self.check_change(record)
        if not self.has(record, name):
            raise Misuse(f"Cannot add the property '{name}' to {self.place}, which is a {self.cls.__name__}")
        if name.startswith("_"):
            raise read_only(self.place, name)
        write_attribute(record, name, value, field_hints(self.cls, self.scope).get(name, ANY), self.scope, True)

    def delete(self, record: object, name: str) -> None:
        if self.has(record, name):
            raise Misuse(f"Cannot delete the property '{name}' of {self.place}, which is a {self.cls.__name__}")


class SetView(View):
    kind = "set"
    hinted_kinds = ("set", "frozenset")
    mutable_class = MutableSet

    def _element(self, items: Any, value: object) -> object:
        element = self.take(value, self.hint.argument(0), next(iter(items), None))
        if type(element).__hash__ is None:
            raise Misuse(f"{self.place} cannot hold an object or array")
        return element

    def size(self, items: Any) -> int:
        return len(items)

    def has(self, items: Any, value: object = None, *surplus: object) -> bool:
        try:
            return self._element(items, value) in items
        except (TypeError, ValueError):
            return False

    def add(self, items: Any, value: object = None, *surplus: object) -> View:
        self.check_change(items)
        element = self._element(items, value)
        if element not in items:
            count_growth(footprint(element))
            items.add(element)
        return self

    def delete(self, items: Any, value: object = None, *surplus: object) -> bool:
        self.check_change(items)
        if had := self.has(items, value):
            element = self._element(items, value)
            count_growth(-footprint(element))
            items.discard(element)
        return had

    def clear(self, items: Any, *surplus: object) -> object:
        self.check_change(items)
        count_growth(-sum(map(footprint, items)))
        items.clear()
        return undefined

    def elements(self, items: Any, *surplus: object) -> list[object]:
        return [self.hold(item, self.hint.argument(0), index) for index, item in enumerate(items)]


VIEW_OF_KIND: dict[type | None, Callable[[Holding], View]] = {list: ListView, dict: DictView, set: SetView}
