"""Runs the ops on buffers, handles and struct fields. A handle is an address."""

import ctypes
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from xdsl.dialects import memref
from xdsl.ir import Attribute, Operation

from ...dialects import tir
from ...dialects.abi.ffi import Field
from ...dialects.limits import MAX_EXTENT
from ...dialects.scalars import BY_TYPE
from ...dialects.types import (
    element_type,
    index,
    is_strided,
    is_value,
    lanes_of,
    layout_of,
    number,
    scalar_of,
    shape_of,
    ui64,
)
from ...passes.analysis.accesses import access_of
from ...passes.analysis.globals import global_name
from ...passes.analysis.kinds import LOADS, STORES
from ...passes.analysis.lifetimes import ALIGNMENT, alignment_of
from ..calling.abi import address_of, compact_strides
from .machine import Action, Frame, Machine, Running, error_at, runs

_WORDS = {1: ctypes.c_uint8, 2: ctypes.c_uint16, 4: ctypes.c_uint32, 8: ctypes.c_uint64}


class Buffer(NamedTuple):
    """The value of a memref. Its address is that of the element whose indices are all 0."""

    address: int
    shape: Sequence[int]
    owner: object = None
    """The object that keeps the memory alive, if the call has allocated it."""
    offset: int = 0
    strides: Sequence[int] | None = None
    """The strides in elements, or None unless the layout is strided."""

    @classmethod
    def strided(
        cls,
        address: int,
        shape: Sequence[int],
        owner: object,
        type: Attribute,
        offset: int,
        strides: Sequence[int],
    ) -> Self:
        """Makes a strided buffer. A static offset or stride of `type` overrides the given one."""
        static = layout_of(type)
        pairs = zip((static.offset, *static.strides), (offset, *strides), strict=True)
        offset, *strides = (given if n is None else n for n, given in pairs)
        return cls(address, shape, owner, offset, strides)

    def all_strides(self) -> Sequence[int]:
        """Returns the strides in elements, whether the layout is strided or compact."""
        return compact_strides(self.shape) if self.strides is None else self.strides

    def handle(self, frame: Frame, offset: int = 0) -> int:
        """Returns the address `offset` bytes in, and keeps the memory for the rest of the call."""
        frame.kept[id(self.owner)] = self.owner
        return (self.address + offset) % 2**64

    def flat_index(self, indices: Sequence[int]) -> int:
        """Returns how many elements from the buffer's address the one at `indices` lies."""
        if self.strides is not None:
            return sum(map(operator.mul, indices, self.strides))
        flat = 0
        for i, extent in zip(indices, self.shape, strict=True):
            flat = flat * extent + i
        return flat


def reader(type: Attribute) -> Callable[[int], Any]:
    """Returns a function that loads a scalar, a vector or a handle from an address."""
    scalar = scalar_of(type) if is_value(type) else BY_TYPE[ui64]
    at = _WORDS[scalar.size].from_address
    decode = bool if scalar.is_bool else scalar.from_bits
    if (lanes := lanes_of(type)) is None:
        return lambda address: decode(at(address).value)
    return lambda start: tuple(decode(at(start + i * scalar.size).value) for i in range(lanes))


def writer(type: Attribute) -> Callable[[int, Any], None]:
    """Returns a function that stores a scalar, a vector or a handle at an address."""
    scalar = scalar_of(type) if is_value(type) else BY_TYPE[ui64]
    at = _WORDS[scalar.size].from_address

    def write(start: int, value: Any) -> None:
        for i, lane in enumerate(value if isinstance(value, tuple) else (value,)):
            at(start + i * scalar.size).value = scalar.to_bits(lane)

    return write


@runs(*LOADS, *STORES)
def _access(op: Operation, machine: Machine) -> Action:
    access = access_of(op)
    assert access is not None
    type = access.value.type if access.mask is None else element_type(access.value.type)
    spans = [access.span(axis) for axis in range(len(access.indices))]
    size, read, write = scalar_of(type).size, reader(type), writer(type)

    def locate(buffer: Buffer, indices: Sequence[int]) -> int:
        for axis, (i, extent) in enumerate(zip(indices, buffer.shape, strict=True)):
            if not 0 <= i <= extent - spans[axis]:
                raise error_at(op, IndexError, access.out_of_bounds(axis).format(i, extent))
        return buffer.address + buffer.flat_index(indices) * size

    def each_lane(mask: Sequence[bool], indices: Sequence[Any]) -> Iterator[list[int] | None]:
        """Yields the indices of each lane's element, or None for a lane that is masked off."""
        for lane, on in enumerate(mask):
            own = [i[lane] if isinstance(i, tuple) else i for i in indices]
            if not access.is_scattered:
                own[-1] = BY_TYPE[index].wrap(own[-1] + lane)
            yield own if on else None

    def masked_load(frame: Frame, buffer: Buffer, mask: Any, *indices: Any) -> Any:
        zero, places = scalar_of(type).from_bits(0), each_lane(mask, indices)
        return tuple(zero if at is None else read(locate(buffer, at)) for at in places)

    def masked_store(frame: Frame, lanes: Any, buffer: Buffer, mask: Any, *indices: Any) -> None:
        for lane, at in zip(lanes, each_lane(mask, indices), strict=True):
            if at is not None:
                write(locate(buffer, at), lane)

    if access.mask is not None:
        return masked_store if access.writes else masked_load
    if access.writes:
        return lambda frame, value, buffer, *indices: write(locate(buffer, indices), value)
    return lambda frame, buffer, *indices: read(locate(buffer, indices))


