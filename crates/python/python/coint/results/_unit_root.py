"""Single series and single equations."""

from __future__ import annotations

from .._result import Array, Part
from ._common import OfData, Test


class SeriesRoots(Part):
    """The unit-root tests of one series."""

    name: str
    adf: Test
    df_gls: Test
    phillips_perron: Test
    kpss: Test
    diff_lags: int
    phillips_perron_bandwidth: int
    kpss_bandwidth: int


class UnitRoots(OfData):
    """The result of `coint.unit_root`."""

    series: list[SeriesRoots]
    trend: str


class Coefficients(Part):
    """The estimates of a cointegrating regression."""

    slopes: Array
    standard_errors: Array
    deterministic: Array


class EngleGranger(OfData):
    """The result of `coint.engle_granger`."""

    test: Test
    phillips_ouliaris: Test
    ols: Coefficients
    dols: Coefficients
    fmols: Coefficients
    diff_lags: int
    bandwidth: int
    leads: int
    trend: str
