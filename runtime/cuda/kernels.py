"""The kernels of a module, loaded on one GPU."""

import builtins
import ctypes
import math
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ...lowering.cuda.program import PtxProgram
from ...lowering.llvm.library import Record
from ..device.interface import Kernels
from . import driver
from .stream import Stream

_DEFAULT_SHARED_BYTES = 48 << 10
"""The shared memory that a kernel may use without asking the driver for more."""


class CudaKernels(Kernels):
    """A loaded module. Each kernel first takes a *record*, in which a thread notes its failure."""

    def __init__(self, program: PtxProgram, gpu: driver.Gpu):
        if gpu.capability < (wanted := program.code.architecture).capability:
            found = f"GPU {gpu.ordinal} is sm_{gpu.capability}"
            raise RuntimeError(f"this module was built for {wanted.name}, but {found}")
        self._program, self._gpu = program, gpu
        module = driver.load_module(program.ptx)
        self._idle_records: list[int] = []
        weakref.finalize(self, _unload, gpu, module, self._idle_records).atexit = False
        self._functions = {
            name: driver.call("cuModuleGetFunction", module, name.encode())
            for name in program.kernels
        }
        self._record_size = Record.VALUES + max((x.size for x in program.failures), default=0)

    def launch(
        self, queue: Stream, name: str, grid: Sequence[int], shared_bytes: int, words: Sequence[int]
    ) -> None:
        kernel, function = self._program.kernels[name], self._functions[name]
        if shared_bytes > _DEFAULT_SHARED_BYTES:
            self._allow_more_shared_memory(function, shared_bytes, kernel.where)
        if kernel.has_grid_barrier:
            self._require_resident(function, kernel.threads, shared_bytes, grid, kernel.where)

        def start(record: int) -> None:
            # From each word, the driver takes as many of the low bytes as its parameter has.
            values = (ctypes.c_int64 * (1 + len(words)))(record, *words)
            first = ctypes.addressof(values)
            addresses = (ctypes.c_void_p * len(values))(*range(first, first + 8 * len(values), 8))
            given = function, *grid, *kernel.threads, shared_bytes, queue.handle
            if kernel.has_grid_barrier:
                driver.call("cuLaunchCooperativeKernel", *given, ctypes.addressof(addresses))
            else:
                driver.call("cuLaunchKernel", *given, ctypes.addressof(addresses), 0)

        if name not in self._program.using_record:
            start(record=0)
            return
        queue.clear(record := self._take_record(), self._record_size)
        start(record)
        content = ctypes.create_string_buffer(self._record_size)
        queue.read(ctypes.addressof(content), record, self._record_size)
        self._idle_records.append(record)
        if number := ctypes.c_int64.from_buffer(content, Record.FAILURE).value:
            failure = self._program.failures[number - 1]
            raise getattr(builtins, failure.kind)(failure.message(content.raw[Record.VALUES :]))

    def _take_record(self) -> int:
        try:
            return self._idle_records.pop()
        except IndexError:
            return int(driver.call("cuMemAlloc", self._record_size))

    def _allow_more_shared_memory(self, function: Any, needed: int, where: str) -> None:
        if needed > (most := self._gpu.shared_bytes):
            raise MemoryError(f"{where}a block may have {most} bytes of shared memory on this GPU")
        limit = driver.api().CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
        driver.call("cuFuncSetAttribute", function, limit, most)

    def _require_resident(
        self,
        function: Any,
        threads: Sequence[int],
        shared: int,
        grid: Sequence[int],
        where: str,
    ) -> None:
        """Refuses a grid whose blocks cannot all be on the GPU at once, as its barrier needs."""
        question = "cuOccupancyMaxActiveBlocksPerMultiprocessor"
        most = self._gpu.processors * driver.call(question, function, math.prod(threads), shared)
        if (blocks := math.prod(grid)) > most:
            needs = f"a grid barrier needs all {blocks} blocks at once"
            raise ValueError(f"{where}{needs}, and this GPU holds {most}")


def _unload(gpu: driver.Gpu, module: Any, records: list[int]) -> None:
    with suppress(RuntimeError), gpu.current():  # The call that broke the GPU has said so.
        driver.call("cuCtxSynchronize")
        for record in records:
            driver.call("cuMemFree", record)
        driver.call("cuModuleUnload", module)
