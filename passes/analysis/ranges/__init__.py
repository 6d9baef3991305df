"""Range analysis: which values the ints of a function can take."""

from .analysis import Loop as Loop
from .analysis import Ranges as Ranges
from .prover import Condition as Condition
from .prover import all_of as all_of
