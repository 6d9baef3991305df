"""Where values flow through regions, branches, calls and selects, and the roots of views."""

import pytest

from xdsl_tir.dialects.parsing import parse
from xdsl_tir.passes.analysis.flow import FunctionResult, links_of, sources_of, targets_of
from xdsl_tir.passes.analysis.signatures import functions
from xdsl_tir.passes.analysis.views import root_of

PROGRAM = """
func.func @callee(%parameter: i32) -> i32 {
  func.return %parameter : i32
}
func.func @f(%c: i1, %n: index, %x: i32, %y: i32) {
  %looped = scf.for %i = %n to %n step %n iter_args(%carried = %x) -> (i32) {
    %selected = tir.select %c, %carried, %y : i32
    scf.yield %selected : i32
  }
  %repeated = scf.while (%tested = %y) : (i32) -> i32 {
    scf.condition(%c) %tested : i32
  } do {
  ^body(%passed: i32):
    %sum = tir.add %passed, %passed : i32
    scf.yield %sum : i32
  }
  %chosen = scf.if %c -> (i32) {
    scf.yield %looped : i32
  } else {
    scf.yield %repeated : i32
  }
  %total = tir.reduce sum (%k = %n to %n) -> i32 {
    tir.yield %x : i32
  }
  %called = func.call @callee(%total) : (i32) -> i32
  cf.cond_br %c, ^left(%chosen : i32), ^right(%called : i32)
^left(%first: i32):
  cf.br ^right(%first : i32)
^right(%second: i32):
  func.return
}
"""

SOURCES = {
    "carried": ["x", "selected"],
    "looped": ["x", "selected"],
    "selected": ["carried", "y"],
    "tested": ["y", "sum"],
    "passed": ["tested"],
    "repeated": ["tested"],
    "chosen": ["looped", "repeated"],
    "first": ["chosen"],
    "second": ["called", "first"],
}
LOCAL_LINKS = {(source, target) for target, sources in SOURCES.items() for source in sources}


def values_by_name(module):
    blocks = [block for op in module.walk() for region in op.regions for block in region.blocks]
    arguments = [x for block in blocks for x in block.args]
    return {x.name_hint: x for x in [*arguments, *(x for op in module.walk() for x in op.results)]}


def test_each_value_lists_its_sources_in_order():
    values = values_by_name(parse(PROGRAM))
    found = {name: [x.name_hint for x in sources_of(value)] for name, value in values.items()}
    found["second"].sort()  # The predecessors of a block have no order.
    assert {name: sources for name, sources in found.items() if sources} == SOURCES


def test_targets_are_the_inverse_of_sources():
    found = {
        (operand.name_hint, target.name_hint)
        for op in parse(PROGRAM).walk()
        for position, operand in enumerate(op.operands)
        for target in targets_of(op, position)
    }
    assert found == LOCAL_LINKS


def test_links_also_lead_into_a_callee_and_back():
    def name(variable):
        return "result" if isinstance(variable, FunctionResult) else variable.name_hint

    module = parse(PROGRAM)
    links = (link for op in module.walk() for link in links_of(op, functions(module)))
    through_the_call = {("total", "parameter"), ("parameter", "result"), ("result", "called")}
    assert {(name(a), name(b)) for a, b in links} == LOCAL_LINKS | through_the_call


VIEWS = """
func.func @f(%buffer: memref<8xf32>, %i: index) {
  %view = memref.reinterpret_cast %buffer to offset: [0], sizes: [4], strides: [1]
    : memref<8xf32> to memref<4xf32>
  %address = "tir.address_of"(%view, %i) : (memref<4xf32>, index) -> !tir.handle
  %declared = "tir.decl_buffer"(%address) : (!tir.handle) -> memref<2xf32>
  func.return
}
"""


@pytest.mark.parametrize(
    ("pointer", "through_declarations", "root"),
    [
        ("view", False, "buffer"),
        ("address", False, "buffer"),
        ("declared", False, "declared"),
        ("declared", True, "buffer"),
    ],
)
def test_the_root_of_a_pointer(pointer, through_declarations, root):
    values = values_by_name(parse(VIEWS))
    assert root_of(values[pointer], through_declarations) is values[root]
