"""Fitted systems."""

from __future__ import annotations

import json
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, Literal

from .. import _native, results
from .._call import DataOptions, Inference, Lags, Method, ModelOptions, Names, Paths, Trend, analyse, paths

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
    path: Paths | None = None,
    holdout: Any = None,
    **options: Unpack[ModelOptions],
) -> results.Vecm:
    """Fits a vector error-correction model, tests restrictions, and forecasts.

    Args:
        rank: The number of relations. By default, the verdict of `coint.rank`.
        restrict: Linear restrictions, such as "beta[1] = (1, -1, 0)", "beta[1,x] + beta[1,y] = 0" or "alpha[*,x] = 0";
            and zeros in the effects of structural shocks, such as "impact[x,2] = 0" or "long_run[*,3] = 0".
        horizon: The number of steps of the responses and forecasts.
        draws: Bootstrap draws; 0 takes the sandwich and skips the bands.
        inference: "asymptotic" gives the textbook errors and p-values, which assume constant volatility.
        weighted: Estimate with the volatility weights of the verdict.
        level: Bands and intervals cover 1 - level.
        path: Future values of some series by name, in the units of the data, for a conditional forecast. Rows past
            the end of the other series do the same.
        holdout: The share of the last rows, or their first date. The model is fitted without them, and checked on them.
        **options: See `ModelOptions`.
    """
    holdout = _native.HOLDOUT_SHARE if holdout is True else holdout or None
    return results.Vecm(analyse("vecm", locals() | {"path": paths(path)}, ModelOptions))


def apply(
    data: Any,
    *,
    model: str | PathLike[str] | results.Saveable,
    horizon: int = 12,
    level: float = 0.05,
    path: Paths | None = None,
    **options: Unpack[DataOptions],
) -> results.Applied:
    """Follows a model on new rows: its spreads, z-scores and forecasts, and an alarm if a relation breaks.

    Args:
        model: The result of `vecm` or `scan`, or a file that one saved. It has its own selection, logs and definitions.
        level: The chance of any false alarm, however long the watch. Forecast intervals cover 1 - level.
        path: See `vecm`.
        **options: See `DataOptions`. Here `from_` only limits the rows that are returned.
    """
    arguments = locals() | {"path": paths(path)}
    arguments["model"] = json.loads(model.to_json()) if isinstance(model, results.Saveable) else fspath(model)
    return results.Applied(analyse("apply", arguments))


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
    path: Paths | None = None,
    **options: Unpack[ModelOptions],
) -> results.Var:
    """Fits a VAR in levels, with lag selection up to `max_lags` and Granger causality. See `vecm` for the rest."""
    return results.Var(analyse("var", locals() | {"path": paths(path)}, ModelOptions))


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
