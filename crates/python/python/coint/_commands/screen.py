"""Scans and windows."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .. import _native, results
from .._call import DataOptions, Inference, Lags, Method, ModelOptions, Names, Trend, analyse
from .._errors import UsageError

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _ends(name: str, given: Any, kind: Callable[[Any], Any]) -> tuple[Any, Any]:
    """The two ends of a pair, or of a text such as "2..10"."""
    try:
        low, high = map(kind, given.split("..")) if isinstance(given, str) else (np.asarray(e).item() for e in given)
    except (TypeError, ValueError):
        raise UsageError(f"{name}={given!r} is not a range", "give its two ends, such as (2, 10)") from None
    return low, high


def scan(
    data: Any,
    *,
    size: int | tuple[int, int] | range | str = 2,
    max_size: int | None = None,
    top: int = 20,
    method: Literal["placebo", "johansen"] = "placebo",
    with_: Names = (),
    groups: Mapping[str, Any] | None = None,
    half_life: tuple[float, float] | str | None = None,
    opposite_signs: bool = False,
    max_weight: float | None = None,
    holdout: Any = None,
    walk_forward: bool = False,
    window: int | None = None,
    step: int | None = None,
    entry: float | None = None,
    cost: float | None = None,
    inference: Inference = "bootstrap",
    lags: Lags = "auto",
    trend: Trend = "constant",
    draws: int | None = None,
    level: float = 0.05,
    **options: Unpack[DataOptions],
) -> results.Scan:
    """Searches for cointegrated baskets. Each has the dates on which all of its own series have a value.

    `table("baskets")` has a column for each member and weight. `table("spreads")` and `table("z")` have a dated column
    for each basket.

    Args:
        size: The number of series in a basket, up to 20. A range such as `(2, 10)` or "2..10", with both ends
            included, finds sparse relations of all those sizes.
        max_size: The upper end of that range, if `size` is a number.
        method: Calibrate on placebo panels, or trust Johansen's limit law.
        with_: Series that every basket holds.
        groups: The group of each series, to keep baskets within one.
        half_life: Count only baskets whose half-life is in this range of rows, such as `(2, 30)`.
        opposite_signs: Count only baskets with a long and a short leg.
        max_weight: Count only baskets in which no weight is more than so many times another.
        holdout: The share of the last rows, or their first date, on which the chosen weights are checked.
        walk_forward: Pick baskets on a window, trade them through the next rows beside random ones, and move on.
        window: The rows on which the walk picks; by default 250.
        step: The rows through which it follows the baskets; by default half a window.
        entry: The z-score at which it opens a position; by default 2.
        cost: The cost of each trade, as a share of the value traded; by default 0.001.
        level: The false discovery rate.
        **options: See `DataOptions`.
    """
    if isinstance(size, range):
        size = (size.start, size.stop - 1)
    if isinstance(size, str | tuple | list):
        if max_size is not None:
            raise UsageError(f"size={size!r} has an upper end already", "leave out max_size")
        size, max_size = _ends("size", size, int)
    half_life = None if half_life is None else _ends("half_life", half_life, float)
    groups = None if groups is None else {str(name): str(group) for name, group in groups.items()}
    holdout = _native.HOLDOUT_SHARE if holdout is True else holdout
    return results.Scan(analyse("scan", locals()))


def rolling(
    data: Any,
    *,
    window: int,
    step: int = 1,
    expanding: bool = False,
    relations: int = 1,
    method: Method = "bootstrap",
    lags: Lags = "auto",
    trend: Trend = "constant",
    level: float = 0.05,
    draws: int | None = None,
    statistic: str | None = None,
    bootstrap: Literal["weighted", "wild", "iid"] = "weighted",
    **options: Unpack[ModelOptions],
) -> results.Rolling:
    """Repeats `rank` on windows of `window` rows, `step` rows apart, and tracks the weights of so many `relations`.

    Each window also has the hedge ratios of its strongest relation with their band, its half-life and its z-score.
    """
    return results.Rolling(analyse("rolling", locals(), ModelOptions))
