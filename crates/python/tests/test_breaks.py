"""Unknown breaks, constancy, and the dated series of a cointegrating regression."""

from __future__ import annotations

import pickle

import numpy as np
import pandas as pd
import pytest

import coint

DATES = pd.date_range("2000-01-01", periods=300, freq="MS", name="date")


def pair(shift: float = 0.0, slope: float = 0.0) -> pd.DataFrame:
    """y = x + noise. From row 180 on, its level and its slope change by so much."""
    shocks = np.random.default_rng(1).standard_normal((300, 2))
    x, is_new = shocks[:, 0].cumsum(), np.arange(300) >= 180
    return pd.DataFrame({"y": x + shocks[:, 1] + is_new * (shift + slope * (x - x[180])), "x": x}, DATES)


def test_each_search_finds_the_date() -> None:
    data = pair(shift=15)
    gap = coint.unit_root((data.y - data.x).to_frame("gap"), breaks="unknown").series[0]
    assert gap.zivot_andrews is not None and gap.zivot_andrews.p_value <= 0.01
    relation = coint.engle_granger(data, breaks="unknown", shift="regime")
    assert relation.test.p_value <= 0.01 and relation.slope_names == ["x", "change in x"]
    verdict = coint.rank(data, breaks="unknown", shift="level", trend="rconstant", level=0.01)
    assert verdict.rank == 1 and verdict.figures[0] == "breaks"
    assert gap.break_date == relation.break_date == verdict.break_date == "2015-01-01"


def test_the_spread_is_dated() -> None:
    data = pair()
    result = coint.engle_granger(data, inference="asymptotic")
    assert result.break_date is None
    series = result.table("series")
    assert list(series.index) == list(DATES)
    np.testing.assert_allclose(series.fitted + series.spread, data.y, atol=1e-9)
    np.testing.assert_allclose(result.z, series.spread / series.spread.std(), atol=1e-9)


def test_stability_tells_a_changed_relation_from_a_constant_one() -> None:
    assert coint.stability(pair(), rank=1).test.p_value > 0.01
    result = pickle.loads(pickle.dumps(coint.stability(pair(slope=2), rank=1, lags=2)))
    assert result.beta.test.p_value <= 0.01
    np.testing.assert_allclose([result.beta.before[1, 0], result.beta.after[1, 0]], [-1, -3], atol=0.3)
    assert result.recursive.beta.shape == (len(result.recursive.dates), 2, 1)


def test_the_laws_have_the_published_points() -> None:
    assert coint.laws.zivot_andrews("trend").ppf(0.05) == pytest.approx(-4.80, abs=0.05)
    assert coint.laws.gregory_hansen(1).ppf(0.05) == pytest.approx(-4.61, abs=0.08)
    assert coint.laws.gregory_hansen(1, observations=40).ppf(0.05) < coint.laws.gregory_hansen(1).ppf(0.05)


def test_a_search_stands_alone() -> None:
    with pytest.raises(coint.UsageError, match="beside another"):
        coint.rank(pair(), trend="rconstant", breaks=["unknown", "2010"])
    with pytest.raises(coint.UsageError, match="no effect"):
        coint.unit_root(pair(), shift="level")
