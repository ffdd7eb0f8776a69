"""Frames and arrays to the flat buffers that the Rust side reads. Neither pandas nor polars is imported."""

from __future__ import annotations

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import CointWarning, InputError

_DATE_NAMES = frozenset(["date", "datetime", "timestamp", "year"])
# The row numbers that pandas and polars find in a file that was saved with its index.
_COUNTER_NAMES = frozenset(["Unnamed: 0", ""])
_WRITTEN_DATE = re.compile(r"\d{4}-\d\d|\d{1,4}[-/.]\w{1,3}[-/.]\d")
_COMPACT_DATE = re.compile(r"([12]\d{3})(\d\d)?(\d\d)?")


@dataclass(frozen=True)
class Panel:
    """Dated series without a data frame. Every function takes one as its data."""

    columns: list[str]
    dates: NDArray[np.datetime64]
    values: NDArray[np.float64]

    def to_pandas(self) -> Any:
        """A frame with the dates as its index."""
        import pandas  # type: ignore[import-untyped, import-not-found, unused-ignore]

        return pandas.DataFrame(self.values, pandas.DatetimeIndex(self.dates, name="date"), self.columns)


class Buffers(NamedTuple):
    names: list[str]
    values: bytes
    local: bytes | None = None
    utc: bytes | None = None


def buffers(data: Any) -> Buffers:
    """The names, values and dates of anything that holds series."""
    if isinstance(data, Panel):
        return _packed(data.columns, data.values, data.dates)
    if isinstance(data, Mapping):
        return _of_columns({str(name): np.asarray(values) for name, values in data.items()})
    if not isinstance(data, np.ndarray):
        if hasattr(data, "to_frame"):
            data = data.to_frame()
        if hasattr(data, "iloc"):
            return _of_pandas(data)
        if hasattr(data, "get_columns") or hasattr(data, "collect_schema"):
            return _of_polars(data.lazy().collect())
    if isinstance(data, str) or hasattr(data, "__fspath__"):
        raise InputError(f"{data} is a file name, not data", "read it first, as with pandas.read_csv")
    values = np.ma.filled(data.astype(float), np.nan) if isinstance(data, np.ma.MaskedArray) else np.asarray(data)
    values = values[:, None] if values.ndim == 1 else values
    if values.ndim != 2 or values.dtype.kind not in "fiub":
        raise InputError(f"the data is a {values.ndim}-dimensional array of {values.dtype}", "give a table of numbers")
    return _packed([f"y{j + 1}" for j in range(values.shape[1])], values)


def _packed(names: list[str], values: Any, local: Any = None, utc: Any = None) -> Buffers:
    values = np.asarray(values, dtype=np.float64)
    if values.shape != (len(values if local is None else local), len(names)):
        raise InputError(f"values of shape {values.shape} do not fit the names and dates", "give a row for each date")
    return Buffers(names, values.tobytes("F"), _microseconds(local), _microseconds(utc))


def _iso(date: Any) -> Any:
    """NumPy would take 20200131 for a year, or for a count of microseconds."""
    if not isinstance(date, str | int | float):
        return date
    text = str(date).removesuffix(".0")
    if found := _COMPACT_DATE.fullmatch(text):
        return "-".join(filter(None, found.groups()))
    if text.isdigit():
        raise ValueError(f"{text} is a number")
    return None if text == "nan" else text


def _microseconds(dates: Any) -> bytes | None:
    if dates is None:
        return None
    # NumPy reads only ISO text, so it never guesses whether the day or the month comes first.
    try:
        dates = np.asarray(dates)
        written = dates if dates.dtype.kind == "M" else [_iso(date) for date in dates.tolist()]
        ticks = np.asarray(written, dtype="datetime64[us]").view(np.int64)
    except (ValueError, TypeError) as cause:
        raise InputError(f"the dates cannot be read: {cause}", "parse them first, with their format") from None
    if len(ticks) and ticks.min() == np.iinfo(np.int64).min:
        raise InputError(f"row {ticks.argmin() + 1} has no date", "add its date, or remove the row")
    return ticks.tobytes()


