"""The tables and columns of pandas, Polars and Arrow, taken apart into columns that the importer reads quickly.

If `packs` is true, numbers and times stay in the library's own arrays, and never become Python objects.
"""

from __future__ import annotations

import sys

from jsengine.api.errors import Unconvertible
from jsengine.api.values.rows import Column, Rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _alone(column: Column) -> Rows:
    return Rows(None, [column], len(column.cells))


def _numbers(array: Any) -> Column:
    """Of a NumPy array of integers or floats."""
    if array.dtype.itemsize > (4 if array.dtype.kind == "u" else 8):
        return Column(array.tolist())
    return Column(sys.modules["numpy"].ascontiguousarray(array, "f8" if array.dtype.kind == "f" else "i8"))


def _times(array: Any, is_local: bool) -> Column:
    """Of a NumPy array of datetime64."""
    return Column(sys.modules["numpy"].ascontiguousarray(array, "M8[ms]").view("i8"), True, is_local)


def _pandas_cells(series: Any, packs: bool) -> Column:
    pandas, numpy = sys.modules["pandas"], sys.modules["numpy"]
    kind = series.dtype.kind if isinstance(series.dtype, numpy.dtype) else "extension"
    if packs and kind in ("i", "u", "f"):
        return _numbers(series.to_numpy())
    if packs and kind == "M":
        return _times(series.to_numpy(), True)
    if packs and isinstance(series.dtype, pandas.DatetimeTZDtype):
        return _times(series.dt.tz_convert(None).to_numpy(), False)
    if kind in ("b", "i", "u", "f"):
        return Column(series.tolist())
    if isinstance(series.dtype, pandas.StringDtype):
        return Column(series.to_numpy(object, na_value=None).tolist())
    # Among anything but plain floats, NaN is how pandas says that a value is missing.
    cells = series.astype(object).to_numpy(copy=True)
    cells[series.isna().to_numpy()] = None
    return Column(cells.tolist())


def pandas_column(values: Any, packs: bool) -> Rows:
    pandas = sys.modules["pandas"]
    if isinstance(values, pandas.MultiIndex):
        values = values.to_flat_index()
    return _alone(_pandas_cells(pandas.Series(values, copy=False), packs))


def _index_columns(frame: Any) -> dict[object, Any]:
    """An index that only numbers the rows is left out. Any other is content, such as the keys of a `groupby`."""
    index, columns = frame.index, {}
    for level, name in enumerate(index.names):
        labels = index.get_level_values(level)
        if name is None and index.nlevels == 1 and labels.dtype.kind in "iu":
            continue
        if name is None:
            name = "index" if index.nlevels == 1 else f"level_{level}"
        if name in frame.columns and labels.tolist() == frame[name].values.tolist():
            continue
        if name in columns or name in frame.columns:
            raise Unconvertible(f"a DataFrame whose index is named {name!r}, as a column is; rename_axis() it")
        columns[name] = sys.modules["pandas"].Series(labels, copy=False)
    return columns


def pandas_table(frame: Any, packs: bool) -> Rows:
    if frame.columns.nlevels > 1:
        raise Unconvertible("a DataFrame whose columns have several levels; give each column one name")
    named = [*(_index_columns(frame).items() if len(frame) else ()), *frame.items()]
    return Rows([name for name, _ in named], [_pandas_cells(series, packs) for _, series in named], len(frame))


def _polars_cells(series: Any, packs: bool) -> Column:
    kind = type(series.dtype).__name__
    if packs and "numpy" in sys.modules:
        if kind == "Datetime":
            return _times(series.to_numpy(), series.dtype.time_zone is None)
        if kind in ("Float64", "Float32", "Int64", "Int32") and not series.null_count():
            return _numbers(series.to_numpy())
    return Column(series.to_list())


def polars_column(series: Any, packs: bool) -> Rows:
    return _alone(_polars_cells(series, packs))


def polars_table(frame: Any, packs: bool) -> Rows:
    return Rows(frame.columns, [_polars_cells(series, packs) for series in frame.get_columns()], frame.height)


def _arrow_cells(array: Any, packs: bool) -> Column:
    types = sys.modules["pyarrow"].types
    if packs and "numpy" in sys.modules:
        if types.is_timestamp(array.type):
            return _times(array.to_numpy(zero_copy_only=False), array.type.tz is None)
        if (types.is_integer(array.type) or types.is_floating(array.type)) and not array.null_count:
            return _numbers(array.to_numpy(zero_copy_only=False))
        if types.is_string(array.type) or types.is_large_string(array.type) or types.is_boolean(array.type):
            return Column(array.to_numpy(zero_copy_only=False).tolist())
    return Column(array.to_pylist())


def arrow_column(array: Any, packs: bool) -> Rows:
    return _alone(_arrow_cells(array, packs))


def arrow_table(table: Any, packs: bool) -> Rows:
    return Rows(table.schema.names, [_arrow_cells(array, packs) for array in table.columns], table.num_rows)
