"""The fields of every result.

Generated from the Rust types by `REGENERATE=1 cargo test --test python_classes`. Do not edit.
"""

from __future__ import annotations

from typing import Literal

from .._result import Array, Part, Result

__all__ = [
    "Band",
    "Bands",
    "Basket",
    "Bootstrap",
    "Carriers",
    "CcaFields",
    "ChiSquared",
    "Coefficients",
    "DetectionLimit",
    "Diagnostics",
    "EngleGranger",
    "EngleGrangerFields",
    "Forecast",
    "Granger",
    "HighDim",
    "Holdout",
    "Interval",
    "Johansen",
    "LagChoice",
    "LagSelection",
    "MatrixInterval",
    "Model",
    "Note",
    "Placebo",
    "PriceShare",
    "Rank",
    "RankEvidence",
    "RankFields",
    "RankHypothesis",
    "RankStep",
    "Restriction",
    "Rolling",
    "RollingFields",
    "RootLaws",
    "Sample",
    "Scan",
    "ScanFields",
    "Scores",
    "ScoresFields",
    "Sensitivity",
    "SensitivityFields",
    "SeriesRoots",
    "SeriesTests",
    "Side",
    "Signal",
    "StudyFields",
    "Subset",
    "Test",
    "UnitRoots",
    "UnitRootsFields",
    "Var",
    "VarFields",
    "Variant",
    "Vecm",
    "VecmFields",
    "Volatility",
    "Wachter",
    "Wilks",
    "Window",
]


class Band(Part):
    """The ends of intervals for a list of matrices: by horizon, response and shock, or by lag, equation and series."""

    lower: Array
    """The lower ends."""
    upper: Array
    """The upper ends."""


class Bands(Part):
    """Pointwise intervals of the impulse responses Ψ_h·L."""

    block_length: int
    """The number of consecutive residuals in a block."""
    draws: int
    """The number of draws."""
    generalised_response: Band
    """The band of the generalised responses."""
    impulse_response: Band
    """The band of the Cholesky responses."""


class Basket(Part):
    """One basket of a scan."""

    columns: list[str]
    """Its series."""
    end: str | int
    """The last of them."""
    explained_by: list[str]
    """A member that is stationary by itself, or a smaller basket, that accounts for the score."""
    half_life: float | None
    """The lag at which the spread's autocorrelation, as its own autoregression implies it, first falls to ½."""
    holdout: Holdout | None
    """The test on the later rows."""
    p_value: float
    """The chance of so large a statistic in one basket without cointegration."""
    q_value: float
    """The share of false discoveries to expect if this basket and all stronger ones are accepted."""
    rows: int
    """The number of dates on which all its series have a value."""
    start: str | int
    """The first of them."""
    statistic: float
    """Johansen's trace statistic at rank 0."""
    volatility: float
    """The spread's standard deviation."""
    weights: Array
    """The weights of its spread; the first is 1, and for a pair the second is minus the hedge ratio."""
    z_score: float
    """Its last value, in standard deviations from its mean."""


class Bootstrap(Part):
    """Bootstrap tests of rank 0, 1, … up to the first that is not rejected."""

    common_autocorrelation: float
    """The autocorrelation that all series share beyond the model's lags, and that was filtered out."""
    detection_limit: DetectionLimit | None
    """The slowest further relation that the test would have found."""
    explosive_root: float | None
    """The explosive root of the last model that was fitted, if it had to be damped."""
    passed_over: list[int]
    """The ranks among them that were not bootstrapped, since a higher one is rejected."""
    rank: int
    """The first rank that is not rejected."""
    resampling: Literal["weighted", "wild", "iid"]
    """The kind of bootstrap."""
    statistic: str | None
    """The statistic, if only one was used."""
    tests: list[RankStep]
    """The tests of rank 0 up to that one."""
    volatility: Volatility
    """How much the volatility moved."""


class Carriers(Part):
    """The series with the largest weights in one relation, each weight being taken per standard deviation of its
    changes."""

    series: list[str]
    """Those series, the leading one first."""
    share: float
    """Their share of the sum of all squared weights."""
    weights: Array
    """Their coefficients in their own units; the first is 1."""


