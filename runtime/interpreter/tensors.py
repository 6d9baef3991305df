"""Runs the ops on tensors. Each op makes a new tensor, and none ever changes one."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from xdsl.ir import Attribute, Operation

from ...dialects import tir
from ...dialects.scalars import BY_TYPE
from ...dialects.tir.tensors import NEGATIVE_EXTENT, OTHER_COUNT, out_of_bounds
from ...dialects.types import index, lanes_of, scalar_of, shape_of
from ..calling.abi import Array, bits_at
from ..calling.arguments import to_bits
from .control import points
from .machine import Action, Frame, Machine, Running, error_at, runs
from .memory import Buffer, allocate

_Access = tir.TensorLoadOp | tir.TensorStoreOp | tir.TensorPasteOp


class Tensor(NamedTuple):
    """The value of a tensor."""

    shape: Sequence[int]
    bits: Array
    """The elements in row-major order, as unsigned ints along one axis."""

    @classmethod
    def copy_of(cls, buffer: Buffer, type: Attribute) -> Self:
        """Returns what a buffer holds now."""
        return cls(buffer.shape, _elements(buffer, type).flatten())

    def to_buffer(self, op: Operation, type: Attribute) -> Buffer:
        """Returns a new buffer that holds the elements. `op` is blamed if there is no room."""
        buffer = allocate(op, type, self.shape)
        _elements(buffer, type).flat[:] = self.bits
        return buffer


def _elements(buffer: Buffer, type: Attribute) -> Array:
    """Returns the bits of a buffer's elements, in an array over its memory."""
    size = scalar_of(type).size
    axes = [(n, step * size) for n, step in zip(buffer.shape, buffer.all_strides(), strict=True)]
    # NumPy refuses the huge extents of an empty buffer, and the huge stride of a single element.
    axes = [(0, size)] if 0 in buffer.shape else [axis for axis in axes if axis[0] != 1]
    shape, strides = tuple(n for n, _ in axes), tuple(step for _, step in axes)
    return bits_at(buffer.address, shape, size, buffer.owner, strides)


def _check_extents(op: Operation, shape: Sequence[int]) -> None:
    for n in shape:
        if n < 0:
            raise error_at(op, ValueError, NEGATIVE_EXTENT.format(n))


def _zeros(op: Operation, shape: Sequence[int]) -> Tensor:
    """Returns a tensor of the type of the result of `op`, which the caller may still fill."""
    _check_extents(op, shape)
    type = op.results[0].type
    return Tensor(shape, _elements(allocate(op, type, shape), type).reshape(-1))


def _check_index(op: _Access, axis: int, i: int, extent: int, span: int = 1) -> None:
    if not 0 <= i <= extent - span:
        raise error_at(op, IndexError, out_of_bounds(op.tensor, axis, span).format(i, extent))


def _locate(op: _Access, tensor: Tensor, position: Sequence[int], lanes: int = 1) -> int:
    """Returns the place in row-major order of an element, or of the first of some lanes."""
    flat, last = 0, len(position) - 1
    for axis, (i, extent) in enumerate(zip(position, tensor.shape, strict=True)):
        _check_index(op, axis, i, extent, lanes if axis == last else 1)
        flat = flat * extent + i
    return flat


@runs(tir.ComputeOp)
def _compute(op: tir.ComputeOp, machine: Machine) -> Action:
    body, scalar = machine.prepare(op.body.block), scalar_of(op.result.type)

    def run(frame: Frame, *shape: int) -> Running:
        tensor = _zeros(op, shape)
        for flat, position in enumerate(points([x for n in shape for x in (0, n)])):
            (element,) = yield from body.run(frame, position)
            tensor.bits[flat] = scalar.to_bits(element)
        return [tensor]

    return run


@runs(tir.TensorConstantOp)
def _constant(op: tir.TensorConstantOp, machine: Machine) -> Action:
    scalar = scalar_of(op.result.type)
    bits = np.frombuffer(op.value.data.data, f"u{scalar.size}")
    shape = [n or 0 for n in shape_of(op.result.type)]
    tensor = Tensor(shape, (bits != 0).view(np.uint8) if scalar.is_bool else bits)
    return lambda frame: tensor


@runs(tir.TensorEmptyOp)
def _empty(op: tir.TensorEmptyOp, machine: Machine) -> Action:
    return lambda frame, *shape: _zeros(op, shape)


@runs(tir.TensorDimOp)
def _dim(op: tir.TensorDimOp, machine: Machine) -> Action:
    return lambda frame, tensor, axis: tensor.shape[axis]


@runs(tir.TensorLoadOp)
def _load(op: tir.TensorLoadOp, machine: Machine) -> Action:
    scalar, lanes = scalar_of(op.result.type), lanes_of(op.result.type)
    decode = bool if scalar.is_bool else scalar.from_bits

    def load(frame: Frame, tensor: Tensor, *position: int) -> Any:
        first = _locate(op, tensor, position, lanes or 1)
        if lanes is None:
            return decode(tensor.bits.item(first))
        return tuple(map(decode, tensor.bits[first : first + lanes].tolist()))

    return load


@runs(tir.TensorStoreOp)
def _store(op: tir.TensorStoreOp, machine: Machine) -> Action:
    scalar = scalar_of(op.value.type)

    def store(frame: Frame, value: Any, tensor: Tensor, *position: int) -> Tensor:
        lanes = value if isinstance(value, tuple) else [value]
        first, bits = _locate(op, tensor, position, len(lanes)), tensor.bits.copy()
        bits[first : first + len(lanes)] = to_bits(lanes, scalar)
        return Tensor(tensor.shape, bits)

    return store


@runs(tir.TensorPasteOp)
def _paste(op: tir.TensorPasteOp, machine: Machine) -> Action:
    rank, wrap = len(op.offsets), BY_TYPE[index].wrap

    def paste(frame: Frame, part: Tensor, tensor: Tensor, *placement: int) -> Tensor:
        if 0 in part.shape:
            return tensor
        places = np.zeros(1, np.int64)
        for axis, (count, extent) in enumerate(zip(part.shape, tensor.shape, strict=True)):
            indices = [wrap(placement[axis] + i * placement[rank + axis]) for i in range(count)]
            for i in indices:
                _check_index(op, axis, i, extent)
            places = np.add.outer(places * extent, indices).ravel()
        bits = tensor.bits.copy()
        bits.put(places, part.bits)
        return Tensor(tensor.shape, bits)

    return paste


@runs(tir.TensorReshapeOp)
def _reshape(op: tir.TensorReshapeOp, machine: Machine) -> Action:
    def reshape(frame: Frame, tensor: Tensor, *shape: int) -> Tensor:
        _check_extents(op, shape)
        if math.prod(shape) != tensor.bits.size:
            raise error_at(op, ValueError, OTHER_COUNT.format(tensor.bits.size))
        return Tensor(shape, tensor.bits) if tensor.bits.size else _zeros(op, shape)

    return reshape


@runs(tir.ToTensorOp)
def _to_tensor(op: tir.ToTensorOp, machine: Machine) -> Action:
    return lambda frame, buffer: Tensor.copy_of(buffer, op.result.type)


@runs(tir.ToBufferOp)
def _to_buffer(op: tir.ToBufferOp, machine: Machine) -> Action:
    return lambda frame, tensor: tensor.to_buffer(op, op.result.type)
