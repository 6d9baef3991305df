"""The public builder emits IR that verifies and runs, and meets a mistake with a clear error."""

import re

import numpy as np
import pytest
from xdsl.dialects.builtin import f32
from xdsl.rewriter import InsertPoint

from xdsl_tir.dialects.builder import (
    branch,
    extent,
    for_each,
    load,
    loop,
    reduce,
    repeat_while,
    store,
    when,
)
from xdsl_tir.dialects.expr import Expr, const, inserting
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.runtime import interpret


def function(parameters, body):
    """Returns a module whose @f has the ops that `body` emits, given the arguments."""
    module = parse(f"func.func @f({parameters}) {{\n  func.return\n}}")
    block = module.ops.first.body.block
    with inserting(InsertPoint.before(block.last_op), block.last_op.location):
        body(*block.args)
    return module


def test_a_fir_filter(engine):
    def fir(x, h, y):
        with for_each(0, extent(y)) as i:
            store(reduce("sum", (0, extent(h)), lambda k: load(h, k) * load(x, i + k)), y, i)

    f = engine(function("%x: memref<?xf32>, %h: memref<3xf32>, %y: memref<?xf32>", fir))["f"]
    x, h, y = np.arange(40, dtype="f") ** 2, np.float32([1, -3, 5]), np.zeros(38, "f")
    f(x, h, y)
    assert y.tolist() == np.correlate(x, h).tolist()
    with pytest.raises(IndexError, match=":2:3: index 39 is out of bounds"):
        f(x[:39], h, y)


def test_a_gather_with_a_constant_of_numpy(engine):
    def body(x, k, y):
        store(load(x, load(k, 0).cast("index")) * np.float32(0.5), y, 0)

    y = np.zeros(1, np.float32)
    module = function("%x: memref<?xf32>, %k: memref<1xi32>, %y: memref<1xf32>", body)
    engine(module)["f"](np.float32([2, 4, 6]), np.int32([2]), y)
    assert y[0] == 3


def test_a_reduction_over_two_axes_takes_the_type_of_its_term():
    def largest(m, out):
        ranges = [(0, extent(Expr(m))), (1, extent(m, 1))]
        store(reduce("max", ranges, lambda i, j: load(Expr(m), i, j).cast("int64")), out)

    f = interpret(function("%m: memref<?x?xi8>, %out: memref<i64>", largest))["f"]
    f(np.int8([[99, 2, 3], [98, 7, -5]]), out := np.zeros((), np.int64))
    assert out == 7


def test_branches_return_one_value_several_or_none():
    def body(a, b, out):
        a, b = Expr(a), Expr(b)
        store(branch(a < b, lambda: b - a, lambda: a - b), out, 0)
        low, high = branch(a < b, lambda: [a, b], lambda: (b, a))
        store(low * 10 + high, out, 1)
        assert branch(a < b, lambda: store(a, out, 2), lambda: store(-a, out, 2)) == []
        with when(a == 5):
            store(b, out, np.int64(3))

    f = interpret(function("%a: i32, %b: i32, %out: memref<4xi32>", body))["f"]
    for a, b, wanted in ((2, 5, [3, 25, 2, 0]), (5, 1, [4, 15, -5, 1])):
        f(a, b, out := np.zeros(4, np.int32))
        assert out.tolist() == wanted


def test_loops_carry_values():
    def body(n, out):
        zero, one = const(0, "int32"), const(1, "int32")
        fibonacci, _ = loop(0, 10, 1, [zero, one], lambda i, a, b: [b, a + b])
        (odd,) = loop(one, Expr(n), 2, [zero], lambda i, total: total + i)
        _, halvings = repeat_while([Expr(n), zero], lambda x, _: x > 1, lambda x, k: [x / 2, k + 1])
        for position, x in enumerate((fibonacci, odd, halvings)):
            store(x, out, position)

    interpret(function("%n: i32, %out: memref<3xi32>", body))["f"](9, out := np.zeros(3, np.int32))
    assert out.tolist() == [55, 1 + 3 + 5 + 7, 3]


def enter(manager):
    with manager:
        pass


