"""The loop passes give up on programs that would cost them too much."""

from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.passes.cpu.vectorize import VectorizeLoops


def grows(source: str) -> bool:
    before = len(list((module := parse(source)).walk()))
    VectorizeLoops().apply(make_context(), module)
    return len(list(module.walk())) > before


def reduction(axes: int) -> str:
    ranges = ", ".join(f"%i{axis} = %begin to %end" for axis in range(axes))
    return f"""
func.func @f(%begin: index, %end: index) -> index {{
  %r = tir.reduce sum ({ranges}) -> index {{
    %v = tir.bitwise_xor %i0, %end : index
    tir.yield %v : index
  }}
  func.return %r : index
}}"""


def test_a_reduction_over_many_axes_is_left_alone():
    assert grows(reduction(3))
    assert not grows(reduction(200))


def whiles_in_tests(depth: int) -> str:
    """Each loop stands in the test of the next."""
    body = "%r0 = tir.exp %x : f32"
    for n in range(1, depth + 1):
        body = f"""
%r{n} = scf.while (%a{n} = %start) : (f32) -> f32 {{
  {body}
  %more{n} = tir.lt %a{n}, %r{n - 1} : f32
  scf.condition(%more{n}) %a{n} : f32
}} do {{
^body(%b{n}: f32):
  %next{n} = tir.exp %b{n} : f32
  scf.yield %next{n} : f32
}}"""
    return f"""
func.func @f(%y: memref<?xf32>, %start: f32, %begin: index, %end: index) {{
  tir.for %i = %begin to %end {{
    %x = memref.load %y[%i] : memref<?xf32>
    {body}
    memref.store %r{depth}, %y[%i] : memref<?xf32>
  }}
  func.return
}}"""


def test_a_while_in_the_test_of_another_is_widened_only_once():
    def loops_for_each_level(depth):
        VectorizeLoops().apply(make_context(), module := parse(whiles_in_tests(depth)))
        return sum(op.name == "scf.while" for op in module.walk()) / depth

    assert grows(whiles_in_tests(2))
    assert loops_for_each_level(2) == loops_for_each_level(1)
