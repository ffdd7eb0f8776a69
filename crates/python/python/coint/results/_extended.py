"""The results that do more than show their fields."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from os import PathLike
from typing import Any

from .. import _native
from .._call import call, plain, warned
from .._data import buffers
from .._errors import InputError, UsageError
from .._index import index_of
from .._result import Result
from ._generated import Applied, CcaFields, ScanFields, Scores, StudyFields, VecmFields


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


class Saveable(Result):
    """A result whose model can be stored, and followed on new rows."""

    @cached_property
    def _saved(self) -> str:
        return self._outcome.saved(self._outcome.options)

    def __getstate__(self) -> dict[str, Any]:
        # A scan may list no basket, and is to be pickled all the same.
        with suppress(UsageError, InputError):
            self.to_json()
        return super().__getstate__()

    def to_json(self) -> str:
        """The text of the file that `save` writes."""
        return self._saved

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a small file for `coint.apply`, which later versions of coint read too."""
        _native.save_model(self.to_json(), path)

    def apply(self, data: Any, **options: Any) -> Applied:
        """The spreads, z-scores, alarm and forecasts on other rows. The options are those of `coint.apply`."""
        from .._commands.models import apply

        return apply(data, model=self, **options)


class Vecm(VecmFields, Saveable):
    """A vector error-correction model. Each relation is a column of `beta`, whose rows are `beta_names`."""


class Scan(ScanFields, Saveable):
    """The strongest baskets of a scan."""


class Study(StudyFields, Saveable):
    """A whole study."""

    html: str
    """The study as one self-contained page."""

    def __init__(self, outcome: _native.Outcome) -> None:
        super().__init__(outcome)
        self.__dict__["html"] = outcome.page()
