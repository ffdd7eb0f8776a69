import doctest
import inspect
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import warnings
from pathlib import Path
from typing import get_args, get_type_hints

import numpy as np
import pandas as pd
import polars as pl
import pytest

import coint
from coint._call import plain

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def danish():
    return pd.read_csv(ROOT / "data/danish_money.csv", index_col=0, parse_dates=True).drop(columns="lpy")


def trace(data, **options):
    result = coint.rank(data, method="johansen", lags=2, trend="rconstant", seasonal=4, **options)
    return result.johansen.tests[0].trace.statistic, result.sample


def test_every_container_gives_gretls_statistic(danish):
    values = danish.to_numpy()
    dated = [
        danish,
        danish[::-1],
        danish.reset_index(),
        danish.tz_localize("Asia/Tokyo"),
        danish.to_period("Q"),
        danish.set_axis(danish.index.strftime("%Y-%m-%d")),
        danish.astype("Float64"),
        danish.astype(object),
        danish.to_period("Q").reset_index(),
        danish.set_axis(danish.index.strftime("%Y%m%d").rename(None))[::-1],
        danish.reset_index(drop=True).assign(Date=danish.index.strftime("%Y%m%d").astype(int))[::-1],
        {"quarter": danish.index.strftime("%Y-%m"), **danish.to_dict("list")},
        pl.from_pandas(danish.tz_localize("Asia/Tokyo").reset_index()),
        pl.read_csv(ROOT / "data/danish_money.csv").drop("lpy"),
        pl.scan_csv(ROOT / "data/danish_money.csv", try_parse_dates=True).drop("lpy"),
    ]
    for data in dated:
        statistic, sample = trace(data)
        assert statistic == pytest.approx(49.14436518)
        assert (sample.columns, sample.start, sample.frequency) == (list(danish), "1974-01-01", "quarterly")
    strided = np.repeat(values, 2, axis=1)[:, ::2]
    for data in (
        np.ascontiguousarray(values),
        np.asfortranarray(values),
        strided,
        values.astype(">f8"),
        values.tolist(),
    ):
        assert trace(data)[0] == pytest.approx(49.14436518)


def test_selection_follows_the_command_line(danish):
    sample = trace(danish, columns=["l*", "ibo"], from_=1976, to="1986Q2")[1]
    assert (sample.columns, sample.start, sample.end) == (["lrm", "lry", "ibo"], "1976-01-01", "1986-04-01")


def test_errors_and_warnings_are_pythons_own(danish):
    with pytest.raises(coint.InputError, match="`twice` repeats `lrm`"):
        coint.rank(danish.assign(twice=2 * danish.lrm))
    with pytest.raises(coint.InputError, match="`ibo` is `halted`"):
        coint.rank(danish.assign(ibo=[*danish.ibo[:-1], "halted"]))
    with pytest.raises(coint.InputError, match="is not a date"):
        coint.rank(danish.set_axis(danish.index.strftime("%d/%m/%Y").str.replace("01/01/1980", "31/02/1980")))
    for options in ({"trend": "linear"}, {"lags": 0}, {"draws": -1}, {"level": 5}, {"seed": -1}):
        with pytest.raises(coint.UsageError):
            coint.rank(danish, **options)
    with pytest.raises(TypeError, match="'colums'"):
        coint.rank(danish, colums=["lrm"])
    with pytest.warns(coint.CointWarning, match="skipped `Unnamed: 0` and `note`"):
        assert trace(danish.assign(**{"Unnamed: 0": range(55), "note": "final"}))[1].columns == list(danish)
    with pytest.warns(coint.CointWarning, match="dropped 1 date") as caught:
        result = coint.unit_root(danish.where(danish != danish.iloc[9, 0]))
    assert result.warnings[0].code == "dropped_dates" and caught[0].filename == __file__
    assert str(pickle.loads(pickle.dumps(coint.InputError("what", "how")))) == "what\n  help: how"


def test_messages_name_options_as_keywords(danish):
    with pytest.raises(coint.UsageError, match="max_lags= cannot be 0"):
        coint.var(danish, max_lags=0)
    with pytest.raises(coint.UsageError, match='smooth=True needs method="ridge"'):
        coint.cca(danish, left="lrm", right="lry", smooth=True)
    with pytest.raises(coint.InputError, match="there is no column `a --from b`"):
        coint.rank(danish, columns="a --from b")
    assert "More with table=: " in coint.var(danish, draws=0).summary()


@pytest.mark.parametrize(
    "name",
    """rank vecm apply var report unit_root engle_granger ardl stability threshold panel scan rolling cca sensitivity
    simulate""".split(),
)
def test_keywords_and_their_defaults_are_those_of_the_rust_request(name):
    parameters = inspect.signature(getattr(coint, name)).parameters
    own = {key: given.default for key, given in parameters.items() if given.kind is given.KEYWORD_ONLY}
    defaults = coint._native.completed({name: {}})
    stated = plain({key: value for key, value in own.items() if value is not inspect.Parameter.empty})
    assert coint._native.completed({name: stated}) == defaults

    keywords, fields = {key.removesuffix("_") for key in own}, set(defaults[name])
    assert keywords - fields == ({"covariance", "observations"} if name == "cca" else set())
    takes_model = "options" in parameters and "ModelOptions" in parameters["options"].annotation
    shared = set(coint.ModelOptions.__annotations__) if takes_model else set()
    only_in_rank = {"placebo", "reinsel_ahn", "finite_sample_correction", "bootstrap_high_dim", "shift"}
    assert fields - keywords - shared <= (only_in_rank | {"command"} if name in ("report", "rolling") else set())


