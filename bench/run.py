"""Times every command through the CLI, Rust and Python, beside its fastest peer, and prints the worst ratio first.

    python bench/run.py [--scale N] [--cpu] [--cli PROGRAM] [JOB ...]

It needs the coint wheel, pandas, SciPy, statsmodels, arch and Westerlund, and on the path gretlcli, and an Rscript
that has vars and tsDyn.
Rust and Python are compared with the peer's work alone. The CLI is a whole process that reads its file, so its
peer is also charged gretl's start-up and pandas' time to read, the least that any peer needs for either.
"""

import argparse
import importlib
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

import peers

ROOT = Path(__file__).resolve().parents[1]
BLOCKS = dict(left="x*", right="y*", draws=0)
FIT = dict(lags=2, diagnostics=False)
# The peers of these jobs print the textbook figures.
TEXTBOOK = dict(inference="asymptotic")
SEARCH = dict(breaks=["unknown"], diff_lags=4, **TEXTBOOK)
UNITS = dict(by="country", lags=3, bandwidth=4, draws=499)

# name: (command, options, the small and the large (series, rows)); two series counts stand for two blocks, or in
# a long table for its units and variables.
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
    "structural": ("vecm", dict(rank=1, draws=499, **FIT), [(3, 200), (6, 1000)]),
    "apply": ("apply", {}, [(2, 500), (20, 10_000)]),
    "ardl": ("ardl", dict(max_lags=4, **TEXTBOOK), [(2, 100), (5, 1000)]),
    "ardl-orders": ("ardl", dict(max_lags=4), [(2, 100), (5, 1000)]),
    "ardl-given": ("ardl", dict(orders="2", **TEXTBOOK), [(2, 100), (5, 20_000)]),
    "zivot-andrews": ("table zivot-andrews", dict(trend="trend", diff_lags=4, draws=1000), [(1, 100), (1, 1000)]),
    "break-root": ("unit-root", dict(trend="trend", **SEARCH), [(1, 100), (4, 2000)]),
    "gregory-hansen": ("engle-granger", SEARCH, [(2, 200), (4, 5000)]),
    "stability": ("stability", dict(rank=1, lags=2, draws=199), [(2, 200), (6, 2000)]),
    "threshold": ("threshold", dict(rank=1, lags=2, draws=199), [(2, 200), (2, 2000)]),
    "panel": ("panel", UNITS, [("exchange_rate_panel.csv", 156), ((100, 2), 60)]),
    "walk": ("scan", dict(walk_forward=True, method="johansen", lags=2, **TEXTBOOK), [(30, 750), (200, 2500)]),
}
# The Rust benchmark gets these as a request, and their data has one relation.
REQUESTS = list(JOBS)[list(JOBS).index("structural") :]
RUST_ONLY = ["ardl-orders"]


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


def related(series: int, rows: int) -> pd.DataFrame:
    """The first series is the sum of the others and a stationary gap."""
    frame = panel(series, rows)
    if series > 1:
        gap = frame["x0"].diff().fillna(0).ewm(alpha=0.3).mean()
        frame["x0"] = (frame.iloc[:, 1:].sum(axis=1) + 3 * gap).round(4)
    return frame


def long_table(shape: str | tuple[int, int], rows: int) -> pd.DataFrame:
    """So many units and variables, or a whole file of the samples."""
    if isinstance(shape, str):
        return pd.read_csv(ROOT / "data" / shape, index_col=["country", "date"], parse_dates=["date"])
    units, variables = shape
    wide, names = panel(units * variables, rows), [f"x{j}" for j in range(variables)]
    own = {f"unit{unit}": wide.iloc[:, unit::units].set_axis(names, axis=1) for unit in range(units)}
    return pd.concat(own, names=["country"])


def flags(options: dict[str, Any]) -> list[str]:
    words = []
    for key, value in options.items():
        flag = "break" if key == "breaks" else key.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}={each}" for each in (value if isinstance(value, list) else [value])]
    return words


def request(command: str, options: dict[str, Any]) -> dict[str, Any]:
    """The job as a `coint::Request`."""
    if command == "table zivot-andrews":
        laws = dict(terms=[options["trend"]], observations=[options["observations"]], diff_lags=options["diff_lags"])
        return {"table": dict(break_search=laws, draws=options["draws"])}
    return {command.replace("-", "_"): {key: str(own) if key == "lags" else own for key, own in options.items()}}


