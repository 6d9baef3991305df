"""Marks the float products of a kernel that must round by themselves, as they do in Python.

Contracting a * b + c into a fused multiply-add changes its last bit, and can turn an exact zero
into a small negative number. So by default only a product that a loop adds to a running sum may
fuse, as it does in BLAS. Whether an element that is updated in place is such a sum may show only
once helpers are inlined, so `find-running-sums` decides that.
"""

from collections.abc import Iterator

from xdsl.dialects import scf
from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.control import yielded
from ...dialects.types import scalar_of
from ...passes.analysis.accesses import access_of
from ...passes.analysis.flow import sources_of
from ...passes.analysis.structure import BRANCHES
from ...passes.utils.marks import IN_UPDATE, STRICT


def mark_strict_products(body: Block, fuse_fma: bool | None) -> None:
    """Marks the products that must not fuse.

    `fuse_fma` is the kernel's option: True lets every product fuse, False none, and None those that
    are added to a running sum.
    """
    products = [
        op for op in body.walk() if isinstance(op, tir.MulOp) and scalar_of(op.result.type).is_float
    ]
    if fuse_fma or not products:
        return
    summed, in_updates = set[SSAValue](), set[SSAValue]()
    if fuse_fma is None:
        for op in body.walk():
            (summed if op.regions else in_updates).update(_summed_terms(op))
    for product in (op for op in products if op.result not in summed):
        product.attributes[STRICT] = UnitAttr()
        if product.result in in_updates:
            product.attributes[IN_UPDATE] = UnitAttr()


def _summed_terms(op: Operation) -> Iterator[SSAValue]:
    """Yields the values that a loop or a reduction adds to a sum, or a store to its element."""
    if isinstance(op, tir.ReduceOp) and op.kind.data == "sum":
        yield from yielded(op.body.block)
    elif isinstance(op, scf.ForOp | scf.WhileOp):
        block = op.regions[-1].block
        for running, following in zip(reversed(block.args), reversed(yielded(block)), strict=False):
            yield from _terms_between(running, following)
    elif (store := access_of(op)) is not None and store.writes:
        for load in filter(None, (access_of(use.operation) for use in store.buffer.uses)):
            is_beside = not load.writes and load.op.parent is op.parent
            if is_beside and all(map(_is_same_expression, load.indices, store.indices)):
                yield from _terms_between(load.value, store.value)


def _terms_between(running: SSAValue, following: SSAValue) -> list[SSAValue]:
    """Returns the terms by which additions and branches turn `running` into `following`."""
    terms: list[SSAValue] = []
    known: dict[SSAValue, bool] = {running: True}

    def is_a_partial_sum(value: SSAValue) -> bool:
        if value not in known:
            sources = list(_sources(value))
            partial_sums = [x for x in sources if is_a_partial_sum(x)]
            known[value] = bool(partial_sums)
            if known[value] and isinstance(value.owner, tir.AddOp | tir.SubOp):
                terms.extend(x for x in sources if not known[x])
        return known[value]

    is_a_partial_sum(following)
    return terms


def _sources(value: SSAValue) -> Iterator[SSAValue]:
    """Yields the values from which an addition, a cast or a branch computes `value`.

    A cast to an int or a bool ends a sum: `int(s)` is no partial sum of `s`.
    """
    op = value.owner
    if isinstance(op, tir.CastOp) and not scalar_of(value.type).is_float:
        return
    if isinstance(op, tir.AddOp | tir.SubOp | tir.CastOp):
        yield from op.operands
    elif isinstance(op, BRANCHES):
        yield from sources_of(value)


def _is_same_expression(a: SSAValue, b: SSAValue) -> bool:
    """Returns whether two indices are the same expression, since CSE has not run yet."""
    x, y = a.owner, b.owner
    if a is b or not (isinstance(x, Operation) and isinstance(y, Operation)):
        return a is b
    alike = type(x) is type(y) and x.properties == y.properties and not x.regions
    return alike and all(map(_is_same_expression, x.operands, y.operands))
