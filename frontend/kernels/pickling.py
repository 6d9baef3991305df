"""Pickles a kernel, so that it can be sent to another process.

One that can be imported goes by name. Any other goes as cloudpickle sends a plain function, with
the globals and closure cells that it refers to, and also with its text. What arrives is a *copy*.
Each task of a worker brings a new one, so copies with the same text share their compiled code.
"""

import hashlib
import pickle
import sys
from functools import reduce
from types import CodeType, FrameType, FunctionType
from typing import Any

from ...support.recursion import raised_recursion_limit
from .definitions import Definition, find_definition
from .source import FunctionSource, KernelBase


def reduce_kernel(kernel: KernelBase, pickler: FrameType | None) -> str | tuple[Any, ...]:
    """Returns the result of a kernel's `__reduce__`.

    `pickler` is the frame that has called that.
    """
    source = kernel.source
    if _is_importable(kernel):
        return source.function.__qualname__
    if pickler and "cloudpickle" in pickler.f_globals.get("__name__", ""):
        # In the same pickle, the copy shares its globals with the functions that come with it.
        with raised_recursion_limit():
            definition = pickle.dumps(source.definition)
        state = source.function, source.function.__code__, definition, kernel.options, vars(kernel)
        return object.__new__, (type(kernel),), state, None, None, _fill_copy
    import cloudpickle

    return pickle.loads, (cloudpickle.dumps(kernel),)


def _is_importable(kernel: KernelBase) -> bool:
    """Returns whether another process can find this very kernel by its module and its name."""
    function = kernel.source.function
    module = sys.modules.get(function.__module__)
    if module is None or module is sys.modules.get("__main__") or module.__spec__ is None:
        return False
    cloudpickle = sys.modules.get("cloudpickle")
    by_value = cloudpickle.list_registry_pickle_by_value() if cloudpickle else ()
    if any(f"{module.__name__}.".startswith(f"{name}.") for name in by_value):
        return False
    path = function.__qualname__.split(".")
    return reduce(lambda owner, name: getattr(owner, name, None), path, module) is kernel


def _fill_copy(
    kernel: Any, state: tuple[FunctionType, CodeType, bytes, dict[str, Any], dict[str, Any]]
) -> None:
    """Initialises an unpickled kernel from the state that `reduce_kernel` has saved."""
    function, code, pickled, options, attributes = state
    # The function itself may have come by name, from another text than the sender's.
    same = function.__code__ == code
    definition: Definition = pickle.loads(pickled) if same else find_definition(function)
    code = function.__code__
    described = definition.file, code.co_qualname, code.co_code, code.co_freevars, definition.lines
    origin = hashlib.sha256(repr((described, function.__name__, options)).encode()).digest()
    kernel.__init__(FunctionSource(function, definition), options, origin)
    vars(kernel).update(attributes)
