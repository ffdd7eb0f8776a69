"""Constancy of a VECM."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import results
from .._call import DataOptions, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


def stability(data: Any, **options: Unpack[DataOptions]) -> results.Stability:
    """Not built yet."""
    return results.Stability(analyse("stability", locals()))
