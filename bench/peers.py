"""The fastest ways that we know to do each job without coint. Each returns seconds, without start-up or reading."""

import contextlib
import io
import itertools
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from arch import unitroot
from arch.unitroot import cointegration
from scipy.linalg import blas, eigh, lapack
from scipy.special import airy
from statsmodels.multivariate.cancorr import CanCorr
from statsmodels.tsa.api import UECM, VAR, VECM
from statsmodels.tsa.ardl import ardl_select_order
from statsmodels.tsa.stattools import zivot_andrews as statsmodels_zivot_andrews
from statsmodels.tsa.vector_ar.vecm import coint_johansen
from Westerlund import WesterlundTest

Times = dict[str, float]

# Whether times are CPU seconds, which other work on the machine disturbs less than wall time.
by_cpu = False


def clock() -> float:
    if not by_cpu:
        return time.perf_counter()
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(job: Callable[[], object]) -> float:
    start = clock()
    job()
    return clock() - start


def best(job: Callable[[], object]) -> float:
    """The least time of two runs or more, over half a second; a job of over five seconds runs once."""
    times: list[float] = []
    while sum(times) < (5 if len(times) == 1 else 0.5):
        times.append(timed(job))
    return min(times)


def gretl(file: Path, script: str) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".inp") as source:
        source.write(f"set verbose off\nopen {file} --quiet\nsetobs 1 1 --time-series\nlist all = dataset\n{script}\n")
        source.flush()
        return subprocess.run(["gretlcli", "-b", source.name], capture_output=True, check=True, text=True).stdout


def gretl_loop(file: Path, body: str, count: int, before: str = "") -> float:
    """Seconds for one pass through `body`, by gretl's own clock if wall time will do."""
    script = f'{before}\nset stopwatch\nloop i=1..{count}\n{body}\nendloop\nprintf "seconds %g\\n", $stopwatch'
    if by_cpu:
        return (timed(lambda: gretl(file, script)) - timed(lambda: gretl(file, before))) / count
    return float(gretl(file, script).rsplit("seconds ", 1)[1].split()[0]) / count


def rscript(before: str, *jobs: str) -> list[float]:
    """The seconds of each of the `jobs`, by R's own clock."""
    parts = "1:2" if by_cpu else "3"
    script = "\n".join([before, *(f'cat(sum(system.time({job})[{parts}]), "")' for job in jobs)])
    done = subprocess.run(["Rscript", "-"], input=script, capture_output=True, check=True, text=True)
    return [float(seconds) for seconds in done.stdout.split()]


def _scaled(one: float, few: float, count: int, draws: int) -> float:
    """The seconds of so many `draws`, from those of one draw and of `count`, so that fixed costs count once."""
    return one + (few - one) / (count - 1) * (draws - 1)


def _r_draws(file: Path, package: str, job: str, count: int, draws: int) -> float:
    """`job` has the data as `x` and its draws as `n`. The first two calls let R compile it."""
    before = f"""suppressMessages(library({package})); x <- as.matrix(read.csv("{file}", row.names = 1))
        job <- function(n) {{ {job}; invisible() }}; job(1); job(1)"""
    return _scaled(*rscript(before, "job(1)", f"job({count})"), count, draws)


