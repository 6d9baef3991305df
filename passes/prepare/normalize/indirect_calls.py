"""Defunctionalisation: a function value is a number, and an indirect call switches on it.

    %f = func.constant @g;  func.call_indirect %f(%x)   =>   %f = 1;  func.call @dispatch(%f, %x)

Each type of function gets one private dispatcher, which calls those of that type that the module
takes as values. So every call is direct, and the analyses see all that it can reach.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from xdsl.dialects import func, scf
from xdsl.dialects.builtin import DenseArrayBase, FunctionType, ModuleOp, i64
from xdsl.ir import Attribute, Block, Operation, Region
from xdsl.rewriter import InsertPoint

from ....dialects.builder import exprs
from ....dialects.diagnostics import CompileError
from ....dialects.expr import Expr, const, emit, emit_assert, inserting
from ....dialects.types import index
from ....dialects.upstream.func import CallIndirectOp, ConstantOp
from ...analysis.signatures import functions
from ...utils.building import before, replace
from ...utils.symbols import unused_symbol
from .conversion import converts_type, parts, whole


@converts_type(FunctionType)
def _part_types(type: Attribute) -> list[Attribute]:
    return [index]


def make_calls_direct(module: ModuleOp, ops: Sequence[Operation]) -> None:
    """Replaces each `func.constant` and `func.call_indirect` among `ops`."""
    defined = functions(module)
    numbers = defaultdict[Attribute, dict[str, int]](dict)
    for op in (op for op in ops if isinstance(op, ConstantOp)):
        name, type = op.value.string_value(), op.result.type
        if name not in defined or defined[name].function_type != type:
            raise CompileError.at(op, f"there is no func.func @{name} of the type {type}")
        numbers[type].setdefault(name, len(numbers[type]) + 1)  # Poison is 0.
    dispatchers: dict[Attribute, str] = {}
    for op in (op for op in ops if isinstance(op, CallIndirectOp)):
        type: Any = op.callee.type
        with before(op):
            if isinstance(known := op.callee.owner, ConstantOp):
                call = func.CallOp(known.value, op.arguments, op.result_types)
            else:
                if type not in dispatchers:
                    name = dispatchers[type] = unused_symbol(module, "call_indirect")
                    defined[name] = _dispatcher(name, type, numbers[type], op)
                    module.body.block.add_op(defined[name])
                arguments = [parts(op.callee)[0].value, *op.arguments]
                call = func.CallOp(dispatchers[type], arguments, op.result_types)
            replace(op, exprs(emit(call)))
    for op in (op for op in ops if isinstance(op, ConstantOp)):
        with before(op):
            number = numbers[op.result.type][op.value.string_value()]
            replace(op, [whole(op.result.type, [const(number, index)])])


def _dispatcher(name: str, type: FunctionType, numbers: dict[str, int], user: Operation) -> Any:
    """Returns a function that takes a number and arguments, and calls that function."""
    results = type.outputs.data
    function = func.FuncOp(name, ([index, *type.inputs], results), visibility="private")
    function.location = user.location
    number, *arguments = function.args

    def arm(callee: str) -> Region:
        with inserting(InsertPoint.at_end(block := Block()), user.location):
            emit(scf.YieldOp(*emit(func.CallOp(callee, arguments, results))))
        return Region(block)

    if not numbers:
        message = f"a call is supported only if some func.constant in the module gives a {type}"
        raise CompileError.at(user, message)
    with inserting(InsertPoint.at_end(function.body.block), user.location):
        emit_assert(Expr(number) != 0, "ValueError", "the function to call is poison")
        default, *arms = map(arm, numbers)
        cases = DenseArrayBase.from_list(i64, list(numbers.values())[1:])
        emit(func.ReturnOp(*emit(scf.IndexSwitchOp(number, cases, default, arms, results))))
    return function
