"""The ARDL model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from .. import results
from .._call import DataOptions, Inference, Names, Trend, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _written(orders: Iterable[int] | int | str) -> str:
    """Orders as the command line has them."""
    return str(orders) if isinstance(orders, str) or not isinstance(orders, Iterable) else ",".join(map(str, orders))


def ardl(
    data: Any,
    *,
    orders: Iterable[int] | int | Literal["aic", "bic"] = "aic",
    max_lags: int | None = None,
    trend: Trend = "constant",
    seasonal: int | None = None,
    exog: Names = (),
    asymmetric: Names = (),
    horizon: int = 12,
    level: float = 0.05,
    inference: Inference = "bootstrap",
    draws: int | None = None,
    **options: Unpack[DataOptions],
) -> results.Ardl:
    """Tests for a long-run relation of the first series with the others, which may be I(0) or I(1), and estimates it.

    Args:
        orders: The highest lag in levels of each series, one for all, or the criterion that compares all combinations.
        max_lags: The highest order that it tries. By default 4, more in a long sample and fewer in a short one.
        trend: The cases I to V of Pesaran, Shin and Smith.
        seasonal: Centred dummies for so many seasons.
        exog: Columns that enter as they are, with no lags and no part in the long run.
        asymmetric: Regressors whose rises and falls have effects of their own.
        horizon: The number of steps of the multipliers.
        inference: "asymptotic" gives the textbook errors, and the bounds of the limit.
        **options: See `DataOptions`.
    """
    return results.Ardl(analyse("ardl", {**locals(), "orders": _written(orders)}))
