"""Frames and arrays to typed columns. What the columns mean is decided in Rust, by the rules for files.

Neither pandas nor polars is imported.
"""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError

Times = tuple[bytes, bytes | None]
"""Microseconds since 1970 in UTC or without a zone, and the seconds by which the local clock is ahead."""
Values = int | Times | list[str | float] | None
"""A column's position among the numbers, or its times, or its cells, or None for lists, records and the like."""
_LONG = 10_000
"""From so many rows on, a wasted copy of a frame costs more than a look at its types."""


@dataclass(frozen=True)
class Panel:
    """Series without a data frame. Every function takes one as its data."""

    columns: list[str]
    dates: NDArray[np.datetime64] | None
    """The date of each row, or its time in UTC if there are `offsets`. None for data without dates."""
    values: NDArray[np.float64]
    offsets: NDArray[np.int64] | None = None
    """The seconds by which the local clock is ahead of UTC in each row."""

    def to_pandas(self) -> Any:
        """A frame with the dates as its index. Times with several offsets are in UTC; `tz_convert` names their zone."""
        import pandas  # type: ignore[import-untyped, import-not-found, unused-ignore]

        index = None if self.dates is None else pandas.DatetimeIndex(self.dates, name="date")
        if index is not None and self.offsets is not None:
            ahead = int(self.offsets[0]) if (self.offsets == self.offsets[0]).all() else 0
            index = index.tz_localize("UTC").tz_convert(datetime.timezone(datetime.timedelta(seconds=ahead)))
        return pandas.DataFrame(self.values, index, self.columns)


class Buffers(NamedTuple):
    """A table as the Rust side reads it."""

    levels: list[tuple[str, Values]]
    """Those of a pandas index."""
    columns: list[tuple[list[str], Values]]
    """Each heading has a name for each level."""
    numbers: bytes
    """The columns of numbers, one after the other."""
    is_panel: bool = False
    """Whether every column is a series, whatever it is called."""


def buffers(data: Any) -> Buffers:
    """The columns of anything that holds series."""
    if isinstance(data, Panel):
        return _of_panel(data)
    if isinstance(data, Mapping):
        return _of_columns([], [(name, _column(values)) for name, values in data.items()])
    if not isinstance(data, np.ndarray):
        if hasattr(data, "to_frame"):
            data = data.to_frame()
        if hasattr(data, "iloc"):
            return _of_pandas(data)
        if hasattr(data, "get_columns") or hasattr(data, "collect_schema"):
            return _of_columns([], [(column.name, _column(column)) for column in data.lazy().collect().get_columns()])
    if isinstance(data, str) or hasattr(data, "__fspath__"):
        raise InputError(f"{data} is a file name, not data", "read it first, with coint.read")
    values = _unmasked(data)
    values = values[:, None] if values.ndim == 1 else values
    if values.ndim != 2 or values.dtype.kind not in "fiub":
        raise InputError(f"the data is a {values.ndim}-dimensional array of {values.dtype}", "give a table of numbers")
    return _of_panel(Panel([f"y{j + 1}" for j in range(values.shape[1])], None, values))


def matrix(data: Any) -> tuple[list[str], NDArray[np.float64]]:
    """The names and values of the columns of numbers, with no regard to dates."""
    table = buffers(data)
    places = {".".join(levels): place for levels, place in table.columns if isinstance(place, int)}
    if not places:
        raise InputError("the matrix has no column of numbers", "give a square table of numbers")
    return list(places), np.frombuffer(table.numbers).reshape(max(places.values()) + 1, -1)[list(places.values())].T


def _unmasked(values: Any) -> NDArray[Any]:
    return np.ma.filled(values.astype(float), np.nan) if isinstance(values, np.ma.MaskedArray) else np.asarray(values)


def _of_panel(panel: Panel) -> Buffers:
    values = np.asarray(panel.values, dtype=np.float64)
    if values.shape != (len(values if panel.dates is None else panel.dates), len(panel.columns)):
        raise InputError(f"values of shape {values.shape} do not fit the names and dates", "give a row for each date")
    columns: list[tuple[list[str], Values]] = [([name], j) for j, name in enumerate(panel.columns)]
    if panel.dates is None:
        return Buffers([], columns, values.tobytes("F"), is_panel=True)
    offsets = None if panel.offsets is None else np.asarray(panel.offsets, dtype=np.int64).tobytes()
    dates = (_microseconds(panel.dates).tobytes(), offsets)
    return Buffers([("date", dates)], columns, values.tobytes("F"), is_panel=True)


