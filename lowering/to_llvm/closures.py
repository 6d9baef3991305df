"""Outlines the body of a loop as a function, which finds the values from around it in a closure."""

from collections.abc import Callable, Sequence

from xdsl.dialects import llvm
from xdsl.dialects.builtin import i1
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects import tir
from ...dialects.types import is_value, lanes_of, scalar_of
from ...passes.analysis.structure import ancestors, is_arithmetic
from ...passes.utils.frames import named, source_name, wants_debug_info
from ..llvm.library import FUNCTION_PREFIX
from .code import Code
from .context import FunctionContext
from .symbols import Attributes
from .types import flat_types

_WORD = 8


def _is_copied(op: Operation) -> bool:
    """Returns whether a body gets its own copy of an op from outside it.

    LLVM must see constants and equal lanes. A mask would be packed into bits and unpacked again.
    """
    is_mask = is_arithmetic(op) and scalar_of(op.results[0].type).is_bool
    return is_mask or isinstance(op, tir.ConstantOp | tir.BroadcastOp)


def _free_values(loop: Operation) -> list[SSAValue]:
    """Returns the values that the loop's body uses but does not define, in order of first use."""
    ops = list(loop.regions[0].walk())
    blocks = (block for op in (loop, *ops) for region in op.regions for block in region.blocks)
    inside = {*ops, *blocks}
    return list(dict.fromkeys(x for op in ops for x in op.operands if x.owner not in inside))


def _size_of(type: Attribute) -> int:
    size = scalar_of(type).size * (lanes_of(type) or 1) if is_value(type) else _WORD
    return size + -size % _WORD


class Closure:
    """What the body of a loop takes from around it."""

    def __init__(self, loop: Operation):
        self._loop = loop
        self._copied: dict[Operation, None] = {}
        self.values: dict[SSAValue, None] = {}
        for value in _free_values(loop):
            self._capture(value)
        self._header: Sequence[SSAValue] = ()
        self._header_words = 0

    def _capture(self, value: SSAValue) -> None:
        if not (isinstance(op := value.owner, Operation) and _is_copied(op)):
            self.values[value] = None
        elif op not in self._copied:
            for operand in op.operands:
                self._capture(operand)
            self._copied[op] = None

    def start_with(self, buffers: Sequence[SSAValue], words: int) -> None:
        """Sets aside the first `words` of the closure for the addresses of some of its buffers."""
        self._header, self._header_words = buffers, words

    def _layout(self) -> tuple[list[tuple[Attribute, int]], int]:
        """Returns the type and the offset of each part of the values, and then the total size."""
        parts, size = list[tuple[Attribute, int]](), _WORD * self._header_words
        for value in self.values:
            for position, type in enumerate(flat_types(value.type)):
                if position == 0 and value in self._header:
                    parts.append((type, _WORD * self._header.index(value)))
                else:
                    parts.append((type, size))
                    size += _size_of(type)
        return parts, size

    def store(self, cx: FunctionContext) -> SSAValue:
        """Writes the closure to the stack, and returns its address."""
        code, (parts, size) = cx.code, self._layout()
        closure = code.stack_slot(size)
        for part, (_, offset) in zip(cx.flat(list(self.values)), parts, strict=True):
            code.store(part, code.offset(closure, offset), _WORD)
        return closure

    def define(
        self,
        outer: FunctionContext,
        signature: llvm.LLVMFunctionType,
        write_loop: Callable[[FunctionContext], None],
        attributes: Attributes = (),
    ) -> str:
        """Defines the function that `write_loop` fills, and returns its name.

        It takes the state and the closure first, and the words of the closure's start last, as
        `noalias` parameters. It returns whether it has failed.
        """
        code = Code(signature.inputs.data, self._loop.location)
        state, closure, *_ = code.parameters
        cx = FunctionContext(outer.module, code, state)
        first = len(code.parameters) - self._header_words
        header = code.parameters[first:]

        def part(type: Attribute, offset: int) -> SSAValue:
            if offset < _WORD * len(header):
                return header[offset // _WORD]
            return code.load(type, code.offset(closure, offset), _WORD)

        cx.bind(list(self.values), [part(*place) for place in self._layout()[0]])
        for op in self._copied:
            cx.convert(op)
        cx.fuel.take()
        write_loop(cx)
        cx.fuel.put_back()
        code.add(llvm.ReturnOp(code.constant(False, i1)))
        code.start(cx.failure)
        code.add(llvm.ReturnOp(code.constant(True, i1)))

        function = next(op for op in ancestors(self._loop) if isinstance(op, FuncOp))
        shown, location = f"{function.sym_name.data}.parallel", self._loop.location
        if wants_debug_info(self._loop):
            shown = f"{source_name(function)}.parallel"
            location = named(shown, location)
        name = cx.module.symbols.fresh_name(FUNCTION_PREFIX + shown)
        cx.module.symbols.define(
            name,
            signature,
            code,
            attributes=["nounwind", *attributes],
            parameter_attributes=[[]] * first + [["noalias"]] * len(header),
        ).location = location
        return name
