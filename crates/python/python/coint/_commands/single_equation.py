"""Unit roots and cointegrating regressions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import results
from .._call import DataOptions, Inference, Terms, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


def unit_root(
    data: Any,
    *,
    trend: Terms = "constant",
    diff_lags: int | None = None,
    bandwidth: int | None = None,
    level: float = 0.05,
    inference: Inference = "bootstrap",
    draws: int | None = None,
    **options: Unpack[DataOptions],
) -> results.UnitRoots:
    """Tests each series by ADF, DF-GLS, Phillips-Perron and KPSS, and states its order of integration.

    Args:
        diff_lags: The lagged changes in the regression. By default, by the modified AIC.
        bandwidth: That of the Bartlett kernel. By default, by Newey and West's rule.
        inference: "asymptotic" gives the textbook p-values, with lags by AIC.
        **options: See `DataOptions`.
    """
    return results.UnitRoots(analyse("unit_root", locals()))


def engle_granger(
    data: Any,
    *,
    trend: Terms = "constant",
    diff_lags: int | None = None,
    bandwidth: int | None = None,
    leads: int | None = None,
    level: float = 0.05,
    inference: Inference = "bootstrap",
    draws: int | None = None,
    **options: Unpack[DataOptions],
) -> results.EngleGranger:
    """Regresses the first series on the others by OLS, DOLS (with `leads` leads and lags) and FMOLS, and tests it."""
    return results.EngleGranger(analyse("engle_granger", locals()))
