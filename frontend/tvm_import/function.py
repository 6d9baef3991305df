"""Translates a PrimFunc to a function with the same arguments."""

from xdsl.dialects import func
from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, ModuleOp, NoneAttr, StridedLayoutAttr
from xdsl.ir import Attribute, Block, Region, SSAValue

from ...dialects.builder import extent, load
from ...dialects.diagnostics import CompileError
from ...dialects.expr import Expr, const, emit, emit_assert
from ...dialects.types import index, is_buffer
from ...dialects.verifier import find_mistakes
from ...passes.utils.buffers import zeros
from ..values.building import into, name_value
from . import exits
from .allocations import element_of
from .calls import call
from .expressions import Expressions
from .preparation import prepared
from .scope import Buffer, Node, Unsupported, ir_type_of, kind_of, nodes_in, strides_of
from .script import Script
from .statements import run
from .wrapping import remove_redundant_wraps


def translate(name: str, original: Node) -> func.FuncOp:
    """Returns the function for a PrimFunc, or raises a `CompileError` that quotes its script."""
    script = Script(original, f"<TVMScript of {name}>")
    try:
        if (function := prepared(original)) is not original:
            script = Script(function, f"<lowered TVMScript of {name}>")
        block = Block(arg_types=list(map(_parameter_type, function.params)))
        with into(block):
            e = Expressions(call, script)
            _bind_parameters(e, list(zip(function.params, block.args, strict=True)))
            results = _run_body(e, function)
            emit(func.ReturnOp(*results))
    except Unsupported as error:
        raise CompileError(script.underlined(error)) from error.__cause__
    op = func.FuncOp(name, (block.arg_types, [x.type for x in results]), Region(block))
    if mistakes := find_mistakes(ModuleOp([op])):
        raise CompileError(*map(script.quoted, mistakes))
    op.detach()
    remove_redundant_wraps(op, e.wraps)
    return op


def _run_body(e: Expressions, function: Node) -> list[SSAValue]:
    """Emits the body of a PrimFunc, and returns its result, if it has one."""
    if not (returns := nodes_in(function.body, lambda x: kind_of(x) == "Return")):
        run(e, function.body)
        return []
    is_declared = kind_of(function.ret_type) == "PrimType"
    type = ir_type_of(returns[0].value, function.ret_type if is_declared else None)
    e.scope.result = zeros(type, [])
    with exits.left_by(e.scope, "Return"):
        run(e, function.body)
    return [load(e.scope.result).value]


def _static(sizes: Node) -> list[int | None]:
    return [n.value if kind_of(n) == "IntImm" else None for n in sizes]


def _parameter_type(var: Node) -> Attribute:
    if kind_of(var.ty) != "BufferType":
        return ir_type_of(var)
    if _static([var.ty.elem_offset])[0]:
        raise Unsupported(var, "an argument with an elem_offset")
    layout = StridedLayoutAttr(_static(var.ty.strides)) if var.ty.strides else NoneAttr()
    shape = [DYNAMIC_INDEX if n is None else n for n in _static(var.ty.shape)]
    return MemRefType(element_of(var), shape, layout)


def _bind_parameters(e: Expressions, parameters: list[tuple[Node, SSAValue]]) -> None:
    """Binds the parameters, and the variables in their shapes and strides.

    A variable takes the first size that it stands for, and every other size is checked at run time.
    """
    sizes: list[tuple[str, Node, Expr]] = []
    for number, (var, value) in enumerate(parameters, 1):
        name_value(value, var.name)
        if not is_buffer(value.type):
            e.scope.values[var] = Expr(value)
            continue
        e.scope.buffers[var] = Buffer(value)
        whose = f"of argument {number} ({var.name})"
        for axis, n in enumerate(var.ty.shape):
            if kind_of(n) != "IntImm":
                sizes.append((f"the extent of axis {axis} {whose}", n, extent(value, axis)))
        if var.ty.strides:
            pairs = enumerate(zip(var.ty.strides, strides_of(value), strict=True))
            sizes += [(f"the stride of axis {axis} {whose}", *pair) for axis, pair in pairs]
        if kind_of(var.ty.elem_offset) == "Var":
            e.scope.values[var.ty.elem_offset] = const(0, index)
    for _, node, size in sizes:
        if kind_of(node) == "Var":
            e.scope.values.setdefault(node, size)
    for what, node, size in sizes:
        if (wanted := e.index(node)).value is not size.value:
            what, formula = (str(x).replace("{}", "{ }") for x in (what, node))
            emit_assert(
                size == wanted, "ValueError", f"{what} is {{}}, but {formula} is {{}}", size, wanted
            )
