"""Frames follow the rules of files, and results come back on the caller's index."""

import datetime
import decimal
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest

import coint

ROOT = Path(__file__).parents[3]
LAYOUTS = ROOT / "crates/io/tests/layouts"


@pytest.fixture
def prices():
    values = 100 + np.random.default_rng(1).normal(size=(120, 3)).cumsum(axis=0)
    return pd.DataFrame(values, pd.bdate_range("2021-03-01", periods=120, name="date"), ["A", "B", "C"])


def assert_reads_as(data, expected, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", coint.CointWarning)
        panel = coint.read(data, **options)
    assert panel.columns == list(expected)
    np.testing.assert_array_equal(panel.dates, expected.index.to_numpy())
    np.testing.assert_allclose(panel.values, expected, rtol=1e-12)


def test_every_shape_of_frame_gives_the_same_panel(prices, tmp_path):
    fields = pd.concat({"Close": prices, "High": prices + 1, "Open": prices - 1, "Volume": prices * 9}, axis=1)
    long = prices.reset_index().melt("date", var_name="ticker", value_name="price")
    frames = [
        fields,
        fields.swaplevel(axis=1).sort_index(axis=1),
        fields.reset_index(),
        long,
        long.astype({"ticker": "category"}).set_index(["ticker", "date"]),
        prices.tz_localize("Australia/Sydney"),
        prices.tz_localize(datetime.timezone(datetime.timedelta(hours=5, minutes=30))),
        prices.set_axis(prices.index.date),
        prices.set_axis(prices.index.strftime("%d/%m/%Y")),
        prices.set_axis(prices.index.strftime("%Y-%m-%d 00:00:00+09:00")),
        prices.to_period("D"),
        prices.assign(odd=[[1, 2]] * 120, wait=pd.Timedelta("1s")),
        prices.set_axis(prices.index.strftime("%Y-%m-%d")).T,
    ]
    for frame in frames:
        assert_reads_as(frame, prices)
        frame.to_parquet(tmp_path / "frame.parquet")
        assert_reads_as(tmp_path / "frame.parquet", prices)
        pyarrow.feather.write_feather(pa.Table.from_pandas(frame), tmp_path / "frame.arrow")
        assert_reads_as(tmp_path / "frame.arrow", prices)
    others = [
        pl.from_pandas(long),
        long.convert_dtypes(dtype_backend="pyarrow"),
        prices.set_axis(prices.index.tz_localize("Asia/Tokyo").astype(object)),
        prices.map(decimal.Decimal),
        prices.T,
    ]
    for frame in others:
        assert_reads_as(frame, prices)
    assert_reads_as(fields, prices - 1, field="open")


@pytest.mark.parametrize("frequency", ["Y", "Y-JUN", "Q", "Q-MAR", "M", "W", "W-FRI", "h"])
def test_stored_periods_start_when_pandas_says(prices, frequency, tmp_path):
    frame = prices.set_axis(pd.period_range("1968-01-01", periods=120, freq=frequency))
    frame.to_parquet(tmp_path / "periods.parquet")
    for data in (frame, tmp_path / "periods.parquet"):
        assert_reads_as(data, frame.to_timestamp())


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_files_keep_their_dates_and_labels(prices, version, tmp_path):
    monthly = prices.set_axis(pd.date_range("1955-01-01", periods=120, freq="MS", name="date"))
    for frame, kind in ((prices, "td"), (monthly, "tm")):
        long = frame.reset_index().melt("date", var_name="land", value_name="gdp").astype({"land": "category"})
        long.to_stata(tmp_path / "panel.dta", convert_dates={"date": kind}, version=version)
        assert_reads_as(tmp_path / "panel.dta", frame)


def test_a_typed_number_is_never_parsed_again(prices):
    mixed = pd.DataFrame({"a": [1.234, "1,24", 1.25]}, prices.index[:3])
    assert coint.read(mixed).values[:, 0].tolist() == [1.234, 1.24, 1.25]


def test_read_has_the_options_of_the_command_line():
    file = ROOT / "data/us_treasury_monthly.csv"
    yields = pd.read_csv(file, index_col=0, parse_dates=True)
    expected = (yields["10Y"] - yields["3M"]).diff()["2000":"2001"].to_frame("change")
    options = {"define": "change = diff(10Y - 3M)", "columns": "change", "from_": 2000, "to": 2001}
    assert_reads_as(file, expected, header_row=1, **options)
    assert_reads_as(yields, expected, **options)
    assert coint.unit_root(yields, **options | {"to": 2020}).sample.columns == ["change"]
    uneven = coint.read(str(LAYOUTS / "missing-marks.xl*"), align=False)
    assert np.isnan(uneven.values).sum(axis=0).tolist() == [1, 9]
    with pytest.raises(coint.InputError, match="na=-99.99"):
        coint.read(LAYOUTS / "sentinel.csv")
    assert coint.read(np.eye(3)).dates is None


def test_ticks_keep_their_zone():
    times = pd.to_datetime(["09:30:00.2", "09:30:00.2", "09:30:00.7", "09:30:02.5"], format="%H:%M:%S.%f")
    times = (times + (pd.Timestamp("2024-03-11") - times[0].normalize())).tz_localize("America/New_York")
    ticks = pd.DataFrame({"venue": ["a", "a", "b", "a"], "price": [1.0, 2.0, 5.0, 3.0]}, times)
    frame = coint.read(ticks, resample="1s").to_pandas()
    assert frame.to_dict("list") == {"a": [2, 2, 3], "b": [5, 5, 5]}
    assert str(frame.index[0]) == "2024-03-11 09:30:00-04:00"


INDEXES = [
    pd.date_range("2021-03-13", periods=120, freq="h", tz="America/New_York"),
    pd.date_range("2021-01-13", periods=120, freq="h", tz="Europe/London"),
    pd.date_range("2021-03-01 16:00", periods=120, freq="D", tz="Australia/Sydney"),
    pd.date_range("2021-03-01", periods=120, freq="D"),
    pd.period_range("1990", periods=120, freq="Q"),
    pd.Index(range(1900, 2020), name="year"),
    pd.RangeIndex(120),
    pd.Index([f"run {row}" for row in range(120)]),
]


@pytest.mark.parametrize("index", INDEXES, ids=lambda index: str(index[0]))
@pytest.mark.filterwarnings("ignore::coint.CointWarning")
def test_results_come_back_on_the_callers_index(prices, index):
    frame = prices.set_axis(index)
    scores = coint.cca(frame, left="A", right=["B", "C"], draws=0).score(frame)
    for result in (scores, pickle.loads(pickle.dumps(scores))):
        assert result.table().index.equals(index) and result.table().index.dtype == index.dtype
    windows = coint.rolling(frame, window=100, step=20, method="johansen", lags=1)
    assert windows.table().index.equals(index[[99, 119]])


def test_typed_dates_are_in_local_time(prices):
    frame = prices.set_axis(pd.date_range("2021-03-01", periods=120, freq="h", tz="Asia/Tokyo"))
    assert len(coint.read(frame, to="2021-03-02").values) == 48
    assert len(coint.read(frame, to=frame.index[9]).values) == 10
    assert coint.read(frame, resample="daily").values[0].tolist() == frame.iloc[23].tolist()


def test_a_forecast_continues_the_callers_index(prices):
    frame = prices.set_axis(pd.date_range("2021-03-01", periods=120, freq="D", tz="Asia/Tokyo"))
    forecast = coint.var(frame, lags=1, horizon=2, draws=0).table("forecast")
    assert forecast.index.unique().tolist() == [frame.index[-1] + pd.Timedelta(days=days) for days in (1, 2)]
