"""Fitted systems."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from .. import results
from .._call import Inference, Lags, Method, ModelOptions, Names, Trend, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


def vecm(
    data: Any,
    *,
    rank: int | None = None,
    restrict: Names = (),
    lags: Lags = "auto",
    trend: Trend = "constant",
    horizon: int = 12,
    draws: int | None = None,
    level: float = 0.05,
    diagnostics: bool = True,
    inference: Inference = "bootstrap",
    weighted: bool = False,
    **options: Unpack[ModelOptions],
) -> results.Vecm:
    """Fits a vector error-correction model, tests restrictions, and forecasts.

    Args:
        rank: The number of relations. By default, the verdict of `coint.rank`.
        restrict: Linear restrictions, such as "beta[1,x] + beta[1,y] = 0" or "alpha[*,x] = 0".
        horizon: The number of steps of the responses and forecasts.
        draws: Bootstrap draws; 0 takes the sandwich and skips the bands.
        inference: "asymptotic" gives the textbook errors and p-values, which assume constant volatility.
        weighted: Estimate with the volatility weights of the verdict.
        level: Bands and intervals cover 1 - level.
        **options: See `ModelOptions`.
    """
    return results.Vecm(analyse("vecm", locals(), ModelOptions))


def var(
    data: Any,
    *,
    lags: Lags = "auto",
    max_lags: int | None = None,
    trend: Trend = "constant",
    horizon: int = 12,
    draws: int | None = None,
    level: float = 0.05,
    diagnostics: bool = True,
    inference: Inference = "bootstrap",
    weighted: bool = False,
    **options: Unpack[ModelOptions],
) -> results.Var:
    """Fits a VAR in levels, with lag selection up to `max_lags` and Granger causality. See `vecm` for the rest."""
    return results.Var(analyse("var", locals(), ModelOptions))


def report(
    data: Any,
    *,
    rank: int | None = None,
    restrict: Names = (),
    method: Method = "bootstrap",
    lags: Lags = "auto",
    trend: Trend = "constant",
    horizon: int = 12,
    draws: int | None = None,
    level: float = 0.05,
    statistic: str | None = None,
    bootstrap: Literal["weighted", "wild", "iid"] = "weighted",
    inference: Inference = "bootstrap",
    weighted: bool = False,
    **options: Unpack[ModelOptions],
) -> results.Study:
    """Runs a whole study, from unit roots to forecasts. Its `html` is one self-contained page."""
    return results.Study(analyse("report", locals(), ModelOptions))