class CcaFields(Part):
    """A fitted canonical correlation analysis."""

    angles: Array
    """The angle between each pair of scores, in degrees."""
    associations: Array
    """What the method maximises. With a penalty these are not correlations."""
    correlations: Array
    """The correlation of each pair of scores."""
    covariances: Array
    """The covariance of each pair of scores."""
    cross_validated_correlation: float | None
    """If the penalty was chosen, the first correlation on the rows that were held out."""
    detectable_correlation: float | None
    """The smallest true correlation that this sample could reveal."""
    given: list[str]
    """The columns that were regressed out."""
    hotelling_lawley: Test | None
    """The Hotelling–Lawley trace Σc²/(1 − c²), against McKeon's (1974) F; `None` if that has no variance."""
    joint_determinant: float | None
    """det S/(det S_xx · det S_yy) = Π(1 − c²)."""
    kernel: Literal["linear", "polynomial", "gaussian"] | None
    """The kernel."""
    largest_root: Test | None
    """The default test of independence: the square of the first association, against random signs (classical) or
    permutations (kernel) of one block."""
    largest_root_gaussian: RootLaws | None
    """The largest root."""
    left: Side
    """The left block."""
    level: float
    """The level of the tests."""
    method: Literal["classical", "ridge", "pls", "sparse", "kernel"]
    """The method."""
    penalty: Array | None
    """The penalty on each block."""
    pillai: Test | None
    """Pillai's trace Σc², against a Beta law (Muller 1998)."""
    right: Side
    """The right block."""
    sample: Sample | None
    """The data, unless a covariance matrix was given."""
    seed: int
    """The seed of every simulation."""
    signals: list[Signal]
    """The correlations that stand clear of the noise."""
    warnings: list[Note]
    """What the reader should know besides."""
    whitened_cross_covariance: Array | None
    """S_xx^(−½) S_xy S_yy^(−½)."""
    wilks: list[Wilks] | None
    """Wilks' tests from the first, second, … correlation on."""


class ChiSquared(Part):
    """A test whose textbook law is χ²."""

    asymptotic_p_value: float | None
    """The textbook p-value, where another one decides."""
    critical_value: float | None
    """The value beyond which the test rejects at the chosen level, where its law gives one."""
    df: int
    """The degrees of freedom."""
    draws: int | None
    """The number of simulated statistics behind a bootstrap p-value."""
    is_close_call: bool | None
    """Whether that p-value is within simulation error of the level, so that another seed may change the verdict."""
    p_value: float
    """The probability, under the null hypothesis, of a statistic at least as extreme."""
    source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where that p-value came from."""
    statistic: float
    """The statistic."""


class Coefficients(Part):
    """The estimates of a cointegrating regression."""

    deterministic: Array
    """The constant, and the coefficient of a trend that counts rows from 1."""
    slopes: Array
    """The coefficient of each regressor."""
    slopes_interval: Interval | None
    """The intervals of the slopes, for DOLS and FMOLS."""
    source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where the errors and intervals came from."""
    standard_errors: Array
    """Their standard errors. For DOLS and FMOLS, those that give the intervals under the normal law; for OLS, the
    textbook ones, which are too small for tests."""


class DetectionLimit(Part):
    """The slowest relation, beyond those that were found, that the test would find half of the time."""

    half_life: float | None
    """Its half-life in rows; `None` if even a gap that closes within a row would mostly be missed."""


class Diagnostics(Part):
    """Tests of a model's residuals (Lütkepohl 2005, 4.4, 4.5 and 8.4). A test is `None` if the sample is too short
    for it."""

    arch: list[ChiSquared | None]
    """No ARCH up to lag 4 in each series (Engle 1982)."""
    lm: ChiSquared | None
    """No autocorrelation up to lag 4, by Breusch and Godfrey's auxiliary regression: T(K − tr Σ̃Σ⁻¹)."""
    normality: ChiSquared
    """Normal skewness and kurtosis of the Cholesky-standardised residuals (Jarque and Bera)."""
    portmanteau: ChiSquared | None
    """No autocorrelation up to `portmanteau_lags`: T² Σ tr(Cⱼ'C₀⁻¹CⱼC₀⁻¹)/(T − j)."""
    portmanteau_lags: int
    """The lags of that test."""


