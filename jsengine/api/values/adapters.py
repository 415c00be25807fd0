"""Conversions that are simplest in Python, and whose imports most programs never need.

An adapter turns a value into a simpler one, which is then converted. Other libraries' classes are known by package and
name, so none of them is ever imported.
"""

from __future__ import annotations

import sys
from collections.abc import AsyncIterator, Callable, Mapping, MappingView, Sequence, Set
from datetime import datetime, timedelta, timezone
from weakref import WeakKeyDictionary

from jsengine.api.errors import Unconvertible
from jsengine.api.values import models, times
from jsengine.api.values.converters import Converters
from jsengine.api.values.rows import Rows as Rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


    Adapter = Callable[[Any, Converters | None], object]

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
MILLISECOND = timedelta(milliseconds=1)
# For a table whose cells are wanted as Python objects.
NO_CONVERTERS = Converters({})


class DateValue:
    """A Date to be. If it `is_local`, the milliseconds are the wall clock's, and `fold` is as a datetime has it."""

    __slots__ = ("fold", "is_local", "milliseconds")

    def __init__(self, milliseconds: int, is_local: bool, fold: int) -> None:
        self.milliseconds = milliseconds
        self.is_local = is_local
        self.fold = fold


# What adapters make, and a sandbox's child is given as it is.
ADAPTED_TYPES = (DateValue, Rows, times.TemporalValue)


