"""Recognises the sums and products of Python's ints, which raise where they would wrap."""

from xdsl.ir import Operation

from ...dialects import tir
from .structure import ancestors

OVERFLOW_TESTS: dict[type[Operation], type[Operation]] = {
    tir.AddOp: tir.AddFitsOp,
    tir.SubOp: tir.SubFitsOp,
    tir.MulOp: tir.MulFitsOp,
}
"""Maps an op to the one that tests whether its result is exact."""


def is_checked_for_overflow(op: Operation, user: Operation) -> bool:
    """Returns whether every path to `user` passes an assertion that `op` does not wrap."""
    places = {x.parent: x for x in (user, *ancestors(user))}
    candidates = (use.operation for use in op.operands[0].uses)
    tests = (x for x in candidates if type(x) is OVERFLOW_TESTS.get(type(op)))
    for test in (x for x in tests if x.operands[:] == op.operands[:]):
        for check in (use.operation for use in test.results[0].uses):
            if not (isinstance(check, tir.AssertOp) and check.cond is test.results[0]):
                continue
            if check.parent in places and check.is_before_in_block(places[check.parent]):
                return True
    return False
