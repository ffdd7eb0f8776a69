"""Rank tests."""

from __future__ import annotations

from .._result import Array, Part
from ._common import OfModel, Test


class RankHypothesis(Part):
    """Johansen's tests of one rank."""

    rank: int
    trace: Test
    max_eigen: Test
    sum: Test | None


class Johansen(Part):
    """Johansen's tests with asymptotic p-values."""

    observations: int
    eigenvalues: Array
    tests: list[RankHypothesis]
    trace_rank: int
    max_eigen_rank: int


class Wachter(Part):
    """The law of the eigenvalues without cointegration."""

    p: float
    q: float
    lower: float
    upper: float


class HighDim(Part):
    """The large-K test; `tests` sum 1, 2, ... terms."""

    observations: int
    eigenvalues: Array
    wachter: Wachter
    threshold: float
    spikes: int
    tests: list[Test]


class Bootstrap(Part):
    """The bootstrap tests of rank 0, 1, ... up to the first that is not rejected."""

    rank: int
    tests: list[Test]
    resampling: str
    statistic: str
    volatility: dict[str, float]
    explosive_root: float | None


class Placebo(Part):
    """The share of sign-flipped copies in which each published test finds cointegration."""

    copies: int
    trace: float
    max_eigen: float
    high_dim: float | None
    johansen_band: Array
    high_dim_band: Array | None


class Rank(OfModel):
    """The result of `coint.rank`."""

    rank: int
    method: str
    statistic: str | None
    bootstrap: Bootstrap | None
    johansen: Johansen | None
    high_dim: HighDim | None
    high_dim_bootstrap: Test | None
    placebo: Placebo | None
