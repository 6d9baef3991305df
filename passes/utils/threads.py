"""How the passes before and after `thread-loops` keep a loop's claim to threads."""

from xdsl.dialects import scf
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.builder import for_each
from ...dialects.expr import Expr
from ...dialects.tir.constant import constant_int
from .building import before, inline, owner_of, replace
from .marks import INDEPENDENT, UNEVEN, mark


def offer_to_threads(loop: Operation, work: Expr | None = None) -> None:
    """Tells `thread-loops` that a new `tir.for` is independent, and perhaps how many ops it runs.

    A pass needs this only if it makes a loop in which dependence analysis could not see that.
    """
    mark(loop, INDEPENDENT)
    if work is not None:
        loop.operands = [*loop.operands[:2], work.value]


def thread_whole_steps(loop: Operation, steps: Operation | None) -> None:
    """If `loop` is threaded, makes `steps` so, the `scf.for` that runs it several at a time.

    The range of `steps` must be a multiple of its step, which must be a power of two.
    """
    if not (isinstance(loop, tir.ForOp) and loop.work and isinstance(steps, scf.ForOp)):
        return
    begin, shift = Expr(steps.lb), (constant_int(steps.step) or 1).bit_length() - 1
    with before(steps), for_each(0, (Expr(steps.ub) - begin) >> shift) as number:
        inline(steps.body.block, [begin + number * Expr(steps.step)])
    threaded = owner_of(number)
    threaded.operands = [*threaded.operands, loop.work]
    threaded.attributes.update(steps.attributes)
    if UNEVEN in loop.attributes:
        mark(threaded, UNEVEN)
    replace(steps)
