"""NVIDIA's driver, with every call checked, and the GPUs that it has."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

_CANNOT_RUN = "cannot run on a GPU"

_LOG_BYTES = 16 << 10


@cache
def api() -> Any:
    """Returns the initialised driver, or raises a `RuntimeError` that says what is missing."""
    try:
        driver = import_module("cuda.bindings.driver")
    except ImportError:
        raise RuntimeError(f'{_CANNOT_RUN}: install cuda-bindings, or our extra "cuda"') from None
    try:
        (status,) = driver.cuInit(0)
    except RuntimeError:
        raise RuntimeError(
            f"{_CANNOT_RUN}: NVIDIA's driver, libcuda.so.1, is not installed"
        ) from None
    if status:
        raise RuntimeError(f"{_CANNOT_RUN}: NVIDIA's driver does not start, with {status.name}")
    return driver


def call(name: str, *arguments: Any) -> Any:
    """Calls a function of the driver, and returns its result if it has one."""
    status, *results = getattr(api(), name)(*arguments)
    if not status:
        return results[0] if results else None
    unknown, text = api().cuGetErrorString(status)
    kind = MemoryError if status.name == "CUDA_ERROR_OUT_OF_MEMORY" else RuntimeError
    raise kind(f"{name} failed with {status.name}" + ("" if unknown else f": {text.decode()}"))


def load_module(ptx: str) -> Any:
    """Has the driver compile PTX for the current GPU. If it cannot, the error holds its log."""
    option, log = api().CUjit_option, bytearray(_LOG_BYTES)
    options = [option.CU_JIT_ERROR_LOG_BUFFER, option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]
    try:
        image = ptx.encode() + b"\0"
        return call("cuModuleLoadDataEx", image, len(options), options, [log, len(log)])
    except RuntimeError as error:
        text = log.partition(b"\0")[0].decode(errors="replace").strip()
        raise RuntimeError(f"{error}\n{text}" if text else str(error)) from None


class Gpu:
    """A GPU, in the primary context that PyTorch and CuPy use too."""

    def __init__(self, ordinal: int):
        self.ordinal, self._handle = ordinal, call("cuDeviceGet", ordinal)
        self._context = call("cuDevicePrimaryCtxRetain", self._handle)
        major, minor = (self._attribute(f"COMPUTE_CAPABILITY_{x}") for x in ("MAJOR", "MINOR"))
        self.capability: int = 10 * major + minor
        self.processors = self._attribute("MULTIPROCESSOR_COUNT")
        self.shared_bytes = self._attribute("MAX_SHARED_MEMORY_PER_BLOCK_OPTIN")
        self.has_memory_pools = bool(self._attribute("MEMORY_POOLS_SUPPORTED"))

    def _attribute(self, name: str) -> int:
        attribute = getattr(api().CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
        return call("cuDeviceGetAttribute", attribute, self._handle)

    @contextmanager
    def current(self) -> Iterator[None]:
        """Makes the GPU's context the thread's own for a while."""
        call("cuCtxPushCurrent", self._context)
        try:
            yield
        finally:
            call("cuCtxPopCurrent")


@cache
def device(ordinal: int) -> Gpu:
    return Gpu(ordinal)


def current_ordinal() -> int:
    """Returns the number of the GPU that this thread last worked on, or else 0."""
    return int(call("cuCtxGetDevice")) if int(call("cuCtxGetCurrent")) else 0
