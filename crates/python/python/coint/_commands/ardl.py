"""The ARDL model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import results
from .._call import DataOptions, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


def ardl(data: Any, **options: Unpack[DataOptions]) -> results.Ardl:
    """Not built yet."""
    return results.Ardl(analyse("ardl", locals()))
