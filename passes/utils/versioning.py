"""Loop versioning: puts a loop behind a test, beside a copy for the times when the test fails."""

from xdsl.dialects import scf
from xdsl.ir import Block, Operation

from ...dialects.expr import Expr, emit
from .building import before


def add_version(loop: Operation, holds: Expr) -> Operation:
    """Makes a loop run only if `holds`, and returns the copy of it that runs otherwise."""
    arms = [Block(), Block()]
    with before(loop):
        results = emit(scf.IfOp(holds.value, loop.result_types, [arms[0]], [arms[1]]))
    for old, new in zip(loop.results, results, strict=True):
        old.replace_all_uses_with(new)
    loop.detach()
    copy = loop.clone()
    for arm, version in zip(arms, (loop, copy), strict=True):
        arm.add_ops([version, scf.YieldOp(*version.results)])
    return copy
