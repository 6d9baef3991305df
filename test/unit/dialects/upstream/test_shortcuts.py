"""Each shortcut gives what xDSL's own way gives."""

import pytest
from xdsl.dialects import llvm, scf
from xdsl.dialects.builtin import i1, i32
from xdsl.ir import Block, Operation
from xdsl.traits import Commutative, ConstantLike

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.traits import Arity, Pure
from xdsl_tir.dialects.upstream.shortcuts import children_with_regions, create, insert, walk

NEST = """
func.func private @declared()
func.func @f(%n: index, %c: i1) {
  %zero = tir.constant 0 : index
  tir.for %i = %zero to %n {
    scf.if %c {
      %a = tir.add %i, %i : index
    } else {
      tir.for %j = %zero to %i {
        %b = tir.mul %i, %j : index
      }
    }
    %d = tir.sub %i, %n : index
  }
  cf.br ^last
^last:
  scf.if %c {
  }
  func.return
}
"""


def in_order(op):
    inner = (x for region in op.regions for block in region.blocks for x in block.ops)
    return [op, *(x for child in inner for x in in_order(child))]


def test_a_walk_takes_each_op_before_those_inside_it():
    for op in in_order(parse(NEST)):
        assert list(walk(op)) == list(op.walk()) == in_order(op)
        assert list(op.walk(reverse=True, region_first=True)) == in_order(op)[::-1]
        children = [x for x in in_order(op) if x.parent_op() is op and x.regions]
        assert children_with_regions(op) == children


def test_a_walk_goes_on_after_an_op_that_is_detached():
    module = parse(NEST)
    expected, seen = in_order(module), []
    for op in walk(module):
        seen.append(op)
        if isinstance(op, tir.AddOp | tir.SubOp):
            op.detach()
    assert seen == expected


@pytest.mark.parametrize(
    "kind", [tir.AddOp, tir.CallExternOp, llvm.AddOp, llvm.FAddOp, llvm.ICmpOp, scf.YieldOp]
)
def test_a_created_op_is_like_xdsls(kind):
    x, y = Block(arg_types=[i32, i32]).args
    ours = create(kind, [x, y], [i1])
    theirs = Operation.create.__func__(kind, operands=[x, y], result_types=[i1])
    for field in vars(theirs).keys() - {"results", "_operand_uses"}:
        assert getattr(ours, field) == getattr(theirs, field), field
    assert [(v.owner, v.index, v.type) for v in ours.results] == [(ours, 0, i1)]
    assert {(use.operation, use.index) for use in y.uses} == {(ours, 1), (theirs, 1)}
    ours.erase()
    assert [use.operation for use in y.uses] == [theirs]


def test_insert_links_an_op_at_any_place():
    block, (a, b, c, d) = Block(), (tir.ConstantOp.of(n, i32) for n in range(4))
    for op, before in ((b, None), (d, None), (a, b), (c, d)):
        insert(op, block, before)
    assert list(block.ops) == list(reversed(block.ops))[::-1] == [a, b, c, d]
    assert all(op.parent is block for op in block.ops)
    with pytest.raises(ValueError, match="already attached"):
        insert(a, block)


def test_traits_are_found_by_class_and_by_value():
    for kind in tir.Tir.operations:
        for trait in (Pure, Commutative, ConstantLike, Arity(1), Arity(2)):
            assert kind.has_trait(trait) == (kind.get_trait(trait) is not None)