class EngleGrangerFields(Part):
    """The result of an `EngleGrangerTest`. The null hypothesis of both tests is no cointegration."""

    bandwidth: int
    """The bandwidth of Z_t."""
    diff_lags: int
    """The lagged changes in the test."""
    dols: Coefficients
    """Dynamic OLS."""
    fmols: Coefficients
    """Fully modified OLS."""
    is_stationary_alone: bool
    """Whether the test rejects only because the first series is stationary by itself."""
    leads: int
    """The leads and lags of DOLS."""
    level: float
    """The level."""
    ols: Coefficients
    """Ordinary least squares."""
    phillips_ouliaris: Test
    """Phillips and Ouliaris's (1990) Z_t."""
    sample: Sample
    """The data."""
    seed: int
    """The seed of the bootstraps."""
    test: Test
    """Engle and Granger's (1987) ADF test of the OLS residuals."""
    trend: Literal["none", "constant", "trend"]
    """The deterministic terms."""
    warnings: list[Note]
    """What the reader should know besides."""


class Forecast(Part):
    """Forecasts of the levels, by step and series."""

    dates: list[str | int]
    """The dates after the sample, at its own rhythm."""
    lower: Array
    """The lower ends of the intervals."""
    mean: Array
    """The expected levels."""
    source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where the intervals came from."""
    standard_error: Array
    """Their standard errors."""
    upper: Array
    """Their upper ends."""


class Granger(Part):
    """The test that one series does not help to predict another."""

    asymptotic_p_value: float | None
    """The textbook p-value, where another one decides."""
    cause: str
    """The series whose lags are tested."""
    critical_value: float | None
    """The value beyond which the test rejects at the chosen level, where its law gives one."""
    draws: int | None
    """The number of simulated statistics behind a bootstrap p-value."""
    effect: str
    """The series whose equation they are in."""
    is_close_call: bool | None
    """Whether that p-value is within simulation error of the level, so that another seed may change the verdict."""
    p_value: float
    """The probability, under the null hypothesis, of a statistic at least as extreme."""
    source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where that p-value came from."""
    statistic: float
    """The statistic."""


class HighDim(Part):
    """The large-K test of no cointegration (Bykhovskaya and Gorin 2022, 2024)."""

    eigenvalues: Array
    """The squared canonical correlations, largest first."""
    finite_sample_correction: bool
    """Whether the finite-sample correction was applied."""
    observations: int
    """T, one less than the rows."""
    spikes: int
    """The number of eigenvalues beyond it."""
    tests: list[Test]
    """The tests that sum 1, 2, … terms."""
    threshold: float
    """The eigenvalue beyond which the one-term test rejects."""
    wachter: Wachter
    """Their limit law without cointegration."""


class Holdout(Part):
    """How a basket's fixed weights fared on the rows that the scan did not see."""

    half_life: float | None
    """The spread's half-life in rows."""
    p_value: float
    """The ADF p-value of a unit root in the spread."""
    rows: int
    """The number of those rows."""
    source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where that p-value came from."""
    spread_ratio: float
    """Its root mean square about the earlier mean, in earlier standard deviations. Near 1 is good."""


class Interval(Part):
    """The ends of intervals, each in the shape of the estimates."""

    lower: Array
    """The lower ends."""
    upper: Array
    """The upper ends."""


class Johansen(Part):
    """Johansen's (1988, 1991) tests of the cointegration rank, with asymptotic p-values for a fixed K."""

    eigenvalues: Array
    """The squared canonical correlations λ, largest first."""
    max_eigen_rank: int
    """The first rank that the max-eigenvalue test does not reject."""
    observations: int
    """T = rows − k."""
    reinsel_ahn: bool
    """Whether the statistics have the Reinsel–Ahn correction."""
    sum_of: int | None
    """The m of `RankHypothesis::sum`."""
    tests: list[RankHypothesis]
    """The tests of rank 0, 1, …, K − 1."""
    trace_rank: int
    """The first rank that the trace test does not reject."""


class LagChoice(Part):
    """The VAR order that was used, and why."""

    lags: int
    """The order in levels."""
    reason: str
    """The reason in words."""
    rule: str
    """The rule that was asked for."""


class LagSelection(Part):
    """Information criteria of the VAR in levels, on the sample that the highest order leaves."""

    aic: int
    """The order that Akaike's criterion chooses."""
    bic: int
    """The order that Schwarz's criterion chooses."""
    criteria: Array
    """[AIC, BIC, HQ] for the orders 1, 2, …."""
    hq: int
    """The order that Hannan–Quinn chooses."""


