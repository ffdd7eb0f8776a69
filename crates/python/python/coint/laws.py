"""Null laws, with SciPy's method names.

>>> round(float(tracy_widom().ppf(0.95)), 6)
0.979316
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._call import Terms, Trend, call


class Law:
    """A law on the real line. Each method takes a number or an array."""

    def __init__(self, **recipe: Any) -> None:
        self._recipe = {key: np.asarray(value).tolist() for key, value in recipe.items()}
        self._law = call(lambda work: _native.Law(self._recipe, work), self._recipe)

    def _apply(self, function: str, values: ArrayLike) -> Any:
        array = np.asarray(values, dtype=np.float64)
        return np.frombuffer(self._law.apply(function, array.tobytes())).reshape(array.shape).copy()[()]

    def pdf(self, x: ArrayLike) -> Any:
        """The density."""
        return self._apply("pdf", x)

    def cdf(self, x: ArrayLike) -> Any:
        """P(X <= x)."""
        return self._apply("cdf", x)

    def sf(self, x: ArrayLike) -> Any:
        """P(X > x), accurate far into the tail."""
        return self._apply("sf", x)

    def ppf(self, q: ArrayLike) -> Any:
        """The quantile."""
        return self._apply("ppf", q)

    def rvs(self, size: int | tuple[int, ...] | None = None, random_state: Any = None) -> Any:
        """Random values, by inversion."""
        return self._apply("rvs", np.random.default_rng(random_state).uniform(1e-16, 1, size))

    def __getstate__(self) -> dict[str, Any]:
        return self._recipe

    def __setstate__(self, recipe: dict[str, Any]) -> None:
        Law.__init__(self, **recipe)

    def __repr__(self) -> str:
        return f"Law({', '.join(f'{key}={value!r}' for key, value in self._recipe.items())})"


def johansen(
    dimension: int,
    statistic: str = "trace",
    trend: Trend = "constant",
    *,
    weakly_exogenous: int = 0,
    breaks: Sequence[float] = (),
    seed: int = 1,
) -> Law:
    """Johansen's limit law for any `dimension` K - r. `breaks` are shares of the sample."""
    design = dict(trend=trend, weakly_exogenous=weakly_exogenous, breaks=breaks)
    return Law(law="johansen", dimension=dimension, statistic=statistic, seed=seed, **design)


def tracy_widom() -> Law:
    """The Tracy-Widom law F1 of the largest Airy point."""
    return airy(1)


def airy(terms: int, *, seed: int = 1) -> Law:
    """The sum of so many of the largest Airy points."""
    return Law(law="airy", terms=terms, seed=seed)


def wachter(p: float, q: float) -> Law:
    """The Wachter law. A test of K series, T observations and k lags has p = 2 and q = T/K - k."""
    return Law(law="wachter", p=p, q=q)


def cca(left: int, right: int, observations: int, *, draws: int = 100_000, seed: int = 1) -> Law:
    """The largest squared canonical correlation between independent Gaussian blocks of centred rows."""
    return Law(law="cca", left=left, right=right, observations=observations, draws=draws, seed=seed)


def unit_root(
    statistic: Literal["tau", "df-gls", "kpss"] = "tau",
    trend: Literal["none", "constant", "trend"] = "constant",
    series: int = 1,
    *,
    seed: int = 1,
) -> Law:
    """The limit law of a unit-root test, or with more `series` of the Engle-Granger test."""
    return Law(law="unit_root", statistic=statistic, trend=trend, series=series, seed=seed)


def zivot_andrews(
    trend: Terms = "constant",
    shift: Literal["level", "trend", "both"] = "level",
    *,
    observations: int = 1000,
    diff_lags: int = 0,
    seed: int = 1,
) -> Law:
    """The least t-ratio of `unit_root(breaks="unknown")`, on a Gaussian walk of so many `observations`."""
    return gregory_hansen(0, trend, shift, observations=observations, diff_lags=diff_lags, seed=seed)


def gregory_hansen(
    regressors: int = 1,
    trend: Terms = "constant",
    shift: Literal["level", "trend", "both", "regime"] = "level",
    *,
    observations: int = 1000,
    diff_lags: int = 0,
    seed: int = 1,
) -> Law:
    """The least t-ratio of `engle_granger(breaks="unknown")`, on Gaussian walks of so many `observations`."""
    model = dict(trend=trend, shift=shift, regressors=regressors, observations=observations, diff_lags=diff_lags)
    return Law(law="break_search", seed=seed, **model)


@dataclass(frozen=True)
class Jacobi:
    """The Jacobi ensemble of `order` values."""

    order: int
    p: float
    q: float

    def rvs(self, size: int = 1, random_state: Any = None) -> Any:
        """A row for each draw, largest value first."""
        options = {"seed": int(np.random.default_rng(random_state).integers(2**63))}
        values = call(lambda work: _native.jacobi_draws(self.order, self.p, self.q, size, work), options)
        return np.frombuffer(values).reshape(size, self.order).copy()

    def logpdf(self, values: Sequence[float]) -> float:
        """The logarithm of the joint density of the ordered values."""
        return _native.jacobi_density(self.order, self.p, self.q, list(values))
