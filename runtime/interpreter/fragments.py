"""Runs the matrix ops. A fragment's tile is a NumPy matrix, which lane 0 holds for its warp."""

import ctypes
from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
from xdsl.dialects.builtin import IntegerType, bf16, i64
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.scalars import BY_TYPE
from ...dialects.tir.launch import WARP_SIZE
from ...dialects.tir.matrix import FragmentType, TileProductOp, TileTransferOp, i4
from ...dialects.types import number, scalar_of
from ...passes.analysis.views import root_of
from ..calling.abi import Array
from .machine import Action, Machine, error_at, runs
from .memory import Buffer
from .threads import Collective, Party, Thread


class Fragment:
    """The value of a fragment: `count` tiles, each of which starts as zeros."""

    def __init__(self, type: FragmentType, count: int):
        m, n, k = type.shape
        self.element, self.count = type.element, count
        self.shape = {"matrix_a": (m, k), "matrix_b": (k, n), "accumulator": (m, n)}[type.role.data]
        if isinstance(self.element, IntegerType) and self.element.bitwidth < 8:
            self.bits, self.dtype = self.element.bitwidth, np.dtype(np.int8)
        else:
            scalar = scalar_of(self.element)
            self.bits = scalar.bits
            self.dtype = np.dtype("float32" if self.element == bf16 else scalar.dtype)
        self._tiles: dict[int, Array] = defaultdict(lambda: np.zeros(self.shape, self.dtype))

    def tile(self, op: Operation, index: int) -> Array:
        """Returns a tile, or raises an `IndexError` at `op`."""
        if not 0 <= index < self.count:
            raise error_at(op, IndexError, f"tile {index} is outside a fragment of {self.count}")
        return self._tiles[index]


@runs(tir.AllocFragmentOp)
def _allocate(op: tir.AllocFragmentOp, machine: Machine) -> Action:
    type = op.result.type
    assert isinstance(type, FragmentType)
    return lambda frame: Fragment(type, number(op.count))


def _once_per_warp(op: Operation, work: Callable[..., None]) -> Action:
    """Returns an action that waits for a whole warp, and calls `work` with lane 0's operands."""

    def numbers(operands: Sequence[Any]) -> list[str]:
        return [repr(x) for x in operands if not isinstance(x, Fragment)]  # As text, NaNs match.

    def run(warp: Party) -> list[Sequence[Any]]:
        first = warp[0]
        if len(warp) < WARP_SIZE:
            message = f"{op.name} needs a whole warp, but that of {first} has {len(warp)} lanes"
            raise error_at(op, RuntimeError, message)
        wanted = numbers(first.operands)
        for other in warp:
            if numbers(other.operands) != wanted:
                message = f"{first} and {other} pass different operands to {op.name}"
                raise error_at(op, RuntimeError, message)
        if isinstance(op, TileTransferOp):
            _require_inside(op, first)
        with np.errstate(all="ignore"):
            work(*first.operands)
        return [()] * WARP_SIZE

    return Collective(op, attrgetter("warp"), run, "warp").action()


@runs(tir.FillFragmentOp)
def _fill(op: tir.FillFragmentOp, machine: Machine) -> Action:
    return _once_per_warp(op, lambda fragment, index, value: fragment.tile(op, index).fill(value))


def _offsets(op: TileTransferOp, fragment: Fragment, stride: int) -> Array:
    """Returns how many elements from the handle each element of a tile lies."""
    r, c = np.indices(fragment.shape)
    return r * stride + c if op.layout.data == "row_major" else c * stride + r


def _require_inside(op: TileTransferOp, thread: Thread) -> None:
    """Checks the bounds of a tile in memory, if its handle visibly points into a buffer."""
    if not isinstance(source := op.handle.owner, tir.AddressOfOp | tir.AccessPtrOp):
        return
    fragment, _, address, stride = thread.operands
    root = root_of(source.buffer)
    buffer: Buffer = thread.frame.values[id(root)]
    size = scalar_of(root.type).size
    ends = [(n - 1) * step for n, step in zip(buffer.shape, buffer.all_strides(), strict=True)]
    low = sum(min(end, 0) for end in ends)
    count = sum(map(abs, ends)) + 1 if all(buffer.shape) else 0
    start = BY_TYPE[i64].wrap(address - buffer.address) // size
    rows, columns = fragment.shape
    lines, length = (rows, columns) if op.layout.data == "row_major" else (columns, rows)
    for line in (0, lines - 1):
        bit = (start - low) * 8 * size + line * stride * fragment.bits
        if not 0 <= bit <= count * 8 * size - length * fragment.bits:
            tile = f"a tile at offset {start} with the stride {stride}"
            raise error_at(op, IndexError, f"{tile} is out of bounds for a buffer of {count}")


def _memory(address: int, offsets: Array, dtype: Any) -> tuple[Array, Array]:
    """Returns a view of the words around `address`, and the index in it of each of `offsets`."""
    low, high, size = int(offsets.min()), int(offsets.max()), np.dtype(dtype).itemsize
    span = (ctypes.c_char * ((high - low + 1) * size)).from_address(address + low * size)
    return np.frombuffer(memoryview(span), dtype), offsets - low


def _read(fragment: Fragment, address: int, offsets: Array) -> Array:
    """Loads a tile's elements, widening those that are narrower than a byte or are bf16."""
    if (bits := fragment.bits) < 8:
        memory, places = _memory(address, offsets * bits // 8, np.uint8)
        fields = (memory[places] >> (offsets * bits % 8)) % 2**bits
        return np.where(fields >= 8, fields - 16, fields) if fragment.element == i4 else fields
    if fragment.element == bf16:
        memory, places = _memory(address, offsets, np.uint16)
        return (memory[places].astype(np.uint32) << 16).view(np.float32)
    memory, places = _memory(address, offsets, fragment.dtype)
    return memory[places]


@runs(tir.LoadMatrixSyncOp)
def _load(op: tir.LoadMatrixSyncOp, machine: Machine) -> Action:
    def load(fragment: Fragment, index: int, address: int, stride: int) -> None:
        tile = fragment.tile(op, index)
        tile[...] = _read(fragment, address, _offsets(op, fragment, stride))

    return _once_per_warp(op, load)


@runs(tir.StoreMatrixSyncOp)
def _store(op: tir.StoreMatrixSyncOp, machine: Machine) -> Action:
    def store(fragment: Fragment, index: int, address: int, stride: int) -> None:
        memory, places = _memory(address, _offsets(op, fragment, stride), fragment.dtype)
        memory[places] = fragment.tile(op, index)

    return _once_per_warp(op, store)


@runs(tir.MmaSyncOp, tir.BmmaSyncOp)
def _multiply(op: TileProductOp, machine: Machine) -> Action:
    """Computes d = a * b + c, forming each sum in 64 bits and then rounding or wrapping once."""
    times = np.bitwise_xor if isinstance(op, tir.BmmaSyncOp) else np.multiply

    def multiply(*operands: Any) -> None:
        d, a, b, c = (x.tile(op, i) for x, i in zip(operands[::2], operands[1::2], strict=True))
        wide = np.float64 if d.dtype.kind == "f" else np.int64
        terms = times(a.astype(wide)[:, :, None], b.astype(wide)[None, :, :])
        d[...] = (terms.sum(axis=1) + c).astype(d.dtype)

    return _once_per_warp(op, multiply)
