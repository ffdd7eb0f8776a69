"""One call into Rust: options in, progress and warnings out."""

from __future__ import annotations

import sys
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar

from . import _native
from ._data import buffers
from ._errors import CointWarning, UsageError
from ._index import index_of

T = TypeVar("T")
Names = str | Sequence[str]
Trend = Literal["none", "rconstant", "constant", "rtrend", "trend"]
Lags = int | Literal["auto", "aic", "bic", "hq"]
Method = Literal["bootstrap", "johansen", "high-dim"]
Terms = Literal["none", "constant", "trend"]
Inference = Literal["bootstrap", "asymptotic"]
Paths = Mapping[str, Any]
Work = tuple[int, int, Callable[[str, float], None] | None]


class DataOptions(TypedDict, total=False):
    """The options that every function takes."""

    columns: Names
    """The series to use, in this order; `*` matches any text."""
    define: Names
    """New columns, each as "NAME = EXPRESSION", such as "spread = log(gold) - log(silver)"."""
    from_: Any
    """The first date or period, such as "2020-03-31", "2020Q1" or 2020."""
    to: Any
    """The last date or period."""
    log: bool
    """Take natural logarithms of all series but those in `exog`."""
    resample: str
    """Keep the last value of each period: "daily", "weekly", "monthly", "quarterly", "yearly", or like "5min"."""
    missing: Literal["drop", "fill"]
    """Drop or fill gaps of any length. By default, gaps of up to five rows are dropped."""
    field: str
    """The column of values in price data or a long table; "*" takes all."""
    date: Names
    """The column of dates, or several, such as year and quarter; "across" if the headings are dates; or "none"."""
    key: Names
    """The columns that tell the series of a long table apart, or "none"."""
    na: Names
    """Further marks for a missing value."""
    date_format: str
    """How dates are written: "dmy", "mdy", "ymd", or a pattern such as "%d/%m/%Y"."""
    decimal: Literal["point", "comma"]
    """The decimal mark of numbers that are text."""
    seed: int
    """The same seed gives the same result at any number of threads."""
    threads: int
    """By default, one for each core."""
    progress: bool
    """Whether long work shows its progress. By default it does, on a terminal or in a notebook."""


class ModelOptions(DataOptions, total=False):
    """The options of the functions that fit a VAR."""

    seasonal: int
    """Centred dummies for so many seasons."""
    exog: Names
    """Columns that enter as unrestricted regressors."""
    weakly_exogenous: Names
    """I(1) columns that enter the relations, but have no equation."""
    breaks: Any
    """The first dates of new regimes, with the trend "rconstant" or "rtrend"."""


_LISTS = frozenset(
    """columns define date key na exog weakly_exogenous breaks left right given inputs outputs with_ restrict
    asymmetric path""".split()
)
_TEXTS = frozenset(["lags", "from_", "to", "holdout"])


class _Progress:
    """One line on standard error, once the work has taken a second."""

    def __init__(self, is_wanted: bool | None) -> None:
        self.is_wanted, self.start, self.is_shown = is_wanted, time.monotonic(), False

    def __call__(self, task: str, share: float) -> None:
        is_watched = "ipykernel" in sys.modules or sys.stderr.isatty()
        if time.monotonic() - self.start > 1 and (is_watched if self.is_wanted is None else self.is_wanted):
            print(f"\r{task}: {share:.0%}".ljust(50), end="", file=sys.stderr, flush=True)
            self.is_shown = True


def plain(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, in the types that Rust reads."""
    result = {}
    for key, value in options.items():
        if value is None:
            continue
        if key in _LISTS:
            is_one = isinstance(value, str) or not hasattr(value, "__iter__")
            value = [str(value)] if is_one else [str(item) for item in value]
        elif key in _TEXTS:
            value = str(value)
        elif hasattr(value, "tolist"):
            value = value.tolist()
        result[key.removesuffix("_")] = value
    return result


def paths(path: Paths | None) -> list[str]:
    """Future paths as the command line writes them. None and NaN leave a step open."""

    def written(values: Any) -> str:
        steps = values if hasattr(values, "__iter__") else [values]
        return ",".join("" if step is None or step != step else repr(float(step)) for step in steps)

    return [] if path is None else [f"{name} = {written(values)}" for name, values in path.items()]


def call(job: Callable[[Work], T], options: Mapping[str, Any]) -> T:
    """Runs `job` with the seed, threads and progress in `options`."""
    progress = _Progress(options.get("progress"))
    seed, threads = options.get("seed", 1), options.get("threads", 0)
    if not all(isinstance(value, int) and 0 <= value < 2**64 for value in (seed, threads)):
        raise UsageError(f"seed={seed!r} and threads={threads!r} are not both counts", "give whole numbers from 0 on")
    try:
        return job((seed, threads, progress))
    except Exception as cause:
        # A value that Rust's types cannot hold arrives as a bare Exception or an OverflowError.
        if type(cause) in (Exception, OverflowError):
            raise UsageError(f"an option is not valid: {cause}", "see the function's docstring") from None
        raise
    finally:
        if progress.is_shown:
            print("\r" + " " * 50, end="\r", file=sys.stderr, flush=True)


def warned(outcome: _native.Outcome, stacklevel: int) -> _native.Outcome:
    """Passes on the warnings of a result."""
    for warning in outcome.warnings():
        warnings.warn(warning["message"], CointWarning, stacklevel=stacklevel + 1)
    return outcome


def analyse(command: str, arguments: Mapping[str, Any], shared: type = DataOptions) -> _native.Outcome:
    """Runs one command on the `arguments` of its function: `data`, its own keywords, and the `shared` `options`."""
    own = dict(arguments)
    data, options = own.pop("data"), own.pop("options")
    if unknown := options.keys() - shared.__annotations__.keys():
        raise TypeError(f"{command}() got an unexpected keyword argument {min(unknown)!r}")
    common = plain(options)
    source, settings = (*buffers(data), common), {command: common | plain(own)}
    outcome = call(lambda work: _native.analyse(settings, source, work), common)
    outcome.index, outcome.options = index_of(data), common
    return warned(outcome, 3)
