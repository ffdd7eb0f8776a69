"""Canonical correlations."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from typing import Any

from .. import _native
from .._call import call, plain, warned
from .._data import buffers
from .._result import Array, Part, Result
from ._common import Note, OfData, Sample, Test


class Side(Part):
    """One block of a canonical correlation analysis, with a column for each pair."""

    columns: list[str]
    weights: Array
    loadings: Array
    condition: list[float | None] | None


class Wilks(Part):
    """Wilks' test that the correlations from one on are zero."""

    lambda_: float
    p_value: float


class Signal(Part):
    """A correlation that stands clear of the noise, with its bias removed."""

    correlation: float
    sample_correlation: float
    left_angle: float
    right_angle: float


class Scores(Result):
    """The canonical variables on some rows, with a column for each pair."""

    dates: list[str | int]
    left: Array
    right: Array


class Cca(OfData):
    """The result of `coint.cca`."""

    correlations: Array
    associations: Array
    covariances: Array
    angles: Array
    left: Side
    right: Side
    penalty: Array | None
    cross_validated_correlation: float | None
    whitened_cross_covariance: Array | None
    joint_determinant: float | None
    largest_root: Test | None
    largest_root_gaussian: dict[str, float | None] | None
    wilks: list[Wilks] | None
    pillai: Test | None
    hotelling_lawley: Test | None
    signals: list[Signal]
    detectable_correlation: float | None

    def __init__(self, outcome: _native.Outcome, again: Callable[[], Cca], options: Mapping[str, Any]) -> None:
        super().__init__(outcome)
        self.__dict__.update(_model=outcome, _again=again, _options=plain(options))

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_model": None}

    def score(self, data: Any) -> Scores:
        """The scores of any rows with the same columns, centred and scaled as the fitted rows were."""
        state = self.__dict__
        # A pickle holds the data and the settings in place of the model, and they give the same one again.
        if state["_model"] is None:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                state["_model"] = state["_again"]()._outcome
        source = (*buffers(data), state["_options"])
        return Scores(warned(call(lambda work: state["_model"].score(source, work), state["_options"]), 2))


class Subset(Part):
    """Some inputs, and their kernel correlation with the outputs."""

    inputs: list[str]
    association: float


class Sensitivity(Result):
    """The result of `coint.sensitivity`; `subsets` are by size and then by position."""

    subsets: list[Subset]
    outputs: list[str]
    sample: Sample
    warnings: list[Note]