CAPPED = """
import resource, numpy as np, coint
walks = np.random.default_rng(1).standard_normal((400_000, 2)).cumsum(0)
coint.rank(walks[:100], threads=1)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**28, -1))
try:
    coint.{call}
except MemoryError as error:
    print(error)
print(coint.rank(walks[:100], threads=1).rank)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
@pytest.mark.parametrize(
    "call",
    [
        "vecm(walks, rank=1, lags=100, draws=0, threads=1)",
        "simulate(series=10_000, rows=10_000)",
    ],
)
def test_a_lack_of_memory_is_a_memory_error(call):
    script = CAPPED.format(call=call)
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "more memory" in result.stdout and result.stdout.endswith("\n0\n") and not result.stderr, result.stderr


def results():
    panel = coint.simulate(series=4, rank=1, rows=300, momentum=0.3)
    returns = panel.to_pandas().diff().dropna()
    return [
        coint.rank(panel, placebo=20),
        coint.vecm(panel, restrict="beta[1,y2] = 0"),
        coint.var(panel),
        coint.unit_root(panel),
        coint.engle_granger(panel),
        coint.scan(panel, holdout=0.3, groups=dict(y1="a", y2="a", y3="b", y4="a")),
        coint.rolling(panel, window=200, step=50),
        coint.cca(returns, left=["y1", "y2"], right=["y3", "y4"]),
        coint.sensitivity(returns, inputs=["y1", "y2"], outputs="y4"),
        coint.report(panel),
    ]


def assert_declared(part):
    """Each key is declared, each declared attribute is there, and so it is with its parts."""
    assert part.to_dict().keys() <= {name.removesuffix("_") for name in get_type_hints(type(part))}
    for name, kind in get_type_hints(type(part)).items():
        value = getattr(part, name)
        assert value is not None or type(None) in get_args(kind), f"{type(part).__name__}.{name}"
        assert value is None or isinstance(value, np.ndarray) == bool(re.match(r"numpy\.ndarray", str(kind))), name
        for item in value if isinstance(value, list) else [value]:
            if hasattr(item, "to_dict"):
                assert_declared(item)


@pytest.mark.parametrize("result", results(), ids=lambda result: type(result).__name__)
def test_results_are_typed_printable_and_picklable(result):
    copy = pickle.loads(pickle.dumps(result))
    assert_declared(copy)
    assert copy.to_dict() == result.to_dict() and copy.summary("latex") == result.summary("latex")
    assert copy._repr_html_() == result._repr_html_() and ("<svg" in copy._repr_html_()) == bool(result.figures)
    assert all(len(copy.table(name)) == len(result.table(name, "polars")) > 0 for name in result.tables)
    with pytest.raises(AttributeError):
        result.sample = None


def test_a_pickled_analysis_scores_new_rows():
    returns = coint.simulate(series=4, correlation=0.5).to_pandas().diff().dropna()
    fit = coint.cca(returns, left=["y1", "y2"], right=["y3", "y4"])
    scores = pickle.loads(pickle.dumps(fit)).score(returns)
    assert np.corrcoef(scores.left[:, 0], scores.right[:, 0])[0, 1] == pytest.approx(fit.correlations[0])
    matrix = coint.cca(returns.cov(), left=["y1", "y2"], right=["y3", "y4"], covariance=True, observations=499)
    assert matrix.wilks[0].lambda_ == pytest.approx(fit.wilks[0].lambda_)


def test_laws_have_scipys_methods():
    law = coint.laws.johansen(5)
    assert law.ppf(0.95) == pytest.approx(69.82, abs=0.05)  # MacKinnon, Haug and Michelis (1999)
    laws = [law, coint.laws.airy(3), coint.laws.wachter(2, 5), coint.laws.cca(2, 3, 40), coint.laws.unit_root()]
    for law in map(pickle.loads, map(pickle.dumps, [*laws, coint.laws.tracy_widom()])):
        points = law.ppf([[0.1, 0.9]])
        assert law.cdf(points) == pytest.approx(np.array([[0.1, 0.9]])) and law.sf(points[0, 1]) == pytest.approx(0.1)
        assert np.mean(law.rvs(20_000, random_state=1) > points[0, 1]) == pytest.approx(0.1, abs=0.01)
        assert np.all(law.pdf(points) > 0) and np.isnan(law.ppf(2))
    assert coint.laws.Jacobi(1, 2.0, 6.0).rvs(20_000, 1).mean() == pytest.approx(0.25, abs=0.005)


def test_ctrl_c_stops_long_work_and_other_threads_keep_running():
    # The timer needs the GIL to send its signal, and without the signal the draws would take an hour.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        coint.rank(coint.simulate(series=20), draws=100_000_000)


def test_ctrl_c_stops_a_restricted_fit():
    panel = coint.simulate(series=50, rank=40, rows=400)
    restrict = [f"beta[{j},y{j + 5}] = 0" for j in range(1, 41)] + [f"alpha[{j},y{j + 3}] = 0" for j in range(1, 41)]
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        coint.vecm(panel, rank=40, lags=1, restrict=restrict, draws=100_000_000)


def p_value(threads):
    return coint.rank(coint.simulate(), threads=threads).bootstrap.tests[0].p_value


def test_forked_workers_give_the_same_result():
    expected = p_value(2)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            assert pool.map_async(p_value, [1, 2]).get(60) == [expected] * 2


@pytest.mark.parametrize(("page", "least"), [("python.md", 3), ("apply.md", 2)])
def test_the_documented_code_runs(page, least, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    assert len(blocks) >= least
    exec("\n".join(blocks), {})


def test_the_examples_in_docstrings_run():
    assert all(doctest.testmod(module)[:2] == (0, count) for module, count in ((coint, 2), (coint.laws, 1)))
