"""The fields of every result.

Generated from the Rust types by `REGENERATE=1 cargo test --test python_classes`. Do not edit.
"""

from __future__ import annotations

from typing import Literal

from .._result import Array, Part, Result

__all__ = [
    "Accuracy",
    "Applied",
    "AppliedFields",
    "Ardl",
    "ArdlFields",
    "Band",
    "Bands",
    "Basket",
    "BasketClass",
    "BasketForecast",
    "Bootstrap",
    "BoundsTest",
    "BreakSearch",
    "Carriers",
    "CcaFields",
    "ChiSquared",
    "CoefficientChange",
    "Coefficients",
    "CriticalBounds",
    "Cusum",
    "Delisting",
    "DetectionLimit",
    "Diagnostics",
    "Endurance",
    "EngleGranger",
    "EngleGrangerFields",
    "ErrorCorrection",
    "FollowedBasket",
    "Forecast",
    "Granger",
    "HighDim",
    "Holdout",
    "Interval",
    "Johansen",
    "LagChoice",
    "LagSelection",
    "LargeResidual",
    "LongRunSlopes",
    "MatrixInterval",
    "Model",
    "Multipliers",
    "Note",
    "OrderSearch",
    "OutOfSample",
    "PanelCointegration",
    "PanelRoot",
    "PanelSlopes",
    "Pedroni",
    "Placebo",
    "PriceShare",
    "Rank",
    "RankBreakSearch",
    "RankEvidence",
    "RankFields",
    "RankHypothesis",
    "RankStep",
    "RecursiveEstimates",
    "ResidualTests",
    "Restriction",
    "Rolling",
    "RollingFields",
    "RootLaws",
    "Sample",
    "ScanFields",
    "Scores",
    "ScoresFields",
    "Sensitivity",
    "SensitivityFields",
    "SeriesRoots",
    "SeriesTests",
    "Side",
    "Signal",
    "Stability",
    "StabilityFields",
    "StatisticPath",
    "Structural",
    "StudyFields",
    "Subset",
    "Symmetry",
    "Test",
    "Threshold",
    "ThresholdFields",
    "ThresholdRegime",
    "UnitRelation",
    "UnitRoots",
    "UnitRootsFields",
    "Units",
    "UnitsFields",
    "Var",
    "VarFields",
    "Variant",
    "VecmFields",
    "Volatility",
    "Wachter",
    "Walk",
    "WalkStep",
    "WalkTotals",
    "WatchedRelation",
    "Westerlund",
    "Wilks",
    "Window",
]


class Accuracy(Part):
    """The errors of forecasts at one step, beside those of two rivals."""

    against_differences: Test | None
    """The same against the VAR in differences."""
    against_walk: Test | None
    """The test of equal accuracy against the random walk, if the holdout is long enough for this step."""
    differences_error: float
    """That of the same model without relations, which is a VAR in differences."""
    error: float
    """The root mean square error of the VECM."""
    forecasts: int
    """The number of forecasts."""
    series: str | None
    """The series, or `None` for all together, each in units of its own shocks."""
    step: int
    """The step, from 1."""
    walk_error: float
    """That of a random walk, which expects no change."""


class AppliedFields(Part):
    """A `SavedModel` on new rows. Nothing is estimated again, and no value depends on a later row."""

    alarm: str | int | None
    """The first date after the model's own sample at which some relation had broken."""
    basket_forecasts: list[BasketForecast]
    """The forecasts of each basket, if it has several."""
    dates: list[str | int]
    """The dates of the data."""
    fitted_to: str | int
    """The last date that the model was fitted on."""
    forecast: Forecast | None
    """The forecasts from the last row, if the model is one system."""
    level: float
    """The chance of any false alarm."""
    relations: list[WatchedRelation]
    """Where each relation stands."""
    sample: Sample
    """The data."""
    spreads: Array
    """The spreads, by date and relation. That of a basket is blank where a member is."""
    warnings: list[Note]
    """What the reader should know besides."""
    z: Array
    """The spreads in the standard deviations of the fitted sample, from its mean."""


