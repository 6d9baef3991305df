"""Has TVM lower a function whose schedule says more than its loops do.

A schedule leaves it to later passes to place and shrink its buffers, to join its threads, and to
put barriers between them. Any other function keeps its blocks, and so its freedom to reduce in any
order.
"""

from tvm import IRModule, s_tir, tirx
from tvm.sym import Analyzer

from .scope import Node, Unsupported, kind_of, nodes_in, outermost_in

_TO_LOOPS = (
    s_tir.transform.LowerCrossThreadReduction,
    s_tir.transform.LowerInitBlock,
    s_tir.transform.PlanAndUpdateBufferAllocationLocation,
    s_tir.transform.ConvertBlocksToOpaque,
    s_tir.transform.LiftThreadBinding,
    s_tir.transform.CompactBufferAllocation,
    s_tir.transform.UnifyThreadBinding,
    s_tir.transform.LowerMatchBuffer,
    s_tir.transform.LowerOpaqueBlock,
)
"""TVM's passes that turn scheduled blocks into plain loops and buffers."""


_FROM_LAUNCHES = (s_tir.transform.UnifyThreadBinding, s_tir.transform.LowerOpaqueBlock)
"""The passes for a function that has no blocks left, which only mark its virtual threads.

The rest of `_TO_LOOPS` may fail on buffers that are flat already.
"""


_FOR_THREADS = (
    tirx.transform.FlattenBuffer,
    s_tir.transform.InjectVirtualThread,
    lambda: s_tir.transform.ThreadSync("shared"),
    lambda: s_tir.transform.ThreadSync("shared.dyn"),
)
"""The passes that expand virtual threads, and put barriers between real ones."""


def _is_block(node: Node) -> bool:
    return kind_of(node) == "SBlock"


def _is_thread_loop(node: Node) -> bool:
    """Returns whether `node` is a loop that a schedule has bound to a thread axis."""
    return kind_of(node) == "For" and node.kind == tirx.ForKind.THREAD_BINDING


def _is_thread_axis(node: Node) -> bool:
    """Returns whether `node` is a thread loop, or the attribute that TVM lowers one to."""
    if kind_of(node) == "AttrStmt":
        return node.attr_key in ("thread_extent", "virtual_thread")
    return _is_thread_loop(node)


def _needs_lowering(node: Node) -> bool:
    if kind_of(node) == "For" and node.kind in (tirx.ForKind.PARALLEL, tirx.ForKind.VECTORIZED):
        return len(nodes_in(node, _is_block)) > 1  # Each iteration needs buffers of its own.
    return _is_thread_axis(node) or (_is_block(node) and bool(node.match_buffers))


def _check_layouts(function: Node) -> None:
    """Refuses a buffer with a layout, which TVM's passes would silently drop."""
    for var in nodes_in(function, lambda x: kind_of(x) == "Var" and kind_of(x.ty) == "BufferType"):
        if var.ty.layout is not None and not var.ty.layout.is_trivial():
            raise Unsupported(var, f"the layout {var.ty.layout}")


def _check_thread_loops(function: Node) -> None:
    """Refuses the thread loops that TVM's passes would silently change.

    Those passes start each loop from 0, and give all the loops of one axis the same extent.
    """
    are_equal = Analyzer().can_prove_equal
    for launch in outermost_in(function.body, _is_thread_loop):
        extents: dict[str, Node] = {}
        for loop in nodes_in(launch, _is_thread_loop):
            if kind_of(loop.min) != "IntImm" or loop.min.value:
                raise Unsupported(loop, "a thread binding that does not start from 0")
            tag = loop.thread_binding.thread_tag
            first = extents.setdefault(tag, loop.extent)
            if not (tag.startswith("vthread") or are_equal(first, loop.extent)):
                raise Unsupported(loop, f"a launch that gives {tag} two extents")


def prepared(function: Node) -> Node:
    """Returns `function` itself, or its lowered form if its schedule needs TVM's passes."""
    _check_layouts(function)
    if not nodes_in(function.body, _needs_lowering):
        return function
    _check_thread_loops(function)
    module = IRModule({"main": function})
    is_lowered = not nodes_in(function.body, lambda x: _is_block(x) or _is_thread_loop(x))
    steps = _FROM_LAUNCHES if is_lowered else _TO_LOOPS
    if nodes_in(function.body, _is_thread_axis):
        steps += _FOR_THREADS
    try:
        for step in steps:
            module = step()(module)
    except (RuntimeError, TypeError, ValueError) as error:
        raise Unsupported(function, "a schedule that TVM cannot lower", error) from error
    return module["main"]
