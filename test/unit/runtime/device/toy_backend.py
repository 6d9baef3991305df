"""A whole back end for the target `toy`, which no file of the package knows.

It is as unlike CUDA as the interface allows. Its code is text and not LLVM's, and the interpreter
runs that. Its buffers are opaque: their addresses are made up, and the host would crash on one.
"""

import ctypes
import itertools
import math
from dataclasses import dataclass

import numpy as np
from xdsl.dialects.builtin import MemRefType, ModuleOp, StringAttr
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from xdsl_tir.dialects.abi.kernel import ADDRESS
from xdsl_tir.dialects.diagnostics import CompileError
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.target import Target
from xdsl_tir.dialects.tir.device import device_module
from xdsl_tir.dialects.types import is_buffer, scalar_of, shape_of
from xdsl_tir.lowering.backend import Registration
from xdsl_tir.lowering.device_program import DeviceProgram
from xdsl_tir.lowering.gpu.backend import GpuBackend
from xdsl_tir.lowering.gpu.limits import DeviceLimits
from xdsl_tir.passes.gpu.memory import is_shared_allocation, shared_bytes, static_bytes
from xdsl_tir.runtime import interpret
from xdsl_tir.runtime.device.interface import Device, Kernels, Queue

DLPACK_TYPE = 12
"""kDLExtDev, which DLPack keeps for devices that it does not know."""

REGISTRATION = Registration(
    "toy",
    backend=f"{__name__}:ToyBackend",
    device=f"{__name__}:ToyDevice",
    forms=("toy",),
    dlpack_types=(DLPACK_TYPE,),
)


def pad(allocation):
    """Adds rows to a shared buffer until it has the room that its kernel clears."""
    type = allocation.memref.type
    if allocation.operands or not shape_of(type):
        raise CompileError.at(allocation, "the toy's shared buffers need constant extents")
    rows, *others = shape_of(type)
    rows = math.ceil(rows * shared_bytes(allocation) / static_bytes(type))
    padded = MemRefType(type.element_type, [rows, *others], memory_space=type.memory_space)
    Rewriter.replace_value_with_new_type(allocation.memref, padded)


@dataclass(frozen=True)
class PrintKernels(ModulePass):
    """Replaces the kernels by their text."""

    name = "print-toy-kernels"

    def apply(self, ctx, op):
        device = device_module(op)
        for allocation in filter(is_shared_allocation, list(device.walk())):
            pad(allocation)
        ops = [device.body.block.detach_op(inner) for inner in list(device.ops)]
        device.attributes["toy.source"] = StringAttr(to_text(ModuleOp(ops), locations=True))


@dataclass(frozen=True)
class ToyProgram(DeviceProgram):
    text: str

    def source(self, form):
        return self.text


class ToyBackend(GpuBackend):
    def limits(self):
        if Target.parse(self.target).options:
            raise CompileError("the target toy takes no options")
        return DeviceLimits(
            name="the toy",
            max_blocks=(16, 4, 1),
            max_threads=(64, 2, 1),
            shared_bytes=1024,
            local_bytes=64,
            argument_words=8,
            lacks=("f64", "warps", "matrices", "grid-barrier"),
        )

    def lower_kernels(self, options):
        return [PrintKernels()]

    def emit_kernels(self, device, kernels):
        return ToyProgram(kernels, device.attributes["toy.source"].data)


class ToyQueue(Queue):
    """An address is the number of a buffer, times 2^40, plus an offset into that buffer."""

    def __init__(self):
        self.buffers, self.log, self._numbers = {}, [], itertools.count(1)

    def memory_at(self, address):
        number, offset = divmod(address, 1 << 40)
        return self.buffers[number][offset:] if number else np.empty(0, np.uint8)

    def allocate(self, size, zeroed=False):
        self.log.append("allocate")
        self.buffers[number := next(self._numbers)] = np.full(size, 0 if zeroed else 0xAB, np.uint8)
        return number << 40

    def free(self, address):
        self.log.append("free")
        del self.buffers[address >> 40]

    def read(self, host, device, size):
        self.log.append("read")
        ctypes.memmove(host, self.memory_at(device)[:size].tobytes(), size)

    def write(self, host, device, size):
        self.log.append("write")
        self.memory_at(device)[:size] = np.frombuffer(ctypes.string_at(host, size), np.uint8)

    def wait(self):
        pass


class ToyKernels(Kernels):
    def __init__(self, program):
        self._infos, self._module = program.kernels, interpret(program.text)

    def launch(self, queue, name, grid, shared_bytes, words):
        queue.log.append(f"launch {name} {tuple(grid)} × {self._infos[name].threads}")
        values = (
            queue.memory_at(word) if type == ADDRESS else np.array([word]).view(type)[0].item()
            for word, type in zip(words, self._infos[name].words, strict=True)
        )
        parameters = self._module.signatures[name].parameters
        self._module[name](*[self._argument(p.type, values) for p in parameters])

    def _argument(self, type, values):
        first = next(values)
        if not is_buffer(type):
            return first
        shape = [next(values) if n is None else n for n in shape_of(type)]
        return np.ndarray(shape, scalar_of(type).dtype, first)


class ToyDevice(Device):
    ordinal = 0
    the_queue = ToyQueue()

    @classmethod
    def open(cls, ordinal):
        return cls()

    def load(self, program):
        return ToyKernels(program)

    def queue(self, tensors):
        return self.the_queue
