"""Panels from a stated model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .._call import call, plain
from .._data import Panel

if TYPE_CHECKING:
    pass


def simulate(
    *,
    series: int = 3,
    rows: int = 500,
    rank: int = 0,
    adjustment: float = 0.2,
    beta: ArrayLike | None = None,
    alpha: ArrayLike | None = None,
    momentum: float = 0.0,
    gamma: ArrayLike | None = None,
    drift: float = 0.0,
    correlation: float = 0.0,
    errors: Literal["gaussian", "t", "garch", "break"] = "gaussian",
    seed: int = 1,
) -> Panel:
    """Draws a dated panel from a stated VECM.

    Args:
        rank: The number of relations. By default relation i is series i less the last series.
        adjustment: The share of relation i that series i closes each day.
        beta: The relations, one in each column, as a fitted model has them.
        alpha: Their loadings, likewise.
        momentum: The autocorrelation of every series' changes, unless `gamma` gives the short-run matrices.
    """

    def columns(matrix: ArrayLike | None) -> Any:
        return None if matrix is None else np.atleast_2d(np.asarray(matrix, float).T)

    options = dict(
        series=series, rows=rows, rank=rank, adjustment=adjustment, beta=columns(beta), alpha=columns(alpha),
        momentum=momentum, gamma=None if gamma is None else np.asarray(gamma, float).reshape(-1, series * series),
        drift=drift, correlation=correlation, errors=errors, seed=seed,
    )  # fmt: skip
    names, dates, values = call(lambda _: _native.simulate(plain(options)), {})
    return Panel(names, np.frombuffer(dates, "datetime64[us]"), np.frombuffer(values).reshape(series, rows).T)
