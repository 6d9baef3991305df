"""Prints a module of the llvm dialect as LLVM IR.

xDSL's own exporter silently drops linkage, attributes and flags, and is four times slower. This one
refuses any op or property that it would not translate. Intrinsics need no declaration or overload
suffix: LLVM's parser supplies both.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from functools import cache
from typing import Any, ClassVar

from xdsl.dialects import llvm
from xdsl.dialects.builtin import (
    ArrayAttr,
    BoolAttr,
    DenseIntOrFPElementsAttr,
    ModuleOp,
    StringAttr,
    i8,
    i64,
)
from xdsl.ir import Attribute, Block, Operation, SSAValue

from ...dialects.diagnostics import CompileError
from ...dialects.literals import value_of
from ...dialects.tir.device import device_module
from ...dialects.types import is_value
from ...dialects.upstream.dominance import reverse_postorder
from ...dialects.upstream.llvm import ATOMIC_UPDATES, FCMP_PREDICATES, ICMP_PREDICATES, AtomicRMWOp
from ...passes.utils.marks import ENTIRELY, UNROLL, marked
from .data import MIN_DATA_BYTES, byte_string, is_all_zero
from .spelling import Untranslatable, constant_text, quoted, symbol_text, type_text

Line = tuple[str, Operation]
"""A line of LLVM IR, with the op that it stands for."""


def _attribute(attribute: Any) -> str:
    if isinstance(attribute, ArrayAttr):
        return "=".join(quoted(part.data) for part in attribute.data)
    if not re.fullmatch(r"\w+", attribute.data):
        raise Untranslatable(f"the attribute {attribute}")
    return attribute.data


def _flags(op: Operation) -> str:
    properties: dict[str, Any] = op.properties
    if not properties:
        return ""
    flags: list[str] = []
    if (overflow := properties.get("overflowFlags")) is not None:
        if isinstance(overflow, llvm.OverflowAttr):
            flags += sorted(overflow.data)
        else:
            flags += [flag for bit, flag in ((2, "nuw"), (1, "nsw")) if overflow.value.data & bit]
    if (fast_math := properties.get("fastmathFlags")) is not None:
        flags += sorted(fast_math.data)
    named = {"isExact": "exact", "isDisjoint": "disjoint", "nonNeg": "nneg"}
    flags += [flag for name, flag in named.items() if name in properties]
    return "".join(f" {flag}" for flag in flags)


# Properties that would change an op's meaning, unless they have the value that means nothing.
_UNTRANSLATED = {
    "CConv": ("#llvm.cconv<ccc>",),
    "TailCallKind": ("#llvm.tailcallkind<none>",),
    "ordering": ("0 : i64",),
    "unnamed_addr": ("0 : i64",),
    "visibility_": ("0 : i64",),
    **dict.fromkeys(("volatile_", "nontemporal", "thread_local_", "section", "res_attrs"), ()),
    **dict.fromkeys(("target_cpu", "target_features", "tune_cpu", "frame_pointer"), ()),
    **dict.fromkeys(("no_inline", "no_unwind", "optimize_none"), ()),
}


@cache
def _means_nothing(name: str, value: Attribute) -> bool:
    return str(value) in _UNTRANSLATED[name]


def _require_translatable(op: Operation) -> None:
    for name, value in (*op.properties.items(), *op.attributes.items()):
        if name in _UNTRANSLATED and not _means_nothing(name, value):
            raise Untranslatable(f"its property {name}")


_WRITTEN_WHERE_USED = {llvm.ConstantOp, llvm.AddressOfOp, llvm.UndefOp, llvm.ZeroOp}
"""The ops that are operands in LLVM IR, and not instructions."""

_BINARY = {
    *("add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "fadd", "fsub", "fmul", "fdiv", "frem"),
    *("and", "or", "xor", "shl", "lshr", "ashr"),
}
_CASTS = {
    *("trunc", "zext", "sext", "fptrunc", "fpext", "sitofp", "uitofp"),
    *("bitcast", "addrspacecast", "ptrtoint", "inttoptr"),
}


def _expectation(cond: SSAValue) -> tuple[SSAValue, str]:
    """Returns what a branch tests, and its weights if that is expected to hold."""
    op = cond.owner
    if type(op) is llvm.CallIntrinsicOp and op.intrin.data == "llvm.expect":
        known = op.args[1].owner
        if isinstance(known, llvm.ConstantOp) and known.value == BoolAttr.from_bool(True):
            return op.args[0], ', !prof !{!"branch_weights", i32 2000, i32 1}'
    return cond, ""


class FunctionPrinter:
    """Prints one function. A target that has ops or attributes of its own subclasses this."""

    DIALECTS: ClassVar[tuple[str, ...]] = ("llvm",)
    """The dialects whose ops `operation` prints."""

    def __init__(self, function: llvm.FuncOp, metadata: list[Line]):
        self._function, self._metadata = function, metadata
        self._names: dict[SSAValue, str] = {}
        self._labels = {block: f"b{i}" for i, block in enumerate(function.body.blocks)}
        self._incoming: dict[Block, dict[Block, list[SSAValue]]] = defaultdict(dict)

    def name(self, value: SSAValue) -> str:
        """Returns a value as an operand: a constant in full, and anything else by a name."""
        if (name := self._names.get(value)) is None:
            source: Any = value.owner
            if type(source) not in _WRITTEN_WHERE_USED:
                name = f"%v{len(self._names)}"
            elif isinstance(source, llvm.ConstantOp):
                attribute = source.value
                if not is_value(value.type) or attribute.get_type() != value.type:
                    raise Untranslatable(f"the constant {attribute}")
                name = constant_text(value_of(attribute), value.type)
            elif isinstance(source, llvm.AddressOfOp):
                name = symbol_text(source.global_name.root_reference.data)
            else:
                name = "undef" if isinstance(source, llvm.UndefOp) else "zeroinitializer"
            self._names[value] = name
        return name

    def typed(self, *values: SSAValue) -> str:
        """Returns a list of operands, each with its type."""
        return ", ".join([f"{type_text(value.type)} {self.name(value)}" for value in values])

    def lines(self) -> Iterator[Line]:
        """Yields the function's lines. The arguments of its blocks become phi nodes."""
        function = self._function
        yield self._header(), function
        if not function.body.blocks:
            return
        reachable = set(reverse_postorder(function.body))
        blocks = [block for block in function.body.blocks if block in reachable]
        bodies = [
            [(_translated(op, self._instruction, self.DIALECTS), op) for op in block.ops]
            for block in blocks
        ]
        for block, body in zip(blocks, bodies, strict=True):
            yield f"{self._labels[block]}:", function
            for position, argument in enumerate(block.args if block.prev_block else ()):
                edges = ", ".join(
                    f"[{self.name(values[position])}, %{self._labels[source]}]"
                    for source, values in self._incoming[block].items()
                )
                yield f"  {self.name(argument)} = phi {type_text(argument.type)} {edges}", function
            yield from ((f"  {text}", op) for text, op in body if text)
        yield "}", function

    def _header(self) -> str:
        function, signature = self._function, self._function.function_type
        _require_translatable(function)
        entry = function.body.first_block
        parameters: list[str] = []
        for position, type in enumerate(signature.inputs):
            words = [type_text(type)]
            for name, value in (
                function.arg_attrs.data[position].data if function.arg_attrs else {}
            ).items():
                if name not in ("llvm.noalias", "llvm.signext", "llvm.zeroext"):
                    raise Untranslatable(f"the argument attribute {name} = {value}")
                words.append(name.removeprefix("llvm."))
            parameters.append(
                " ".join(words + ([self.name(entry.args[position])] if entry else []))
            )
        linkage = function.linkage.linkage.data
        passthrough: Any = function.get_attr_or_prop("passthrough") or ()
        if signature.is_variadic:
            parameters.append("...")
        return " ".join(
            [
                "define" if entry else "declare",
                *([] if linkage == "external" else [linkage]),
                *self.calling_convention(function),
                type_text(signature.output),
                f"{symbol_text(function.sym_name.data)}({', '.join(parameters)})",
                *map(_attribute, passthrough),
                *self.target_attributes(function),
                *(["{"] if entry else []),
            ]
        )

    def calling_convention(self, function: llvm.FuncOp) -> list[str]:
        """Returns the keyword of a function's calling convention, or nothing for C's."""
        return []

    def target_attributes(self, function: llvm.FuncOp) -> list[str]:
        """Returns the attributes of a function that only its target knows."""
        return []

    def _edge(self, op: Operation, target: Block, values: Any) -> str:
        """Records what a branch passes to a block, and returns the block's label."""
        assert op.parent is not None
        if target.args and op.parent in self._incoming[target]:
            raise Untranslatable("two edges with arguments between the same blocks")
        self._incoming[target][op.parent] = list(values)
        return f"label %{self._labels[target]}"

    def _loop_hint(self, op: Any) -> str:
        """Returns the metadata for a loop's back edge, which says how far to unroll the loop."""
        if (count := marked(op, UNROLL)) is None:
            return ""
        node = f"!{len(self._metadata)}"
        unroll = {ENTIRELY: 'full"', 1: 'disable"'}.get(count, f'count", i32 {count}')
        hint = f'!{{!"llvm.loop.isvectorized", i32 1}}, !{{!"llvm.loop.unroll.{unroll}}}'
        self._metadata.append((f"{node} = distinct !{{{node}, {hint}}}", op))
        return f", !llvm.loop {node}"

    def _instruction(self, op: Operation) -> str:
        if type(op) in _WRITTEN_WHERE_USED:
            return ""
        if type(op) is not AtomicRMWOp:  # It has the one ordering that is written here.
            _require_translatable(op)
        text = self.operation(op)
        return f"{self.name(op.results[0])} = {text}" if op.results else text

    def operation(self, op: Any) -> str:
        """Returns the instruction for an op, without the name of its result."""
        opcode, operands = op.name.removeprefix("llvm."), list(op.operands)
        result = type_text(op.results[0].type) if op.results else "void"
        alignment = op.properties.get("alignment")
        aligned = f", align {alignment.value.data}" if alignment else ""
        match opcode:
            case _ if opcode in _BINARY:
                return f"{opcode}{_flags(op)} {self.typed(operands[0])}, {self.name(operands[1])}"
            case _ if opcode in _CASTS:
                return f"{opcode}{_flags(op)} {self.typed(*operands)} to {result}"
            case "fneg" | "select" | "insertelement" | "extractelement":
                return f"{opcode}{_flags(op)} {self.typed(*operands)}"
            case "icmp" | "fcmp":
                names = ICMP_PREDICATES if opcode == "icmp" else FCMP_PREDICATES
                head = f"{opcode}{_flags(op)} {names[op.predicate.value.data].lstrip('_')}"
                return f"{head} {self.typed(operands[0])}, {self.name(operands[1])}"
            case "shufflevector":
                lanes = [f"i32 {i if i >= 0 else 'poison'}" for i in op.mask.get_values()]
                return (
                    f"{opcode} {self.typed(*operands)}, <{len(lanes)} x i32> <{', '.join(lanes)}>"
                )
            case "extractvalue" | "insertvalue":
                position = ", ".join(map(str, op.position.get_values()))
                return f"{opcode} {self.typed(*operands)}, {position}"
            case "alloca":
                return f"alloca {type_text(op.elem_type)}, {self.typed(*operands)}{aligned}"
            case "load":
                return f"load {result}, {self.typed(*operands)}{aligned}"
            case "store":
                return f"store {self.typed(*operands)}{aligned}"
            case "atomicrmw" if 0 <= (update := op.bin_op.value.data) < len(ATOMIC_UPDATES):
                return f"{opcode} {ATOMIC_UPDATES[update]} {self.typed(*operands)} acq_rel"
            case "cmpxchg":
                return f"{opcode} {self.typed(*operands)} acq_rel acquire"
            case "getelementptr":
                dynamic = iter(operands[1:])
                indices = [
                    self.typed(next(dynamic)) if i == llvm.GEP_USE_SSA_VAL else f"i32 {i}"
                    for i in op.rawConstantIndices.get_values()
                ]
                flag = "" if op.inbounds is None else " inbounds"
                head = f"{opcode}{flag} {type_text(op.elem_type)}"
                return ", ".join([head, self.typed(operands[0]), *indices])
            case "call_intrinsic":
                call = f"call{_flags(op)} {result} {symbol_text(op.intrin.data)}"
                return f"{call}({self.typed(*operands)})"
            case "call":
                if (variadic := op.var_callee_type) is not None:
                    result += f" ({', '.join([*map(type_text, variadic.inputs), '...'])})"
                if op.callee is None:
                    callee = self.name(operands.pop(0))
                else:
                    callee = symbol_text(op.callee.root_reference.data)
                return f"call{_flags(op)} {result} {callee}({self.typed(*operands)})"
            case "br":
                return f"br {self._edge(op, op.successor, operands)}{self._loop_hint(op)}"
            case "cond_br":
                then = self._edge(op, op.then_block, op.then_arguments)
                otherwise = self._edge(op, op.else_block, op.else_arguments)
                cond, weights = _expectation(op.cond)
                return f"br {self.typed(cond)}, {then}, {otherwise}{weights}"
            case "return":
                return f"ret {self.typed(*operands) or 'void'}"
            case "unreachable":
                return opcode
            case _:
                raise Untranslatable("this op")


