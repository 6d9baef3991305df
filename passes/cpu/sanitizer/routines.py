"""Outlines the sanitizer's checks as functions, so that each is compiled only once."""

from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp, UnknownLoc
from xdsl.dialects.func import CallOp, FuncOp, ReturnOp
from xdsl.ir import Block, Region
from xdsl.rewriter import InsertPoint

from ....dialects.builder import Body, exprs, values_of
from ....dialects.expr import Expr, emit, inserting
from ...utils.marks import OUTLINED, mark
from ...utils.symbols import unused_symbol


class Routines:
    """The functions that the sanitizer has added to one module, by name."""

    def __init__(self, module: ModuleOp):
        self._module = module
        self._defined: dict[str, FuncOp] = {}

    def call(self, name: str, body: Body, arguments: Sequence[Expr]) -> list[Expr]:
        """Emits a call of the routine `name`. The first call defines it, by running `body`."""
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
        signature = block.arg_types, [x.type for x in results]
        symbol = unused_symbol(self._module, f"sanitizer.{name}")
        function = FuncOp(symbol, signature, Region(block), "private")
        mark(function, OUTLINED)
        self._module.body.block.add_op(function)
        return function
