"""Scans and windows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from .. import _native, results
from .._call import DataOptions, Inference, Lags, Method, ModelOptions, Names, Trend, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


def scan(
    data: Any,
    *,
    size: int = 2,
    top: int = 20,
    method: Literal["placebo", "johansen"] = "placebo",
    with_: Names = (),
    groups: Mapping[str, Any] | None = None,
    holdout: Any = None,
    inference: Inference = "bootstrap",
    lags: Lags = "auto",
    trend: Trend = "constant",
    draws: int | None = None,
    level: float = 0.05,
    **options: Unpack[DataOptions],
) -> results.Scan:
    """Searches for cointegrated baskets. Each has the dates on which all of its own series have a value.

    Args:
        size: The number of series in a basket, from 2 to 4.
        method: Calibrate on placebo panels, or trust Johansen's limit law.
        with_: Series that every basket holds.
        groups: The group of each series, to keep baskets within one.
        holdout: The share of the last rows, or their first date, on which the chosen weights are checked.
        level: The false discovery rate.
        **options: See `DataOptions`.
    """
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
    """Repeats `rank` on windows of `window` rows, `step` rows apart, and tracks the weights of so many `relations`."""
    return results.Rolling(analyse("rolling", locals(), ModelOptions))
