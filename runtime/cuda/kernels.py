"""The kernels of a module, loaded on one GPU."""

import builtins
import ctypes
import math
import weakref
from contextlib import suppress
from typing import Any

from ...lowering.cuda.program import DeviceProgram
from ...lowering.llvm.library import Record
from . import driver
from .stream import Stream

_SHARED_UNASKED = 48 << 10


class Kernels:
    def __init__(self, program: DeviceProgram, device: driver.Device):
        """The device must be current."""
        if device.capability < (gpu := program.code.gpu).capability:
            have = f"GPU {device.ordinal} is sm_{device.capability}"
            raise RuntimeError(f"this module was built for {gpu.name}, but {have}")
        self._program, self._device = program, device
        module = driver.load_module(program.ptx)
        self._records: list[int] = []
        """Those that no launch is using."""
        weakref.finalize(self, _unload, device, module, self._records).atexit = False
        self._functions = {
            name: driver.call("cuModuleGetFunction", module, name.encode())
            for name in program.kernels
        }
        self._record_size = Record.VALUES + max((x.size for x in program.failures), default=0)

    def launch(
        self, stream: Stream, name: str, grid: tuple[int, ...], shared: int, words: tuple[int, ...]
    ) -> None:
        kernel, function = self._program.kernels[name], self._functions[name]
        if shared > _SHARED_UNASKED:
            self._allow_more_shared_memory(function, shared, kernel.where)
        if kernel.is_cooperative:
            self._require_resident(function, kernel.threads, shared, grid, kernel.where)

        def start(record: int) -> None:
            # From each word, the driver takes as many of the low bytes as its parameter has.
            values = (ctypes.c_int64 * (1 + len(words)))(record, *words)
            first = ctypes.addressof(values)
            addresses = (ctypes.c_void_p * len(values))(*range(first, first + 8 * len(values), 8))
            given = function, *grid, *kernel.threads, shared, stream.handle
            if kernel.is_cooperative:
                driver.call("cuLaunchCooperativeKernel", *given, ctypes.addressof(addresses))
            else:
                driver.call("cuLaunchKernel", *given, ctypes.addressof(addresses), 0)

        if not kernel.uses_record:
            return start(0)
        stream.clear(record := self._take_record(), self._record_size)
        start(record)
        content = ctypes.create_string_buffer(self._record_size)
        stream.read(ctypes.addressof(content), record, self._record_size)
        self._records.append(record)
        if number := ctypes.c_int64.from_buffer(content, Record.FAILURE).value:
            failure = self._program.failures[number - 1]
            raise getattr(builtins, failure.kind)(failure.message(content.raw[Record.VALUES :]))

    def _take_record(self) -> int:
        try:
            return self._records.pop()
        except IndexError:
            return int(driver.call("cuMemAlloc", self._record_size))

    def _allow_more_shared_memory(self, function: Any, needed: int, where: str) -> None:
        if needed > (most := self._device.shared_bytes):
            raise MemoryError(f"{where}a block may have {most} bytes of shared memory on this GPU")
        limit = driver.api().CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
        driver.call("cuFuncSetAttribute", function, limit, most)

    def _require_resident(
        self,
        function: Any,
        threads: tuple[int, ...],
        shared: int,
        grid: tuple[int, ...],
        where: str,
    ) -> None:
        question = "cuOccupancyMaxActiveBlocksPerMultiprocessor"
        most = self._device.processors * driver.call(question, function, math.prod(threads), shared)
        if (blocks := math.prod(grid)) > most:
            needs = f"a grid barrier needs all {blocks} blocks at once"
            raise ValueError(f"{where}{needs}, and this GPU holds {most}")


def _unload(device: driver.Device, module: Any, records: list[int]) -> None:
    with suppress(RuntimeError), device.current():  # The call that broke the GPU has said so.
        driver.call("cuCtxSynchronize")
        for record in records:
            driver.call("cuMemFree", record)
        driver.call("cuModuleUnload", module)