def _repeats(frame: pd.DataFrame) -> int:
    return max(3, 300_000 // frame.size)


def _eigenvalues(levels: np.ndarray, largest_only: bool = False) -> np.ndarray:
    """Two lags and a constant, by one Gram matrix and its Cholesky factor."""
    count, changes = levels.shape[1], np.diff(levels, axis=0)
    block = np.column_stack([np.ones(len(changes) - 1), changes[:-1], changes[1:], levels[1:-1]])
    factor = lapack.dpotrf(blas.dsyrk(1.0, block.T, lower=1), lower=1, overwrite_a=1)[0]
    ratio = blas.dtrsm(1.0, factor[-count:, -count:], factor[-count:, -2 * count : -count], lower=1)
    subset = [count - 1] * 2 if largest_only else None
    return eigh(blas.dsyrk(1.0, ratio, lower=1), eigvals_only=True, subset_by_index=subset, check_finite=False)


def data(file: Path, frame: pd.DataFrame) -> Times:
    return {"pandas": best(lambda: pd.read_csv(file, index_col=0, parse_dates=True))}


def johansen(file: Path, frame: pd.DataFrame) -> Times:
    loop = gretl_loop(file, "johansen 2 all --silent", _repeats(frame))
    return {"statsmodels": best(lambda: coint_johansen(frame, 0, 1)), "gretl": loop}


def high_dim(file: Path, frame: pd.DataFrame) -> Times:
    """The eigenvalues, and one Tracy-Widom p-value by a Fredholm determinant on 40 nodes."""
    nodes, weights = np.polynomial.legendre.leggauss(40)
    kernel = 8 * np.sqrt(np.outer(weights, weights))

    def test() -> object:
        largest = _eigenvalues(frame.to_numpy())[-1]
        return np.linalg.det(np.eye(40) - kernel * airy(largest + 8 * (nodes[:, None] + nodes + 2))[0])

    return {"NumPy + SciPy": best(test)}


def verdict(file: Path, frame: pd.DataFrame) -> Times:
    """999 draws, of which 100 are timed, with all their paths run together."""
    shocks, rng = np.diff(frame.to_numpy(), axis=0), np.random.default_rng()
    gamma = np.full((frame.shape[1],) * 2, 0.001)

    def draws() -> None:
        changes = shocks[:, None, :] * rng.choice([-1.0, 1.0], (len(shocks), 100, 1))
        for t in range(1, len(changes)):
            changes[t] += changes[t - 1] @ gamma
        for path in changes.cumsum(0).transpose(1, 0, 2):
            _eigenvalues(path, largest_only=True)

    return {"NumPy": 9.99 * best(draws)}


def vecm(file: Path, frame: pd.DataFrame) -> Times:
    def fit() -> object:
        model = VECM(frame.to_numpy(), k_ar_diff=1, coint_rank=1, deterministic="co").fit()
        return model.llf, model.stderr_alpha, model.stderr_beta

    return {"statsmodels": best(fit), "gretl": gretl_loop(file, "vecm 2 1 all --silent", _repeats(frame))}


def vecm_bare(file: Path, frame: pd.DataFrame) -> Times:
    """statsmodels is spared the likelihood and the standard errors, which coint always computes."""
    return {"statsmodels": best(lambda: VECM(frame.to_numpy(), k_ar_diff=1, coint_rank=1, deterministic="co").fit())}


def bands(file: Path, frame: pd.DataFrame) -> Times:
    before = "set horizon 13\nset boot_iters 499\nvecm 2 1 all --silent"
    return {"gretl": gretl_loop(file, "matrices bands = irf(0, 0, 0.05)", 1, before)}


def default_vecm(file: Path, frame: pd.DataFrame) -> Times:
    """The bands alone: gretl bootstraps no interval of a coefficient and no test."""
    return bands(file, frame)


def var(file: Path, frame: pd.DataFrame) -> Times:
    def fit() -> object:
        model = VAR(frame.to_numpy())
        fitted = model.fit(2)
        return model.select_order(4), fitted.fevd(12), fitted.forecast_interval(frame.to_numpy()[-2:], 12), fitted.roots

    body = "var 4 all --lagselect --silent\nvar 2 all --silent\nmatrix responses = $vma\nmatrix shares = $fevd"
    return {"statsmodels": best(fit), "gretl": gretl_loop(file, body, 3, "set horizon 13")}


def report(file: Path, frame: pd.DataFrame) -> Times:
    """The study's twenty rank tests of 200 draws or so, and its bands."""
    return {"NumPy + gretl": 4 * verdict(file, frame)["NumPy"] + bands(file, frame)["gretl"]}


def unit_root(file: Path, frame: pd.DataFrame) -> Times:
    tests = (unitroot.ADF, unitroot.DFGLS, unitroot.PhillipsPerron, unitroot.KPSS)
    most = int(12 * (len(frame) / 100) ** 0.25)
    body = f"adf {most} all --c --test-down=AIC --quiet\nadf 1 all --c --gls --quiet\nkpss {most} all --quiet"
    times = best(lambda: [test(column).pvalue for column in frame.to_numpy().T for test in tests])
    return {"arch": times, "gretl": gretl_loop(file, body, 3)}


def engle_granger(file: Path, frame: pd.DataFrame) -> Times:
    y, x = frame.iloc[:, 0], frame.iloc[:, 1:]
    tests = (cointegration.engle_granger, cointegration.phillips_ouliaris)
    fits = (lambda: cointegration.DynamicOLS(y, x, lags=4, leads=4), lambda: cointegration.FullyModifiedOLS(y, x))
    return {"arch": best(lambda: [test(y, x) for test in tests] + [fit().fit() for fit in fits])}


def _pairs(file: Path, count: int, rows: int) -> float:
    """Johansen's test of all pairs of `count` series on their first `rows`, of which 2,000 are timed."""
    body = "list pair = id[1] id[2 + i % (nelem(id) - 1)]\njohansen 2 pair --silent"
    return gretl_loop(file, body, 2000, f"matrix id = all\nsmpl 1 {rows}") * count * (count - 1) / 2


def scan(file: Path, frame: pd.DataFrame) -> Times:
    return {"gretl": _pairs(file, frame.shape[1], len(frame))}


def rolling(file: Path, frame: pd.DataFrame) -> Times:
    return {"gretl": gretl_loop(file, "smpl i i+199\njohansen 2 all --silent", 200) * (len(frame) - 199)}


def cca(file: Path, frame: pd.DataFrame) -> Times:
    x, y = (frame.filter(like=side).to_numpy() for side in "xy")
    count = max(1, 500_000 // frame.size)
    before = f"x <- matrix(rnorm({x.size}), {len(x)}); y <- matrix(rnorm({y.size}), {len(y)})"
    (r,) = rscript(before, f"for (i in 1:{count}) cancor(x, y)")
    return {"statsmodels": best(lambda: CanCorr(y, x)), "R cancor": r / count}


def _dense_basis(values: np.ndarray) -> np.ndarray:
    kernel = (values @ values.T + 1) ** 2
    kernel -= kernel.mean(0)
    roots, vectors = np.linalg.eigh(kernel - kernel.mean(1)[:, None])
    return vectors[:, roots > 1e-10 * roots[-1]]


def kernel(file: Path, frame: pd.DataFrame) -> Times:
    x, y = (frame.filter(like=side).to_numpy() for side in "xy")
    return {"NumPy, dense": best(lambda: np.linalg.svd(_dense_basis(x).T @ _dense_basis(y)))}


def sensitivity(file: Path, frame: pd.DataFrame) -> Times:
    """With the monomials written out, which is far faster than the dense kernel."""
    x, y = (frame.filter(like=side).to_numpy().T for side in "xy")

    def basis(columns: tuple[np.ndarray, ...]) -> np.ndarray:
        powers = np.array([*columns, *(a * b for a, b in itertools.combinations_with_replacement(columns, 2))]).T
        return np.linalg.qr(powers - powers.mean(0))[0]

    def rank() -> object:
        outputs, sizes = basis(tuple(y)), range(1, len(x) + 1)
        return [
            np.linalg.svd(basis(subset).T @ outputs) for size in sizes for subset in itertools.combinations(x, size)
        ]

    return {"NumPy": best(rank)}


def simulate(file: Path, frame: pd.DataFrame) -> Times:
    def draw() -> pd.DataFrame:
        levels = np.random.default_rng().standard_normal(frame.shape)
        for t in range(1, len(levels)):
            levels[t] += levels[t - 1]
            levels[t, 0] -= 0.2 * (levels[t - 1, 0] - levels[t - 1, -1])
        return pd.DataFrame(levels)

    return {"NumPy": best(draw)}


def table(file: Path, frame: pd.DataFrame) -> Times:
    """Walks of 10,000 steps, of which 20 are timed."""

    def draws() -> None:
        for steps in np.random.default_rng().standard_normal((20, frame.shape[1], 10_000)):
            walk = np.cumsum(steps, axis=1) - steps
            np.linalg.solve(np.linalg.cholesky(walk @ walk.T), walk @ steps.T)

    return {"NumPy": best(draws) / 20 * len(frame)}


def structural(file: Path, frame: pd.DataFrame) -> Times:
    """The last shock is transitory, and the lasting effects of the others are triangular."""
    job = """k <- ncol(x); LR <- SR <- matrix(NA, k, k); LR[upper.tri(LR)] <- 0; LR[, k] <- 0
        model <- SVEC(ca.jo(x, K = 2, spec = "transitory"), LR = LR, SR = SR, r = 1, lrtest = FALSE)
        irf(model, n.ahead = 12, runs = n)"""
    return {"R vars": _r_draws(file, "vars", job, 41, 499)}


def apply(file: Path, frame: pd.DataFrame) -> Times:
    """The spread, its z-scores and the forecasts of a model that is in memory. It is spared the alarm."""
    model = VECM(frame.to_numpy()[: len(frame) // 2], k_ar_diff=1, coint_rank=1, deterministic="co").fit()
    fitted = model.y_all.T @ model.beta
    centre, deviation = fitted.mean(), fitted.std()

    def follow() -> object:
        model.y_all = frame.to_numpy().T
        return (model.y_all.T @ model.beta - centre) / deviation, model.predict(12, alpha=0.05)

    return {"statsmodels": best(follow)}


def ardl_orders(file: Path, frame: pd.DataFrame) -> Times:
    y, x = frame.iloc[:, 0], frame.iloc[:, 1:]
    return {"statsmodels": best(lambda: ardl_select_order(y, 4, x, 4, ic="aic"))}


def ardl_given(file: Path, frame: pd.DataFrame) -> Times:
    """The fit, the long-run slopes and the F bounds; no multipliers, residual tests or CUSUM."""

    def fit() -> object:
        model = UECM(frame.iloc[:, 0], 2, frame.iloc[:, 1:], 2).fit()
        return model.bse, model.ci_bse, model.bounds_test(case=3)

    return {"statsmodels": best(fit)}


def ardl(file: Path, frame: pd.DataFrame) -> Times:
    return {"statsmodels": ardl_orders(file, frame)["statsmodels"] + ardl_given(file, frame)["statsmodels"]}


def break_root(file: Path, frame: pd.DataFrame) -> Times:
    """Zivot and Andrews's test alone, where coint also gives the four tests without a break."""
    columns = frame.to_numpy().T
    return {
        "statsmodels": best(lambda: [statsmodels_zivot_andrews(x, maxlag=4, autolag=None) for x in columns]),
        "arch": best(lambda: [unitroot.ZivotAndrews(x, lags=4).stat for x in columns]),
    }


def zivot_andrews(file: Path, frame: pd.DataFrame) -> Times:
    """1,000 statistics, of which one is timed."""
    return {peer: 1000 * seconds for peer, seconds in break_root(file, frame).items()}


def gregory_hansen(file: Path, frame: pd.DataFrame) -> Times:
    """No package here has the test, so each date gets two regressions; 50 dates are timed."""
    values, rows = frame.to_numpy(), len(frame)

    def statistic(date: int) -> float:
        x = np.column_stack([np.ones(rows), np.arange(rows) >= date, values[:, 1:]])
        gap = values[:, 0] - x @ np.linalg.solve(x.T @ x, x.T @ values[:, 0])
        changes = np.diff(gap)
        block = np.array([*(changes[4 - lag : -lag] for lag in range(1, 5)), gap[4:-1], changes[4:]])
        factor = np.linalg.cholesky(block @ block.T)
        return factor[-1, -2] / factor[-1, -1] * np.sqrt(rows - 10)

    dates = np.linspace(0.15 * rows, 0.85 * rows, 50, dtype=int)
    return {"NumPy, plain": best(lambda: min(map(statistic, dates))) / 50 * 0.7 * rows}


def stability(file: Path, frame: pd.DataFrame) -> Times:
    """No package here has the test. This is the ratio of a change in beta alone, from running sums, at all dates
    together and at most 1,000 of them. Of 199 draws one is timed, and it is spared the making of its sample."""
    levels, count = frame.to_numpy(), frame.shape[1]
    first, last = int(0.15 * len(frame)), int(0.85 * len(frame))
    dates = slice(first, last, -((first - last) // 1000))

    def draw() -> object:
        changes, ones = np.diff(levels, axis=0), np.ones(len(levels) - 2)
        block = np.column_stack([ones, changes[:-1], changes[1:], levels[1:-1]])
        changing = [0, *range(-count, 0)]
        sums = np.einsum("ti,tj->tij", block[:, changing], block).cumsum(0)[dates]
        whole = np.broadcast_to(block.T @ block, (len(sums), block.shape[1], block.shape[1]))
        factor = np.linalg.cholesky(np.block([[whole, sums.mT], [sums, sums[:, :, changing]]]))
        right = factor[:, 2 * count + 1 :]
        ratio = np.linalg.solve(right[:, :, 2 * count + 1 :], right[:, :, count + 1 : 2 * count + 1])
        return np.linalg.eigvalsh(ratio.mT @ ratio)[:, -1].max()

    return {"NumPy": 200 * best(draw)}


def threshold(file: Path, frame: pd.DataFrame) -> Times:
    """The test alone, over as many thresholds as coint tries."""
    job = "TVECM.HStest(x, lag = 1, ngridTh = floor(0.9 * (nrow(x) - 2)), nboot = n)"
    return {"R tsDyn": _r_draws(file, "tsDyn", job, 1 + max(2, 4000 // len(frame)), 199)}


def panel(file: Path, frame: pd.DataFrame) -> Times:
    """Westerlund's four statistics alone, with 499 draws."""
    table = frame.reset_index()
    table["t"] = table.groupby("country").cumcount()
    y, *x = frame.columns

    def seconds(draws: int) -> float:
        test = WesterlundTest(table, y, x, "country", "t", lags=2, leads=0, lrwindow=4, constant=True, bootstrap=draws)
        with contextlib.redirect_stdout(io.StringIO()):
            return timed(test.run)

    return {"Westerlund": _scaled(min(seconds(1), seconds(1)), seconds(6), 6, 499)}


def walk(file: Path, frame: pd.DataFrame) -> Times:
    """The scan of each window of 250 rows, 125 apart. It is spared following and trading the baskets."""
    return {"gretl": _pairs(file, frame.shape[1], 250) * (1 + np.ceil((len(frame) - 250) / 125))}
