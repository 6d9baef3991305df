"""The ways in which threads pass values to each other, each with just one outcome."""

from xdsl.dialects import memref, vector
from xdsl.dialects.builtin import ArrayAttr, IntegerAttr, MemRefType, StringAttr, i1, i32, i64
from xdsl.ir import Attribute, Block, Region

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.expr import Expr, apply, build_op, const, emit, minimum, select
from xdsl_tir.dialects.scalars import SCALARS, Number
from xdsl_tir.dialects.tir.base import ValueOp
from xdsl_tir.dialects.tir.launch import WARP_SIZE
from xdsl_tir.dialects.types import element_type, scalar_of, ui32
from xdsl_tir.dialects.upstream.memref import ATOMIC_KINDS, AtomicRMWOp

from . import control, memory, values
from .builder import Builder, Role
from .threads import Thread, Together, below, first_lane, output, record

_COMMUTATIVE_ATOMICS = ("addi", "andi", "maxs", "maxu", "mins", "minu", "muli", "ori", "xori")
_SCOPES = {Together.WARP: "warp", Together.BLOCK: "shared", Together.GRID: "global"}


def active_mask(g: Builder, thread: Thread, depth: int) -> None:
    record(g, thread, build_op(tir.WarpActiveMaskOp, ui32))


def shuffle(g: Builder, thread: Thread, depth: int) -> None:
    """What comes from an idle lane is unspecified, so the thread keeps its own value then."""
    x, width = values.value(g, g.type(), 1), g.rng.choice((1, 2, 4, 8, 16, 32, 32, 32))
    n = below(g, thread, 40).cast(i32) if g.chance(0.4) else const(g.rng.randint(-1, 33), i32)
    with g.pinned():
        lane, distance = (thread.number % WARP_SIZE).cast(i32), n & 31
        p, active = lane % width, build_op(tir.WarpActiveMaskOp, ui32)
        op, source = g.rng.choice(
            [
                (tir.WarpShuffleOp, lambda: lane - p + distance % width),
                (tir.WarpShuffleUpOp, lambda: select(p >= distance, lane - distance, lane)),
                (
                    tir.WarpShuffleDownOp,
                    lambda: select(p + distance < width, lane + distance, lane),
                ),
            ]
        )
        whole = thread.together > Together.NONE and g.chance(0.7)
        mask = const(2**WARP_SIZE - 1, ui32) if whole else active
        read = build_op(op, x.type, mask, x, n, const(width, i32), const(WARP_SIZE, i32))
        is_active = (active >> source().cast(ui32)) & 1 != 0
        result = select(is_active.broadcast(x.lanes), read, x)
    record(g, thread, result)


def exchange(g: Builder, thread: Thread, depth: int) -> None:
    """Each thread writes its own row and reads another's, with a barrier after each step."""
    scope = g.rng.choice([x for x in _SCOPES if x <= thread.together])
    x, threads = values.value(g, g.type(), 1), thread.shape[1]
    other = below(g, thread, threads)
    with g.pinned():
        if scope is Together.WARP:
            first = thread.number // WARP_SIZE * WARP_SIZE
            other = first + other % minimum(threads - first, WARP_SIZE)
        if scope is Together.GRID:
            buffer, own = output(g, thread, x), [thread.block, thread.number]
            others = [(thread.block + 1) % thread.blocks, other]
        else:
            buffer, own, others = thread.shared[element_type(x.type)], [thread.number], [other]
    memory.write(x, buffer, [*(i.value for i in own), first_lane(g)])
    _barrier(g, scope)
    at = [*(i.value for i in others), first_lane(g)]
    (read,) = emit(vector.LoadOp(buffer, at, x.type) if x.lanes else memref.LoadOp.get(buffer, at))
    _barrier(g, scope)
    record(g, thread, Expr(read))


def _barrier(g: Builder, scope: Together) -> None:
    with g.pinned():
        emit(tir.StorageSyncOp.create(properties={"scope": StringAttr(_SCOPES[scope])}))


def _monoids(type: Attribute) -> list[tuple[type[ValueOp], Number]]:
    """The ops whose order cannot matter, each with its identity."""
    scalar = scalar_of(type)
    if scalar.is_bool:
        return [(tir.BitwiseXorOp, False), (tir.BitwiseAndOp, True)]
    extremes = [(tir.MaxOp, scalar.lowest), (tir.MinOp, scalar.highest)]
    return extremes if scalar.is_float else [*extremes, (tir.AddOp, 0), (tir.BitwiseXorOp, 0)]


def allreduce(g: Builder, thread: Thread, depth: int) -> None:
    given = [values.value(g, g.type(), 1) for _ in range(g.choose({1: 3, 2: 1}))]
    types, cond = [x.type for x in given], control.condition(g, 1) if g.chance(0.4) else None
    monoids = [g.rng.choice(_monoids(type)) for type in types]
    axes = g.rng.sample(thread.axes, g.rng.randint(1, len(thread.axes)))
    with g.pinned():
        identities = [const(x, type) for (_, x), type in zip(monoids, types, strict=True)]
        with g.inside(block := Block(arg_types=types * 2), pure=True):
            sides = list(map(Expr, block.args))
            pairs = zip(monoids, sides, sides[len(types) :], strict=False)
            emit(tir.YieldOp.create(operands=[apply(op, a, b).value for (op, _), a, b in pairs]))
        operands = [const(True, i1) if cond is None else cond, *given, *identities]
        results = emit(
            tir.ThreadAllreduceOp.create(
                operands=[x.value for x in operands],
                result_types=types,
                properties={"axes": ArrayAttr(map(StringAttr, axes))},
                regions=[Region(block)],
            )
        )
    for result in results:
        record(g, thread, Expr(result))


def atomic(g: Builder, thread: Thread, depth: int) -> None:
    """Its buffer sees one kind of update only, and nothing uses the old value."""
    type, bins = g.rng.choice([x.type for x in SCALARS if x.is_int]), g.rng.choice((1, 3, 40))
    x, i = values.value(g, g.rng.choice(g.elements), 1).cast(type), below(g, thread, bins)
    buffer, kind = (
        g.parameter(MemRefType(type, [bins]), Role.OUTPUT),
        g.rng.choice(_COMMUTATIVE_ATOMICS),
    )
    emit(
        AtomicRMWOp.create(
            operands=[x.value, buffer, i.value],
            result_types=[type],
            properties={"kind": IntegerAttr(ATOMIC_KINDS.index(kind), i64)},
        )
    )
