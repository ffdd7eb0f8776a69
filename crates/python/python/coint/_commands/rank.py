"""The rank test."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from .. import _native, results
from .._call import Lags, Method, ModelOptions, Trend, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


def rank(
    data: Any,
    *,
    method: Method = "bootstrap",
    lags: Lags = "auto",
    trend: Trend = "constant",
    shift: Literal["level", "both"] | None = None,
    level: float = 0.05,
    draws: int | None = None,
    statistic: str | None = None,
    bootstrap: Literal["weighted", "wild", "iid"] = "weighted",
    placebo: bool | int | None = None,
    reinsel_ahn: bool = False,
    finite_sample_correction: bool = False,
    bootstrap_high_dim: bool = False,
    **options: Unpack[ModelOptions],
) -> results.Rank:
    """Tests how many cointegrating relations the series have.

    Args:
        method: The test that decides. The bootstrap holds its level at any K and under changing volatility.
        lags: The VAR order in levels (statsmodels' `k_ar_diff` plus one), or the rule that chooses it.
        trend: The deterministic terms; an r in front restricts the last one to the relations.
        shift: What changes with breaks="unknown": "level" needs the trend "rconstant", and "both" needs "rtrend".
        draws: Exactly so many for each rank. By default a test stops once its verdict is certain.
        statistic: "trace", "max-eigen", or "sum-3" for rank r against r + 3.
        bootstrap: "wild" and "iid" are the unweighted bootstraps of Cavaliere, Rahbek and Taylor.
        placebo: Count the published tests' false alarms on 200, or so many, sign-flipped copies.
        **options: See `ModelOptions`.
    """
    placebo = _native.PLACEBO_COPIES if placebo is True else placebo or None
    return results.Rank(analyse("rank", locals(), ModelOptions))