class ArdlFields(Part):
    """An ARDL model of the first series on the others, with its tests of a long-run relation."""

    adjustment: float
    """The coefficient of the first series' last level: less the share of a gap that is closed in one period."""
    cointegrated: bool
    """Whether there is a long-run relation, which takes all three tests."""
    cusum: Cusum | None
    """The tests of constancy, unless the sample is too short."""
    dates: list[str | int]
    """The dates of the observations, which the next four lists follow."""
    dependent: str
    """The name of the first series."""
    diagnostics: ResidualTests
    """The tests of the residuals."""
    error_correction: ErrorCorrection
    """The equation of the change in the first series."""
    exog: list[str]
    """The fixed regressors."""
    f: BoundsTest
    """The test that no level matters, nor a restricted term."""
    fitted: Array
    """The first series as the equation predicts it."""
    gap: Array
    """The first series less its long-run value."""
    level: float
    """The level of the tests. Intervals cover 1 − level."""
    log_likelihood: float
    """The Gaussian log-likelihood."""
    long_run: LongRunSlopes
    """The relation in levels."""
    multipliers: list[Multipliers]
    """How the first series follows each regressor."""
    observations: int
    """T, the rows less the highest order and less any that span a gap."""
    order_search: OrderSearch | None
    """How they were chosen, unless they were given."""
    orders: list[int]
    """The highest lag in levels of the first series, and of each regressor."""
    r_squared: float
    """The share of the variance of the changes that it explains; of their squares, without a constant."""
    regressors: list[str]
    """The names of the regressors. An asymmetric one is there as its rises and its falls."""
    regressors_f: Test
    """The F test that the levels of the regressors do not matter."""
    residual_deviation: float
    """The standard error of the equation, over T less the coefficients."""
    residuals: Array
    """The first series less that."""
    sample: Sample
    """The data."""
    seasonal: int | None
    """The period of the seasonal dummies."""
    seed: int
    """The seed of the simulations."""
    symmetry: list[Symmetry]
    """The tests of each asymmetric regressor."""
    t: BoundsTest
    """The test that the first series does not adjust."""
    trend: Literal["none", "rconstant", "constant", "rtrend", "trend"]
    """The deterministic case."""
    verdict: Literal["relation", "no_relation", "no_adjustment", "stationary_alone"]
    """The same, with the degenerate cases told apart."""
    warnings: list[Note]
    """What the reader should know besides."""
    z: Array
    """The gap in standard deviations from its mean."""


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
    """The band of the responses to the Cholesky or structural shocks."""


class Basket(Part):
    """One basket of a scan."""

    columns: list[str]
    """Its series."""
    delisted: Delisting | None
    """How it ended, if a member was delisted."""
    end: str | int
    """The last of them."""
    explained_by: list[str]
    """A member that is stationary by itself, or a smaller basket, that accounts for the score."""
    half_life: float | None
    """The lag at which the spread's autocorrelation, as its own autoregression implies it, first falls to ½."""
    holdout: Holdout | None
    """The test on the later rows."""
    is_hedged: bool
    """Whether it is among the baskets whose changes hedge each other best, which get most of the error budget."""
    p_value: float
    """The chance of so large a statistic in one basket of its class without cointegration."""
    q_value: float
    """The share of false discoveries to expect if this basket and all stronger ones are accepted."""
    rows: int
    """The number of scanned dates on which all its series have a value."""
    start: str | int
    """The first of them."""
    statistic: float
    """Johansen's trace statistic at rank 0. Against placebo panels, the dates are weighted by their volatility."""
    volatility: float
    """The spread's standard deviation."""
    weights: Array
    """The weights of its spread; the first is 1, and for a pair the second is minus the hedge ratio."""
    z_score: float | None
    """Its value at the end of the data, in standard deviations from its mean. A delisted basket has none."""


class BasketClass(Part):
    """Baskets of one size that are judged against the same placebo baskets."""

    is_hedged: bool
    """Whether forward selection on the changes picked them. If a size has no other class, it was not listed in full."""
    share: float
    """Their share of the chance of a false discovery."""
    size: int
    """The number of series in each."""
    tested: int
    """The number that were tested."""


class BasketForecast(Part):
    """The forecasts of the members of one basket."""

    columns: list[str]
    """The members."""
    dates: list[str | int]
    """The dates after the sample, at its own rhythm."""
    given: list[str]
    """The modelled series whose path is given, at some steps or all."""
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


class BoundsTest(Part):
    """A test of no long-run relation. Its textbook p-value is that of the upper bound in the limit."""

    asymptotic_p_value: float | None
    """The textbook p-value, where another one decides."""
    bounds: CriticalBounds
    """The bounds at the chosen level. They assume constant volatility."""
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


