"""The results of the analyses. Attributes are the keys of the command line's JSON, with matrices as arrays.

Dates are ISO text, or row numbers from 1 for data without dates.
"""

from .._result import Plot, Result
from ._cca import Cca, Scores, Sensitivity, Side, Signal, Subset, Wilks
from ._common import LagChoice, Model, Note, Sample, Test
from ._models import (
    Band,
    Bands,
    Diagnostics,
    Forecast,
    Granger,
    LagSelection,
    PriceShare,
    Restriction,
    SeriesTests,
    Study,
    Var,
    Vecm,
)
from ._rank import Bootstrap, HighDim, Johansen, Placebo, Rank, RankHypothesis, Wachter
from ._screen import Basket, Holdout, Rolling, Scan, Window
from ._unit_root import Coefficients, EngleGranger, SeriesRoots, UnitRoots

__all__ = [
    "Band",
    "Bands",
    "Basket",
    "Bootstrap",
    "Cca",
    "Coefficients",
    "Diagnostics",
    "EngleGranger",
    "Forecast",
    "Granger",
    "HighDim",
    "Holdout",
    "Johansen",
    "LagChoice",
    "LagSelection",
    "Model",
    "Note",
    "Placebo",
    "Plot",
    "PriceShare",
    "Rank",
    "RankHypothesis",
    "Restriction",
    "Result",
    "Rolling",
    "Sample",
    "Scan",
    "Scores",
    "Sensitivity",
    "SeriesRoots",
    "SeriesTests",
    "Side",
    "Signal",
    "Study",
    "Subset",
    "Test",
    "UnitRoots",
    "Var",
    "Vecm",
    "Wachter",
    "Wilks",
    "Window",
]