def _microseconds(times: Any) -> NDArray[np.int64]:
    return np.asarray(times, dtype="datetime64[us]").view(np.int64)


def _zoned(utc: Any, local: Any) -> Times:
    ticks = _microseconds(utc)
    return ticks.tobytes(), ((_microseconds(local) - ticks) // 1_000_000).tobytes()


def _cell(entry: Any) -> str | float | None:
    if isinstance(entry, str | float):
        return entry
    if entry is None or type(entry).__name__ in ("NAType", "NaTType"):
        return np.nan
    if hasattr(entry, "to_timestamp"):
        entry = entry.to_timestamp()
    if isinstance(entry, datetime.date | datetime.time):
        return entry.isoformat()
    if isinstance(entry, np.datetime64):
        return str(entry.astype("datetime64[us]"))
    is_number = hasattr(entry, "__float__") and not hasattr(entry, "__len__") and not isinstance(entry, np.timedelta64)
    return float(entry) if is_number else None


def _column(column: Any) -> NDArray[np.float64] | Values:
    """A pandas, polars or NumPy column, or a list, in the type that it has."""
    kind = getattr(column, "dtype", None)
    if isinstance(kind, np.dtype):
        column = getattr(column, "values", column)
    elif hasattr(kind, "is_numeric"):
        if getattr(kind, "time_zone", None):
            return _zoned(column.to_numpy(), column.dt.replace_time_zone(None).to_numpy())
        if kind is not None and kind.is_nested():
            return None
        column = (column.cast(float) if kind is not None and kind.is_numeric() else column).to_numpy()
    elif kind is not None:
        array = column.array if hasattr(column, "array") else column
        if getattr(kind, "tz", None) is not None:
            return _zoned(array.tz_convert(None), array.tz_localize(None))
        if hasattr(array, "to_timestamp"):
            column = array.to_timestamp()
        else:
            column = array.to_numpy(float, na_value=np.nan) if kind.kind in "fiub" else array.astype(object)
    is_list = isinstance(column, list | tuple)
    values = np.fromiter(column, object, len(column)) if is_list else _unmasked(column)
    if values.ndim != 1 or values.dtype.kind in "mcV":
        return None
    if values.dtype.kind == "M":
        return _microseconds(values).tobytes(), None
    if values.dtype.kind in "fiub":
        return values.astype(np.float64, copy=False)
    cells = [entry if type(entry) is str else _cell(entry) for entry in values.tolist()]
    known = [cell for cell in cells if cell is not None]
    if len(known) < len(cells):
        return None
    return known if any(isinstance(cell, str) for cell in known) else np.array(known, dtype=np.float64)


def _levels(heading: Any) -> list[str]:
    return [str(level) for level in heading] if isinstance(heading, tuple) else [str(heading)]


def _of_columns(index: list[tuple[str, Any]], columns: list[tuple[Any, Any]]) -> Buffers:
    numbers: list[NDArray[np.float64]] = []

    def placed(values: NDArray[np.float64] | Values) -> Values:
        if not isinstance(values, np.ndarray):
            return values
        numbers.append(values)
        return len(numbers) - 1

    levels = [(name, placed(values)) for name, values in index]
    named = [(_levels(heading), placed(values)) for heading, values in columns]
    if len({len(values) for values in numbers}) > 1:
        raise InputError("the columns differ in length", "give each column one value for each date")
    return Buffers(levels, named, b"".join(np.ascontiguousarray(values).data for values in numbers))


def _of_pandas(frame: Any) -> Buffers:
    own = frame.index
    levels = [own] if own.nlevels == 1 else [own.get_level_values(i) for i in range(own.nlevels)]
    is_default = getattr(own, "start", None) == 0 and own.name is None
    index = [] if is_default else [("" if level.name is None else str(level.name), _column(level)) for level in levels]
    # One copy of all numbers is far quicker than a look at each column.
    is_worth_a_try = len(own) < _LONG or all(kind.kind in "fiub" for kind in frame.dtypes)
    values = frame.to_numpy() if is_worth_a_try else None
    typed = [(name, level) for name, level in index if not isinstance(level, np.ndarray)]
    if values is not None and values.dtype.kind in "fiub" and len(typed) == len(index):
        columns: list[tuple[list[str], Values]] = [(_levels(name), j) for j, name in enumerate(frame.columns.tolist())]
        return Buffers(typed, columns, values.astype(np.float64, copy=False).tobytes("F"))
    return _of_columns(index, [(name, _column(column)) for name, column in frame.items()])
