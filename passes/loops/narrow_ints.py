"""Bit-width reduction: does a loop's int arithmetic in the narrowest type that gives its results.

    y[i] = ui8((i64(a[i]) + i64(b[i])) >> 1)   =>   y[i] = ui8((ui16(a[i]) + ui16(b[i])) >> 1)

Python's ints have 64 bits, which would leave a vector four lanes where sixteen will do. The low
bits of a sum or a product depend only on those of its operands, so such an op may wrap on the way.
A division, a shift to the right or a comparison needs whole operands, which the range analysis must
show to fit. Ops that feed each other get one width, since each change of width costs a shuffle.

A long sum of small terms is added up in 32 bits, a block at a time. Only arithmetic on data that
has been widened is narrowed, and indices are left alone.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import i8, i16, i32
from xdsl.ir import Attribute, Operation, SSAValue, Use
from xdsl.rewriter import Rewriter
from xdsl.utils.disjoint_set import DisjointSet

from ...dialects import tir
from ...dialects.builder import reduce
from ...dialects.expr import Expr, build_op, minimum
from ...dialects.tir.constant import constant_int
from ...dialects.tir.logic import ComparisonOp
from ...dialects.types import index, scalar_of, ui8, ui16, ui32, ui64
from ..analysis.accesses import access_of
from ..analysis.kinds import is_load
from ..analysis.linear import is_int
from ..analysis.nests import axes_of, has_loops, transformable_loops
from ..analysis.ranges import Ranges
from ..analysis.ranges.atoms import RANGES
from ..analysis.structure import BRANCHES, LOOPS, blocks_of, terminator_of
from ..utils import remarks
from ..utils.building import after, before, inline, owner_of, replace
from ..utils.marks import TRIPS, mark
from .loop_pass import LoopPass
from .sinking import count_strips

_TYPES = {8: (ui8, i8), 16: (ui16, i16), 32: (ui32, i32)}
"""The unsigned and the signed type of each width that an op may be narrowed to."""

_WIDEST = 64

_MIN_BLOCK = 2048
"""The fewest terms for which a sum in 32 bits makes up for adding it to the total."""

_KEEP_LOW_BITS = (
    tir.AddOp,
    tir.SubOp,
    tir.MulOp,
    tir.NegOp,
    tir.BitwiseAndOp,
    tir.BitwiseOrOp,
    tir.BitwiseXorOp,
    tir.BitwiseNotOp,
    tir.SelectOp,
    tir.CastOp,
    *BRANCHES,
)

_NEED_WHOLE_VALUES = (
    tir.DivOp,
    tir.ModOp,
    tir.FloorDivOp,
    tir.FloorModOp,
    tir.ShiftRightOp,
    tir.AbsOp,
    tir.MinOp,
    tir.MaxOp,
    ComparisonOp,
)


@dataclass(frozen=True)
class NarrowInts(LoopPass):
    """Computes with the ints of a loop in as few bits as their ranges and their uses allow."""

    name = "narrow-ints"

    def may_apply(self, function: Operation) -> bool:
        return any(map(_widens, _ops_on_data(function)))

    def transform(self, function: Operation) -> bool:
        ranges = Ranges()
        for _ in ranges.walk(function):
            pass
        widths = _Widths(ranges, _ops_on_data(function))
        for op, bits in widths.chosen.items():
            if _widens(op) and isinstance(loop := op.parent_op(), LOOPS) and not has_loops(loop):
                remarks.applied(loop, "narrowed", f"{_bits_of(op)}-bit ints have {bits} bits")
        # The types come first, since the analysis knows nothing of the new values.
        types = [(op, *widths.types_of(op)) for op in widths.chosen]
        sums = {x: n for x in _long_sums(widths.chosen) if (n := _block_length(x, ranges))}
        for op, inside, outside in types:
            _narrow(op, inside, outside)
        for op, length in sums.items():
            _sum_in_blocks(op, length)
        return bool(types)


def _ops_on_data(function: Operation) -> list[Operation]:
    """Returns the ops of loops that depend on a load there, each after those that it needs."""
    loops, found = set(transformable_loops(function)), dict[Operation, None]()

    def visit(parent: Operation, in_loop: bool) -> None:
        for op in (op for block in blocks_of(parent) for op in block.ops):
            if op in loops or isinstance(op, BRANCHES):
                visit(op, in_loop or op in loops)
            if in_loop and op.results:
                sources = (x.owner for x in (*op.operands, *_yielded_by(op)))
                if is_load(op) or any(source in found for source in sources):
                    found[op] = None

    visit(function, False)
    return list(found)


def _yielded_by(op: Operation) -> list[SSAValue]:
    return [x for block in blocks_of(op) for x in terminator_of(block).operands]


def _bits_of(op: Operation) -> int:
    """Returns the width in which an op computes."""
    return scalar_of((op.a if isinstance(op, ComparisonOp) else op.results[0]).type).bits


def _widens(op: Operation) -> bool:
    """Returns whether an op casts an int or a bool to a wider int."""
    is_between_ints = isinstance(op, tir.CastOp) and op.x.type in RANGES and is_int(op.result)
    return is_between_ints and max(8, scalar_of(op.operands[0].type).bits) < _bits_of(op)


def _keeps_low_bits(op: Operation) -> bool:
    """Returns whether the low bits of an op's int result depend only on those of its inputs."""
    if len(op.results) != 1 or not is_int(op.results[0]):
        return False
    match op:
        case tir.CastOp():
            return op.x.type in RANGES and scalar_of(op.x.type).bits <= _bits_of(op)
        case tir.ShiftLeftOp():
            return constant_int(op.b) in range(_WIDEST)
        case tir.ReduceOp():
            return op.kind.data == "sum"
        case _:
            return isinstance(op, _KEEP_LOW_BITS)


