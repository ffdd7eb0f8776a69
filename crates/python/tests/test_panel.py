"""Panels of countries, from every shape of frame."""

import inspect
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import coint

FILE = Path(__file__).parents[3] / "data/exchange_rate_panel.csv"
QUICK = {"columns": ["rate", "money", "output"], "lags": 3, "draws": 19}


@pytest.fixture
def rates():
    return pd.read_csv(FILE, parse_dates=["date"])


def test_every_shape_of_frame_gives_the_same_findings(rates):
    indexed = rates.set_index(["country", "date"])
    counted = rates.assign(country=rates.country.factorize()[0], date=rates.groupby("country").cumcount())
    frames = [
        (rates, "country"),
        (rates.sample(frac=1, random_state=1), "country"),
        (rates.astype({"country": "category"}), None),
        (indexed, None),
        (indexed.swaplevel().sort_index(), "country"),
        (indexed.rename_axis([None, None]), None),
        (rates.assign(date=rates.date.dt.to_period("M")).set_index(["country", "date"]), None),
        (counted.set_index(["country", "date"]).rename_axis(["firm", "t"]), None),
        (rates.melt(["date", "country"]), "country"),
        (pl.read_csv(FILE), "country"),
    ]
    for frame, by in frames:
        found = coint.panel(frame, by=by, **QUICK)
        assert len(found.units) == 19
        assert found.cointegration.test.statistic == pytest.approx(-7.59937127)
        np.testing.assert_allclose(found.pmg.slopes, [0.466782, -1.751260], atol=1e-5)


def test_changes_stay_within_each_unit(rates):
    defined = coint.panel(rates, define="growth = diff(output)", columns="growth", from_="1995-02", draws=19)
    by_hand = rates.assign(growth=rates.groupby("country").output.diff()).dropna()
    assert defined.unit_roots[0].to_dict() == coint.panel(by_hand, columns="growth", draws=19).unit_roots[0].to_dict()
    assert defined.cointegration is None


def test_a_short_unit_is_left_out_by_name(rates):
    with pytest.warns(coint.CointWarning, match="left out `Japan`"):
        found = coint.panel(rates[(rates.country != "Japan") | (rates.date < "1995-09")], **QUICK)
    assert found.skipped == ["Japan"]
    assert len(pickle.loads(pickle.dumps(found)).table("units")) == 18


def test_data_without_units_is_refused(rates):
    with pytest.raises(coint.InputError, match="no column that tells units apart"):
        coint.panel(rates.pivot(index="date", columns="country", values="rate"))
    with pytest.raises(coint.InputError, match="only `Japan`"):
        coint.panel(rates[rates.country == "Japan"], by="country")


def test_the_keywords_are_those_of_the_rust_request():
    parameters = inspect.signature(coint.panel).parameters
    own = {key: given.default for key, given in parameters.items() if given.kind is given.KEYWORD_ONLY}
    assert own == coint._native.completed({"panel": {}})["panel"]
