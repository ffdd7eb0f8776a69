"""Constancy of a VECM."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import results
from .._call import Inference, Lags, ModelOptions, Trend, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


def stability(
    data: Any,
    *,
    rank: int | None = None,
    lags: Lags = "auto",
    trend: Trend = "constant",
    weighted: bool = False,
    level: float = 0.05,
    inference: Inference = "bootstrap",
    draws: int | None = None,
    **options: Unpack[ModelOptions],
) -> results.Stability:
    """Tests whether the relations (beta) or the adjustment (alpha) of a VECM changed, and finds the date.

    Args:
        rank: The number of relations. By default, the verdict of `coint.rank`, and at least 1.
        weighted: Use the verdict's volatility weights under asymptotic inference too. The bootstrap always does.
        inference: "asymptotic" takes the limit laws, which assume constant volatility.
        draws: Exactly so many bootstrap draws. By default a test stops once its verdict is certain.
        **options: See `ModelOptions`.
    """
    return results.Stability(analyse("stability", locals(), ModelOptions))
