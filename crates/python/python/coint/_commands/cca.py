"""Canonical correlations."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .. import results
from .._call import DataOptions, Names, analyse
from .._data import matrix
from .._errors import UsageError

if TYPE_CHECKING:
    from typing_extensions import Unpack


def cca(
    data: Any,
    *,
    left: Names,
    right: Names,
    given: Names = (),
    method: Literal["classical", "ridge", "pls", "sparse", "kernel"] = "classical",
    returns: bool = False,
    standardize: bool = False,
    penalty: float | Sequence[float] | None = None,
    smooth: bool = False,
    components: int | None = None,
    kernel: Literal["linear", "polynomial", "gaussian"] | None = None,
    degree: int | None = None,
    covariance: bool = False,
    observations: int | None = None,
    draws: int | None = None,
    level: float = 0.05,
    **options: Unpack[DataOptions],
) -> results.Cca:
    """Finds the combinations of two blocks of columns that move together.

    Args:
        given: Columns to regress out of both blocks.
        returns: Turn prices into log returns first.
        penalty: For each block, the ridge term or the L1 bound. By default it is cross-validated.
        smooth: With ridge, make the weights of ordered columns smooth.
        covariance: `data` is a covariance matrix, of so many `observations` if the tests are wanted.
        draws: Exactly so many for the p-value; 0 skips all simulation.
        **options: See `DataOptions`.
    """
    penalty = None if penalty is None else np.broadcast_to(penalty, 2).astype(float).tolist()
    arguments = dict(locals())
    if covariance:
        names, values = matrix(data)
        outcome = analyse("covariance", arguments | {"data": np.empty((0, 0)), "names": names, "matrix": values})
    elif observations is None:
        outcome = analyse("cca", arguments)
    else:
        raise UsageError("observations= is the number of rows behind a covariance matrix", "give covariance=True")
    again = partial(cca, **(arguments.pop("options") | arguments | {"draws": 0}))
    return results.Cca(outcome, again, options)


def sensitivity(
    data: Any,
    *,
    inputs: Names,
    outputs: Names,
    degree: int = 2,
    max_size: int | None = None,
    **options: Unpack[DataOptions],
) -> results.Sensitivity:
    """Ranks subsets of a model's `inputs`, of up to `max_size`, by their kernel correlation with its `outputs`."""
    return results.Sensitivity(analyse("sensitivity", locals()))