class MatrixInterval(Part):
    """The ends of intervals, each in the shape of the estimates."""

    lower: Array
    """The lower ends."""
    upper: Array
    """The upper ends."""


class Model(Part):
    """The model that was fitted: a `Spec` with its patterns, dates and lag rule resolved."""

    breaks: list[str | int]
    """The first date of each new regime."""
    exog: list[str]
    """The unrestricted regressors."""
    lags: int
    """The VAR order in levels."""
    seasonal: int | None
    """The period of the seasonal dummies."""
    series: list[str]
    """The series that have an equation."""
    trend: Literal["none", "rconstant", "constant", "rtrend", "trend"]
    """The deterministic case."""
    weakly_exogenous: list[str]
    """The weakly exogenous series."""


class Note(Part):
    """Something that the reader of a result should know."""

    code: Literal["skipped_column", "skipped_lines", "dropped_dates", "filled_gaps", "short_series", "undated", "encoding", "wild_cell", "looks_stationary", "stationary_series", "looks_i2", "wants_log", "explosive", "asymptotic", "few_draws", "serial_dependence", "degenerate", "not_identified", "approximate"]
    """The kind, for programs."""
    message: str
    """The finding in words."""


class Placebo(Part):
    """How often the published tests find cointegration in copies of the data that have none."""

    copies: int
    """The number of copies."""
    high_dim: float | None
    """The share in which the large-K test does, if the sample is long enough for it."""
    high_dim_band: Array | None
    """Those of the large-K test's largest eigenvalue."""
    johansen_band: Array
    """The 5% and 95% points of Johansen's largest eigenvalue."""
    max_eigen: float
    """The share in which his max-eigenvalue test does."""
    trace: float
    """The share in which Johansen's trace test rejects rank 0."""


class PriceShare(Part):
    """One series' part in the common trend w'ε, with w = α⊥."""

    component_share: float | None
    """Its weight wⱼ/Σw (Gonzalo and Granger 1995); `None` if the weights sum to zero."""
    information_share: Array
    """The least and the greatest of its shares in that trend's variance, over all orderings (Hasbrouck 1995). After
    the series S, its share is Cov(w'ε, εⱼ | S)²/(Var(εⱼ | S)·w'Σw)."""
    series: str
    """The series."""


class RankEvidence(Part):
    """The test that chose a model's rank."""

    finding: str
    """Its verdict in words."""
    tests: list[Test]
    """The tests of rank 0, 1, … up to the first that was not rejected."""


class RankFields(Part):
    """The cointegration rank of a panel, and the evidence for it."""

    bootstrap: Bootstrap | None
    """The bootstrap tests."""
    carriers: list[Carriers]
    """With the bootstrap, the series that carry each relation."""
    common_trends: int
    """The number of random walks that drive the series: K − rank, and one for each weakly exogenous series."""
    high_dim: HighDim | None
    """The large-K test."""
    high_dim_bootstrap: Test | None
    """The one-term large-K statistic with its wild-bootstrap p-value."""
    johansen: Johansen | None
    """Johansen's tests."""
    lag_choice: LagChoice
    """How that order was chosen."""
    lags: int
    """The VAR order in levels."""
    level: float
    """The level of every test."""
    method: Literal["bootstrap", "johansen", "high-dim"]
    """The test that decided."""
    model: Model
    """The model."""
    placebo: Placebo | None
    """How the published tests fare on copies without cointegration."""
    rank: int
    """The number of cointegrating relations, by `method`."""
    sample: Sample
    """The data."""
    seed: int
    """The seed of every simulation."""
    statistic: str | None
    """Its statistic, unless it is the large-K test or takes the stronger of two."""
    warnings: list[Note]
    """What the reader should know besides."""


class RankHypothesis(Part):
    """The tests of one hypothesis, rank ≤ r."""

    max_eigen: Test
    """Against rank r + 1."""
    rank: int
    """r."""
    sum: Test | None
    """Against rank at most r + m, if that was asked for."""
    trace: Test
    """Against any higher rank."""