class BreakSearch(Part):
    """A search for the date of a break."""

    diff_lags: int
    """The lagged changes in the test, which are the same at every date."""
    path: StatisticPath
    """The t-ratio at each date."""
    shift: Literal["level", "trend", "both", "regime"]
    """What changes at the break."""
    trend: Literal["none", "constant", "trend"]
    """The deterministic terms. They include those that shift."""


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


class CoefficientChange(Part):
    """The test of a change in β alone, or in α alone."""

    after: Array
    """Those from that date on."""
    before: Array
    """The coefficients before that date, by series and relation."""
    break_date: str | int
    """The first date of the most likely new regime."""
    path: StatisticPath
    """The ratio at each date; in a long or wide sample, at an even choice of them."""
    test: Test
    """The largest likelihood ratio over the dates of `path`. Its p-value pays for the search."""


class Coefficients(Part):
    """The estimates of a cointegrating regression."""

    deterministic: Array
    """The constant, and the coefficient of a trend that counts rows from 1; then their changes at a break. A broken
    trend is 1 on the first row of the new regime."""
    slopes: Array
    """The coefficient of each regressor; then, if the slopes shift at a break, the change in each."""
    slopes_interval: Interval | None
    """The intervals of the slopes, for DOLS and FMOLS."""
    source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where the errors and intervals came from."""
    standard_errors: Array
    """Their standard errors. For DOLS and FMOLS, those that give the intervals under the normal law; for OLS, the
    textbook ones, which are too small for tests."""


class CriticalBounds(Part):
    """The critical values of a statistic if every regressor is stationary, and if every one is a random walk."""

    lower: float
    """The critical value with stationary regressors."""
    lower_p_value: float
    """The p-value of the statistic with stationary regressors."""
    observations: int | None
    """The sample size that they are for; none in the limit."""
    upper: float
    """The one with random walks, which is further from 0."""
    upper_p_value: float
    """Its p-value with random walks."""


class Cusum(Part):
    """Tests of whether the equation stayed the same, on its one-step prediction errors."""

    dates: list[str | int]
    """The dates that have a recursive residual."""
    squares: Array
    """S, from 0 to 1."""
    squares_test: Test
    """Constant variance: the largest √(n/2)·|S_j − j/n| of the running shares S of the squares."""
    sums: Array
    """W, in standard deviations of those residuals."""
    test: Test
    """Constant coefficients: the largest |W_j|/(√n·(1 + 2j/n)) of the running sums W."""


class Delisting(Part):
    """The end of a basket whose member has no more prices. It is closed at the last ones."""

    columns: list[str]
    """The members that ended."""
    date: str | int
    """The last date on which all members had a price."""
    z_score: float
    """The spread's z-score on that date."""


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


class Endurance(Part):
    """One relation, in its sample and after it."""

    alarm: str | int | None
    """The first date at which the alarm of a saved model would have found it broken."""
    half_life_after: float | None
    """The same in the holdout."""
    half_life_before: float | None
    """The spread's half-life in the fitted rows, by its own autoregression."""
    spread_ratio: float
    """The root mean square of its z-scores in the holdout. Near 1 is good."""
    unit_root: Test | None
    """The ADF test of a unit root in the holdout."""


class EngleGrangerFields(Part):
    """The result of an `EngleGrangerTest`. The null hypothesis of both tests is no cointegration."""

    bandwidth: int
    """The bandwidth of Z_t."""
    break_date: str | int | None
    """The first date of the new regime, if a break was searched for: that of the least squares, or under asymptotic
    inference that of the least t-ratio. The estimates are those with that break."""
    break_search: BreakSearch | None
    """The model of that search, and its statistic at each date."""
    dates: list[str | int]
    """The date of each row."""
    deterministic_names: list[str]
    """The names of their deterministic terms, likewise."""
    diff_lags: int
    """The lagged changes in Engle and Granger's test."""
    dols: Coefficients
    """Dynamic OLS."""
    fitted: Array
    """What OLS makes of the first series on each date."""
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
    """Phillips and Ouliaris's (1990) Z_t, which allows for no break."""
    sample: Sample
    """The data."""
    seed: int
    """The seed of the bootstraps."""
    slope_names: list[str]
    """The names of their slopes: the regressors, and then the changes at a break."""
    spread: Array
    """The first series less that: the residual that is tested."""
    test: Test
    """Engle and Granger's (1987) ADF test of the OLS residuals; with a break, Gregory and Hansen's (1996)."""
    trend: Literal["none", "constant", "trend"]
    """The deterministic terms."""
    warnings: list[Note]
    """What the reader should know besides."""
    without_break: Test | None
    """Beside such a search, Engle and Granger's test."""
    z: Array
    """The spread in standard deviations from its mean, both of the whole sample."""


