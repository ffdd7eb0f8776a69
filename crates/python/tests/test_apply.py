import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coint

DATA = Path(__file__).parents[3] / "data"


@pytest.fixture(scope="module")
def prices():
    return np.exp(coint.simulate(series=3, rank=1, rows=400).to_pandas() / 50)


def test_the_series_of_a_model_are_frames_on_the_index_of_the_data(prices):
    model = coint.vecm(prices, log=True, rank=1, lags=2, draws=0)
    spreads, residuals = model.frame("spreads"), model.frame("residuals")
    assert spreads.index.equals(prices.index) and list(residuals) == list(prices)
    np.testing.assert_allclose(spreads, np.log(prices) @ model.beta, atol=1e-12)
    np.testing.assert_allclose(model.frame("fitted") + residuals, np.log(prices)[2:], atol=1e-12)
    with pytest.raises(coint.UsageError, match="no dates"):
        model.frame("beta")


def test_a_model_keeps_its_preparation_in_a_file_and_in_a_pickle(prices, tmp_path):
    options = dict(define="ratio = y1 / y2", columns=["ratio", "y3"], log=True)
    model = coint.vecm(prices[:300], rank=1, draws=0, **options)
    model.save(tmp_path / "model.json")
    expected = np.log(pd.DataFrame({"ratio": prices.y1 / prices.y2, "y3": prices.y3})[300:]) @ model.beta
    for source in (model, pickle.loads(pickle.dumps(model)), tmp_path / "model.json"):
        today = coint.apply(prices[300:], model=source)
        np.testing.assert_allclose(today.spreads, expected, atol=1e-12)
        assert today.frame("z").index.equals(prices.index[300:]) and today.relations[0].new_rows == 100
    with pytest.raises(coint.InputError, match="not a model that coint saved"):
        coint.apply(prices, model=DATA / "danish_money.csv")


def test_the_baskets_of_a_scan_go_on(prices):
    found = coint.scan(prices[:300], log=True, top=2, draws=19)
    np.testing.assert_allclose(found.apply(prices).z[:300], found.frame("z"), atol=1e-8)


def test_a_path_is_the_same_typed_or_as_rows(prices):
    options = dict(log=True, rank=1, lags=2, draws=0, horizon=3)
    typed = coint.vecm(prices[:397], path={"y3": prices.y3[397:], "y2": [None, 1.1]}, **options)
    rows = prices.copy()
    rows.iloc[397:, :2] = np.nan
    rows.iloc[398, 1] = 1.1
    with pytest.warns(coint.CointWarning):
        given = coint.vecm(rows, **options)
    np.testing.assert_allclose(typed.forecast.mean, given.forecast.mean, atol=1e-12)
    assert given.forecast.given == ["y2", "y3"]
    assert given.forecast.mean[2, 2] == pytest.approx(np.log(prices.y3.iloc[399]))


def test_structural_shocks_and_a_holdout(prices):
    zeros = ["long_run[*,1] = 0", "long_run[y2,3] = 0"]
    model = coint.vecm(prices, log=True, rank=1, restrict=zeros, holdout=True, draws=39)
    np.testing.assert_allclose(model.structural.impact @ model.structural.impact.T, model.sigma, atol=1e-12)
    assert model.holdout.rows == 120 and model.holdout.relations[0].alarm is None
