"""Runs a loop in order until the tags that it carries have settled, and the rest without them.

    s = 0                     while i < n and s is an int: s += x[i] if c else 1;  i += 1
    for i:              =>    for i in i..n, where s is a float: s += x[i] if c else 1.0
      s += x[i] if c else 1

A kernel keeps a *tag* for a variable whose type depends on the path. Once `s` is a float it stays
one, so the second loop needs no branch on its tag, and is a plain sum.
"""

from xdsl.dialects import scf
from xdsl.dialects.builtin import i32
from xdsl.ir import SSAValue

from ....dialects import tir
from ....dialects.expr import Expr, const
from ....dialects.tir.constant import constant_int
from ....dialects.tir.control import yielded
from ...analysis.flow import FIRST_CARRIED, sources_of
from ...analysis.nests import statements_of
from ...analysis.structure import blocks_of
from ...utils.building import before, exprs, owner_of, repeat_while
from ...utils.copying import Copier
from ...utils.marks import mark_cold
from .choices import CHOICES

_MAX_CASES = 8


def settle_tags(loop: scf.ForOp) -> bool:
    """Returns whether it has any tags that settle."""
    counter, *carried = loop.body.block.args
    found = {i: final for i, x in enumerate(carried) if (final := _final_value(loop, i, x))}
    if not found:
        return False

    def goes_on(i: Expr, *values: Expr) -> Expr:
        is_unsettled = const(False, "bool")
        for position, (number, _) in found.items():
            is_unsettled |= values[position] != number
        return (i < Expr(loop.ub)) & is_unsettled

    def trip(i: Expr, *values: Expr) -> list[Expr]:
        copier = Copier(loop, {counter: i, **dict(zip(carried, values, strict=True))})
        copier.run(statements_of(loop))
        return [i + 1, *(copier[x] for x in yielded(loop.body.block))]

    with before(loop):
        begin, *values = repeat_while([Expr(loop.lb), *exprs(loop.iter_args)], goes_on, trip)
        mark_cold(owner_of(begin))
        loop.operands = [begin.value, *loop.operands[1:FIRST_CARRIED], *(x.value for x in values)]
        for position, (number, copies) in found.items():
            loop.results[position].replace_all_uses_with(values[position].value)
            for copy in copies:
                copy.replace_all_uses_with(const(number, i32).value)
    return True


def _final_value(
    loop: scf.ForOp, position: int, tag: SSAValue
) -> tuple[int, list[SSAValue]] | None:
    """A number that a tag keeps once it has it, and the values in the loop that then equal it."""
    if tag.type != i32:
        return None
    end = yielded(loop.body.block)[position]
    blocks = (block for op in loop.body.walk() for block in blocks_of(op))
    values = [
        *(x for op in loop.body.walk() for x in op.results),
        *(x for b in blocks for x in b.args),
    ]
    merges = [x for x in values if x.type == i32 and sources_of(x)]
    sources = (end, *(source for x in merges for source in sources_of(x)))
    numbers = {number for x in sources if (number := constant_int(x)) is not None}
    for number in sorted(numbers, reverse=True)[:_MAX_CASES]:
        equal = _always_equal(number, tag, merges)
        is_tested = any(isinstance(use.operation, tir.EqOp) for x in equal for use in x.uses)
        if is_tested and (end in equal or constant_int(end) == number):
            return number, [x for x in (tag, *merges) if x in equal]
    return None


def _always_equal(number: int, tag: SSAValue, merges: list[SSAValue]) -> set[SSAValue]:
    """Which merges equal a number if the tag does. This is the greatest fixed point."""
    equal = {tag, *merges}

    def sources(value: SSAValue) -> list[SSAValue]:
        """Without the arm that a test of a tag rules out."""
        arms = sources_of(value)
        test = value.owner.operands[0].owner if isinstance(value.owner, CHOICES) else None
        if isinstance(test, tir.EqOp) and test.a in equal and constant_int(test.b) is not None:
            return arms[:1] if constant_int(test.b) == number else arms[1:]
        return arms

    while doubtful := {
        value
        for value in equal - {tag}
        if not all(x in equal or constant_int(x) == number for x in sources(value))
    }:
        equal -= doubtful
    return equal
