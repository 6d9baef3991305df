"""What values the ints of a function can take."""

from .analysis import Loop as Loop
from .analysis import Ranges as Ranges
from .atoms import emit_extent as emit_extent
from .polynomial import Polynomial as Polynomial
from .prover import Condition as Condition
from .prover import all_of as all_of
from .prover import emit_condition as emit_condition
from .prover import emit_polynomial as emit_polynomial
