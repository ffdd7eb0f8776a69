"""Cointegration tests that hold at any number of series, and canonical correlation analysis.

Every function takes a pandas or polars frame or a NumPy array, with a row for each date:

    >>> import coint
    >>> coint.rank(coint.simulate(series=4, rank=2)).rank
    2

Names and defaults are those of the command line.
"""

from . import laws, results
from ._call import DataOptions, ModelOptions
from ._commands import cca, engle_granger, rank, report, rolling, scan, sensitivity, simulate, unit_root, var, vecm
from ._data import Panel
from ._errors import CointWarning, InputError, UsageError
from ._native import VERSION as __version__
from ._read import read

__all__ = [
    "CointWarning",
    "DataOptions",
    "InputError",
    "ModelOptions",
    "Panel",
    "UsageError",
    "__version__",
    "cca",
    "engle_granger",
    "laws",
    "rank",
    "read",
    "report",
    "results",
    "rolling",
    "scan",
    "sensitivity",
    "simulate",
    "unit_root",
    "var",
    "vecm",
]
