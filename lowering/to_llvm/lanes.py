"""Converts masked accesses, permutations and dot products to the best form that the CPU has."""

from collections.abc import Callable, Sequence
from functools import partial

from xdsl.dialects import llvm
from xdsl.dialects.builtin import i1, i8, i32, i64
from xdsl.ir import Attribute, Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.constant import constant_value
from ...dialects.types import element_type, lanes_of, scalar_of, ui8, with_element, with_lanes
from ...dialects.upstream.llvm import ExtractElementOp
from ...passes.analysis.accesses import Access, access_of
from ...passes.utils.marks import ENTIRELY
from .code import Code
from .context import FunctionContext
from .memory import address_in
from .table import converts
from .types import memory_type

_MAX_UNROLLED_LANES = 64
"""The most lanes that a loop over a vector's lanes may have and still be unrolled."""


def _lanes(x: SSAValue) -> int:
    return lanes_of(x.type) or 1


def if_else(
    code: Code, cond: SSAValue, types: Sequence[Attribute], *arms: Callable[[], Sequence[SSAValue]]
) -> Sequence[SSAValue]:
    """Writes a branch to one of two `arms`, and returns the values that the chosen one returns."""
    blocks, after = (Block(), Block()), Block(arg_types=types)
    code.branch(cond, *blocks)
    for block, arm in zip(blocks, arms, strict=True):
        code.start(block)
        code.jump(after, *arm())
    return code.start(after)


class _MaskedAccess:
    """Writes one masked load or store. Each strategy returns the loaded vector, if there is one."""

    def __init__(self, cx: FunctionContext, access: Access):
        assert access.mask is not None
        self._cx, self._code, self._access, self._mask = cx, cx.code, access, cx[access.mask]
        self._type, self._size = memory_type(access.value.type), scalar_of(access.value.type).size
        self._all_on = constant_value(access.mask) == (True,) * _lanes(self._mask)
        self._value = cx.code.constant(0, self._type)
        """The vector that is stored or, for a load, what its inactive lanes hold."""
        if access.writes:
            value, is_bool = cx[access.value], scalar_of(access.value.type).is_bool
            self._value = cx.code.resize(value, self._type) if is_bool else value

    def emit(self) -> Sequence[SSAValue]:
        """Writes the access by the fastest strategy for its shape and the CPU."""
        features, code = self._cx.module.features, self._code
        if self._access.is_scattered:
            if self._all_on and _lanes(self._mask) <= _MAX_UNROLLED_LANES:
                return self._unrolled()
            return self._lane_by_lane()
        has_masks = "avx512bw" in features
        if has_masks or ("avx2" in features and self._size >= 4 and not self._access.writes):
            return self._native()
        # AVX2's masked store is slow on AMD's CPUs, and most masks turn out to be full.
        masked = self._native if "avx2" in features and self._size >= 4 else self._lane_by_lane
        full = code.intrinsic("llvm.vector.reduce.and", i1, self._mask)
        types = [] if self._access.writes else [self._type]
        return if_else(code, full, types, self._whole, masked)

    def _address(self, lane_of: Callable[[SSAValue], SSAValue] = lambda x: x) -> SSAValue:
        """Returns the address of an element, where `lane_of` picks one lane of a vector index."""
        given = self._cx.flat(self._access.indices)
        indices = [lane_of(i) if lanes_of(i.type) else i for i in given]
        return address_in(self._cx, self._access.buffer, indices, inbounds=False)

    def _whole(self) -> list[SSAValue]:
        """Accesses every lane at once, for a mask that is known to be full."""
        if self._access.writes:
            self._code.store(self._value, self._address(), self._size)
            return []
        return [self._code.load(self._type, self._address(), self._size)]

    def _native(self) -> list[SSAValue]:
        """Uses the CPU's own masked instruction."""
        code, address = self._code, self._address()
        if self._access.writes:
            code.vetted_intrinsic("llvm.masked.store", None, self._value, address, self._mask)
            return []
        return [
            code.vetted_intrinsic("llvm.masked.load", self._type, address, self._mask, self._value)
        ]

    def _unrolled(self) -> list[SSAValue]:
        """Gathers or scatters every lane, in a loop that LLVM unrolls entirely."""
        code, element = self._code, element_type(self._type)

        def move_lane(i: SSAValue, carried: Sequence[SSAValue]) -> list[SSAValue]:
            address = self._address(lambda v: code.make(ExtractElementOp, i64, v, i))
            if self._access.writes:
                code.store(code.make(ExtractElementOp, element, self._value, i), address)
                return []
            x = code.load(element, address)
            return [code.make(llvm.InsertElementOp, self._type, carried[0], x, i)]

        lanes, initial = _lanes(self._mask), [] if self._access.writes else [self._value]
        return list(
            code.count(code.constant(0), code.constant(lanes), initial, move_lane, unroll=ENTIRELY)
        )

    def _lane_by_lane(self) -> list[SSAValue]:
        """Loops over copies in memory, where LLVM would write out a branch for every lane."""
        code, access, element = self._code, self._access, element_type(self._type)
        lanes, given = _lanes(self._mask), self._cx.flat(access.indices)
        mask = code.resize(self._mask, with_lanes(i8, lanes))
        vectors = [self._value, mask, *(i for i in given if lanes_of(i.type))]
        with code.in_memory(vectors) as slots:
            places = dict(zip(vectors, slots, strict=True))

            def move_lane(i: SSAValue, _: object) -> list[SSAValue]:
                def lane_of(v: SSAValue) -> SSAValue:
                    return code.load(
                        element_type(v.type), code.offset(places[v], i, element_type(v.type))
                    )

                with code.when(code.icmp("ne", lane_of(mask), 0)):
                    there, here = self._address(lane_of), code.offset(slots[0], i, element)
                    there = there if access.is_scattered else code.offset(there, i, element)
                    source, target = (here, there) if access.writes else (there, here)
                    code.store(code.load(element, source), target)
                return []

            code.count(code.constant(0), code.constant(lanes), [], move_lane, unroll=1)
            return [] if access.writes else [code.load(self._type, slots[0], self._size)]