def _is_dates(name: str, values: NDArray[Any]) -> bool:
    if values.dtype.kind == "M" or name.lower() in _DATE_NAMES:
        return True
    return values.dtype.kind in "OU" and len(values) > 0 and bool(_WRITTEN_DATE.match(str(values[0])))


def _is_number(entry: Any) -> bool:
    return not isinstance(entry, str) or entry.replace(",", "").replace(".", "").strip(" -$%").isdigit()


def _numbers(name: str, values: NDArray[Any]) -> NDArray[np.float64] | None:
    """A column of text is left out, unless it is a series with a word in it."""
    try:
        return values.astype(np.float64)
    except (ValueError, TypeError):
        words = [entry for entry in values.tolist() if not _is_number(entry)]
    if 2 * len(words) < sum(isinstance(entry, str) or entry == entry for entry in values.tolist() if entry is not None):
        holds = f"holds `{words[0]}`" if words else "is not of a numeric type"
        raise InputError(f"`{name}` {holds}", "convert it to numbers, with NaN for what is missing")
    return None


def _of_columns(columns: Mapping[str, NDArray[Any]], dates: Any = None, utc: Any = None) -> Buffers:
    """Without `dates`, the first column of dates gives them."""
    series, skipped = {}, []
    for name, values in columns.items():
        if _is_dates(name, values):
            dates = values if dates is None else dates
        elif name in _COUNTER_NAMES or (numbers := _numbers(name, values)) is None:
            skipped.append(f"`{name}`")
        else:
            series[name] = numbers
    if skipped:
        warnings.warn(f"skipped {', '.join(skipped)}, with no series", CointWarning, stacklevel=6)
    if len({values.shape for values in series.values()}) != 1:
        raise InputError("there are no series of one length", "give columns of numbers, with a row for each date")
    return _packed(list(series), np.column_stack(list(series.values())), dates, utc)


def _pandas_dates(index: Any) -> tuple[Any, Any]:
    """The local and UTC times in an index, if it holds dates."""
    if hasattr(index, "to_timestamp"):
        index = index.to_timestamp()
    if getattr(index, "tz", None) is not None:
        return index.tz_localize(None).values, index.tz_convert(None).values
    values = np.asarray(index)
    is_compact = values.dtype.kind in "Oi" and len(values) > 0 and re.fullmatch(r"[12]\d{7}", str(values[0]))
    return values if is_compact or _is_dates(str(index.name), values) else None, None


def _of_pandas(frame: Any) -> Buffers:
    if frame.index.nlevels > 1:
        raise InputError("the index has several levels", "unstack the frame, so that each series is a column")
    names = [".".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns.tolist()]
    values, times = frame.to_numpy(), _pandas_dates(frame.index)
    is_plain = not any(name.lower() in _DATE_NAMES or name in _COUNTER_NAMES for name in names)
    if is_plain and values.dtype.kind in "fiub":
        return _packed(names, values, *times)
    columns = {}
    for name, (_, column) in zip(names, frame.items(), strict=True):
        if name in columns:
            raise InputError(f"two series are called `{name}`", "rename or remove one of them")
        if column.dtype.kind == "M" or hasattr(column.dtype, "freq"):
            times = _pandas_dates(column.to_frame("date").set_index("date").index) if times[0] is None else times
        elif column.dtype.kind in "fiub":
            columns[name] = column.to_numpy(np.float64, na_value=np.nan)
        else:
            columns[name] = column.to_numpy(object, na_value=None)
    return _of_columns(columns, *times)


def _of_polars(frame: Any) -> Buffers:
    columns: dict[str, NDArray[Any]] = {}
    utc = None
    for column in frame.get_columns():
        if getattr(column.dtype, "time_zone", None):
            is_first = not any(_is_dates(*earlier) for earlier in columns.items())
            column, utc = column.dt.replace_time_zone(None), column.to_numpy() if is_first else utc
        columns[column.name] = (column.cast(float) if column.dtype.is_numeric() else column).to_numpy()
    return _of_columns(columns, None, utc)
