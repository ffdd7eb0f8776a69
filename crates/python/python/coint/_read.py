"""Files to a panel."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._call import DataOptions, call, plain
from ._data import Panel, buffers
from ._errors import CointWarning

if TYPE_CHECKING:
    from typing_extensions import Unpack


def read(
    source: Any,
    *,
    align: bool = True,
    header_row: int | Sequence[int] | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    **options: Unpack[DataOptions],
) -> Panel:
    """Reads files as the command line does, and joins their series on their dates.

    Args:
        source: A path, a pattern such as "prices/*.csv", or a list of them. A frame gives the panel that the other
            functions would see in it.
        align: Keep the dates that all series cover. Otherwise each keeps its own, with NaN elsewhere, as suits `scan`.
        header_row: The line or lines of the header, counted from 1; 0 if there is none.
        delimiter: What separates the cells: one character, "tab" or "space".
        encoding: The encoding of text that is not UTF-8, such as "windows-1252".
        sheet: The sheet of a workbook, or the file in a zip archive.
        **options: See `DataOptions`.
    """
    if unknown := options.keys() - DataOptions.__annotations__.keys():
        raise TypeError(f"read() got an unexpected keyword argument {min(unknown)!r}")
    rows = None if header_row is None else np.atleast_1d(header_row)
    stated = plain({**options, "header_row": rows, "delimiter": delimiter, "encoding": encoding, "sheet": sheet})
    paths = list(source) if isinstance(source, list | tuple) or hasattr(source, "__next__") else [source]
    are_paths = all(isinstance(path, str | os.PathLike) for path in paths)
    data = (paths, stated) if are_paths else (*buffers(source), stated)
    names, dates, offsets, values, notes = call(lambda work: _native.read(data, align, work), stated)
    for note in notes:
        warnings.warn(note, CointWarning, stacklevel=2)
    return Panel(
        names,
        None if dates is None else np.frombuffer(dates, "datetime64[us]"),
        np.frombuffer(values).reshape(len(names), -1).T,
        None if offsets is None else np.frombuffer(offsets, np.int64),
    )