MISTAKES = {
    "load(m, 0)": "memref<4x?xf32> has 2 axes, but load got 1 index",
    "store(x, m, 0, 0, 0)": "has 2 axes, but store got 3 indices",
    "load(m, [0, 0])": "load takes each index as an argument of its own",
    "load(m, 0, n)": "an index of load must be an int or a value of index, got a value of i32",
    "load(m, 0, 1.5)": "must be an int or a value of index, got the Python number 1.5",
    "load(x)": "the buffer of load must be a memref, got a value of f32",
    "store(m, x, 0, 0)": "the buffer of store must be a memref, got a value of f32",
    "store(n, m, 0, 0)": "memref<4x?xf32> cannot store a value of i32; cast it",
    "store(0, m, 0, 0)": "got the Python number 0; give it a type with const(0, dtype)",
    "extent(m, 2)": "memref<4x?xf32> has no axis 2",
    "extent(m, -1)": "has no axis -1",
    "enter(for_each(0, n))": "a bound of for_each must be an int or a value of index",
    "enter(for_each(0, 4, 'fast'))": "must be one of parallel, vectorized, unrolled, got 'fast'",
    "enter(when(n))": "the condition of when must be a value of i1, got a value of i32",
    "enter(when((x < 0).broadcast(4)))": "must be a value of i1, got a value of vector<4xi1>",
    "branch(True, lambda: x, lambda: x)": "must be a value of i1, got the Python number True",
    "branch(x < 0, lambda: x, lambda: 0)": "a result of an arm of branch must be an Expr, got the",
    "branch(x < 0, lambda: x, lambda: n)": "must return the same types, got f32 and i32",
    "branch(x < 0, lambda: [x, x], lambda: None)": "the same types, got (f32, f32) and ()",
    "branch(x < 0, x, x)": "an arm of branch must be a function, got a value of f32",
    "reduce('mean', (0, 4), lambda i: x)": "must be one of sum, max, min, got 'mean'",
    "reduce('sum', 4, lambda i: x)": "reduce takes a pair (begin, end) or a list of pairs, got 4",
    "reduce('sum', range(2), lambda i: x)": "a list of pairs, got range(0, 2)",
    "reduce('sum', [], lambda: x)": "a list of pairs, got []",
    "reduce('sum', (0, 4, 2), lambda i: x)": "a list of pairs, got (0, 4, 2)",
    "reduce('sum', (0, 4), lambda i: 1)": "a result of the body of reduce must be an Expr",
    "reduce('sum', (0, 4), lambda i: None)": "must return one int or float, got ()",
    "reduce('sum', (0, 4), lambda i: x < 0)": "must return one int or float, got i1",
    "loop(0, 4, 1, [0], lambda i, t: t)": "an initial value of loop must be an Expr",
    "loop(0, 4, 1, [x], lambda i, t: n)": "this scf.for carries f32, but its body returns i32",
    "loop(0, n, 1, [], lambda i: None)": "a bound of loop must be an int or a value of index",
    "repeat_while([n], lambda n: n, lambda n: n)": "the condition of repeat_while must be a",
    "repeat_while([n], lambda n: n > 0, lambda n: [])": "carries i32, but its body returns ()",
}


@pytest.mark.parametrize("code", MISTAKES)
def test_a_mistake_is_explained(code):
    def body(m, x, n):
        eval(code, globals() | {"m": m, "x": Expr(x), "n": Expr(n)})

    with pytest.raises((TypeError, ValueError), match=re.escape(MISTAKES[code])):
        function("%m: memref<4x?xf32>, %x: f32, %n: i32", body)


def test_there_must_be_an_insertion_point():
    for attempt in (lambda: enter(for_each(0, 4)), lambda: const(0, f32)):
        with pytest.raises(RuntimeError, match=re.escape("under `with inserting(point, location)")):
            attempt()


def test_it_imports_no_pass_and_no_native_library(python):
    script = """
import sys, xdsl_tir.dialects.builder
print(sorted({"llvmlite", "tvm_ffi", "numpy", "xdsl_tir.passes"} & set(sys.modules)))
"""
    assert python(script) == "[]\n"
