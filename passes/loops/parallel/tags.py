"""Peeling: runs a loop in order until its type tags stop changing, and the rest without them.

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
from ....dialects.builder import exprs, repeat_while
from ....dialects.expr import Expr, const
from ....dialects.tir.constant import constant_int
from ....dialects.tir.control import yielded
from ...analysis.flow import FIRST_CARRIED, sources_of
from ...analysis.nests import statements_of
from ...analysis.structure import blocks_of
from ...utils.building import before, owner_of
from ...utils.copying import Copier
from ...utils.marks import mark_cold
from .choices import CHOICES

_MAX_CASES = 8


def peel_until_tags_are_stable(loop: scf.ForOp) -> bool:
    """Peels a loop until its tags have their final values, and returns whether it had such tags."""
    counter, *carried = loop.body.block.args
    found: dict[int, tuple[int, list[SSAValue]]] = {}
    for position, value in enumerate(carried):
        if (final := _final_value(loop, position, value)) is not None:
            found[position] = final
    if not found:
        return False

    def keeps_peeling(i: Expr, *values: Expr) -> Expr:
        may_change = const(False, "bool")
        for position, (number, _) in found.items():
            may_change |= values[position] != number
        return (i < Expr(loop.ub)) & may_change

    def run_iteration(i: Expr, *values: Expr) -> list[Expr]:
        copier = Copier(loop, {counter: i, **dict(zip(carried, values, strict=True))})
        copier.run(statements_of(loop))
        return [i + 1, *(copier[x] for x in yielded(loop.body.block))]

    with before(loop):
        begin, *values = repeat_while(
            [Expr(loop.lb), *exprs(loop.iter_args)], keeps_peeling, run_iteration
        )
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
    """Returns a number that a tag keeps once it has it, and the values that then equal it."""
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
    """Returns the merged values that equal a number if the tag does, as a greatest fixed point."""
    equal = {tag, *merges}

    def sources(value: SSAValue) -> list[SSAValue]:
        """Returns the sources of a value, less the arm that a test of a tag rules out."""
        arms = sources_of(value)
        test = value.owner.operands[0].owner if isinstance(value.owner, CHOICES) else None
        if isinstance(test, tir.EqOp) and test.a in equal and constant_int(test.b) is not None:
            return arms[:1] if constant_int(test.b) == number else arms[1:]
        return arms

    def may_differ(value: SSAValue) -> bool:
        return not all(x in equal or constant_int(x) == number for x in sources(value))

    while differing := set(filter(may_differ, equal - {tag})):
        equal -= differing
    return equal
