"""`Code`, the builder that writes the body of one `llvm.func`, an instruction at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

from xdsl.dialects import llvm
from xdsl.dialects.builtin import (
    DenseArrayBase,
    IntAttr,
    IntegerAttr,
    LocationAttr,
    StringAttr,
    SymbolRefAttr,
    i1,
    i8,
    i32,
    i64,
)
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from ...dialects.literals import Value, attribute_of
from ...dialects.types import element_type, lanes_of, scalar_of, with_element, with_lanes
from ...dialects.upstream import llvm as more
from ...dialects.upstream.shortcuts import create, insert
from ...passes.utils.marks import UNROLL, VETTED, mark
from .types import ptr

Operand = SSAValue | int
"""An operand of an instruction. An int becomes a constant of the type of the value beside it."""


NO_SIGNED_WRAP = {"overflowFlags": IntegerAttr(1, i32)}


# xDSL's constructors are several times slower than `create`, so each runs once for its properties.
@lru_cache(maxsize=256)
def _offset_properties(unit: Attribute, inbounds: bool) -> dict[str, Attribute]:
    base, count = Block(arg_types=[ptr, i64]).args
    return llvm.GEPOp(base, [llvm.GEP_USE_SSA_VAL], unit, [count], inbounds=inbounds).properties


@lru_cache(maxsize=1024)
def _fixed_offset_properties(count: int, unit: Attribute, inbounds: bool) -> dict[str, Attribute]:
    return llvm.GEPOp(Block(arg_types=[ptr]).args[0], [count], unit, inbounds=inbounds).properties


@lru_cache(maxsize=256)
def _call_properties(symbol: str, arity: int, variadic: Any) -> dict[str, Attribute]:
    operands = Block(arg_types=[i64] * arity).args
    return llvm.CallOp(symbol, *operands, var_callee_type=variadic).properties


@lru_cache(maxsize=256)
def _intrinsic_properties(name: str, arity: int) -> dict[str, Attribute]:
    operands = Block(arg_types=[i64] * arity).args
    return llvm.CallIntrinsicOp(StringAttr(name), operands, []).properties


@lru_cache(maxsize=256)
def _load_properties(alignment: int | None) -> dict[str, Attribute]:
    return llvm.LoadOp(Block(arg_types=[ptr]).args[0], i64, alignment).properties


@lru_cache(maxsize=256)
def _store_properties(alignment: int | None) -> dict[str, Attribute]:
    value, address = Block(arg_types=[i64, ptr]).args
    return llvm.StoreOp(value, address, alignment).properties


@cache
def _branch_properties() -> dict[str, Attribute]:
    return llvm.CondBrOp(Block(arg_types=[i1]).args[0], Block(), [], Block(), []).properties


@lru_cache(maxsize=1024)
def _int_attribute(value: int, type: Attribute) -> Attribute:
    return attribute_of(scalar_of(type).wrap(value), type)


def _intrinsic_call(name: str, type: Attribute | None, operands: Sequence[SSAValue]) -> Operation:
    properties, types = _intrinsic_properties(name, len(operands)), [type] if type else []
    return create(llvm.CallIntrinsicOp, operands, types, properties)


@lru_cache(maxsize=256)
def _positions(lanes: tuple[int, ...]) -> Attribute:
    return DenseArrayBase.from_list(i32, lanes)


class Code:
    """A function's body as it is being written, like LLVM's `IRBuilder`.

    Each method appends to `block` at the source `location`, and returns the new value.
    """

    def __init__(self, parameters: Sequence[Attribute], location: LocationAttr):
        self.location = location
        # Constants and stack slots go first, where they dominate every use.
        self._prologue, self.block = Block(arg_types=parameters), Block()
        self._jump = llvm.BrOp(self.block)
        self._prologue.add_op(self._jump)
        self.region = Region([self._prologue, self.block])
        self.parameters: Sequence[SSAValue] = self._prologue.args
        self._constants: dict[Attribute, SSAValue] = {}

    def finish(self) -> Region:
        """Returns the finished body, with the prologue merged into the first block."""
        first = self._jump.successor
        self._prologue.erase_op(self._jump)
        for op in list(first.ops):
            op.detach()
            insert(op, self._prologue)
        self.region.erase_block(first)
        return self.region

    def add(self, op: Operation) -> Any:
        """Appends `op`, and returns its result if it has one."""
        op.location = self.location
        insert(op, self.block)
        return next(iter(op.results), None)

    def _add_to_prologue(self, op: Operation) -> SSAValue:
        op.location = self.location
        insert(op, self._prologue, self._jump)
        return op.results[0]

    def make(
        self, op: type[Operation], type: Attribute, *operands: SSAValue, **properties: Attribute
    ) -> SSAValue:
        """Appends an op of the class `op`, whose one result has that `type`."""
        return self.add(create(op, operands, [type], properties))

    def constant(self, value: Value, type: Attribute = i64) -> SSAValue:
        """Returns a constant, of which the function has only one copy."""
        if isinstance(value, tuple) or scalar_of(type).is_float:
            attribute = attribute_of(value, type)
        else:
            attribute = _int_attribute(int(value), type)
        if (known := self._constants.get(attribute)) is None:
            op = create(llvm.ConstantOp, [], [type], {"value": attribute})
            known = self._constants[attribute] = self._add_to_prologue(op)
        return known

    def undef(self, type: Attribute) -> SSAValue:
        return self.make(llvm.UndefOp, type)

    def null(self) -> SSAValue:
        return self.make(llvm.ZeroOp, ptr)

    def _like(self, model: SSAValue, operand: Operand) -> SSAValue:
        return self.constant(operand, model.type) if isinstance(operand, int) else operand

    def binary(self, op: type[Operation], a: SSAValue, b: Operand, **flags: Attribute) -> SSAValue:
        return self.make(op, a.type, a, self._like(a, b), **flags)

    def icmp(self, predicate: str, a: SSAValue, b: Operand) -> SSAValue:
        number = _int_attribute(more.ICMP_PREDICATES.index(predicate), i64)
        mask = with_element(a.type, i1)
        return self.make(llvm.ICmpOp, mask, a, self._like(a, b), predicate=number)

    def fcmp(self, predicate: str, a: SSAValue, b: SSAValue) -> SSAValue:
        number = IntegerAttr(more.FCMP_PREDICATES.index(predicate), i64)
        return self.make(more.FCmpOp, with_element(a.type, i1), a, b, predicate=number)

    def negate(self, cond: SSAValue) -> SSAValue:
        """Returns the logical negation of a bool."""
        return self.binary(llvm.XOrOp, cond, 1)

    def is_null(self, pointer: SSAValue) -> SSAValue:
        return self.icmp("eq", self.make(llvm.PtrToIntOp, i64, pointer), 0)

    def select(self, cond: SSAValue, a: Operand, b: Operand) -> SSAValue:
        model = b if isinstance(a, int) else a
        assert not isinstance(model, int)
        choices = self._like(model, a), self._like(model, b)
        return self.make(more.SelectOp, model.type, cond, *choices)

    def resize(self, x: SSAValue, type: Attribute, signed: bool = False) -> SSAValue:
        """Truncates or extends an int to the width of `type`."""
        have, want = scalar_of(x.type).bits, scalar_of(type).bits
        if have == want:
            return x
        if want < have:
            return self.make(llvm.TruncOp, type, x)
        return self.make(llvm.SExtOp if signed else llvm.ZExtOp, type, x)

    def bitcast(self, x: SSAValue, type: Attribute) -> SSAValue:
        return x if x.type == type else self.make(llvm.BitcastOp, type, x)

    def shuffle(self, a: SSAValue, b: SSAValue, lanes: Sequence[int]) -> SSAValue:
        type = with_lanes(element_type(a.type), len(lanes))
        return self.make(llvm.ShuffleVectorOp, type, a, b, mask=_positions(tuple(lanes)))

    def lane(self, vector: SSAValue, position: int) -> SSAValue:
        where = self.constant(position, i32)
        return self.make(more.ExtractElementOp, element_type(vector.type), vector, where)

    def with_lane(self, vector: SSAValue, position: int, x: SSAValue) -> SSAValue:
        return self.make(llvm.InsertElementOp, vector.type, vector, x, self.constant(position, i32))

    def splat(self, x: SSAValue, type: Attribute) -> SSAValue:
        """Returns a vector of that `type` with `x` in every lane."""
        blank = self.undef(type)
        return self.shuffle(self.with_lane(blank, 0, x), blank, [0] * (lanes_of(type) or 1))

    def in_pieces(self, write: Callable[..., SSAValue], lanes: int, *vectors: SSAValue) -> SSAValue:
        """Splits vectors until the first has `lanes`, applies `write`, and joins the results."""
        if (whole := lanes_of(vectors[0].type) or 1) == lanes:
            return write(*vectors)

        def half(x: SSAValue, which: int) -> SSAValue:
            length = (lanes_of(x.type) or 1) // 2
            return self.shuffle(x, x, range(which * length, (which + 1) * length))

        low, high = (self.in_pieces(write, lanes, *(half(x, k) for x in vectors)) for k in (0, 1))
        return self.shuffle(low, high, range(whole))

    def member(self, struct: SSAValue, position: int) -> SSAValue:
        """Returns one member of a struct."""
        assert isinstance(struct.type, llvm.LLVMStructType)
        where = DenseArrayBase.from_list(i64, [position])
        return self.make(
            llvm.ExtractValueOp, struct.type.types.data[position], struct, position=where
        )

    def struct(self, type: Attribute, members: Sequence[SSAValue]) -> SSAValue:
        """Returns a struct that starts with `members`. Any further members are undefined."""
        result = self.undef(type)
        for position, member in enumerate(members):
            where = DenseArrayBase.from_list(i64, [position])
            result = self.make(llvm.InsertValueOp, type, result, member, position=where)
        return result

    def stack_slot(self, size: int, alignment: int = 8) -> SSAValue:
        """Returns the address of bytes that last until the function returns, even in a loop."""
        return self._add_to_prologue(llvm.AllocaOp(self.constant(size), i8, alignment))

    @contextmanager
    def in_memory(self, vectors: Sequence[SSAValue]) -> Iterator[list[SSAValue]]:
        """Copies vectors to the stack, and yields their addresses. LLVM may reuse those later."""
        slots: list[SSAValue] = []
        for vector in vectors:
            size = scalar_of(vector.type).size
            slot = self.stack_slot(size * (lanes_of(vector.type) or 1))
            slots.append(slot)
            self.intrinsic("llvm.lifetime.start", None, slot)
            self.store(vector, slot, size)
        yield slots
        for slot in slots:
            self.intrinsic("llvm.lifetime.end", None, slot)

    def variable(self, constant: SSAValue) -> SSAValue:
        """Returns a stack slot that holds a scalar constant when the function starts."""
        slot = self.stack_slot(8)
        self._prologue.insert_op_before(llvm.StoreOp(constant, slot), self._jump)
        return slot

    def offset(
        self, base: SSAValue, count: Operand, unit: Attribute = i8, inbounds: bool = False
    ) -> SSAValue:
        """Returns the address that lies `count` values of the type `unit` after `base`."""
        if not isinstance(count, int):
            properties = _offset_properties(unit, inbounds)
            return self.make(llvm.GEPOp, base.type, base, count, **properties)
        if count == 0:
            return base
        return self.make(llvm.GEPOp, ptr, base, **_fixed_offset_properties(count, unit, inbounds))

    def load(self, type: Attribute, address: SSAValue, alignment: int | None = None) -> SSAValue:
        return self.make(llvm.LoadOp, type, address, **_load_properties(alignment))

    def store(self, value: SSAValue, address: SSAValue, alignment: int | None = None) -> None:
        self.add(create(llvm.StoreOp, [value, address], [], _store_properties(alignment)))

    def zero(self, data: SSAValue, size: SSAValue) -> None:
        """Fills `size` bytes at `data` with zeros."""
        self.intrinsic("llvm.memset", None, data, self.constant(0, i8), size, self.constant(0, i1))

    def address_of(self, symbol: str, space: int | None = None) -> SSAValue:
        type = ptr if space is None else llvm.LLVMPointerType(IntAttr(space))
        return self.make(llvm.AddressOfOp, type, global_name=SymbolRefAttr(symbol))

    def intrinsic(self, name: str, type: Attribute | None, *operands: SSAValue) -> Any:
        """Calls an LLVM intrinsic, whose result has that `type`, or is void if that is None."""
        return self.add(_intrinsic_call(name, type, operands))

    def vetted_intrinsic(self, name: str, type: Attribute | None, *operands: SSAValue) -> Any:
        """Calls an intrinsic that the CPU is known to have, and so needs no trial compilation."""
        op = _intrinsic_call(name, type, operands)
        mark(op, VETTED)
        return self.add(op)

    def call(self, symbol: str, signature: llvm.LLVMFunctionType, *operands: SSAValue) -> Any:
        types = [] if isinstance(signature.output, llvm.LLVMVoidType) else [signature.output]
        variadic = signature if signature.is_variadic else None
        properties = _call_properties(symbol, len(operands), variadic)
        return self.add(create(llvm.CallOp, operands, types, properties))

    def start(self, block: Block) -> Sequence[SSAValue]:
        """Adds `block`, makes it the one that is written to, and returns its arguments."""
        self.region.add_block(block)
        self.block = block
        return block.args

    def jump(self, block: Block, *values: SSAValue) -> None:
        self.add(llvm.BrOp.create(operands=values, successors=[block]))

    def branch(self, cond: SSAValue, then: Block, otherwise: Block) -> None:
        arms, properties = [then, otherwise], _branch_properties()
        self.add(llvm.CondBrOp.create(operands=[cond], successors=arms, properties=properties))

    @contextmanager
    def when(self, cond: SSAValue) -> Iterator[None]:
        """Runs what is written inside only if `cond` holds. That code may end in a terminator."""
        then, after = Block(), Block()
        self.branch(cond, then, after)
        self.start(then)
        yield
        if not isinstance(self.block.last_op, llvm.ReturnOp | llvm.UnreachableOp | llvm.BrOp):
            self.jump(after)
        self.start(after)

    def count(
        self,
        begin: SSAValue,
        end: SSAValue,
        initial: Sequence[SSAValue],
        body: Callable[[SSAValue, Sequence[SSAValue]], Sequence[SSAValue]],
        signed: bool = True,
        unroll: int | None = None,
    ) -> Sequence[SSAValue]:
        """Writes a loop from `begin` up to `end`, and returns the final loop-carried values.

        `body` takes the counter and the carried values, and returns the next carried values.
        """
        header = Block(arg_types=[value.type for value in (begin, *initial)])
        inside, after = Block(), Block()
        self.jump(header, begin, *initial)
        counter, *carried = self.start(header)
        self.branch(self.icmp("slt" if signed else "ult", counter, end), inside, after)
        self.start(inside)
        updated = body(counter, carried)
        flags = NO_SIGNED_WRAP if signed else {}
        self.jump(header, self.binary(llvm.AddOp, counter, 1, **flags), *updated)
        if unroll is not None and self.block.last_op:
            mark(self.block.last_op, UNROLL, unroll)
        self.start(after)
        return carried
