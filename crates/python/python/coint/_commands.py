"""The analyses. `data` is a pandas or polars frame, a NumPy array or a `Panel`, with a row for each date.

Besides its own options, each takes `columns`, `from_`, `to`, `log`, `resample`, `missing`, `seed`, `threads`
and `progress`. Those that fit a VAR also take `seasonal`, `exog`, `weakly_exogenous` and `breaks`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native, results
from ._call import DataOptions, Lags, ModelOptions, Names, Trend, analyse, call, checked, plain, warned
from ._data import Panel, buffers

if TYPE_CHECKING:
    from typing_extensions import Unpack

Method = Literal["bootstrap", "johansen", "high-dim"]
Terms = Literal["none", "constant", "trend"]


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
    placebo: bool | int = False,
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
    outcome = analyse(
        "rank", data, options, True, method=method, lags=lags, trend=trend, level=level, draws=draws,
        statistic=statistic, bootstrap=bootstrap, placebo=200 if placebo is True else placebo or None,
        reinsel_ahn=reinsel_ahn, finite_sample_correction=finite_sample_correction,
        bootstrap_high_dim=bootstrap_high_dim,
    )  # fmt: skip
    return results.Rank(outcome)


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
    **options: Unpack[ModelOptions],
) -> results.Vecm:
    """Fits a vector error-correction model, tests restrictions, and forecasts.

    Args:
        rank: The number of relations. By default, the verdict of `coint.rank`.
        restrict: Linear restrictions, such as "beta[1,x] + beta[1,y] = 0" or "alpha[*,x] = 0".
        horizon: The number of steps of the responses and forecasts.
        draws: Bootstrap draws; 0 skips the bands.
        level: Bands and intervals cover 1 - level.
        **options: See `ModelOptions`.
    """
    outcome = analyse(
        "vecm", data, options, True, rank=rank, restrict=restrict, lags=lags, trend=trend, horizon=horizon,
        draws=draws, level=level, diagnostics=diagnostics,
    )  # fmt: skip
    return results.Vecm(outcome)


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
    **options: Unpack[ModelOptions],
) -> results.Var:
    """Fits a VAR in levels, with lag selection up to `max_lags` and Granger causality. See `vecm` for the rest."""
    outcome = analyse(
        "var", data, options, True, lags=lags, max_lags=max_lags, trend=trend, horizon=horizon, draws=draws,
        level=level, diagnostics=diagnostics,
    )  # fmt: skip
    return results.Var(outcome)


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
    **options: Unpack[ModelOptions],
) -> results.Study:
    """Runs a whole study, from unit roots to forecasts. Its `html` is one self-contained page."""
    outcome = analyse(
        "report", data, options, True, rank=rank, restrict=restrict, method=method, lags=lags, trend=trend,
        horizon=horizon, draws=draws, level=level,
    )  # fmt: skip
    return results.Study(outcome)


def unit_root(
    data: Any,
    *,
    trend: Terms = "constant",
    diff_lags: int | None = None,
    bandwidth: int | None = None,
    level: float = 0.05,
    **options: Unpack[DataOptions],
) -> results.UnitRoots:
    """Tests each series by ADF, DF-GLS, Phillips-Perron and KPSS.

    Args:
        diff_lags: The lagged changes in the regression. By default, by Akaike's criterion.
        bandwidth: That of the Bartlett kernel. By default, by Newey and West's rule.
        **options: See `DataOptions`.
    """
    outcome = analyse(
        "unit_root", data, options, False, trend=trend, diff_lags=diff_lags, bandwidth=bandwidth, level=level
    )
    return results.UnitRoots(outcome)


def engle_granger(
    data: Any,
    *,
    trend: Terms = "constant",
    diff_lags: int | None = None,
    bandwidth: int | None = None,
    leads: int | None = None,
    level: float = 0.05,
    **options: Unpack[DataOptions],
) -> results.EngleGranger:
    """Regresses the first series on the others by OLS, DOLS (with `leads` leads and lags) and FMOLS, and tests it."""
    outcome = analyse(
        "engle_granger", data, options, False, trend=trend, diff_lags=diff_lags, bandwidth=bandwidth, leads=leads,
        level=level,
    )  # fmt: skip
    return results.EngleGranger(outcome)


def scan(
    data: Any,
    *,
    size: int = 2,
    top: int = 20,
    method: Literal["placebo", "johansen"] = "placebo",
    with_: Names = (),
    groups: Mapping[str, Any] | None = None,
    holdout: Any = None,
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
    named = None if groups is None else {str(name): str(group) for name, group in groups.items()}
    outcome = analyse(
        "scan", data, options, False, size=size, top=top, method=method, groups=named, holdout=holdout, lags=lags,
        trend=trend, draws=draws, level=level, **{"with": with_},
    )  # fmt: skip
    return results.Scan(outcome)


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
    outcome = analyse(
        "rolling", data, options, True, window=window, step=step, expanding=expanding, relations=relations,
        method=method, lags=lags, trend=trend, level=level, draws=draws, statistic=statistic, bootstrap=bootstrap,
    )  # fmt: skip
    return results.Rolling(outcome)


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
    own: dict[str, Any] = dict(
        left=left, right=right, given=given, method=method, returns=returns, standardize=standardize, smooth=smooth,
        penalty=None if penalty is None else np.broadcast_to(penalty, 2).astype(float), components=components,
        kernel=kernel, degree=degree, draws=draws, level=level,
    )  # fmt: skip
    if covariance:
        data = data.reset_index(drop=True) if hasattr(data, "iloc") else data
        job = partial(_native.cca_of_covariance, *buffers(data)[:2], observations, plain(own))
        outcome = warned(call(job, checked("cca", options, False)), 2)
    else:
        outcome = analyse("cca", data, options, False, **own)
    own["draws"] = 0
    again = partial(cca, data, covariance=covariance, observations=observations, **own, **options)
    return results.Cca(outcome, again, {key: value for key, value in options.items() if key not in ("from_", "to")})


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
    outcome = analyse(
        "sensitivity", data, options, False, inputs=inputs, outputs=outputs, degree=degree, max_size=max_size
    )
    return results.Sensitivity(outcome)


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
