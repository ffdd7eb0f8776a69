"""Panels of countries or firms."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import results
from .._call import DataOptions, Lags, Terms, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


def panel(
    data: Any,
    *,
    by: str | None = None,
    lags: Lags = "auto",
    trend: Terms = "constant",
    bandwidth: int | None = None,
    level: float = 0.05,
    draws: int | None = None,
    **options: Unpack[DataOptions],
) -> results.Units:
    """Tests for unit roots and cointegration across units, and estimates the first variable's slopes on the others.

    Args:
        data: A long table with a row for each unit and date, or a frame whose index has these two levels.
        by: The column or level that names the units. By default, the only one that could.
        lags: The order in levels of every unit's model, or the rule that chooses it.
        bandwidth: That of the Bartlett kernel in Pedroni's and Westerlund's statistics.
        level: That of the tests and intervals, and the rate of false discoveries among the units.
        draws: Exactly so many in each bootstrap.
        **options: See `DataOptions`. They hold within each unit, so `lag` and `diff` never reach into another.
    """
    return results.Units(analyse("panel", locals()))
