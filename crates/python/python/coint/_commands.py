"""The analyses. `data` is a pandas or polars frame, a NumPy array or a `Panel`, with a row for each date.

Besides its own options, each takes the `DataOptions`, and those that fit a VAR take the `ModelOptions`.
Each keyword goes by its name to the field of a Rust request, and a test compares their defaults.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native, results
from ._call import DataOptions, Lags, ModelOptions, Names, Trend, analyse, call, plain
from ._data import Panel, matrix
from ._errors import UsageError

if TYPE_CHECKING:
    from typing_extensions import Unpack

Method = Literal["bootstrap", "johansen", "high-dim"]
Terms = Literal["none", "constant", "trend"]
Inference = Literal["bootstrap", "asymptotic"]


def rank(
    data: Any,
    *,
    method: Method = "bootstrap",
    lags: Lags = "auto",
    trend: Trend = "constant",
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
        draws: Exactly so many for each rank. By default a test stops once its verdict is certain.
        statistic: "trace", "max-eigen", or "sum-3" for rank r against r + 3.
        bootstrap: "wild" and "iid" are the unweighted bootstraps of Cavaliere, Rahbek and Taylor.
        placebo: Count the published tests' false alarms on 200, or so many, sign-flipped copies.
        **options: See `ModelOptions`.
    """
    placebo = _native.PLACEBO_COPIES if placebo is True else placebo or None
    return results.Rank(analyse("rank", locals(), ModelOptions))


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


def unit_root(
    data: Any,
    *,
    trend: Terms = "constant",
    diff_lags: int | None = None,
    bandwidth: int | None = None,
    level: float = 0.05,
    inference: Inference = "bootstrap",
    draws: int | None = None,
    **options: Unpack[DataOptions],
) -> results.UnitRoots:
    """Tests each series by ADF, DF-GLS, Phillips-Perron and KPSS, and states its order of integration.

    Args:
        diff_lags: The lagged changes in the regression. By default, by the modified AIC.
        bandwidth: That of the Bartlett kernel. By default, by Newey and West's rule.
        inference: "asymptotic" gives the textbook p-values, with lags by AIC.
        **options: See `DataOptions`.
    """
    return results.UnitRoots(analyse("unit_root", locals()))


def engle_granger(
    data: Any,
    *,
    trend: Terms = "constant",
    diff_lags: int | None = None,
    bandwidth: int | None = None,
    leads: int | None = None,
    level: float = 0.05,
    inference: Inference = "bootstrap",
    draws: int | None = None,
    **options: Unpack[DataOptions],
) -> results.EngleGranger:
    """Regresses the first series on the others by OLS, DOLS (with `leads` leads and lags) and FMOLS, and tests it."""
    return results.EngleGranger(analyse("engle_granger", locals()))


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


def cca(
    data: Any,
    *,
    left: Names,
    right: Names,
    given: Names = (),
    method: Literal["classical", "ridge", "pls", "sparse", "kernel"] = "classical",
    returns: bool = False,
    standardize: bool = False,
    penalty: float | Sequence[float] | None = None,
    smooth: bool = False,
    components: int | None = None,
    kernel: Literal["linear", "polynomial", "gaussian"] | None = None,
    degree: int | None = None,
    covariance: bool = False,
    observations: int | None = None,
    draws: int | None = None,
    level: float = 0.05,
    **options: Unpack[DataOptions],
) -> results.Cca:
    """Finds the combinations of two blocks of columns that move together.

    Args:
        given: Columns to regress out of both blocks.
        returns: Turn prices into log returns first.
        penalty: For each block, the ridge term or the L1 bound. By default it is cross-validated.
        smooth: With ridge, make the weights of ordered columns smooth.
        covariance: `data` is a covariance matrix, of so many `observations` if the tests are wanted.
        draws: Exactly so many for the p-value; 0 skips all simulation.
        **options: See `DataOptions`.
    """
    penalty = None if penalty is None else np.broadcast_to(penalty, 2).astype(float).tolist()
    arguments = dict(locals())
    if covariance:
        names, values = matrix(data)
        outcome = analyse("covariance", arguments | {"data": np.empty((0, 0)), "names": names, "matrix": values})
    elif observations is None:
        outcome = analyse("cca", arguments)
    else:
        raise UsageError("observations= is the number of rows behind a covariance matrix", "give covariance=True")
    again = partial(cca, **(arguments.pop("options") | arguments | {"draws": 0}))
    return results.Cca(outcome, again, options)


def sensitivity(
    data: Any,
    *,
    inputs: Names,
    outputs: Names,
    degree: int = 2,
    max_size: int | None = None,
    **options: Unpack[DataOptions],
) -> results.Sensitivity:
    """Ranks subsets of a model's `inputs`, of up to `max_size`, by their kernel correlation with its `outputs`."""
    return results.Sensitivity(analyse("sensitivity", locals()))


def simulate(
    *,
    series: int = 3,
    rows: int = 500,
    rank: int = 0,
    adjustment: float = 0.2,
    beta: ArrayLike | None = None,
    alpha: ArrayLike | None = None,
    momentum: float = 0.0,
    gamma: ArrayLike | None = None,
    drift: float = 0.0,
    correlation: float = 0.0,
    errors: Literal["gaussian", "t", "garch", "break"] = "gaussian",
    seed: int = 1,
) -> Panel:
    """Draws a dated panel from a stated VECM.

    Args:
        rank: The number of relations. By default relation i is series i less the last series.
        adjustment: The share of relation i that series i closes each day.
        beta: The relations, one in each column, as a fitted model has them.
        alpha: Their loadings, likewise.
        momentum: The autocorrelation of every series' changes, unless `gamma` gives the short-run matrices.
    """

    def columns(matrix: ArrayLike | None) -> Any:
        return None if matrix is None else np.atleast_2d(np.asarray(matrix, float).T)

    options = dict(
        series=series, rows=rows, rank=rank, adjustment=adjustment, beta=columns(beta), alpha=columns(alpha),
        momentum=momentum, gamma=None if gamma is None else np.asarray(gamma, float).reshape(-1, series * series),
        drift=drift, correlation=correlation, errors=errors, seed=seed,
    )  # fmt: skip
    names, dates, values = call(lambda _: _native.simulate(plain(options)), {})
    return Panel(names, np.frombuffer(dates, "datetime64[us]"), np.frombuffer(values).reshape(series, rows).T)
