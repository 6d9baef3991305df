"""Every analysis of ints sees through the same spellings, and none ignores wrapping."""

import pytest

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.passes.analysis.alignment import Alignments
from xdsl_tir.passes.analysis.dependence import is_independent
from xdsl_tir.passes.analysis.indices import Indices
from xdsl_tir.passes.analysis.linear import decode
from xdsl_tir.passes.analysis.nests import axes_of
from xdsl_tir.passes.analysis.ranges import Ranges
from xdsl_tir.passes.analysis.uniformity import Strides
from xdsl_tir.passes.analysis.warp_uniformity import WarpStrides
from xdsl_tir.passes.cleanup.hoisting import simplify_function
from xdsl_tir.passes.loops.parallel.algebra import Algebra
from xdsl_tir.passes.loops.parallel.footprint import Footprint, Program, Value
from xdsl_tir.passes.loops.parallel.iterations import Iteration

# Each of these defines %x as 32·i, with no other unknown on the way.
AFFINE = {
    "product": "%k = tir.constant 32 : index  %x = tir.mul %i, %k : index",
    "commuted": "%k = tir.constant 32 : index  %x = tir.mul %k, %i : index",
    "shift": "%k = tir.constant 5 : index  %x = tir.shift_left %i, %k : index",
    "negation": """
        %k = tir.constant -32 : index
        %m = tir.mul %i, %k : index
        %x = tir.neg %m : index""",
    "offsets": """
        %k = tir.constant 5 : index
        %one = tir.constant 1 : index
        %step = tir.constant 32 : index
        %next = tir.add %one, %i : index
        %m = tir.shift_left %next, %k : index
        %x = tir.sub %m, %step : index""",
}
EXACT = AFFINE | {
    "difference": """
        %k = tir.constant 6 : index
        %half = tir.constant 32 : index
        %m = tir.shift_left %i, %k : index
        %n = tir.mul %i, %half : index
        %x = tir.sub %m, %n : index""",
    "casts": """
        %k = tir.constant 5 : i64
        %wide = tir.cast %i : index to i64
        %m = tir.shift_left %wide, %k : i64
        %x = tir.cast %m : i64 to index""",
}


def narrow(type: str, op: str, constant: int) -> str:
    return f"""
        %k = tir.constant {constant} : {type}
        %small = tir.cast %i : index to {type}
        %m = tir.{op} %small, %k : {type}
        %x = tir.cast %m : {type} to index"""


# Each of these would be 32·i, but wraps, so that iterations 0 and 8 have the same %x.
WRAPPING = {
    "signed product": narrow("i8", "mul", 32),
    "signed shift": narrow("i8", "shift_left", 5),
    "unsigned shift": narrow("ui8", "shift_left", 5),
    "narrowing cast": """
        %k = tir.constant 5 : index
        %m = tir.shift_left %i, %k : index
        %small = tir.cast %m : index to ui8
        %x = tir.cast %small : ui8 to index""",
}


class Loop:
    """A loop of 64 iterations that stores to y[x] and then to z[32·i]."""

    def __init__(self, definition: str):
        self.module = parse(f"""
            func.func @f(%y: memref<?xindex>, %z: memref<?xindex>) attributes {{tir.disjoint}} {{
              %c0 = tir.constant 0 : index
              %c32 = tir.constant 32 : index
              %c64 = tir.constant 64 : index
              tir.for %i = %c0 to %c64 {{
                {definition}
                memref.store %i, %y[%x] : memref<?xindex>
                %plain = tir.mul %i, %c32 : index
                memref.store %i, %z[%plain] : memref<?xindex>
              }}
              func.return
            }}""")
        (self.function,) = self.module.ops
        (self.op,) = (op for op in self.function.walk() if isinstance(op, tir.ForOp))
        self.body, self.i = self.op.body.block, self.op.variable
        (self.x,) = (x for op in self.op.walk() for x in op.results if x.name_hint == "x")


def by_ranges(loop: Loop) -> bool:
    ranges = Ranges()
    list(ranges.walk(loop.function))
    return ranges[loop.x] == ranges[loop.i] * 32


def by_indices(loop: Loop) -> bool:
    indices = Indices()
    return indices[loop.x] == indices[loop.i] * 32


def by_strides(loop: Loop) -> bool:
    return Strides(loop.body, {loop.i: 1})[loop.x] == 32


def by_warp_strides(loop: Loop) -> bool:
    return WarpStrides(loop.body, Alignments(loop.function))[loop.x] == 32


def by_iterations(loop: Loop) -> bool:
    iteration = Iteration(Footprint(loop.op, Program(loop.module)), Algebra(may_assume=False))
    return iteration[Value(loop.x)] == iteration.counter * 32


def by_dependence(loop: Loop) -> bool:
    return is_independent(*axes_of(loop.op))


def by_merging(loop: Loop) -> bool:
    simplify_function(loop.function)
    first, second = (op.operands[-1] for op in loop.body.ops if op.name == "memref.store")
    return first is second


ANALYSES = [by_ranges, by_indices, by_strides, by_warp_strides, by_iterations, by_dependence]


@pytest.mark.parametrize("finds_the_multiple", ANALYSES)
@pytest.mark.parametrize("spelling", EXACT)
def test_each_analysis_sees_through_each_spelling(spelling, finds_the_multiple):
    assert finds_the_multiple(Loop(EXACT[spelling]))


@pytest.mark.parametrize("spelling", AFFINE)
def test_equal_affine_indices_are_merged(spelling):
    assert by_merging(Loop(AFFINE[spelling]))


@pytest.mark.parametrize("finds_the_multiple", [*ANALYSES, by_merging])
@pytest.mark.parametrize("spelling", WRAPPING)
def test_no_analysis_takes_a_wrapped_int_for_exact(spelling, finds_the_multiple):
    assert not finds_the_multiple(Loop(WRAPPING[spelling]))


@pytest.mark.parametrize("definition", [*EXACT.values(), *WRAPPING.values()], ids=EXACT | WRAPPING)
def test_a_multiple_of_the_warp_size_stays_one_even_if_it_wraps(definition):
    loop = Loop(definition)
    assert Alignments(loop.function).is_aligned(loop.x)


def test_a_smaller_multiple_is_not_aligned():
    loop = Loop("%k = tir.constant 4 : index  %x = tir.shift_left %i, %k : index")
    assert not Alignments(loop.function).is_aligned(loop.x)


@pytest.mark.parametrize("finds_the_multiple", [by_ranges, by_iterations])
def test_a_narrow_int_that_is_shown_to_fit_is_exact(finds_the_multiple):
    assert finds_the_multiple(Loop(narrow("i16", "shift_left", 5)))


@pytest.mark.parametrize("count", [-1, 64, 69])
def test_a_shift_past_the_width_is_no_product(count):
    loop = Loop(f"%k = tir.constant {count} : index  %x = tir.shift_left %i, %k : index")
    assert decode(loop.x.owner) is None
    assert not by_dependence(loop)
