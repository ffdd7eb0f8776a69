"""The fastest ways that we know to do each job without coint. Each returns seconds, without start-up or reading."""

import itertools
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
from statsmodels.tsa.api import VAR, VECM
from statsmodels.tsa.vector_ar.vecm import coint_johansen

Times = dict[str, float]


def best(job: Callable[[], object]) -> float:
    """The least wall time of two runs or more, over half a second; a job of over five seconds runs once."""
    times: list[float] = []
    while sum(times) < (5 if len(times) == 1 else 0.5):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def gretl(file: Path, script: str) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".inp") as source:
        source.write(f"set verbose off\nopen {file} --quiet\nsetobs 1 1 --time-series\nlist all = dataset\n{script}\n")
        source.flush()
        return subprocess.run(["gretlcli", "-b", source.name], capture_output=True, check=True, text=True).stdout


def gretl_loop(file: Path, body: str, count: int, before: str = "") -> float:
    """Seconds for one pass through `body`, by gretl's own clock."""
    script = f'{before}\nset stopwatch\nloop i=1..{count}\n{body}\nendloop\nprintf "seconds %g\\n", $stopwatch'
    return float(gretl(file, script).rsplit("seconds ", 1)[1].split()[0]) / count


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


def scan(file: Path, frame: pd.DataFrame) -> Times:
    body, count = "list pair = id[1] id[2 + i % (nelem(id) - 1)]\njohansen 2 pair --silent", frame.shape[1]
    return {"gretl": gretl_loop(file, body, 1000, "matrix id = all") * count * (count - 1) / 2}


def rolling(file: Path, frame: pd.DataFrame) -> Times:
    return {"gretl": gretl_loop(file, "smpl i i+199\njohansen 2 all --silent", 200) * (len(frame) - 199)}


def cca(file: Path, frame: pd.DataFrame) -> Times:
    x, y = (frame.filter(like=side).to_numpy() for side in "xy")
    count = max(1, 500_000 // frame.size)
    script = f"""x <- matrix(rnorm({x.size}), {len(x)}); y <- matrix(rnorm({y.size}), {len(y)})
        cat(system.time(for (i in 1:{count}) cancor(x, y))[["elapsed"]] / {count})"""
    r = float(subprocess.run(["Rscript", "-e", script], capture_output=True, check=True).stdout)
    return {"statsmodels": best(lambda: CanCorr(y, x)), "R cancor": r}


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
