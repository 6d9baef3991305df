"""Defines the utilities that `mlir-runner` has in its libraries, so that there is none to load.

    func.func private @printF32(f32)   =>   func.func private @printF32(%x: f32) { printf("%g") }

A declaration that has such a name, and a type that suits it, gets a body. Any other is still a C
function, and a function that has a body keeps it.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from xdsl.dialects import func
from xdsl.dialects.builtin import StringAttr, f32, f64, i32, i64
from xdsl.ir import Attribute, Block, Operation
from xdsl.rewriter import InsertPoint, Rewriter

from ....dialects.builder import exprs, load
from ....dialects.expr import Expr, call_extern, emit, inserting
from ....dialects.types import handle, index, string, ui64
from ...analysis.signatures import callee_of
from ...utils.building import scratch
from ...utils.marks import OUTLINED, mark, mark_cold
from .printing import Conversion, print_values, write

Body = Callable[..., Expr | None]
"""Emits a utility. It takes the arguments, and returns the result if there is one."""

_CLOCK_REALTIME = 0

_OF_MEMREFS = re.compile(r"printMemref|verifyMemRef")


class _Utility(NamedTuple):
    body: Body
    takes: Sequence[Attribute] = ()
    """The types that its one argument may have, if it takes one."""
    gives: Sequence[Attribute] = ()
    """The types that its one result may have, if it gives one."""


def _nanoseconds() -> Expr:
    time = Expr(scratch(i64, [2], on_stack=True))
    call_extern(i32, "clock_gettime", _CLOCK_REALTIME, time)
    return load(time, 0) * 10**9 + load(time, 1)


def _print_flops(flops: Expr) -> None:
    write([Conversion("%lf", flops / 1e9), " GFLOPS\n"], as_error=True)


_WORDS = (i64, ui64, index)

_UTILITIES = {
    "nanoTime": _Utility(_nanoseconds, gives=_WORDS),
    "printClose": _Utility(lambda: print_values([" )"])),
    "printComma": _Utility(lambda: print_values([", "])),
    "printF32": _Utility(lambda x: print_values([x]), takes=[f32]),
    "printF64": _Utility(lambda x: print_values([x]), takes=[f64]),
    "printFlops": _Utility(_print_flops, takes=[f64]),
    "printI64": _Utility(lambda x: print_values([x.cast(i64)]), takes=_WORDS),
    "printNewline": _Utility(lambda: print_values(["\n"])),
    "printOpen": _Utility(lambda: print_values(["( "])),
    "printString": _Utility(lambda x: print_values([Conversion("%s", x)]), takes=[string, handle]),
    "printU64": _Utility(lambda x: print_values([x.cast(ui64)]), takes=_WORDS),
    "rtclock": _Utility(lambda: _nanoseconds().cast(f64) / 1e9, gives=[f64]),
}


def define_utilities(ops: Sequence[Operation]) -> bool:
    """Defines each utility that `ops` declare and call, and returns whether any is declared."""
    declarations = [op for op in ops if isinstance(op, func.FuncOp) and not op.body.blocks]
    bodies = {op: body for op in declarations if (body := _body_for(op))}
    if bodies:
        called = {callee_of(op) for op in ops if isinstance(op, func.CallOp)}
        for declaration, body in bodies.items():
            if declaration.sym_name.data in called:
                _define(declaration, body)
            else:
                Rewriter.erase_op(declaration)
    return bool(bodies)


def _body_for(declaration: func.FuncOp) -> Body | None:
    name = declaration.sym_name.data.removeprefix("_mlir_ciface_")
    if _OF_MEMREFS.match(name):
        from .runner_memrefs import body_for

        return body_for(name, declaration)
    if (utility := _UTILITIES.get(name)) is None:
        return None
    type = declaration.function_type
    for given, allowed in ((type.inputs.data, utility.takes), (type.outputs.data, utility.gives)):
        if len(given) != bool(allowed) or any(x not in allowed for x in given):
            return None
    return utility.body


def _define(function: func.FuncOp, body: Body) -> None:
    function.body.add_block(block := Block(arg_types=function.function_type.inputs.data))
    function.sym_visibility = StringAttr("private")
    with inserting(InsertPoint.at_end(block), function.location):
        result = body(*exprs(block.args))
        results = [] if result is None else [result.cast(function.function_type.outputs.data[0])]
        emit(func.ReturnOp(*(x.value for x in results)))
    mark(function, OUTLINED)
    mark_cold(function)
