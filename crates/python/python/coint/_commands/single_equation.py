"""Unit roots and cointegrating regressions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from .. import results
from .._call import DataOptions, Inference, Terms, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


def unit_root(
    data: Any,
    *,
    trend: Terms = "constant",
    breaks: Literal["unknown"] | None = None,
    shift: Literal["level", "trend", "both"] | None = None,
    diff_lags: int | None = None,
    bandwidth: int | None = None,
    level: float = 0.05,
    inference: Inference = "bootstrap",
    draws: int | None = None,
    **options: Unpack[DataOptions],
) -> results.UnitRoots:
    """Tests each series by ADF, DF-GLS, Phillips-Perron and KPSS, and states its order of integration.

    Args:
        breaks: "unknown" adds Zivot and Andrews's test, which searches for the date of one break.
        shift: What changes at that break. By default, the level.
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
    breaks: Literal["unknown"] | None = None,
    shift: Literal["level", "trend", "both", "regime"] | None = None,
    diff_lags: int | None = None,
    bandwidth: int | None = None,
    leads: int | None = None,
    level: float = 0.05,
    inference: Inference = "bootstrap",
    draws: int | None = None,
    **options: Unpack[DataOptions],
) -> results.EngleGranger:
    """Regresses the first series on the others by OLS, DOLS (with `leads` leads and lags) and FMOLS, and tests it.

    The result has the dated `spread`, `z` and `fitted`, which `table("series")` gives as a frame.

    Args:
        breaks: "unknown" makes it Gregory and Hansen's test, which searches for the date of one break.
        shift: What changes at that break. By default, the level; "regime" adds the slopes.
        **options: See `DataOptions`.
    """
    return results.EngleGranger(analyse("engle_granger", locals()))