class ErrorCorrection(Part):
    """The regression of the change in the first series on the levels, the changes and the terms."""

    coefficients: Array
    """Their coefficients."""
    coefficients_interval: Interval
    """The intervals."""
    names: list[str]
    """The names of its columns. The levels come first, and `d.` marks a change."""
    p_values: list[float | None]
    """The p-value of 0 for each; none for a level, which the three tests judge."""
    standard_errors: Array
    """The standard errors."""


class FollowedBasket(Part):
    """One basket on the rows after the window in which it was picked."""

    columns: list[str]
    """Its series."""
    delisted: Delisting | None
    """How it ended, if a member was delisted on those rows."""
    is_discovery: bool
    """Whether it was a discovery there."""
    net_return: float
    """The sum of their returns after costs, each as a share of the gross value of its legs."""
    p_value: float | None
    """The ADF p-value of a unit root in the spread on the later rows. It needs 30 of them."""
    trades: int
    """The positions that the rule opened."""
    weights: Array
    """The weights of its spread, from the window."""


class Forecast(Part):
    """Forecasts of the levels, by step and series."""

    dates: list[str | int]
    """The dates after the sample, at its own rhythm."""
    given: list[str]
    """The modelled series whose path is given, at some steps or all."""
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
    """How a basket's fixed weights fared on the rows that the scan did not see, up to any delisting."""

    half_life: float | None
    """The spread's half-life in rows."""
    p_value: float | None
    """The ADF p-value of a unit root in the spread. It needs 30 rows."""
    rows: int
    """The number of those rows on which all its series have a value."""
    source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"] | None
    """Where that p-value came from."""
    spread_ratio: float | None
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


class LargeResidual(Part):
    """One of the largest residuals of a model."""

    date: str | int
    """Its date."""
    residual: float
    """Its value."""
    series: str
    """Its series."""
    z_score: float
    """That, in standard deviations of the series' residuals."""


class LongRunSlopes(Part):
    """The long-run value of the first series: constant + trend·t + Σ slope·regressor."""

    deterministic: Array
    """The constant and the trend, as far as the model has them. t is 0 on the first row."""
    deterministic_errors: Array
    """Their standard errors."""
    p_values: Array
    """The p-value of 0 for each."""
    slopes: Array
    """The slope of each regressor."""
    slopes_interval: Interval
    """Their intervals, if there is a relation."""
    source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where all intervals of the model come from."""
    standard_errors: Array
    """Their standard errors."""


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


class Multipliers(Part):
    """The path of the first series after a regressor has risen by 1 for good. It tends to the long-run slope."""

    cumulative: Array
    """The total effect so far, from step 0 to the horizon."""
    cumulative_interval: Interval
    """The interval at each step."""
    regressor: str
    """The regressor."""


class Note(Part):
    """Something that the reader of a result should know."""

    code: Literal["skipped_column", "skipped_lines", "dropped_dates", "filled_gaps", "short_series", "skipped_unit", "undated", "encoding", "wild_cell", "looks_stationary", "stationary_series", "looks_i2", "wants_log", "explosive", "asymptotic", "few_draws", "serial_dependence", "degenerate", "not_identified", "scenario", "other_data", "approximate"]
    """The kind, for programs."""
    message: str
    """The finding in words."""


class OrderSearch(Part):
    """How the orders were chosen. All combinations are compared on the rows that the highest order leaves."""

    criterion: str
    """'aic' or 'bic'."""
    is_exact: bool
    """Whether every other combination was shown to be no better."""
    max_lags: int
    """The highest order that was tried."""


class OutOfSample(Part):
    """A model on the rows that were held out of its fit. Forecasts start from each of them in turn, with the
    estimates fixed and with the exogenous series as they turned out."""

    accuracy: list[Accuracy]
    """The errors of all series together, by step."""
    relations: list[Endurance]
    """Whether each relation lasts."""
    rows: int
    """Its number of rows."""
    series_accuracy: list[Accuracy]
    """Those of each series, by step."""
    start: str | int
    """The first date of the holdout."""


class PanelCointegration(Part):
    """The tests whose null hypothesis is that no unit has a long-run relation."""

    mean_trace: list[Test]
    """The mean of the units' trace statistics (Larsson, Lyhagen and Löthgren 2001), for the ranks 0, 1, … up to the
    first that is not rejected."""
    pedroni: Pedroni
    """The tests on the residuals of the regressions in levels."""
    rank: int
    """That rank: the most relations that any unit seems to have."""
    test: Test
    """The test to act on, which is Westerlund's Ga."""
    westerlund: Westerlund
    """The tests of error correction."""