def of_data(name: str, file: Path, frame: pd.DataFrame, program: str) -> dict[str, Any]:
    """The options that depend on the data."""
    rows, series = frame.shape
    if name == "structural":
        triangle = [f"long_run[x{i},{j + 1}] = 0" for j in range(series - 1) for i in range(j)]
        return dict(restrict=[*triangle, f"long_run[*,{series}] = 0"])
    if name == "apply":
        model = str(file.with_name("model.json"))
        fit = dict(rank=1, to=frame.index[rows // 2 - 1].date(), draws=0, save=model, **FIT)
        subprocess.run([program, "vecm", file, *flags(fit)], capture_output=True, check=True)
        return dict(model=model)
    sizes = {
        "simulate": dict(series=series, rows=rows),
        "table": dict(dimension=series, draws=rows),
        "zivot-andrews": dict(observations=rows),
    }
    return sizes.get(name, {})


def in_rust(words: list[str]) -> float:
    start = peers.clock()
    least, runs = map(float, subprocess.run(words, capture_output=True, check=True).stdout.split())
    if not peers.by_cpu:
        return least
    return (peers.clock() - start - peers.timed(partial(subprocess.run, [*words, "--idle"], check=True))) / runs


def has_input(command: str) -> bool:
    return command.split()[0] not in ("simulate", "table")


def interfaces(name: str, file: Path, frame: pd.DataFrame, programs: dict[str, str]) -> list[float | None]:
    """Seconds through the CLI, Rust and Python."""
    command, options, _ = JOBS[name]
    options = options | of_data(name, file, frame, programs["coint"])
    words = [programs["coint"], *command.split(), *([str(file)] if has_input(command) else []), *flags(options)]
    process = partial(subprocess.run, words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    if "library" not in programs:
        return [peers.best(process), None, None]
    written = json.dumps(request(command, options) if name in REQUESTS else None)
    rust = in_rust([programs["library"], name, str(file), written])
    if name in RUST_ONLY:
        return [None, rust, None]
    function: Callable[..., Any] | None = getattr(importlib.import_module("coint"), command.replace("-", "_"), None)
    python = function and peers.best(partial(function, *([frame] if has_input(command) else []), **options))
    return [peers.best(process), rust, python]


def size(series: Any, frame: pd.DataFrame) -> str:
    if isinstance(frame.index, pd.MultiIndex):
        units, dates = frame.index.levshape
        return f"{units} units of {frame.shape[1]} × {dates:,}"
    return f"{' + '.join(map(str, np.atleast_1d(series)))} × {len(frame):,}"


def milliseconds(seconds: float) -> str:
    return f"{1e3 * seconds:,.0f}" if seconds >= 0.1 else f"{1e3 * seconds:.3g}"


def measured(name: str, series: Any, rows: int, file: Path, programs: dict[str, str]) -> tuple[float, str]:
    """The worst ratio of one job on one input, and its line of the table."""
    panel(2, 10).to_csv(file)
    charge = peers.best(lambda: peers.gretl(file, ""))
    frame = (long_table if name == "panel" else related if name in REQUESTS else panel)(series, rows)
    frame.to_csv(file)
    peer, seconds = min(getattr(peers, name.replace("-", "_"))(file, frame).items(), key=lambda item: item[1])
    if name == "simulate":
        charge += peers.best(frame.to_csv)
    elif name != "data" and has_input(JOBS[name][0]):
        charge += peers.data(file, frame)["pandas"]
    times = interfaces(name, file, frame, programs)
    ratios = [ours and (seconds + extra) / ours for ours, extra in zip(times, [charge, 0, 0], strict=True)]
    cells = [name, size(series, frame), peer, milliseconds(seconds)]
    for ours, ratio in zip(times, ratios, strict=True):
        cells.append(f"{milliseconds(ours)} ({ratio:,.1f}x)" if ours else "")
    return min(filter(None, ratios)), f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", default=JOBS, help=", ".join(JOBS))
    parser.add_argument("--scale", type=float, default=1, help="multiply the rows by this")
    parser.add_argument("--cpu", action="store_true", help="count CPU seconds, for a machine that has other work")
    parser.add_argument("--cli", metavar="PROGRAM", help="time this command line alone, and build nothing")
    arguments = parser.parse_args()
    programs = {"coint": arguments.cli} if arguments.cli else built()
    peers.by_cpu = arguments.cpu
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        lines = [
            measured(name, series, int(rows * arguments.scale), Path(folder) / "panel.csv", programs)
            for name in arguments.jobs
            if not (arguments.cli and name in RUST_ONLY)
            for series, rows in JOBS[name][2]
        ]
    print("| job | series × rows | fastest peer | its ms | CLI ms | Rust ms | Python ms |")
    print("|---|---|---|---:|---:|---:|---:|", *(line for _, line in sorted(lines)), sep="\n")


if __name__ == "__main__":
    main()
