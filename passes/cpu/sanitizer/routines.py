"""The functions that the sanitizer adds to a module, so that each check is compiled only once."""

import itertools
from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp, UnknownLoc
from xdsl.dialects.func import CallOp, FuncOp, ReturnOp
from xdsl.ir import Block, Region
from xdsl.rewriter import InsertPoint

from ....dialects.expr import Expr, emit, inserting
from ...utils.building import Body, exprs, values_of
from ...utils.marks import OUTLINED, mark


class Routines:
    def __init__(self, module: ModuleOp):
        self._module = module
        self._defined: dict[str, FuncOp] = {}

    def call(self, name: str, body: Body, arguments: Sequence[Expr]) -> list[Expr]:
        """Calls the function of that name. The first call defines it, by running `body`."""
        if name not in self._defined:
            self._defined[name] = self._define(name, body, arguments)
        function = self._defined[name]
        results = function.function_type.outputs.data
        return exprs(emit(CallOp(function.sym_name.data, values_of(arguments), results)))

    def _define(self, name: str, body: Body, arguments: Sequence[Expr]) -> FuncOp:
        block = Block(arg_types=[x.type for x in arguments])
        with inserting(InsertPoint.at_end(block), UnknownLoc()):
            results = body(*exprs(block.args))
            emit(ReturnOp(*values_of(results)))
        taken = {op.sym_name.data for op in self._module.ops if isinstance(op, FuncOp)}
        symbols = (f"sanitizer.{name}{i or ''}" for i in itertools.count())
        signature = block.arg_types, [x.type for x in results]
        symbol = next(symbol for symbol in symbols if symbol not in taken)
        function = FuncOp(symbol, signature, Region(block), "private")
        mark(function, OUTLINED)
        self._module.body.block.add_op(function)
        return function
