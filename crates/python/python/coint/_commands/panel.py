"""Panels of countries or firms."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import results
from .._call import DataOptions, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


def panel(data: Any, **options: Unpack[DataOptions]) -> results.Units:
    """Not built yet."""
    return results.Units(analyse("panel", locals()))