class PanelRoot(Part):
    """The tests of one variable. Their null hypothesis is a unit root in every unit."""

    cips: Test | None
    """The same beside the cross-sectional mean (Pesaran 2007), so it tests what is left once a common factor is
    taken out. It is undefined for a variable that all units share."""
    lags: int
    """The order in levels, which is one more than the lagged changes."""
    mean_adf: Test
    """The mean of the units' ADF t-ratios (Im, Pesaran and Shin 2003)."""
    name: str
    """The variable."""
    test: Test
    """The test to act on, which is the mean ADF."""


class PanelSlopes(Part):
    """One estimate of the long-run slopes of the first variable on the others."""

    p_values: Array
    """Those of a slope of 0."""
    slopes: Array
    """One for each further variable."""
    slopes_interval: Interval
    """The symmetric bootstrap-t intervals."""
    standard_errors: Array
    """The errors that would give the intervals under the normal law."""
    textbook_errors: Array
    """The errors that other programs print, which take the units for independent."""


class Pedroni(Part):
    """Pedroni's seven tests of no cointegration. Each statistic is that of his table 1 (1999) over √N, so that it
    does not grow with the units. Large values of `panel_v` reject, and small values of the others."""

    group_adf: Test
    """The mean of their ADF t-ratios."""
    group_pp: Test
    """The mean of their Phillips–Perron t-ratios."""
    group_rho: Test
    """The mean of the units' Phillips–Perron coefficients."""
    panel_adf: Test
    """The ADF t-ratio, pooled."""
    panel_pp: Test
    """Their t-ratio, pooled."""
    panel_rho: Test
    """Phillips and Perron's coefficient, pooled."""
    panel_v: Test
    """The pooled variance ratio."""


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


class RankBreakSearch(Part):
    """The search for the date of a break in a rank test."""

    likelihood_ratio: StatisticPath
    """At the rank that was found, the likelihood ratio of a break at each date against none. Its peak is the date."""
    shift: Literal["level", "trend", "both", "regime"]
    """What changes at the break."""
    trace: StatisticPath
    """The trace statistic of rank 0, with the break at each date."""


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
    break_date: str | int | None
    """The first date of the new regime, if a break was searched for. `model` has it too."""
    break_search: RankBreakSearch | None
    """That search."""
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


class RecursiveEstimates(Part):
    """The estimates on the rows up to each of at most 100 dates, with the short-run terms held at those of the whole
    sample (Hansen and Johansen 1999). Under constancy they settle."""

    alpha: Array
    """α, likewise."""
    beta: Array
    """β, by date, series and relation."""
    dates: list[str | int]
    """The last date of each sample."""
    eigenvalues: Array
    """The r largest eigenvalues, by date."""


class ResidualTests(Part):
    """Tests of the residuals. A test is `None` if the sample is too short for it."""

    arch: ChiSquared | None
    """No ARCH up to lag 4 (Engle)."""
    lm: ChiSquared | None
    """No autocorrelation up to lag 4 (Breusch and Godfrey)."""
    normality: ChiSquared
    """Normal skewness and kurtosis (Jarque and Bera)."""
    reset: ChiSquared | None
    """The square of the fitted change explains nothing more (Ramsey's RESET)."""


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
    """The strongest baskets, strongest first. After a walk, they are those of the last rows."""
    best_against_placebo: Test | None
    """The strongest basket against the strongest of each placebo panel."""
    classes: list[BasketClass]
    """The split of the error budget."""
    discoveries: int
    """The number whose q-value is at most the level."""
    filters: list[str]
    """What a basket needs in order to count, in words."""
    holdout_start: str | int | None
    """The first date that was held out."""
    lags: int
    """The VAR order in levels."""
    level: float
    """The level."""
    max_size: int
    """The number in the largest that were tested."""
    method: Literal["placebo", "johansen"]
    """Where the p-values come from."""
    sample: Sample
    """The data, on the union of its dates."""
    seed: int
    """The seed of the placebo panels."""
    size: int
    """The number of series in the smallest baskets."""
    tested: int
    """The number of baskets that were tested."""
    trend: Literal["none", "rconstant", "constant", "rtrend", "trend"]
    """The deterministic case."""
    walk: Walk | None
    """How the baskets of earlier windows fared."""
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
    break_date: str | int | None
    """The first date of its new regime."""
    break_search: BreakSearch | None
    """Its model, and its statistic at each date."""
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
    zivot_andrews: Test | None
    """Zivot and Andrews (1992), if a break was searched for. The null hypothesis is a unit root, and under the
    bootstrap that walk may have a break too."""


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


