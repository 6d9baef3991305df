"""`interpret`: runs IR at any stage above the llvm dialect, one op at a time.

It is the reference for compiled code, so it takes each op's meaning from `dialects.meanings` and
shares nothing with rules or lowering. It never fuses, adds up a reduction in order, and always
checks bounds. Memory is real, so handles can go to C.
"""

import ctypes
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute

from ...dialects.parsing import make_context
from ...dialects.signature import Signature
from ...dialects.types import is_buffer, is_strided, scalar_of, string
from ...passes.normalize import Normalize
from ...passes.raise_to_tir import RaiseToTir
from ...passes.runnable import CheckRunnable
from ...passes.signatures import functions, signatures
from ...passes.users_rules import ApplyUsersRules
from ..abi import address_of, strides_of
from ..arguments import bind, to_python
from ..ir import Printed, own_copy
from ..module import Function, Module, Program, opened
from ..results import result_array
from ..symbols import Libraries, library_names

# Importing each of these registers how its ops run.
from . import atomics as atomics
from . import calls as calls
from . import collectives as collectives
from . import control as control
from . import fragments as fragments
from . import packed as packed
from .dispatch import version_to_run
from .machine import Machine
from .memory import Buffer


def interpret(source: Program, *, libraries: Libraries = ()) -> "InterpretedModule":
    """Takes what `build` takes, and gives functions that are called in the same way."""
    context = make_context()
    with opened(source) as program, own_copy(program) as module:
        for step in (Normalize(), RaiseToTir(), ApplyUsersRules(only_calls=True), CheckRunnable()):
            step.apply(context, module)
        return InterpretedModule(module, library_names(libraries))


def _argument(value: Any, type: Attribute) -> Any:
    if is_strided(type):
        return Buffer.strided(address_of(value), value.shape, None, type, 0, strides_of(value))
    if is_buffer(type):
        return Buffer(address_of(value), value.shape)
    return ctypes.cast(value, ctypes.c_void_p).value if type == string else value


def _result(value: Any, type: Attribute, arguments: Sequence[Any]) -> Any:
    if not is_buffer(type):
        return value
    layout = value.address, value.shape, value.all_strides(), scalar_of(type).size
    return result_array(value.owner, *layout, arguments)


class InterpretedModule(Module):
    """What `interpret` returns. Index it by a function's name."""

    _engine = "interpret"

    def __init__(self, ir: ModuleOp, libraries: tuple[str, ...]):
        super().__init__(signatures(ir), Printed(ir, locations=True), {"libraries": libraries})
        self._machine, self._defined = Machine(ir, libraries), functions(ir)

    def _function(self, signature: Signature) -> Callable[..., Any]:
        return Function(self, signature.name, partial(self._call, signature))

    def _call(self, signature: Signature, *given: Any) -> Any:
        with bind(signature, given) as values:
            arguments = list(map(_argument, values, (p.type for p in signature.parameters)))
            kept: dict[int, object] = {}
            name = version_to_run(signature, values, self._defined)
            results = self._machine.call(name, arguments, kept)
            typed = zip(results, signature.results, strict=True)
            return to_python(signature.results, [_result(x, type, values) for x, type in typed])