class RankStep(Part):
    """The bootstrap test of one rank."""

    asymptotic_p_value: float | None
    """The textbook p-value, where another one decides."""
    critical_value: float | None
    """The value beyond which the test rejects at the chosen level, where its law gives one."""
    decided_by: str
    """Which statistic that is."""
    draws: int | None
    """The number of simulated statistics behind a bootstrap p-value."""
    is_close_call: bool | None
    """Whether that p-value is within simulation error of the level, so that another seed may change the verdict."""
    max_eigen: float
    """The max-eigenvalue statistic, on the rows as the bootstrap weights them."""
    p_value: float
    """The probability, under the null hypothesis, of a statistic at least as extreme."""
    source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where that p-value came from."""
    statistic: float
    """The statistic."""
    trace: float
    """The trace statistic on those rows."""


class Restriction(Part):
    """The likelihood-ratio test of the restrictions, given the rank."""

    asymptotic_p_value: float | None
    """The textbook p-value, where another one decides."""
    bootstrap: Test | None
    """That bootstrap, if it ran."""
    critical_value: float | None
    """The value beyond which the test rejects at the chosen level, where its law gives one."""
    df: int
    """The degrees of freedom."""
    draws: int | None
    """The number of simulated statistics behind a bootstrap p-value."""
    is_close_call: bool | None
    """Whether that p-value is within simulation error of the level, so that another seed may change the verdict."""
    is_identified: bool
    """Whether the restrictions determine α and β, once the scale of each relation is fixed."""
    p_value: float
    """The probability, under the null hypothesis, of a statistic at least as extreme."""
    restrictions: list[str]
    """The restrictions as they were written."""
    source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where that p-value came from."""
    statistic: float
    """The statistic."""


class RollingFields(Part):
    """The result of `Rolling`."""

    critical_value: float | None
    """The value beyond which its statistic for rank 0 rejects; `None` for the bootstrap, whose value varies."""
    expanding: bool
    """Whether the windows expand."""
    is_weighted: bool
    """Whether that test weights the rows by their volatility. Johansen's statistics and the relations never do."""
    lag_choice: LagChoice
    """How that order was chosen."""
    lags: int
    """The VAR order in levels."""
    level: float
    """The level."""
    method: Literal["bootstrap", "johansen", "high-dim"]
    """The test that decides each rank."""
    model: Model
    """The model."""
    sample: Sample
    """The data."""
    seed: int
    """The seed of the bootstraps."""
    warnings: list[Note]
    """What the reader should know besides."""
    window: int
    """The rows in the first window."""
    windows: list[Window]
    """The windows in order."""


class RootLaws(Part):
    """P-values of the largest squared correlation for Gaussian rows."""

    jacobi: float | None
    """By its exact law, simulated."""
    tracy_widom: float
    """By its limit for many variables."""
    wishart: float | None
    """By its limit for fixed numbers of variables, simulated."""


class Sample(Part):
    """The data that a result was computed from."""

    columns: list[str]
    """The names of the series."""
    end: str | int
    """The last date."""
    frequency: str | None
    """The spacing of the dates, if it is a usual one."""
    log: bool
    """Whether logarithms were taken."""
    rows: int
    """The number of dates."""
    start: str | int
    """The first date."""


class ScanFields(Part):
    """The result of a `Scan`."""

    baskets: list[Basket]
    """The strongest baskets, strongest first."""
    best_against_placebo: Test | None
    """The strongest basket against the strongest of each placebo panel."""
    discoveries: int
    """The number whose q-value is at most the level."""
    holdout_start: str | int | None
    """The first date that was held out."""
    lags: int
    """The VAR order in levels."""
    level: float
    """The level."""
    method: Literal["placebo", "johansen"]
    """Where the p-values come from."""
    sample: Sample
    """The data, on the union of its dates."""
    seed: int
    """The seed of the placebo panels."""
    size: int
    """The number of series in a basket."""
    tested: int
    """The number of baskets that were tested."""
    trend: Literal["none", "rconstant", "constant", "rtrend", "trend"]
    """The deterministic case."""
    warnings: list[Note]
    """What the reader should know besides."""


class ScoresFields(Part):
    """The canonical variables on some rows, with a column for each pair."""

    dates: list[str | int]
    """The label of each row."""
    left: Array
    """The left scores."""
    right: Array
    """The right scores."""
    warnings: list[Note]
    """What was dropped or skipped in the rows."""


