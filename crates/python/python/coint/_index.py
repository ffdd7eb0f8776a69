"""The dates of a result, back on the index of the frame that it came from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


def _holds_times(values: Any) -> bool:
    return bool(values.dtype.kind == "M" or hasattr(values.dtype, "freq"))


def index_of(data: Any) -> Any:
    """The labels by which a pandas frame dates its rows, or None for other data."""
    if not hasattr(data, "iloc"):
        return None
    index = data.index
    if index.nlevels > 1:
        return next(filter(_holds_times, map(index.get_level_values, range(index.nlevels))), None)
    if index.dtype.kind == "i" and index.name is None and data.ndim == 2:
        for position, kind in enumerate(data.dtypes.tolist()):
            if kind.kind == "M":
                return data.iloc[:, position].array
    return index


def on_index(dates: Sequence[str | int], index: Any) -> Any:
    """ISO dates or row numbers as a pandas index of the same kind and zone as `index`, which may be None."""
    import pandas  # type: ignore[import-untyped, import-not-found, unused-ignore]

    index = None if index is None else pandas.Index(index)
    if not all(isinstance(date, str) for date in dates):
        rows = [int(row) - 1 for row in dates]
        is_inside = index is not None and all(0 <= row < len(index) for row in rows)
        return index.take(rows) if index is not None and is_inside else pandas.Index(rows)
    has_time = any("T" in str(date) for date in dates)
    has_offset = any(str(date)[-6] in "+-" and "T" in str(date) for date in dates)
    zone = getattr(index, "tz", None)
    times = pandas.to_datetime(dates, format="ISO8601", utc=has_offset or (has_time and zone is not None))
    if index is None:
        return times
    times = times.rename(index.name)
    if isinstance(index, pandas.PeriodIndex):
        return times.to_period(index.freq)
    if isinstance(index, pandas.DatetimeIndex):
        return (times.tz_convert(zone) if times.tz else times).as_unit(index.unit) if has_time else _days(times, index)
    if index.dtype.kind in "iuf" and set(times.year) & set(index) and times.is_year_start.all():
        return times.year.astype(index.dtype)
    if index.inferred_type == "date":
        return pandas.Index(times.date, name=index.name)
    return pandas.Index(dates, name=index.name) if index.isin(dates).any() else times


def _days(days: Any, index: Any) -> Any:
    """A day that the caller stamped once, perhaps with its closing time, gets that stamp. Others get midnight."""
    midnights = days.tz_localize(index.tz, ambiguous=[True] * len(days), nonexistent="shift_forward").as_unit(
        index.unit
    )
    stamps = index.dropna().unique()
    own = stamps.tz_localize(None).normalize()
    if not own.is_unique:
        return midnights
    rows = own.get_indexer(days)
    return stamps.take(rows).where(rows >= 0, midnights)