class StabilityFields(Part):
    """The result of a `StabilityTest`. The null hypothesis is that β and α are constant."""

    alpha: CoefficientChange
    """The test of the loadings."""
    beta: CoefficientChange
    """The test of the relations."""
    beta_names: list[str]
    """The series that the rows of β belong to. The first of them are those of α."""
    break_date: str | int
    """Its date."""
    decided_by: Literal["beta", "alpha"]
    """Which one that is."""
    is_weighted: bool
    """Whether the rows were weighted by their volatility."""
    level: float
    """The level."""
    model: Model
    """The model."""
    rank: int
    """The number of relations."""
    recursive: RecursiveEstimates
    """The estimates on growing samples."""
    sample: Sample
    """The data."""
    seed: int
    """The seed of the simulations."""
    test: Test
    """The stronger of the two tests. Its p-value pays for that choice too."""
    warnings: list[Note]
    """What the reader should know besides."""


class StatisticPath(Part):
    """A statistic at each date that a search tried."""

    dates: list[str | int]
    """The first date of the new regime."""
    statistics: Array
    """The statistic, were the break at that date."""


class Structural(Part):
    """Shocks u_t of unit variance with ε_t = B·u_t, whose lasting effects are CB (Lütkepohl 2005, chapter 9)."""

    impact: Array
    """B, by series and shock."""
    impact_interval: MatrixInterval | None
    """Its intervals, in a report with draws."""
    long_run: Array
    """CB, by series and shock."""
    long_run_interval: MatrixInterval | None
    """Its intervals."""
    restrictions: list[str]
    """The zeros as they were written."""
    test: ChiSquared | None
    """The likelihood ratio T·ln(det BB'/det Σ) of the zeros beyond those that identify the shocks. A report gives it
    a p-value from the draws of the bands, which allows for changing volatility and for the error in C."""


class StudyFields(Part):
    """The result of a `Study`."""

    command: str
    """The command that gives the study again."""
    rank: RankFields
    """The rank."""
    sample: Sample
    """The data."""
    stability: StabilityFields | None
    """Whether its coefficients have changed, if it has a relation and is not too large for that test."""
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


class Symmetry(Part):
    """Whether the rises and the falls of a regressor act alike."""

    difference: Multipliers
    """The multipliers of its rises less those of its falls."""
    long_run: Test
    """The F test that their levels have the same coefficient, and so the same long-run slope."""
    regressor: str
    """The regressor."""
    short_run: Test
    """The F test that the coefficients of their changes have the same sum."""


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


class ThresholdFields(Part):
    """Hansen and Seo's test of linear adjustment, and the VECM with two regimes. β is that of the linear model."""

    beta: Array
    """The relations, one in each column. The first is the gap that sets the regime."""
    beta_names: list[str]
    """The names of the rows of β."""
    candidates: Array
    """The thresholds that were tried."""
    coefficient_names: list[str]
    """The names of the coefficients that differ between them. The gaps come first."""
    dates: list[str | int]
    """The dates of the observations, which the next five fields follow."""
    fitted: Array
    """The series as the two regimes predict them, a row for each date."""
    gap: Array
    """The gap on the row before each."""
    is_weighted: bool
    """Whether the rows were weighted by their volatility."""
    level: float
    """The level."""
    model: Model
    """The linear model."""
    rank: int
    """The number of relations."""
    regime: list[int]
    """0 in the lower regime, and 1 in the upper."""
    regimes: list[ThresholdRegime]
    """The lower and the upper regime."""
    relations: list[str]
    """The relations as equations."""
    residuals: Array
    """The series less that."""
    sample: Sample
    """The data."""
    seed: int
    """The seed of the bootstrap."""
    sigma: Array
    """The covariance of the residuals of the two regimes, over T."""
    statistics: Array
    """The LM statistic at each."""
    test: Test
    """The test of one regime against two: the largest robust LM statistic over the thresholds."""
    threshold: float
    """The gap up to which the lower regime holds, by maximum likelihood."""
    trim: float
    """The least share of the observations in each regime."""
    warnings: list[Note]
    """What the reader should know besides."""
    z: Array
    """That gap in standard deviations from its mean."""