class SensitivityFields(Part):
    """The result of a `Sensitivity` analysis."""

    degree: int
    """The degree of the kernel."""
    outputs: list[str]
    """The outputs."""
    sample: Sample
    """The data."""
    subsets: list[Subset]
    """Every subset, by size and then by position."""
    warnings: list[Note]
    """What the reader should know besides."""


class SeriesRoots(Part):
    """The tests of one series."""

    adf: Test
    """Said and Dickey (1984). The null hypothesis is a unit root."""
    adf_of_changes: Test | None
    """ADF of the series' changes, unless there are too few."""
    df_gls: Test
    """Elliott, Rothenberg and Stock (1996). The null hypothesis is a unit root."""
    diff_lags: int
    """The lagged changes of ADF and DF-GLS."""
    kpss: Test
    """Kwiatkowski, Phillips, Schmidt and Shin (1992). The null hypothesis is stationarity."""
    kpss_bandwidth: int
    """The bandwidth of KPSS."""
    name: str
    """The series."""
    order: int | None
    """The order of integration: 0 if ADF rejects in levels, 1 if it rejects in changes, and else 2."""
    phillips_perron: Test
    """Phillips and Perron (1988). The null hypothesis is a unit root."""
    phillips_perron_bandwidth: int
    """The bandwidth of Phillips–Perron."""


class SeriesTests(Part):
    """Three likelihood-ratio tests of one series' role in the relations (Johansen and Juselius 1990, 1992). Each is
    bootstrapped from the model that is fitted under its own hypothesis."""

    exclusion: ChiSquared | None
    """It is in no relation: its row of β is 0."""
    series: str
    """The series."""
    stationarity: ChiSquared | None
    """It is a relation by itself, with the restricted deterministic terms."""
    weak_exogeneity: ChiSquared | None
    """It adjusts to no relation: its row of α is 0."""


class Side(Part):
    """One block of an `Analysis`. Matrices have a row for each variable and a column for each pair."""

    columns: list[str]
    """The names of the variables."""
    condition: list[float | None] | None
    """For ridge, the condition number of the covariance before and after the penalty; `None` if it is singular."""
    loadings: Array
    """The correlation of each variable with each of its own block's scores."""
    weights: Array
    """The weights that make the scores. For a kernel, the rows are its features."""


class Signal(Part):
    """A true correlation, and what a sample makes of it."""

    correlation: float
    """The true correlation ρ."""
    left_angle: float
    """The angle in degrees between the true left variable and its estimate."""
    right_angle: float
    """The same for the right one."""
    sample_correlation: float
    """The sample correlation, which overshoots."""


class StudyFields(Part):
    """The result of a `Study`."""

    command: str
    """The command that gives the study again."""
    rank: RankFields
    """The rank."""
    sample: Sample
    """The data."""
    unit_roots: UnitRootsFields
    """The unit-root tests."""
    variants: list[Variant]
    """The rank under other lag orders and deterministic cases."""
    vecm: VecmFields
    """The model."""
    warnings: list[Note]
    """What the reader should know besides."""


class Subset(Part):
    """Some inputs, and how much of the outputs they account for."""

    association: float
    """Their first kernel canonical correlation with the outputs."""
    inputs: list[str]
    """The inputs."""


