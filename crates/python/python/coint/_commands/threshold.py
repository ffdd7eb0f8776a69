"""Thresholds in a VECM."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import results
from .._call import Lags, ModelOptions, Names, Trend, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


def threshold(
    data: Any,
    *,
    rank: int | None = None,
    restrict: Names = (),
    lags: Lags = "auto",
    trend: Trend = "constant",
    weighted: bool = False,
    trim: float = 0.05,
    level: float = 0.05,
    draws: int | None = None,
    **options: Unpack[ModelOptions],
) -> results.Threshold:
    """Tests whether adjustment depends on the size of the gap (Hansen and Seo), and fits a VECM with two regimes.

    Args:
        rank: The number of relations; the first has the threshold. By default `coint.rank` decides, but at least 1.
        restrict: Linear restrictions under which beta is estimated, such as "beta[1,x] + beta[1,y] = 0".
        weighted: Weight each row by its volatility.
        trim: The least share of the observations in each regime.
        draws: Exactly so many bootstrap draws. By default the test stops once its verdict is certain.
        **options: See `ModelOptions`.
    """
    return results.Threshold(analyse("threshold", locals(), ModelOptions))
