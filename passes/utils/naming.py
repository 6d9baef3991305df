"""Spells accesses, variables and ops for remarks, in the names that the program has for them.

    %j = tir.sub %i, 1;  memref.load %x[%j]   =>   x[i - 1]

An index that has no name and no short formula is `...`. The counters of a `linalg` op have no
names, so they are `d0`, `d1` and so on, as in its indexing maps.
"""

import re
from collections.abc import Iterable

from xdsl.dialects import func, scf
from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.abi import ffi
from ...dialects.diagnostics import position_in
from ...dialects.tir.calls import ExternCallOp
from ...dialects.tir.constant import constant_int
from ...dialects.tir.control import yielded
from ...dialects.tir.packed import PackedCallOp
from ..analysis.accesses import Access, access_of, atomic_of
from ..analysis.nests import loops_around
from ..analysis.signatures import callee_of
from ..analysis.structure import LOOPS
from ..analysis.views import root_of
from .marks import BUFFER_NAME
from .remarks import listener

_SUM, _PRODUCT = range(2)
"""The levels of precedence."""

_OPERATORS: dict[type[Operation], tuple[str, int]] = {
    tir.AddOp: ("+", _SUM),
    tir.SubOp: ("-", _SUM),
    tir.MulOp: ("*", _PRODUCT),
    tir.DivOp: ("/", _PRODUCT),
    tir.FloorDivOp: ("//", _PRODUCT),
    tir.ModOp: ("%", _PRODUCT),
    tir.FloorModOp: ("%", _PRODUCT),
}

_MAX_DEPTH = 4
"""The deepest formula that is written out."""

_NAMELESS = re.compile(r"\.\.\.|\bd\d+\b")
"""What stands in a formula for a value that has no name."""

UNNAMED = "an unnamed array"

_MAX_LISTED = 3


def spell(op: Operation) -> str:
    """Returns an access as the program writes it, as in `x[i - 1]`, and any other op's name."""
    if (access := access_of(op) or atomic_of(op)) is None:
        return _name_of_op(op)
    return spelling_in_source(op) or spell_from_ir(access)


def spelling_in_source(op: Operation) -> str | None:
    """Returns the text of an access that the program has, and None for any other op."""
    collector = listener.get()
    return None if collector is None else collector.spelling_of(op)


def spell_from_ir(access: Access, depth: int = _MAX_DEPTH) -> str:
    """Returns an access with the formulas of its indices as they are now."""
    given = access.op.attributes.get(BUFFER_NAME)
    name = (isinstance(given, StringAttr) and given.data) or name_of_buffer(access.buffer)
    if name == UNNAMED:
        return f"the {'store' if access.writes else 'load'}{line_of(access.op)}"
    return f"{name}[{', '.join(_formula(i, _SUM, depth) for i in access.indices)}]"


def name_of_buffer(buffer: SSAValue) -> str:
    """Returns the name of a memref, or else that of the one which it is a view of."""
    return buffer.name_hint or root_of(buffer).name_hint or UNNAMED


def name_of_function(symbol: str) -> str:
    """Returns a function's name without the number that tells its versions for each type apart."""
    return re.sub(r"\.\d+$", "", symbol)


def name_of_carried(loop: scf.ForOp, position: int) -> str:
    """Returns the name of a variable that a loop carries, or of the element that it stands for."""
    block, initial = loop.body.block, loop.iter_args[position]
    if name := block.args[1 + position].name_hint:
        return name
    if isinstance(initial.owner, Operation) and access_of(initial.owner):
        return spell(initial.owner)
    return yielded(block)[position].name_hint or loop.results[position].name_hint or "the result"


def name_of_dimension(loop: Operation) -> str | None:
    """Returns a name, such as `d2`, for a loop that is one of several which one op stands for."""
    if not isinstance(loop, scf.ForOp) or loop.body.block.args[0].name_hint:
        return None
    is_inner = any(
        isinstance(x, scf.ForOp) and x.location == loop.location for x in loops_around(loop)
    )
    return _name_of_counter(loop.body.block) if is_inner else None


def is_written_guard(op: Operation) -> bool:
    """Returns whether a comparison, a `min` or a `max` is the program's, and not a pass's."""
    return (collector := listener.get()) is not None and collector.is_written_guard(op)


def had_reassoc_flag(op: Operation) -> bool:
    """Returns whether the program gave an op the fast-math flag `reassoc`, which tir drops."""
    return (collector := listener.get()) is not None and collector.had_reassoc_flag(op)


def line_of(op: Operation) -> str:
    """Returns ` at line 7` for an op, or nothing if it has no position."""
    return f" at line {position.line}" if (position := position_in(op.location)) else ""


def listing(names: Iterable[str]) -> str:
    """Joins the first few of some names, each once, as in `a, b and c`."""
    shown = list(dict.fromkeys(names))
    if len(shown) > _MAX_LISTED + 1:
        shown[_MAX_LISTED:] = [f"{len(shown) - _MAX_LISTED} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def _name_of_op(op: Operation) -> str:
    if isinstance(op, func.CallOp):
        return f"the call of {name_of_function(callee_of(op))}"
    if isinstance(op, ExternCallOp | PackedCallOp):
        return f"the call of {'print' if op.callee.data == ffi.PRINT else op.callee.data}"
    return op.name


def _formula(value: SSAValue, outer: int, depth: int) -> str:
    """Returns a formula for an int, in brackets if it binds less tightly than `outer`."""
    op = value.owner
    if (number := constant_int(value)) is not None:
        return str(number)
    if isinstance(op, Block):
        return value.name_hint or _name_of_counter(op)
    if depth and (loops_around(op) or not value.name_hint):
        if isinstance(op, tir.CastOp):
            return _formula(op.x, outer, depth - 1)
        if (access := access_of(op)) is not None:
            return spell_from_ir(access, depth - 1)
        if type(op) in _OPERATORS:
            (sign, level), (a, b) = _OPERATORS[type(op)], op.operands
            left, right = _formula(a, level, depth - 1), _formula(b, level + 1, depth - 1)
            text = f"{left} {sign} {right}".replace("+ -", "- ")
            if not (value.name_hint and _NAMELESS.search(text)):
                return f"({text})" if level < outer else text
    return value.name_hint or "..."


def _name_of_counter(block: Block) -> str:
    """Numbers an induction variable among those of the loops that one op has been lowered to."""
    loop = block.parent_op()
    if not isinstance(loop, LOOPS):
        return "..."
    return f"d{sum(x.location == loop.location for x in loops_around(loop))}"
