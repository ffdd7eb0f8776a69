"""Cointegration tests that hold at any number of series, and canonical correlation analysis.

Every function takes a pandas or polars frame or a NumPy array, with a row for each date:

    >>> import coint
    >>> coint.rank(coint.simulate(series=4, rank=2)).rank
    2

Names and defaults are those of the command line.
"""

from . import laws, results
from ._call import DataOptions, ModelOptions
from ._commands.ardl import ardl
from ._commands.cca import cca, sensitivity
from ._commands.models import apply, report, var, vecm
from ._commands.panel import panel
from ._commands.rank import rank
from ._commands.screen import rolling, scan
from ._commands.simulate import simulate
from ._commands.single_equation import engle_granger, unit_root
from ._commands.stability import stability
from ._commands.threshold import threshold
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
    "apply",
    "ardl",
    "cca",
    "engle_granger",
    "laws",
    "panel",
    "rank",
    "read",
    "report",
    "results",
    "rolling",
    "scan",
    "sensitivity",
    "simulate",
    "stability",
    "threshold",
    "unit_root",
    "var",
    "vecm",
]
