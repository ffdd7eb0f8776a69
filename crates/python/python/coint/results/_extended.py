"""The results that do more than show their fields."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from typing import Any

from .. import _native
from .._call import call, plain, warned
from .._data import buffers
from .._index import index_of
from .._result import Result
from ._generated import CcaFields, Scores, StudyFields


class Cca(CcaFields, Result):
    """A canonical correlation analysis."""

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
        outcome = call(lambda work: state["_model"].score(source, work), state["_options"])
        outcome.index = index_of(data)
        return Scores(warned(outcome, 2))


class Study(StudyFields, Result):
    """A whole study."""

    html: str
    """The study as one self-contained page."""

    def __init__(self, outcome: _native.Outcome) -> None:
        super().__init__(outcome)
        self.__dict__["html"] = outcome.page()
