"""Frames and arrays to the flat buffers that the Rust side reads. Neither pandas nor polars is imported."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import CointWarning, InputError

_DATE_NAMES = ("date", "datetime", "time", "timestamp")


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


def _microseconds(dates: Any) -> bytes | None:
    if dates is None:
        return None
    # NumPy reads only ISO text, so it never guesses whether the day or the month comes first.
    try:
        ticks = np.asarray(dates, dtype="datetime64[us]").view(np.int64)
    except (ValueError, TypeError) as cause:
        raise InputError(f"the dates cannot be read: {cause}", "parse them first, with their format") from None
    if len(ticks) and ticks.min() == np.iinfo(np.int64).min:
        raise InputError(f"row {ticks.argmin() + 1} has no date", "add its date, or remove the row")
    return ticks.tobytes()


def _skip(name: str, entries: Any) -> None:
    """A column of text is left out, unless it is a series with a word in it."""
    words = [entry for entry in entries if isinstance(entry, str) and not _is_number(entry)]
    if 2 * len(words) < len(entries):
        holds = f"holds `{words[0]}`" if words else "is not of a numeric type"
        raise InputError(f"`{name}` {holds}", "convert it to numbers, with NaN for what is missing")
    warnings.warn(f"skipped `{name}`, with no numbers", CointWarning, stacklevel=6)


def _is_number(text: str) -> bool:
    return text.replace(",", "").replace(".", "").strip(" -$%").isdigit()


def _of_pandas(frame: Any) -> Buffers:
    index, values = frame.index, frame.to_numpy()
    if values.dtype.kind not in "fiub":
        for name, column in list(frame.items()):
            is_date = column.dtype.kind == "M" or (column.dtype.kind == "O" and str(name).lower() in _DATE_NAMES)
            if is_date and index.dtype.kind != "M":
                index = frame.set_index(name).index
            elif column.dtype.kind in "fiub":
                continue
            elif not is_date:
                _skip(str(name), column.dropna())
            frame = frame.drop(columns=name)
        values = frame.to_numpy(np.float64, na_value=np.nan)
    names = [".".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns.tolist()]
    if index.nlevels > 1:
        raise InputError("the index has several levels", "unstack the frame, so that each series is a column")
    if hasattr(index, "to_timestamp"):
        index = index.to_timestamp()
    if getattr(index, "tz", None) is not None:
        return _packed(names, values, index.tz_localize(None).values, index.tz_convert(None).values)
    is_labels = index.dtype.kind == "O" and len(index) > 0 and not str(index[0])[:1].isdigit()
    return _packed(names, values, index.values if index.dtype.kind in "MO" and not is_labels else None)


def _of_polars(frame: Any) -> Buffers:
    dates, series = None, []
    for column in frame.get_columns():
        if column.dtype.is_numeric() or str(column.dtype) == "Boolean":
            series.append(column.cast(float))
        elif column.dtype.is_temporal() or column.name.lower() in _DATE_NAMES:
            dates = column if dates is None else dates
        else:
            _skip(column.name, column.drop_nulls())
    names = [column.name for column in series]
    values = np.array([column.to_numpy() for column in series]).reshape(len(series), frame.height).T
    if getattr(getattr(dates, "dtype", None), "time_zone", None) and dates is not None:
        return _packed(names, values, dates.dt.replace_time_zone(None).to_numpy(), dates.to_numpy())
    return _packed(names, values, None if dates is None else dates.to_numpy())
