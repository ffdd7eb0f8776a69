"""VARs, VECMs and whole studies."""

from __future__ import annotations

from typing import Any

from .. import _native
from .._result import Array, Part, Result
from ._common import Note, OfModel, Sample, Test


class Forecast(Part):
    """Forecasts by step and series, with Gaussian intervals."""

    dates: list[str | int]
    mean: Array
    lower: Array
    upper: Array
    standard_error: Array


class Band(Part):
    """Pointwise intervals by step, response and shock."""

    lower: Array
    upper: Array


class Bands(Part):
    """The bootstrap bands of the responses."""

    impulse_response: Band
    generalised_response: Band
    draws: int
    block_length: int


class Diagnostics(Part):
    """Tests of the residuals."""

    portmanteau: Test | None
    portmanteau_lags: int
    lm: Test | None
    normality: Test
    arch: list[Test | None]


class _Estimate(OfModel):
    observations: int
    log_likelihood: float
    sigma: Array
    coefficients: Array
    roots: Array
    impulse_response: Array
    generalised_response: Array
    bands: Bands | None
    variance_decomposition: Array
    forecast: Forecast
    diagnostics: Diagnostics | None


class Restriction(Test):
    """The likelihood-ratio test of the restrictions."""

    restrictions: list[str]
    bootstrap: Test | None
    is_identified: bool


class SeriesTests(Part):
    """Tests of one series' role in the relations."""

    series: str
    exclusion: Test | None
    stationarity: Test | None
    weak_exogeneity: Test | None


class PriceShare(Part):
    """One series' part in the common trend, after Gonzalo and Granger, and Hasbrouck."""

    series: str
    component_share: float | None
    information_share: Array


class Vecm(_Estimate):
    """The result of `coint.vecm`. Each relation is a column of `beta`, whose rows are `beta_names`."""

    rank: int
    beta_names: list[str]
    beta: Array
    beta_errors: Array | None
    relations: list[str]
    alpha: Array
    alpha_errors: Array | None
    gamma: Array
    short_run_names: list[str]
    short_run: Array
    short_run_errors: Array
    restriction: Restriction | None
    series_tests: list[SeriesTests]
    common_trends: Array
    long_run_impact: Array | None
    half_lives: list[float | None]
    price_shares: list[PriceShare]


class LagSelection(Part):
    """The order that each criterion chooses, and their values by order."""

    aic: int
    bic: int
    hq: int
    criteria: Array


class Granger(Test):
    """The F test that `cause` does not help to predict `effect`."""

    cause: str
    effect: str


class Var(_Estimate):
    """The result of `coint.var`. `coefficients` are by lag, equation and series."""

    lag_selection: LagSelection
    coefficient_errors: Array
    terms: list[str]
    term_coefficients: Array
    is_stable: bool
    granger: list[Granger]


class Study(Result):
    """The result of `coint.report`. `html` is the whole study as one page."""

    html: str
    variants: list[dict[str, Any]]
    sample: Sample
    warnings: list[Note]

    def __init__(self, outcome: _native.Outcome) -> None:
        super().__init__(outcome)
        self.__dict__["html"] = outcome.page()