class ThresholdRegime(Part):
    """The equations on one side of the threshold. Their errors allow for changing volatility, and take the threshold
    and β as known."""

    alpha: Array
    """How each series adjusts to each relation."""
    coefficients: Array
    """All its coefficients, by equation. The first columns are `alpha`."""
    coefficients_interval: MatrixInterval
    """Their intervals."""
    observations: int
    """The number of its observations."""
    standard_errors: Array
    """Their standard errors."""


class UnitRelation(Part):
    """What is found in one unit. With a single variable, only its name and dates are known."""

    adjustment: float | None
    """The share of a gap that the first variable adds to itself in one period; negative if it closes the gap."""
    cointegrated: bool | None
    """Whether that rate is within the level."""
    end: str | int
    """Its last date."""
    name: str
    """The unit."""
    p_value: float | None
    """That of no cointegration in this unit, taken alone."""
    q_value: float | None
    """The least rate of false discoveries among the units at which this one counts."""
    rows: int
    """The number of its dates."""
    slopes: Array
    """Its own long-run slopes, from its ARDL."""
    start: str | int
    """Its first date."""
    statistic: float | None
    """Its scaled adjustment, whose mean over the units is Westerlund's Ga."""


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


class UnitsFields(Part):
    """The result of a `PanelTest`. With a single variable it has no cointegration and no slopes."""

    bandwidth: int
    """The bandwidth of the long-run variances."""
    by: str | None
    """The column that named the units."""
    cce: PanelSlopes | None
    """The same beside the cross-sectional means, which stand in for common factors (Pesaran 2006)."""
    cointegration: PanelCointegration | None
    """The tests of no cointegration."""
    dependence: Test
    """Pesaran's CD on the residuals of the regressions in levels. The null hypothesis is that the units are
    independent."""
    lag_choice: LagChoice
    """The order of each unit's VAR and ARDL."""
    level: float
    """The level."""
    mean_correlation: float
    """The mean correlation between two units' residuals."""
    mean_group: PanelSlopes | None
    """The mean of the long-run slopes of each unit's ARDL."""
    pmg: PanelSlopes | None
    """The pooled mean group, in which the units share their long-run slopes and nothing else."""
    sample: Sample
    """The variables, and the dates on which any unit has a row."""
    seed: int
    """The seed of the bootstraps."""
    shared_slopes: Test | None
    """The likelihood ratio of the pooled mean group. The null hypothesis is that the units share their slopes."""
    skipped: list[str]
    """The units that were left out. The warnings say why."""
    static: PanelSlopes | None
    """The mean of the slopes of each unit's regression in levels."""
    trend: Literal["none", "constant", "trend"]
    """The deterministic terms."""
    unit_roots: list[PanelRoot]
    """The tests of each variable."""
    units: list[UnitRelation]
    """Each unit."""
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
    """The response of each level to a one-deviation shock, by horizon from 0, response and shock."""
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
    largest_residuals: list[LargeResidual]
    """The largest residuals, unless the tests of the residuals were left out."""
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
    """The share of each shock in the forecast variance, by horizon from 1, series and shock."""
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
    holdout: OutOfSample | None
    """How the model fares on rows that were held out of its fit."""
    impulse_response: Array
    """The response of each level to a one-deviation shock, by horizon from 0, response and shock."""
    interval_source: Literal["asymptotic", "sandwich", "bootstrap", "placebo"]
    """Where the standard errors, intervals and p-values of the coefficients came from."""
    is_weighted: bool
    """Whether the rows were weighted by their volatility."""
    lag_choice: LagChoice
    """How that order was chosen."""
    lags: int
    """The VAR order in levels."""
    largest_residuals: list[LargeResidual]
    """The largest residuals, unless the tests of the residuals were left out."""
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
    structural: Structural | None
    """The structural shocks, if restrictions identify them."""
    variance_decomposition: Array
    """The share of each shock in the forecast variance, by horizon from 1, series and shock."""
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