class Test(Part):
    """A statistic with its p-value."""

    asymptotic_p_value: float | None
    """The textbook p-value, where another one decides."""
    critical_value: float | None
    """The value beyond which the test rejects at the chosen level, where its law gives one."""
    draws: int | None
    """The number of simulated statistics behind a bootstrap p-value."""
    is_close_call: bool | None
    """Whether that p-value is within simulation error of the level, so that another seed may change the verdict."""
    p_value: float
    """The probability, under the null hypothesis, of a statistic at least as extreme."""
    source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where that p-value came from."""
    statistic: float
    """The statistic."""


class UnitRootsFields(Part):
    """The result of a `UnitRootTest`."""

    level: float
    """The level."""
    sample: Sample
    """The data."""
    seed: int
    """The seed of the bootstraps."""
    series: list[SeriesRoots]
    """The tests of each series."""
    trend: Literal["none", "constant", "trend"]
    """The deterministic terms."""
    warnings: list[Note]
    """What the reader should know besides."""


class VarFields(Part):
    """A `Var` with all that its `Outlook` asks for."""

    bands: Bands | None
    """Bootstrap bands of both."""
    coefficient_errors: Array
    """The standard errors of the coefficients. The textbook ones have T less the regressors as divisor."""
    coefficient_p_values: list[list[list[float | None]]]
    """The p-value of 0 for each of them."""
    coefficients: Array
    """A₁ … A_k of the VAR in levels, by equation and series."""
    coefficients_interval: Band
    """Their intervals."""
    diagnostics: Diagnostics | None
    """Tests of the residuals."""
    forecast: Forecast
    """The forecasts."""
    generalised_response: Array
    """The responses Ψ_h·Σeⱼ/σⱼ of Pesaran and Shin (1998), which do not depend on the order of the series."""
    granger: list[Granger]
    """Granger causality between every two series."""
    impulse_response: Array
    """The response of each level to a one-deviation Cholesky shock, by horizon from 0, response and shock."""
    interval_source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where the standard errors, intervals and p-values of the coefficients came from."""
    is_stable: bool
    """Whether every root is inside the unit circle."""
    is_weighted: bool
    """Whether the rows were weighted by their volatility."""
    lag_choice: LagChoice
    """How it was chosen."""
    lag_selection: LagSelection
    """What the information criteria would choose."""
    lags: int
    """The VAR order."""
    level: float
    """One less the coverage of bands and intervals."""
    log_likelihood: float
    """The Gaussian log-likelihood, with the variance of each row that its weight implies."""
    model: Model
    """The model."""
    observations: int
    """T, the rows less k and less any that span a gap."""
    roots: Array
    """The roots of the companion matrix as (real, imaginary), but for the K − r unit roots."""
    sample: Sample
    """The data."""
    seed: int
    """The seed of the bootstrap."""
    sigma: Array
    """The covariance of the residuals, over T."""
    term_coefficients: Array
    """Their coefficients, by equation."""
    terms: list[str]
    """The names of the deterministic and exogenous terms."""
    variance_decomposition: Array
    """The share of each Cholesky shock in the forecast variance, by horizon from 1, series and shock."""
    warnings: list[Note]
    """What the reader should know besides."""
    weighted_error_ratio: float | None
    """The factor by which volatility weights would typically shrink the standard errors of β, or of a VAR's A₁."""


class Variant(Part):
    """The rank under one other model; `None` if that model cannot be fitted."""

    lags: int
    """The VAR order in levels."""
    rank: int | None
    """The rank."""
    trend: Literal["none", "rconstant", "constant", "rtrend", "trend"]
    """The deterministic case."""


