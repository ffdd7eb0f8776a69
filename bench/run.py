"""Times every command through the CLI, Rust and Python, beside its fastest peer, and prints the worst ratio first.

    python bench/run.py [--scale N] [JOB ...]

It needs the coint wheel, pandas, SciPy, statsmodels and arch, and gretlcli and Rscript on the path.
Rust and Python are compared with the peer's work alone. The CLI is a whole process that reads its file, so its
peer is also charged gretl's start-up and pandas' time to read, the least that any peer needs for either.
"""

import argparse
import json
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import coint
import peers

ROOT = Path(__file__).resolve().parents[1]
BLOCKS = dict(left="x*", right="y*", draws=0)
FIT = dict(lags=2, diagnostics=False)
# The peers of these jobs print the textbook figures.
TEXTBOOK = dict(inference="asymptotic")

# name: (command, options, the small and the large (series, rows)); two series counts stand for two blocks.
JOBS: dict[str, tuple[str, dict[str, Any], list[tuple[Any, int]]]] = {
    "data": ("data", {}, [(5, 1000), (300, 10_000)]),
    "johansen": ("rank", dict(method="johansen", lags=2), [(2, 250), (92, 522)]),
    "high-dim": ("rank", dict(method="high-dim", lags=2), [(30, 300), (300, 3000)]),
    "verdict": ("rank", dict(lags=2, draws=999), [(4, 400), (60, 900)]),
    "vecm": ("vecm", dict(rank=1, horizon=0, draws=0, **FIT, **TEXTBOOK), [(4, 500), (50, 1000)]),
    "vecm-bare": ("vecm", dict(rank=1, horizon=0, draws=0, **FIT, **TEXTBOOK), [(4, 500), (50, 1000)]),
    "bands": ("vecm", dict(rank=1, draws=499, **FIT), [(4, 500), (50, 1000)]),
    "default-vecm": ("vecm", dict(rank=1, lags=2), [(5, 800)]),
    "var": ("var", dict(max_lags=4, draws=0, **FIT, **TEXTBOOK), [(4, 500), (40, 2000)]),
    "report": ("report", dict(lags=2), [(3, 300), (12, 2000)]),
    "unit-root": ("unit-root", TEXTBOOK, [(2, 300), (50, 5000)]),
    "engle-granger": ("engle-granger", dict(leads=4, **TEXTBOOK), [(2, 300), (8, 20_000)]),
    "scan": ("scan", dict(method="johansen", lags=2), [(30, 500), (400, 2000)]),
    "rolling": ("rolling", dict(method="johansen", lags=2, window=200), [(3, 500), (10, 10_000)]),
    "cca": ("cca", BLOCKS, [((5, 5), 100), ((200, 300), 20_000)]),
    "kernel": ("cca", dict(method="kernel", degree=2, **BLOCKS), [((2, 2), 300), ((3, 2), 5000)]),
    "sensitivity": ("sensitivity", dict(inputs="x*", outputs="y*"), [((3, 1), 500), ((6, 2), 20_000)]),
    "simulate": ("simulate", dict(rank=1), [(3, 500), (50, 20_000)]),
    "table": ("table johansen", {}, [(2, 10_000), (20, 20_000)]),
}


def built() -> dict[str, str]:
    """The paths of the program and of the Rust benchmark."""
    command = ["cargo", "build", "--release", "--bins", "--bench", "library", "--message-format", "json"]
    messages = map(
        json.loads, subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    )
    return {message["target"]["name"]: message["executable"] for message in messages if message.get("executable")}


def panel(series: Any, rows: int) -> pd.DataFrame:
    is_blocks, rng = isinstance(series, tuple), np.random.default_rng(rows)
    names = [f"{side}{j}" for side, count in zip("xy", np.atleast_1d(series), strict=False) for j in range(count)]
    shocks = rng.standard_normal((rows, len(names)))
    values = shocks if is_blocks else 100 + (shocks + 0.02).cumsum(0)
    return pd.DataFrame(
        values.round(4), pd.date_range("1950-01-01", periods=rows, freq="D", unit="s", name="date"), names
    )


def interfaces(name: str, file: Path, frame: pd.DataFrame, programs: dict[str, str]) -> list[float | None]:
    """Seconds through the CLI, Rust and Python."""
    command, options, _ = JOBS[name]
    rows, series = frame.shape
    sizes = {"simulate": dict(series=series, rows=rows), "table": dict(dimension=series, draws=rows)}.get(name)
    options = options | (sizes or {})
    flags = [
        "--no-diagnostics" if key == "diagnostics" else f"--{key.replace('_', '-')}={value}"
        for key, value in options.items()
    ]
    words = [programs["coint"], *command.split(), *([] if sizes else [str(file)]), *flags]
    cli = peers.best(partial(subprocess.run, words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True))
    rust = float(subprocess.run([programs["library"], name, str(file)], capture_output=True, check=True).stdout)
    function: Callable[..., Any] | None = getattr(coint, command.replace("-", "_"), None)
    return [cli, rust, function and peers.best(partial(function, *([] if sizes else [frame]), **options))]


def milliseconds(seconds: float) -> str:
    return f"{1e3 * seconds:,.0f}" if seconds >= 0.1 else f"{1e3 * seconds:.3g}"


def measured(name: str, series: Any, rows: int, file: Path, programs: dict[str, str]) -> tuple[float, str]:
    """The worst ratio of one job on one input, and its line of the table."""
    panel(2, 10).to_csv(file)
    charge = peers.best(lambda: peers.gretl(file, ""))
    frame = panel(series, rows)
    frame.to_csv(file)
    peer, seconds = min(getattr(peers, name.replace("-", "_"))(file, frame).items(), key=lambda item: item[1])
    if name == "simulate":
        charge += peers.best(frame.to_csv)
    elif name not in ("data", "table"):
        charge += peers.data(file, frame)["pandas"]
    times = interfaces(name, file, frame, programs)
    ratios = [ours and (seconds + extra) / ours for ours, extra in zip(times, [charge, 0, 0], strict=True)]
    cells = [name, f"{' + '.join(map(str, np.atleast_1d(series)))} × {rows:,}", peer, milliseconds(seconds)]
    for ours, ratio in zip(times, ratios, strict=True):
        cells.append(f"{milliseconds(ours)} ({ratio:,.1f}x)" if ours else "")
    return min(filter(None, ratios)), f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", default=JOBS, help=", ".join(JOBS))
    parser.add_argument("--scale", type=float, default=1, help="multiply the rows by this")
    arguments, programs = parser.parse_args(), built()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        lines = [
            measured(name, series, int(rows * arguments.scale), Path(folder) / "panel.csv", programs)
            for name in arguments.jobs
            for series, rows in JOBS[name][2]
        ]
    print("| job | series × rows | fastest peer | its ms | CLI ms | Rust ms | Python ms |")
    print("|---|---|---|---:|---:|---:|---:|", *(line for _, line in sorted(lines)), sep="\n")


if __name__ == "__main__":
    main()
