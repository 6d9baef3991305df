"""The interpreter, which runs IR at any stage above the llvm dialect, one op at a time.

It is the reference for compiled code, so it takes each op's meaning from `dialects.tir.semantics`
and shares nothing with rules or lowering. It never fuses, adds up a reduction in a fixed order, and
always checks bounds. Memory is real, so handles can go to C.

`machine` runs blocks and calls, and the other modules each register how a family of ops runs.
"""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute

from ...compiler.ir import Printed, own_copy
from ...dialects.abi.signature import Signature
from ...dialects.parsing import make_context
from ...dialects.source import Source
from ...dialects.types import is_buffer, is_strided, is_tensor, string
from ...passes.analysis.signatures import functions, signatures
from ...passes.analysis.uncallable import uncallable_functions
from ...passes.manager.running import run_passes
from ...passes.prepare.stage import preparation
from ...passes.rules.users_rules import ApplyUsersRules
from ...passes.safety.races import RefuseRaces
from ...support.recursion import raised_recursion_limit
from ..calling.abi import address_of, strides_of
from ..calling.arguments import Placed
from ..calling.results import Returned, to_python
from ..calling.symbols import Libraries, library_names
from ..calling.variants import Blueprint, Variants
from ..module import Function, Module, Program, opened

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
from .tensors import Tensor


def interpret(source: Program, *, libraries: Libraries = ()) -> "InterpretedModule":
    """Prepares a program to be run by the interpreter, without compiling it.

    It takes the programs that `build` takes, and its functions are called in the same way.
    """
    with opened(source) as program:
        ir = _prepared(program)
        with raised_recursion_limit():
            return InterpretedModule(ir, library_names(libraries), Blueprint(program))


def _prepared(program: Source | ModuleOp) -> ModuleOp:
    """Returns a verified copy of a program, with only the ops that the interpreter knows."""
    steps = [*preparation(ApplyUsersRules(only_calls=True)), RefuseRaces()]
    with own_copy(program) as module:
        run_passes(steps, make_context(), module)
        return module


def _argument(value: Any, type: Attribute) -> Any:
    """Converts a checked argument to the interpreter's form of a value."""
    if is_strided(type):
        return Buffer.strided(address_of(value), value.shape, None, type, 0, strides_of(value))
    if is_buffer(type):
        return Buffer(address_of(value), value.shape)
    if is_tensor(type):
        return Tensor.copy_of(Buffer(address_of(value), value.shape), type)
    return ctypes.cast(value, ctypes.c_void_p).value if type == string else value


def _result(value: Any, type: Attribute, function: FuncOp) -> Any:
    """Converts a result to the form that `to_python` takes."""
    if is_tensor(type):
        value = value.to_buffer(function, type)
    elif not is_buffer(type):
        return value
    return Returned(value.owner, value.address, value.shape, value.all_strides())


@dataclass
class _Runner:
    """Runs one function in the interpreter, as an `Entry` does in compiled code."""

    signature: Signature
    machine: Machine
    defined: dict[str, FuncOp]
    """All functions of the module, by name."""

    def run(self, values: Sequence[Any], buffers: Sequence[Placed] = ()) -> Any:
        arguments = list(map(_argument, values, (p.type for p in self.signature.parameters)))
        kept: dict[int, object] = {}
        name, types = version_to_run(self.signature, values, self.defined), self.signature.results
        results = zip(self.machine.call(name, arguments, kept), types, strict=True)
        return to_python(types, [_result(*x, self.defined[name]) for x in results], buffers)


class InterpretedModule(Module):
    """The module that `interpret` returns. Index it by a function's name."""

    _engine = "interpret"

    def __init__(
        self, ir: ModuleOp, libraries: tuple[str, ...], blueprint: Blueprint | None = None
    ):
        super().__init__(signatures(ir), Printed(ir, locations=True), {"libraries": libraries})
        self.uncallable = uncallable_functions(ir)
        self._machine, self._defined = Machine(ir, libraries), functions(ir)
        self._blueprint = blueprint or Blueprint(ir)

    def _function(self, signature: Signature) -> Callable[..., Any]:
        def variant(module: ModuleOp, orders: object) -> _Runner:
            ir = _prepared(module)
            with raised_recursion_limit():
                machine = Machine(ir, self._options["libraries"])
                return _Runner(signatures(ir)[signature.name], machine, functions(ir))

        def repeats() -> bool:
            again = Printed(_prepared(self._blueprint.program), locations=True)
            return again.abridged == self._ir.abridged

        plain = _Runner(signature, self._machine, self._defined)
        return Function(self, signature.name, Variants(plain, self._blueprint, variant, repeats))
