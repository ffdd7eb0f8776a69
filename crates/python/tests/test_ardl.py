from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coint

DATA = Path(__file__).parents[3] / "data"


@pytest.fixture(scope="module")
def danish():
    return pd.read_csv(DATA / "danish_money.csv", index_col=0, parse_dates=True).drop(columns="lpy")


@pytest.mark.parametrize("orders", ["aic", [3, 1, 3, 2], (3, 1, 3, 2), np.array([3, 1, 3, 2])])
def test_ardl_gives_rs_figures(danish, orders):
    model = coint.ardl(danish, orders=orders, trend="rconstant", inference="asymptotic")
    assert list(model.orders) == [3, 1, 3, 2]
    assert model.f.statistic == pytest.approx(5.116768213834)
    # 40,000 samples of 1,000 rows give 3.636 in NumPy, and Pesaran, Shin and Smith print 3.67.
    assert model.f.bounds.upper == pytest.approx(3.636, abs=0.04)
    assert list(model.long_run.slopes) == pytest.approx([0.9964676357, -4.5381159588, 2.8915201388])
    assert model.cointegrated
    assert model.verdict == "relation"


def test_ardl_series_follow_the_index(danish):
    model = coint.ardl(danish, orders=2, draws=39)
    series = model.table("series")
    assert list(series.index) == list(danish.index[2:])
    assert np.allclose(series["fitted"] + series["residual"], danish["lrm"].iloc[2:])
    assert model.figures == ["multipliers", "gap", "cusum"]


def test_an_asymmetric_regressor_is_split_and_tested(danish):
    model = coint.ardl(danish.drop(columns="ide"), orders=[2, 1, 1], asymmetric="ibo", inference="asymptotic")
    assert model.regressors == ["lry", "rises(ibo)", "falls(ibo)"]
    assert model.symmetry[0].long_run.statistic == pytest.approx(5.85578, rel=1e-5)


@pytest.mark.parametrize("orders", [[1, 2], [1.5, 1, 1, 1], -1, "best"])
def test_bad_orders_are_refused(danish, orders):
    with pytest.raises(coint.UsageError, match="orders"):
        coint.ardl(danish, orders=orders)


def test_threshold_gives_numpys_figures():
    yields = pd.read_csv(DATA / "us_treasury_monthly.csv", index_col=0, parse_dates=True)[["10Y", "1Y"]]
    found = coint.threshold(yields, rank=1, lags=2, draws=99)
    assert found.test.statistic == pytest.approx(28.950574273645675)
    assert found.threshold == pytest.approx(-0.2952536126202201)
    assert found.regimes[0].alpha[:, 0] == pytest.approx([0.4650657899, 1.2981834518])
    assert (found.table("series")["regime"] == "lower").sum() == 46
