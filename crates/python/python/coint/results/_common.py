"""What every result has."""

from __future__ import annotations

from .._result import Part, Result


class Note(Part):
    """A warning."""

    code: str
    message: str


class Sample(Part):
    """The data that a result was computed from."""

    columns: list[str]
    rows: int
    start: str | int
    end: str | int
    frequency: str | None
    log: bool


class Test(Part):
    """A statistic with its p-value."""

    __test__ = False
    statistic: float
    p_value: float
    critical_value: float | None
    draws: int | None
    df: int | None


class Model(Part):
    """The model that was fitted."""

    series: list[str]
    trend: str
    lags: int
    seasonal: int | None
    exog: list[str]
    weakly_exogenous: list[str]
    breaks: list[str | int]


class LagChoice(Part):
    """The VAR order in levels, and why."""

    lags: int
    rule: str
    reason: str


class OfData(Result):
    sample: Sample
    level: float
    warnings: list[Note]


class OfModel(OfData):
    lags: int
    lag_choice: LagChoice
    model: Model
    seed: int