def _consumer(use: Use) -> Operation:
    """Returns the op that computes with a used value, which for a yield is the op around it."""
    op = use.operation
    return op if op.next_op is not None else op.parent_op() or op


class _Widths:
    """Chooses the ops to narrow, and a width for each group of them that feed each other."""

    def __init__(self, ranges: Ranges, ops: Sequence[Operation]):
        self._ranges, self._needs = ranges, dict[Operation, int]()
        """The least width of each op that can be narrowed, provided that its group is."""
        self._indices = set[Operation]()
        groups = DisjointSet(ops)
        for op in reversed(ops):
            if any(self._is_an_index(use) for result in op.results for use in result.uses):
                self._indices.add(op)
            elif (bits := self._least_width(op)) is not None and bits < _bits_of(op):
                self._needs[op] = bits
                for user in map(_consumer, op.results[0].uses):
                    if self._joins(op, user):
                        groups.union(op, user)
        widths, widening = dict[Operation, int](), set[Operation]()
        for op, bits in self._needs.items():
            group = groups.find(op)
            widths[group] = max(bits, widths.get(group, 0))
            widening |= {group} if _widens(op) else set()
        narrowed = (op for op in ops if op in self._needs and groups.find(op) in widening)
        self.chosen = {op: widths[groups.find(op)] for op in narrowed}

    def types_of(self, op: Operation) -> tuple[Attribute, Attribute]:
        """Returns the type that an op computes in, and the one that its result is extended from."""
        types = _TYPES[self.chosen[op]]
        whole = [] if _keeps_low_bits(op) else _whole_values(op)
        inside = next(type for type in types if self._fit(whole, type))
        if whole:
            return inside, inside
        # Where the result does not fit, nothing needs more than its low bits.
        return inside, next((type for type in types[::-1] if self._fit(op.results, type)), inside)

    def _is_an_index(self, use: Use) -> bool:
        op = use.operation
        if (access := access_of(op)) is not None:
            return use.index > access.buffer_position
        return bool(axes_of(op) and use.index < 2 * len(axes_of(op))) or (
            op in self._indices and not isinstance(op, ComparisonOp)
        )

    def _joins(self, op: Operation, user: Operation) -> bool:
        """Returns whether a user of an op's result will take that in the op's own narrow width."""
        return is_int(op.results[0]) and user in self._needs and _bits_of(user) == _bits_of(op)

    def _least_width(self, op: Operation) -> int | None:
        if isinstance(op, _NEED_WHOLE_VALUES) and is_int(op.operands[0]):
            return self._width_to_hold(_whole_values(op))
        if not _keeps_low_bits(op):
            return None
        result, bits = op.results[0], 8
        if _widens(op):
            bits = max(bits, scalar_of(op.operands[0].type).bits)
        others = [x for x in map(_consumer, result.uses) if not self._joins(op, x)]
        wanted = max((_bits_of(x) if _is_int_cast(x) else _WIDEST for x in others), default=0)
        return bits if wanted <= bits else max(bits, min(wanted, self._width_to_hold([result])))

    def _width_to_hold(self, values: Sequence[SSAValue]) -> int:
        fitting = (n for n, types in _TYPES.items() if any(self._fit(values, x) for x in types))
        return next(fitting, _WIDEST)

    def _fit(self, values: Iterable[SSAValue], type: Attribute) -> bool:
        low, high = RANGES[type]
        forms = (self._ranges[x] for x in values)
        return all(self._ranges.proves(x - low, -x + high) for x in forms)


