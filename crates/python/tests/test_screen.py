"""Scans and windows, as frames."""

import numpy as np
import pandas as pd
import pytest

import coint


@pytest.fixture(scope="module")
def market():
    """Twelve walks, of which `a` follows `b` and `c` follows `d` + `e`."""
    rng = np.random.default_rng(1)
    levels = 100 + rng.standard_normal((600, 12)).cumsum(0)
    levels[:, 0] = levels[:, 1] + 0.5 * rng.standard_normal(600)
    levels[:, 2] = levels[:, 3] + levels[:, 4] + 0.5 * rng.standard_normal(600)
    return pd.DataFrame(levels, pd.date_range("2020-01-01", periods=600), list("abcdefghijkl"))


def test_a_range_of_sizes_finds_each_relation_once(market):
    found = coint.scan(market, size=(2, 4), draws=19)
    assert sorted(basket.columns for basket in found.baskets[:2]) == [["a", "b"], ["c", "d", "e"]]
    for same in ({"size": "2..4"}, {"size": range(2, 5)}, {"size": 2, "max_size": 4}):
        assert coint.scan(market, draws=19, **same).to_dict() == found.to_dict()


@pytest.mark.parametrize("options", [{"size": "2-4"}, {"half_life": 30}, {"half_life": (30, 2)}, {"cost": 0.001}])
def test_bad_options_are_refused(market, options):
    with pytest.raises(coint.UsageError):
        coint.scan(market, **options)


def test_the_frame_has_the_legs_and_the_holdout(market):
    found = coint.scan(market, top=3, holdout=0.3, draws=19)
    best = found.table().iloc[0]
    assert (best["member 1"], best["member 2"], best["holdout rows"]) == ("a", "b", 180)
    assert best["weight 2"] == found.baskets[0].weights[1]


def test_spreads_and_z_scores_are_dated(market):
    found = coint.scan(market, top=2, draws=19)
    spreads, z, best = found.table("spreads"), found.table("z"), found.baskets[0]
    assert list(spreads.index) == list(market.index)
    np.testing.assert_allclose(spreads.iloc[:, 1], market[best.columns] @ best.weights, atol=1e-10)
    assert z.iloc[-1, 1] == best.z_score


def test_filters_hold_for_every_basket(market):
    found = coint.scan(market, half_life=(2, 60), opposite_signs=True, max_weight=3, draws=19)
    assert found.baskets
    assert all(2 <= basket.half_life <= 60 and -3 <= basket.weights[1] <= -1 / 3 for basket in found.baskets)


def test_a_delisted_basket_stays_in_the_holdout(market):
    ended = market.assign(a=market["a"].where(np.arange(600) < 430))
    best = coint.scan(ended, holdout=0.3, draws=19).baskets[0]
    assert (best.delisted.columns, best.z_score, best.holdout.rows, best.holdout.p_value) == (["a"], None, 10, None)


def test_a_walk_sees_no_later_rows(market):
    whole, early = (coint.scan(rows, walk_forward=True, window=200, top=1, draws=19) for rows in (market, market[:400]))
    assert [step.to_dict() for step in early.walk.steps] == [step.to_dict() for step in whole.walk.steps[:2]]
    assert whole.walk.picked.stationary == len(whole.table("steps")) == 4


def test_windows_have_a_hedge_ratio_with_its_band(market):
    found = coint.rolling(market, columns=["a", "b"], window=300, step=100, method="johansen")
    table = found.table()
    assert ((table["lower b"] < table["hedge b"]) & (table["hedge b"] < table["upper b"])).all()
    np.testing.assert_allclose(table["hedge b"], 1, atol=0.05)
    assert list(table["z"]) == [window.z_score for window in found.windows]
    assert "hedge" in found.figures