def _initial_value(value: Attribute | None) -> str:
    if isinstance(value, StringAttr):
        return f"c{quoted(value.data)}"
    if isinstance(value, DenseIntOrFPElementsAttr) and value.get_element_type() in (i8, i64):
        if is_all_zero(value.data.data):
            return "zeroinitializer"
        if value.get_element_type() == i8:
            return byte_string(value.data.data)
        return f"[{', '.join(f'i64 {word}' for word in value.get_values())}]"
    raise Untranslatable("a global that is neither a string nor an array of i8 or i64")


def private_bytes(op: llvm.GlobalOp) -> bytes | None:
    """Returns the contents of a plain, private array of bytes, if it is large."""
    value, alignment = op.value, op.alignment.value.data if op.alignment else 1
    if not isinstance(value, DenseIntOrFPElementsAttr) or len(value) < MIN_DATA_BYTES:
        return None
    _translated(op, _require_translatable, ("llvm",))
    is_plain = (
        op.linkage.linkage.data == "private"
        and not op.addr_space.value.data
        and (value.get_element_type(), op.global_type) == (i8, llvm.LLVMArrayType(len(value), i8))
        and symbol_text(op.sym_name.data) == f"@{op.sym_name.data}"
        and alignment in (1 << n for n in range(13))
    )
    return value.data.data if is_plain else None


