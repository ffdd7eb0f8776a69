"""The results of the analyses. Attributes are the keys of the command line's JSON, with matrices as arrays.

Dates are ISO text, or row numbers from 1 for data without dates.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from typing import Any

from . import _native
from ._call import call, plain, warned
from ._data import buffers
from ._result import Array, Part, Result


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


class _OfData(Result):
    sample: Sample
    level: float
    warnings: list[Note]


class _OfModel(_OfData):
    lags: int
    lag_choice: LagChoice
    model: Model
    seed: int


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


class Rank(_OfModel):
    """The result of `coint.rank`."""

    rank: int
    method: str
    statistic: str | None
    bootstrap: Bootstrap | None
    johansen: Johansen | None
    high_dim: HighDim | None
    high_dim_bootstrap: Test | None
    placebo: Placebo | None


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


class Diagnostics(Part):
    """Tests of the residuals."""

    portmanteau: Test | None
    portmanteau_lags: int
    lm: Test | None
    normality: Test
    arch: list[Test | None]


class _Estimate(_OfModel):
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


class SeriesRoots(Part):
    """The unit-root tests of one series."""

    name: str
    adf: Test
    df_gls: Test
    phillips_perron: Test
    kpss: Test
    diff_lags: int
    phillips_perron_bandwidth: int
    kpss_bandwidth: int


class UnitRoots(_OfData):
    """The result of `coint.unit_root`."""

    series: list[SeriesRoots]
    trend: str


class Coefficients(Part):
    """The estimates of a cointegrating regression."""

    slopes: Array
    standard_errors: Array
    deterministic: Array


class EngleGranger(_OfData):
    """The result of `coint.engle_granger`."""

    test: Test
    phillips_ouliaris: Test
    ols: Coefficients
    dols: Coefficients
    fmols: Coefficients
    diff_lags: int
    bandwidth: int
    leads: int
    trend: str


class Study(Result):
    """The result of `coint.report`. `html` is the whole study as one page."""

    html: str
    variants: list[dict[str, Any]]
    sample: Sample
    warnings: list[Note]

    def __init__(self, outcome: _native.Outcome) -> None:
        super().__init__(outcome)
        self.__dict__["html"] = outcome.page()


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


class Scan(_OfData):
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


class Rolling(_OfModel):
    """The result of `coint.rolling`."""

    windows: list[Window]
    method: str
    critical_value: float | None


class Side(Part):
    """One block of a canonical correlation analysis, with a column for each pair."""

    columns: list[str]
    weights: Array
    loadings: Array
    condition: list[float | None] | None


class Wilks(Part):
    """Wilks' test that the correlations from one on are zero."""

    lambda_: float
    p_value: float


class Signal(Part):
    """A correlation that stands clear of the noise, with its bias removed."""

    correlation: float
    sample_correlation: float
    left_angle: float
    right_angle: float


class Scores(Result):
    """The canonical variables on some rows, with a column for each pair."""

    dates: list[str | int]
    left: Array
    right: Array


class Cca(_OfData):
    """The result of `coint.cca`."""

    correlations: Array
    associations: Array
    covariances: Array
    angles: Array
    left: Side
    right: Side
    penalty: Array | None
    cross_validated_correlation: float | None
    whitened_cross_covariance: Array | None
    joint_determinant: float | None
    largest_root: Test | None
    largest_root_gaussian: dict[str, float | None] | None
    wilks: list[Wilks] | None
    pillai: Test | None
    hotelling_lawley: Test | None
    signals: list[Signal]
    detectable_correlation: float | None

    def __init__(self, outcome: _native.Outcome, again: Callable[[], Cca], options: Mapping[str, Any]) -> None:
        super().__init__(outcome)
        self.__dict__.update(_model=outcome, _again=again, _options=plain(options))

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_model": None}

    def score(self, data: Any) -> Scores:
        """The scores of any rows with the same columns, centred and scaled as the fitted rows were."""
        state = self.__dict__
        # A pickle holds the data and the settings in place of the model, and they give the same one again.
        if state["_model"] is None:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                state["_model"] = state["_again"]()._outcome
        source = (*buffers(data), state["_options"])
        return Scores(warned(call(lambda work: state["_model"].score(source, work), state["_options"]), 2))


class Subset(Part):
    """Some inputs, and their kernel correlation with the outputs."""

    inputs: list[str]
    association: float


class Sensitivity(Result):
    """The result of `coint.sensitivity`; `subsets` are by size and then by position."""

    subsets: list[Subset]
    outputs: list[str]
    sample: Sample
    warnings: list[Note]
