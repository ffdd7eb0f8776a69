"""Scans and rolling windows."""

from __future__ import annotations

from .._result import Array, Part
from ._common import OfData, OfModel, Test


class Holdout(Part):
    """How a basket's fixed weights fared on the rows that were held out."""

    rows: int
    p_value: float
    half_life: float | None
    spread_ratio: float


class Basket(Part):
    """One basket of a scan."""

    columns: list[str]
    statistic: float
    p_value: float
    q_value: float
    weights: Array
    half_life: float | None
    volatility: float
    z_score: float
    explained_by: list[str]
    rows: int
    start: str | int
    end: str | int
    holdout: Holdout | None


class Scan(OfData):
    """The result of `coint.scan`."""

    tested: int
    discoveries: int
    baskets: list[Basket]
    best_against_placebo: Test | None
    lags: int
    holdout_start: str | int | None


class Window(Part):
    """The test on one window; `statistic` and `p_value` are for rank 0."""

    start: str | int
    end: str | int
    rank: int
    statistic: float
    p_value: float
    trace: Array
    max_eigen: Array
    beta: Array


class Rolling(OfModel):
    """The result of `coint.rolling`."""

    windows: list[Window]
    method: str
    critical_value: float | None