class VecmFields(Part):
    """A `Vecm` with all that its `Outlook` asks for."""

    alpha: Array
    """How each series adjusts to each relation."""
    alpha_errors: Array | None
    """The standard errors of α, if it is identified."""
    alpha_interval: MatrixInterval | None
    """Its intervals."""
    alpha_p_values: list[list[float | None]] | None
    """The p-value of 0 for each of its entries."""
    bands: Bands | None
    """Bootstrap bands of both."""
    beta: Array
    """The relations, one in each column. Without restrictions the first r rows are the identity."""
    beta_errors: Array | None
    """The standard errors of β, if it is identified."""
    beta_interval: MatrixInterval | None
    """Its intervals."""
    beta_names: list[str]
    """The names of the rows of β: the series, then the restricted terms."""
    beta_p_values: list[list[float | None]] | None
    """The p-value of 0 for each of its entries."""
    coefficients: Array
    """A₁ … A_k of the VAR in levels, by equation and series."""
    common_trends: Array
    """α⊥: each column weights the shocks of one common trend."""
    diagnostics: Diagnostics | None
    """Tests of the residuals."""
    forecast: Forecast
    """The forecasts."""
    gamma: Array
    """Γ₁ … Γ_{k−1}, by equation and series."""
    generalised_response: Array
    """The responses Ψ_h·Σeⱼ/σⱼ of Pesaran and Shin (1998), which do not depend on the order of the series."""
    half_lives: list[float | None]
    """The lag at which each relation's autocorrelation, as the model implies it, first falls to ½; `None` if it
    never does."""
    impulse_response: Array
    """The response of each level to a one-deviation Cholesky shock, by horizon from 0, response and shock."""
    interval_source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where the standard errors, intervals and p-values of the coefficients came from."""
    is_weighted: bool
    """Whether the rows were weighted by their volatility."""
    lag_choice: LagChoice
    """How that order was chosen."""
    lags: int
    """The VAR order in levels."""
    level: float
    """One less the coverage of bands and intervals."""
    log_likelihood: float
    """The Gaussian log-likelihood, with the variance of each row that its weight implies."""
    long_run_impact: Array | None
    """C = β⊥(α⊥'Γβ⊥)⁻¹α⊥', the lasting effect on each series of each shock; `None` for an I(2) model."""
    model: Model
    """The model."""
    observations: int
    """T, the rows less k and less any that span a gap."""
    price_shares: list[PriceShare]
    """With one common trend, each series' part in it."""
    rank: int
    """The number of relations."""
    rank_test: RankEvidence | None
    """The test that chose it, unless it was given."""
    relations: list[str]
    """The relations as equations."""
    restriction: Restriction | None
    """The test of the restrictions."""
    roots: Array
    """The roots of the companion matrix as (real, imaginary), but for the K − r unit roots."""
    sample: Sample
    """The data."""
    seed: int
    """The seed of the bootstraps."""
    series_tests: list[SeriesTests]
    """Tests of exclusion, stationarity and weak exogeneity, for up to 60 series."""
    short_run: Array
    """Their coefficients, by equation."""
    short_run_errors: Array
    """The standard errors of the short-run coefficients."""
    short_run_interval: MatrixInterval
    """Their intervals."""
    short_run_names: list[str]
    """The names of the unrestricted terms and then the lagged changes."""
    short_run_p_values: list[list[float | None]]
    """The p-value of 0 for each of them."""
    sigma: Array
    """The covariance of the residuals, over T."""
    variance_decomposition: Array
    """The share of each Cholesky shock in the forecast variance, by horizon from 1, series and shock."""
    warnings: list[Note]
    """What the reader should know besides."""
    weighted_error_ratio: float | None
    """The factor by which volatility weights would typically shrink the standard errors of β, or of a VAR's A₁."""


class Volatility(Part):
    """How much the common volatility moved over the sample."""

    range: float
    """The volatility that 5% of the dates exceed, over the one that 95% exceed. Chance alone gives about 1.3."""


class Wachter(Part):
    """Wachter's (1980) limit law of squared canonical correlations between independent blocks."""

    lower: float
    """The lower edge λ₋."""
    p: float
    """The first shape parameter."""
    q: float
    """The second shape parameter."""
    upper: float
    """The upper edge λ₊."""


class Wilks(Part):
    """Wilks' test that the correlations from one on are all zero, by Rao's (1951) F."""

    lambda_: float
    """Λ = Π(1 − c²) over those correlations."""
    p_value: float
    """Its p-value."""


class Window(Part):
    """The test on one window."""

    beta: Array
    """The strongest relations as orthonormal columns, turned to lie as close as possible to the last window's. So a
    weight can pass through zero, and signs do not flip."""
    end: str | int
    """Its last date."""
    max_eigen: Array
    """His max-eigenvalue statistic for each rank."""
    p_value: float
    """Its p-value."""
    rank: int
    """The rank by the chosen method."""
    start: str | int
    """Its first date."""
    statistic: float
    """That method's statistic for rank 0."""
    trace: Array
    """Johansen's trace statistic for each rank, without weights."""


class Rank(RankFields, Result):
    """The cointegration rank, and the evidence for it."""


class Vecm(VecmFields, Result):
    """A vector error-correction model. Each relation is a column of `beta`, whose rows are `beta_names`."""


class Var(VarFields, Result):
    """A VAR in levels."""


class UnitRoots(UnitRootsFields, Result):
    """The unit-root tests of each series."""


class EngleGranger(EngleGrangerFields, Result):
    """A cointegrating regression and its tests."""


class Scan(ScanFields, Result):
    """The strongest baskets of a scan."""


class Rolling(RollingFields, Result):
    """The rank test on moving windows."""


class Scores(ScoresFields, Result):
    """The canonical variables on some rows."""


class Sensitivity(SensitivityFields, Result):
    """A ranking of a model's inputs."""