def _whole_values(op: Operation) -> list[SSAValue]:
    return list(filter(is_int, (*op.operands, *op.results)))


def _is_int_cast(op: Operation) -> bool:
    return isinstance(op, tir.CastOp) and is_int(op.result)


def _low_bits(value: SSAValue, type: Attribute) -> Expr:
    """Emits an int as a narrower type, from before any casts that have kept those bits."""
    while isinstance(cast := value.owner, tir.CastOp) and cast.x.type in RANGES:
        if scalar_of(value.type).bits < scalar_of(type).bits:
            break
        value = cast.x
    return Expr(value).cast(type)


def _narrow(op: Operation, inside: Attribute, outside: Attribute) -> None:
    """Makes an op compute in the type `inside`. Its users get the result by way of `outside`."""
    wide, uses = op.results[0].type, list(op.results[0].uses)
    if op.regions:
        for end in map(terminator_of, blocks_of(op)):
            with before(end):
                end.operands[0] = _low_bits(end.operands[0], inside).value
        result = Expr(Rewriter.replace_value_with_new_type(op.results[0], inside))
    else:
        with before(op):
            operands = [_low_bits(x, inside) if is_int(x) else Expr(x) for x in op.operands]
            type = inside if is_int(op.results[0]) else wide
            result = build_op(op.__class__, type, *operands)
    if is_int(result.value):
        with after(op):
            result = result.cast(outside)
            extended = result.cast(wide)
    else:
        extended = result
    for use in uses:
        is_cast = isinstance(use.operation, tir.CastOp)
        use.operation.operands[use.index] = (result if is_cast else extended).value


def _long_sums(narrowed: Collection[Operation]) -> Iterator[tir.ReduceOp]:
    """Yields the innermost sums that stay in 64 bits, although their terms are narrowed."""
    for user in (_consumer(use) for op in narrowed for use in op.results[0].uses):
        if isinstance(user, tir.ReduceOp) and _keeps_low_bits(user) and user not in narrowed:
            is_the_term = _yielded_by(user)[0].owner in narrowed
            if is_the_term and _bits_of(user) == _WIDEST and not has_loops(user):
                yield user


def _block_length(sum: tir.ReduceOp, ranges: Ranges) -> int | None:
    """Returns how many terms of a sum fit an i32, if that is enough to make a block."""
    largest = max(1, *map(abs, ranges[_yielded_by(sum)[0]].interval))
    length = RANGES[i32].high // largest // _MIN_BLOCK * _MIN_BLOCK
    return length if length and len(axes_of(sum)) == 1 else None


def _sum_in_blocks(sum: tir.ReduceOp, length: int) -> None:
    begin, end = (Expr(x) for x in sum.bounds)

    def block(number: Expr) -> Expr:
        mark(owner_of(number), TRIPS)
        first = begin + number * length
        last = first + minimum((end - first).cast(ui64), length).cast(index)
        part = reduce("sum", (first, last), term)
        return part.cast(sum.result.type)

    def term(i: Expr) -> Expr:
        return _low_bits(inline(sum.body.block, [i])[0].value, i32)

    with before(sum):
        replace(sum, [reduce("sum", (0, count_strips(begin, end, length)), block)])