@runs(memref.DimOp)
def _dim(op: memref.DimOp, machine: Machine) -> Action:
    def extent(frame: Frame, buffer: Buffer, axis: int) -> int:
        if not 0 <= axis < len(buffer.shape):
            raise error_at(op, IndexError, f"{op.source.type} has no axis {axis}")
        return buffer.shape[axis]

    return extent


def _shape(type: Attribute, sizes: Sequence[int]) -> list[int]:
    """Returns the shape of a type, with `sizes` in place of its dynamic extents."""
    dynamic = iter(sizes)
    return [next(dynamic) if extent is None else extent for extent in shape_of(type)]


def _zeroed(shape: Sequence[int], size: int, alignment: int) -> Buffer:
    memory = np.zeros(size + alignment, np.uint8)
    return Buffer(address_of(memory) + -address_of(memory) % alignment, shape, memory)


def allocate(
    op: Operation, type: Attribute, shape: Sequence[int], alignment: int = ALIGNMENT
) -> Buffer:
    """Returns a zeroed buffer with the elements of `type`, or raises an error at `op`."""
    for n in shape:
        if n < 0:
            raise error_at(op, ValueError, f"a buffer cannot have the negative extent {n}")
        if n > MAX_EXTENT:
            raise error_at(op, MemoryError, f"cannot allocate a buffer with the extent {n}")
    if (size := math.prod(shape) * scalar_of(type).size) > MAX_EXTENT:
        raise error_at(op, MemoryError, f"cannot allocate more than {MAX_EXTENT} bytes")
    try:
        return _zeroed(shape, size, alignment)
    except MemoryError:
        raise error_at(op, MemoryError, f"cannot allocate {size} bytes") from None


@runs(memref.AllocOp, memref.AllocaOp)
def _allocate(op: Operation, machine: Machine) -> Action:
    type, alignment = op.results[0].type, alignment_of(op)
    return lambda frame, *sizes: allocate(op, type, _shape(type, sizes), alignment)


@runs(memref.GetGlobalOp)
def _get_global(op: memref.GetGlobalOp, machine: Machine) -> Action:
    if (name := global_name(op)) not in machine.storage:
        defined = machine.globals[name]
        data = defined.initial_bytes()
        machine.storage[name] = _zeroed(_shape(defined.type, ()), len(data), defined.placement)
        ctypes.memmove(machine.storage[name].address, data, len(data))
    buffer = machine.storage[name]._replace(owner=None)
    return lambda frame: buffer


@runs(memref.ReinterpretCastOp)
def _reinterpret_cast(op: memref.ReinterpretCastOp, machine: Machine) -> Action:
    type, first, count = op.result.type, len(op.offsets), len(op.sizes)
    static, size = layout_of(type), scalar_of(type).size

    def view(frame: Frame, source: Buffer, *given: int) -> Buffer:
        dynamic = iter((*given[:first], *given[first + count :]))
        offset, *strides = (
            next(dynamic) if n is None else n for n in (static.offset, *static.strides)
        )
        address = (source.address + (offset - source.offset) * size) % 2**64
        shape = _shape(type, given[first : first + count])
        return Buffer(address, shape, source.owner, offset, strides if is_strided(type) else None)

    return view


@runs(memref.ExtractStridedMetaDataOp)
def _metadata(op: memref.ExtractStridedMetaDataOp, machine: Machine) -> Action:
    def run(frame: Frame, buffer: Buffer) -> Running:
        yield from ()  # Only a generator can return several results.
        strides = map(BY_TYPE[index].wrap, buffer.all_strides())
        return [None, buffer.offset, *buffer.shape, *strides]

    return run


@runs(memref.DeallocOp, tir.PrefetchOp)
def _nothing(op: Operation, machine: Machine) -> Action:
    return lambda frame, pointer: None


@runs(tir.DeclBufferOp)
def _declare_buffer(op: tir.DeclBufferOp, machine: Machine) -> Action:
    def view(frame: Frame, address: int, *sizes: int) -> Buffer:
        return Buffer(address, _shape(op.result.type, [min(max(n, 0), MAX_EXTENT) for n in sizes]))

    return view


@runs(tir.AddressOfOp)
def _address_of(op: tir.AddressOfOp, machine: Machine) -> Action:
    size = scalar_of(op.buffer.type).size
    return lambda frame, buffer, *indices: buffer.handle(frame, buffer.flat_index(indices) * size)


@runs(tir.IsNullPtrOp)
def _is_null(op: tir.IsNullPtrOp, machine: Machine) -> Action:
    return lambda frame, address: address == 0


@runs(tir.StringOp)
def _string(op: tir.StringOp, machine: Machine) -> Action:
    text = ctypes.create_string_buffer(op.value.data.encode())
    return lambda frame: ctypes.addressof(text)


@runs(tir.StructGetOp)
def _struct_get(op: tir.StructGetOp, machine: Machine) -> Action:
    field = Field(number(op.field))
    if field is Field.ADDRESS:
        return lambda frame, start, i: start + i * field.struct_size + field.offset
    read = reader(op.result.type)
    return lambda frame, start, i: read(start + i * field.struct_size + field.offset)


@runs(tir.StructSetOp)
def _struct_set(op: tir.StructSetOp, machine: Machine) -> Action:
    field, write = Field(number(op.field)), writer(op.value.type)
    return lambda frame, start, i, x: write(start + i * field.struct_size + field.offset, x)