class Walk(Part):
    """How the baskets of a scan fared on the rows after their windows."""

    cost: float
    """The cost of a trade, as a share of the value traded."""
    discoveries: WalkTotals
    """The picked baskets that were discoveries."""
    entry: float
    """The z-score at which a position is opened."""
    excess_error: float | None
    """Its standard error."""
    excess_return: float | None
    """The mean return of the picked baskets less that of the random ones."""
    picked: WalkTotals
    """All picked baskets."""
    random: WalkTotals
    """The random baskets."""
    step: int
    """The rows in a step; the last may have fewer."""
    steps: list[WalkStep]
    """The steps in order."""
    window: int
    """The rows in a window."""


class WalkStep(Part):
    """One window of a walk, and the rows after it."""

    discoveries: int
    """The number of discoveries in the window."""
    end: str | int
    """The last date through which its baskets were followed."""
    lags: int
    """The VAR order in levels."""
    picked: list[FollowedBasket]
    """Its strongest baskets, discoveries or not."""
    random: list[FollowedBasket]
    """As many random baskets of the same sizes, fitted on the same window."""
    start: str | int
    """The first date after it."""
    window_start: str | int
    """The first date of the window."""


class WalkTotals(Part):
    """How one kind of basket fared over a whole walk."""

    baskets: int
    """The baskets of all steps."""
    delisted: int
    """Those that were closed by a delisting."""
    mean_return: float | None
    """The return in one step with equal money for each basket, averaged over the steps that had any."""
    standard_error: float | None
    """Its standard error, from the differences between the steps."""
    stationary: int
    """Those whose spread was stationary there, at the level of the scan."""
    tested: int
    """Those that had enough later rows for a test."""
    trades: int
    """The positions that the rule opened."""


class WatchedRelation(Part):
    """Where one relation stands."""

    alarm: str | int | None
    """The first date at which it had broken."""
    date: str | int
    """The last date on which its series have values."""
    half_life: float | None
    """Its half-life in the fitted model, in rows."""
    new_rows: int
    """The number of rows after the model's sample."""
    p_value: float
    """The least level at which it would have set off the alarm so far."""
    relation: str
    """The relation as an equation."""
    unseen_until: str | int | None
    """The first date of the data, if that leaves dates after the sample unseen."""
    z_score: float
    """Its z-score on that date."""


class Westerlund(Part):
    """Westerlund's four tests of whether the first variable corrects no error in any unit. Small values reject."""

    ga: Test
    """The mean of those adjustments, times the degrees of freedom."""
    gt: Test
    """The mean of the t-ratios of the units' adjustments."""
    pa: Test
    """The pooled adjustment, times the degrees of freedom."""
    pt: Test
    """The t-ratio of the pooled adjustment."""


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
    half_life: float | None
    """The half-life of that relation's spread in rows, by its own autoregression with the model's lags."""
    hedge_ratios: Array
    """In the strongest relation, the units of each other series that hedge one unit of the first."""
    hedge_ratios_interval: Interval | None
    """Their band, which allows for changing volatility. There is none at rank 0, or if the data sets no bound."""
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
    z_score: float
    """The spread on the last date, in standard deviations from its mean or trend in the window."""


class Rank(RankFields, Result):
    """The cointegration rank, and the evidence for it."""


class Applied(AppliedFields, Result):
    """A saved model on new rows: its spreads, z-scores, alarm and forecasts."""


class Var(VarFields, Result):
    """A VAR in levels."""


class UnitRoots(UnitRootsFields, Result):
    """The unit-root tests of each series."""


class EngleGranger(EngleGrangerFields, Result):
    """A cointegrating regression and its tests."""


class Ardl(ArdlFields, Result):
    """An ARDL model and its bounds tests."""


class Stability(StabilityFields, Result):
    """Whether a VECM's coefficients have changed, and when."""


class Threshold(ThresholdFields, Result):
    """A test for a threshold, and the VECM with two regimes."""


class Units(UnitsFields, Result):
    """Unit roots, cointegration and slopes across the units of a panel."""


class Rolling(RollingFields, Result):
    """The rank test on moving windows."""


class Scores(ScoresFields, Result):
    """The canonical variables on some rows."""


class Sensitivity(SensitivityFields, Result):
    """A ranking of a model's inputs."""
