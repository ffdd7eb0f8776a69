"""The results of the analyses. Attributes are the keys of the command line's JSON, with matrices as arrays.

Dates are ISO text, or row numbers from 1 for data without dates.
"""

from .._result import Plot as Plot
from .._result import Result as Result
from ._extended import Cca as Cca
from ._extended import Saveable as Saveable
from ._extended import Scan as Scan
from ._extended import Study as Study
from ._extended import Vecm as Vecm
from ._generated import *  # noqa: F403