def date_value(value: datetime, converters: object) -> DateValue:
    is_local = value.utcoffset() is None
    # Not the subclass's subtraction: that of pandas overflows after 292 years.
    since_epoch = datetime.__sub__(value, times.NAIVE_EPOCH if is_local else EPOCH)
    return DateValue(since_epoch // MILLISECOND, is_local, value.fold)


def datetime_at(milliseconds: float) -> datetime:
    try:
        return EPOCH + int(milliseconds) * MILLISECOND
    except (OverflowError, ValueError):
        raise Unconvertible("a Date that is invalid or outside the years 1 to 9999") from None


def exact_number(value: Any, converters: object) -> float:
    """Of a Decimal or Fraction."""
    try:
        number = float(value)
        if type(value)(repr(number)) == value:
            return number
    except (OverflowError, ValueError):
        pass
    name = type(value).__name__
    raise Unconvertible(
        f"{name} has no exact JavaScript number; round it, or choose with "
        f"Context(converters={{{name}: str}}) or {{{name}: float}}"
    )


def as_text(value: object, converters: object) -> str:
    return str(value)


def as_null(value: object, converters: object) -> None:
    return None


def numpy_scalar(value: Any, converters: object) -> object:
    item = value.item()
    if value.dtype.kind not in "biufU" or models.package_of(type(item)) == "numpy":
        raise Unconvertible(f"numpy.{value.dtype.name}; convert it with item() or astype()")
    return item


def numpy_array(value: Any, converters: object) -> object:
    if value.ndim == 0:
        return numpy_scalar(value, converters)
    # The rows of a numpy.matrix are matrices again.
    return value if value.ndim == 1 else Slices(sys.modules["numpy"].asarray(value))


def masked_array(value: Any, converters: object) -> object:
    if value.dtype.kind in "Mm" and value.ndim:
        # Python's own types are too coarse for nanoseconds, which would come out as plain integers.
        value = value.astype(f"{value.dtype.kind}8[us]")
    return value.tolist()


class Slices(Sequence):  # type: ignore[type-arg]
    """An array along its first dimension."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: Any) -> Any:
        return self.array[index]


def from_tables(name: str) -> Adapter:
    def adapt(value: object, converters: Converters | None) -> object:
        from jsengine.api.values import tables

        # Converters are to see each cell as the library gives it.
        return getattr(tables, name)(value, converters is None)

    return adapt


def pydantic_value(value: object, converters: object) -> object:
    """One of pydantic's own types, such as a URL or a secret, which this masks."""
    try:
        return sys.modules["pydantic"].TypeAdapter(type(value)).dump_python(value, mode="json")
    except (AttributeError, TypeError, ValueError, RuntimeError):
        raise refusal(value) from None


ADAPTERS: dict[str, Adapter] = {
    "collections.UserString": as_text,
    "datetime.date": times.plain_date,
    "datetime.datetime": date_value,
    "datetime.time": times.plain_time,
    "datetime.timedelta": times.duration,
    "decimal.Decimal": exact_number,
    "enum.Enum": lambda member, converters: member.value,
    "fractions.Fraction": exact_number,
    "ipaddress._IPAddressBase": as_text,
    "pathlib.PurePath": as_text,
    "uuid.UUID": as_text,
    "numpy.generic": numpy_scalar,
    "numpy.ndarray": numpy_array,
    "numpy.MaskedArray": masked_array,
    "pandas.NAType": as_null,
    "pandas.NaTType": as_null,
    "pandas.DataFrame": from_tables("pandas_table"),
    "pandas.Series": from_tables("pandas_column"),
    "pandas.Index": from_tables("pandas_column"),
    "pandas.ExtensionArray": from_tables("pandas_column"),
    "polars.DataFrame": from_tables("polars_table"),
    "polars.Series": from_tables("polars_column"),
    "pyarrow.Table": from_tables("arrow_table"),
    "pyarrow.RecordBatch": from_tables("arrow_table"),
    "pyarrow.Array": from_tables("arrow_column"),
    "pyarrow.ChunkedArray": from_tables("arrow_column"),
    "pyarrow.Scalar": lambda scalar, converters: scalar.as_py(),
}
PYDANTIC_PACKAGES = ("pydantic", "pydantic_core", "pydantic_extra_types")
# Their subclasses are converted as they are.
BUILTINS = (int, float, str, bytes, dict, list, tuple, set, frozenset, BaseException, type)

_adapter_of_class: WeakKeyDictionary[type, Adapter | None] = WeakKeyDictionary()


def _choose_adapter(cls: type) -> Adapter | None:
    if issubclass(cls, bytes):
        return None
    for base in cls.__mro__:
        if adapter := ADAPTERS.get(f"{models.package_of(base)}.{base.__name__}"):
            return adapter
    if issubclass(cls, BUILTINS):
        return None
    if models.is_model(cls):
        return models.serialized
    if models.is_record(cls):
        return models.public_fields
    if any(models.package_of(base) in PYDANTIC_PACKAGES for base in cls.__mro__):
        return as_text if hasattr(cls, "get_secret_value") else pydantic_value
    return None


def simplified(value: object, converters: Converters | None) -> object:
    """The value itself if it has no adapter."""
    cls = type(value)
    try:
        adapter = _adapter_of_class[cls]
    except KeyError:
        adapter = _adapter_of_class[cls] = _choose_adapter(cls)
    return value if adapter is None else adapter(value, converters)


def plain_key(key: object, converters: Converters | None) -> str | int:
    simpler = key if converters is None else converters.apply(key)
    if not isinstance(simpler, str | int) and not hasattr(simpler, "__iter__"):
        simpler = simplified(simpler, None)
    if isinstance(simpler, str | int) and not isinstance(simpler, bool):
        return simpler
    raise Unconvertible(f"a key of type {type(key).__name__}, where an object's keys are str or int")


def container_kind(value: object) -> type | None:
    """dict, set or list: the builtin container that it is like."""
    if isinstance(value, Mapping):
        return dict
    # The items of a dict count as a set, but would be useless as one.
    if isinstance(value, Sequence | MappingView):
        return list
    return set if isinstance(value, Set) else None


def has_buffer(value: Any) -> bool:
    try:
        memoryview(value).release()
    except (TypeError, ValueError):
        return False
    return True


def refusal(value: object) -> Unconvertible:
    cls = type(value)
    advice = "expose its class"
    if hasattr(cls, "collect") and models.package_of(cls) == "polars":
        advice = "collect() it"
    elif hasattr(cls, "__iter__") and not hasattr(cls, "read"):
        advice = "make a list of it, expose its class"
    return Unconvertible(
        f"{cls.__name__} has no JavaScript form; {advice}, or give Context(converters={{{cls.__name__}: function}})"
    )


async def iterate_asynchronously(iterator: Any) -> AsyncIterator[object]:
    while True:
        result = iterator.next()
        if hasattr(type(result), "__await__"):
            result = await result
        if getattr(result, "done", False):
            return
        try:
            yield getattr(result, "value", None)
        except GeneratorExit:
            if getattr(iterator, "return", None):
                iterator["return"]()
            raise