@converts(tir.MaskedLoadOp, tir.MaskedStoreOp)
def _masked_access(cx: FunctionContext, op: Operation) -> Sequence[SSAValue]:
    access = access_of(op)
    assert access is not None
    loaded = _MaskedAccess(cx, access).emit()
    is_bool = scalar_of(access.value.type).is_bool
    return [cx.code.icmp("ne", x, 0) if is_bool else x for x in loaded]


@converts(tir.PermuteOp)
def _permute(cx: FunctionContext, op: tir.PermuteOp) -> SSAValue:
    code, x, count = cx.code, cx[op.x], _lanes(op.x)
    if isinstance(known := constant_value(op.positions), tuple):
        return code.shuffle(x, x, [int(i) % count for i in known])
    remainder = code.binary(llvm.SRemOp, cx[op.positions], count)
    positions = code.binary(llvm.URemOp, code.binary(llvm.AddOp, remainder, count), count)
    if count.bit_count() == 1:
        positions = code.binary(llvm.AndOp, cx[op.positions], count - 1)
    type, lanes = with_element(positions.type, element_type(x.type)), _lanes(positions)

    def move_lane(i: SSAValue, carried: Sequence[SSAValue]) -> list[SSAValue]:
        source = code.make(ExtractElementOp, i32, positions, i)
        lane = code.make(ExtractElementOp, element_type(type), x, source)
        return [code.make(llvm.InsertElementOp, type, carried[0], lane, i)]

    bounds, blank = (code.constant(0), code.constant(lanes)), [code.constant(0, type)]
    return code.count(
        *bounds, blank, move_lane, unroll=ENTIRELY if lanes <= _MAX_UNROLLED_LANES else 1
    )[0]


def _dot_instruction(features: frozenset[str], a: Attribute, lanes: int) -> tuple[str, int] | None:
    """Returns the CPU's intrinsic for dot products of four bytes, if any, with its lanes."""
    if a == ui8 and "avx512vnni" in features and lanes % 16 == 0:
        return "llvm.x86.avx512.vpdpbusd.512", 16
    if a == ui8 and "avxvnni" in features and lanes % 8 == 0:
        return "llvm.x86.avx512.vpdpbusd.256", 8
    if a == i8 and "dotprod" in features and lanes % 4 == 0:
        return "llvm.aarch64.neon.sdot", 4
    return None


@converts(tir.DotAddOp)
def _dot_add(cx: FunctionContext, op: tir.DotAddOp) -> SSAValue:
    code, (total, a, b), lanes = cx.code, cx.flat(op.operands), _lanes(op.total)
    instruction = _dot_instruction(cx.module.features, element_type(op.a.type), lanes)
    if instruction is not None and lanes.bit_count() == 1:
        name, width = instruction
        dot = partial(code.vetted_intrinsic, name, with_lanes(i32, width))
        return code.in_pieces(dot, width, total, a, b)
    # LLVM knows this form for pairs of i16, and picks pmaddwd or vpdpwssd.
    wide, group = with_element(a.type, i32), _lanes(a) // lanes
    factors = (code.resize(cx[x], wide, scalar_of(x.type).is_signed) for x in (op.a, op.b))
    products = code.binary(llvm.MulOp, *factors)
    for _ in range(group // 2):
        halves = (code.shuffle(products, products, range(k, _lanes(products), 2)) for k in (0, 1))
        products = code.binary(llvm.AddOp, *halves)
    return code.binary(llvm.AddOp, total, products)
