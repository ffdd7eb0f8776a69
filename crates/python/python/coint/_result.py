"""The machinery behind results: attributes that are converted by their annotations when they are first read."""

from __future__ import annotations

import types
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from os import PathLike
from typing import Any, Literal, get_args, get_origin, get_type_hints

import numpy as np

from . import _native
from ._errors import UsageError
from ._index import on_index

_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def _converted(value: Any, kind: Any) -> Any:
    if value is None:
        return None
    origin = get_origin(kind)
    if origin is types.UnionType:
        return _converted(value, get_args(kind)[0])
    if origin is list:
        return [_converted(item, get_args(kind)[0]) for item in value]
    if origin is np.ndarray:
        return np.array(value, dtype=float)
    return kind(value) if isinstance(kind, type) and issubclass(kind, Part) else value


Array = np.ndarray[Any, np.dtype[np.float64]]


class Part:
    """A read-only record with the keys of the command line's JSON."""

    _fields: dict[str, Any]
    # Or pytest would collect the record called `Test` from any module that imports it.
    __test__ = False

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__["_fields"] = fields

    def _read(self, name: str) -> Any:
        kind = None if name.startswith("_") else _hints(type(self)).get(name)
        if kind is None:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        value = self.__dict__[name] = _converted(self._fields.get(name.removesuffix("_")), kind)
        return value

    # Set through locals(), so that type checkers still report a misspelt attribute.
    locals()["__getattr__"] = _read

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("results cannot be changed")

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *_hints(type(self))})

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self._fields.items())})"

    def to_dict(self) -> dict[str, Any]:
        """Every field as plain Python values."""
        return self._fields


class Result(Part):
    """The result of an analysis. It can be pickled, and shows its tables and main plot in a notebook."""

    _outcome: _native.Outcome

    def __init__(self, outcome: _native.Outcome) -> None:
        self.__dict__["_outcome"] = outcome

    @cached_property
    def _fields(self) -> dict[str, Any]:  # type: ignore[override]
        return self._outcome.fields()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_fields": self._fields}

    def summary(self, format: Literal["text", "markdown", "latex", "html"] = "text", table: str | None = None) -> str:
        """The result in words and tables, or just one `table` in full."""
        return self._outcome.render(format, table)

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return self._outcome.table_names()

    def table(self, name: str | None = None, kind: Literal["pandas", "polars", "dict"] = "pandas") -> Any:
        """One table, by default the main one, as a data frame or a dict of columns.

        A pandas frame whose rows are dated has the dates as its index too, in the kind and zone of the data's own.
        """
        columns = {heading or "name": cells for heading, cells in self._outcome.table(name)}
        if kind == "dict":
            return columns
        frame, dates = __import__(kind).DataFrame(columns), columns.get("date", columns.get("end"))
        if kind == "pandas" and dates and None not in dates:
            frame.index = self.index_at(dates).rename(None)
        return frame

    def frame(self, name: str) -> Any:
        """A table of dated series, such as "spreads", "z" or "residuals", as a pandas frame on the data's own index."""
        frame = self.table(name)
        if "date" not in frame:
            raise UsageError(f"the table `{name}` has no dates", "use table() for it")
        return frame.drop(columns="date")

    def index_at(self, dates: Sequence[str | int]) -> Any:
        """Dates or row numbers of this result, as a pandas index of the same kind and zone as the data's own."""
        return on_index(dates, getattr(self._outcome, "index", None))

    @property
    def figures(self) -> list[str]:
        """The names of the plots."""
        return self._outcome.figure_names()

    def plot(self, path: str | PathLike[str] | None = None, figure: str | None = None) -> Plot:
        """One plot, by default the main one. With a `path` that ends in .svg, .png or .pdf, it is saved too."""
        if path is not None:
            self._outcome.save_plot(path, figure)
        return Plot(self._outcome.svg(figure))

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return self._outcome.render("screen", None) + (self._outcome.svg(None) if self.figures else "")


class Plot:
    """An image that a notebook shows."""

    def __init__(self, svg: str) -> None:
        self.svg = svg

    def _repr_svg_(self) -> str:
        return self.svg