def _global(op: llvm.GlobalOp) -> str:
    _require_translatable(op)
    linkage = op.linkage.linkage.data
    value = "" if linkage == "external" else " undef"
    if op.value is not None or op.body.blocks:
        linkage, value = linkage.replace("external", ""), f" {_initial_value(op.value)}"
    kind = "global" if op.constant is None else "constant"
    kind = f"addrspace({space}) {kind}" if (space := op.addr_space.value.data) else kind
    aligned = f", align {op.alignment.value.data}" if op.alignment else ""
    name, type = symbol_text(op.sym_name.data), type_text(op.global_type)
    return f"{name} = {linkage} {kind} {type}{value}{aligned}"


def _translated(op: Any, translate: Callable[[Any], Any], dialects: tuple[str, ...]) -> Any:
    """Returns `translate(op)`, or raises an error at `op` if it cannot be translated."""
    if op.dialect_name() not in dialects:
        raise CompileError.at(
            op, "only the llvm dialect can be exported; run convert-tir-to-llvm first"
        )
    try:
        return translate(op)
    except Untranslatable as what:
        raise CompileError.at(op, f"{what} cannot be exported to LLVM IR") from None


def to_llvm_lines(
    module: ModuleOp,
    printer: type[FunctionPrinter] = FunctionPrinter,
    skipped: Container[Operation] = (),
) -> list[Line]:
    """Returns the LLVM IR of a module, without any module of kernels and the `skipped` ops."""
    lines: list[Line] = []
    metadata: list[Line] = []

    def translate(op: Operation) -> list[Line]:
        if isinstance(op, llvm.FuncOp):
            return list(printer(op, metadata).lines())
        if isinstance(op, llvm.GlobalOp):
            return [(_global(op), op)]
        raise Untranslatable("this op")

    device = device_module(module)
    for op in module.ops:
        if op is not device and op not in skipped:
            lines += _translated(op, translate, printer.DIALECTS)
    return lines + metadata
