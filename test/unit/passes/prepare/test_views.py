"""Views stay inside their buffers, and arrays of any layout go in and come out."""

import gc
import itertools

import numpy as np
import pytest
from xdsl.context import Context
from xdsl.dialects import arith, builtin, cf, func, memref, scf, vector
from xdsl.parser import Parser

ANY = "memref<?xi32, strided<[?], offset: ?>>"
GRID = "memref<?x?xi32, strided<[?, ?], offset: ?>>"
EXTREMES = [-(2**63), -(2**62), 2**32, 2**62, 2**63 - 1]


def function(engine, parameters, result, *lines):
    returned = f"return %r : {result}" if result else "return"
    body = "\n".join([*lines, returned])
    return engine(f"func.func @f({parameters}) -> ({result}) {{\n{body}\n}}")["f"]


def outcome(f, *arguments):
    try:
        return f(*arguments).tolist()
    except (IndexError, ValueError) as error:
        assert str(error).startswith("<string>:2:")
        return type(error)


@pytest.mark.parametrize(
    "op",
    [
        "memref.subview %m[%o] [%n] [%s]",
        "memref.reinterpret_cast %m to offset: [%o], sizes: [%n], strides: [%s]",
    ],
    ids=["subview", "reinterpret_cast"],
)
def test_a_view_is_its_elements_or_raises(engine, op):
    parameters = "%m: memref<?xi32>, %o: index, %n: index, %s: index"
    f = function(engine, parameters, ANY, f"%r = {op} : memref<?xi32> to {ANY}")
    small = range(-2, 6)
    for length in (0, 4):
        data = np.arange(length, dtype="i4")
        for o, n, s in itertools.product([*small, *EXTREMES], [*small, 2**62], [*small, *EXTREMES]):
            if not 0 <= n <= 2**48:
                expected = ValueError
            elif n == 0:
                expected = [] if o >= 0 or "reinterpret" in op else IndexError
            else:
                places = [o + i * s for i in range(n)]
                expected = places if all(0 <= i < length for i in places) else IndexError
            assert outcome(f, data, o, n, s) == expected, (length, o, n, s)


def test_an_access_is_checked_against_the_view(engine):
    view = "memref<2xi32, strided<[1], offset: 1>>"
    f = function(
        engine,
        "%m: memref<8xi32>, %i: index",
        "i32",
        f"%v = memref.subview %m[1] [2] [1] : memref<8xi32> to {view}",
        f"%r = memref.load %v[%i] : {view}",
    )
    assert f(np.arange(8, dtype="i4"), 1) == 2
    with pytest.raises(IndexError, match="index 2 is out of bounds for axis 0 of %v"):
        f(np.arange(8, dtype="i4"), 2)


def test_a_cast_checks_what_it_claims(engine):
    cast = f"%r = memref.cast %m : {GRID} to memref<2x?xi32>"
    f, grid = function(engine, f"%m: {GRID}", "memref<2x?xi32>", cast), np.ones((4, 4), "i4")
    assert f(grid[:2]).shape == (2, 4)
    with pytest.raises(ValueError, match="cannot have 4 elements on axis 0"):
        f(grid)
    with pytest.raises(ValueError, match="cannot have the stride 8 on axis 0"):
        f(grid[::2])


def copier(engine, source, destination):
    copy = f"memref.copy %a, %b : {source} to {destination}"
    return function(engine, f"%a: {source}, %b: {destination}", "", copy)


def test_a_copy_needs_equal_shapes(engine):
    with pytest.raises(ValueError, match="cannot copy 3 elements to 4 on axis 0"):
        copier(engine, ANY, ANY)(np.ones(3, "i4"), np.ones(4, "i4"))


def test_strided_arguments_that_overlap_run_in_order(engine):
    f = copier(engine, ANY, ANY)
    slices = [np.s_[:40], np.s_[1:41], np.s_[:80:2], np.s_[79:39:-1], np.s_[45:5:-1], np.s_[60:]]
    for source, destination in itertools.product(slices, repeat=2):
        data, expected = np.arange(100, dtype="i4"), np.arange(100, dtype="i4")
        for i in range(40):
            expected[destination][i] = expected[source][i]
        f(data[source], data[destination])
        assert data.tolist() == expected.tolist()


@pytest.mark.parametrize("layout", ["[8, 2], offset: 5", "[1, ?]", "[?, -1]", "[?, ?], offset: ?"])
def test_any_array_reaches_any_layout(engine, layout):
    type, values = f"memref<3x?xi32, strided<{layout}>>", np.arange(12, dtype="i4").reshape(3, 4)
    f = copier(engine, type, type)
    arrays = [
        lambda: np.zeros((3, 4), "i4"),
        lambda: np.zeros((4, 3), "i4").T,
        lambda: np.zeros((3, 8), "i4")[:, ::2],
        lambda: np.zeros((3, 4), ">i4")[::-1, ::-1],
    ]
    for make_source, make_destination in itertools.product(arrays, repeat=2):
        source, destination = make_source(), make_destination()
        source[...] = values
        source.flags.writeable = False
        f(source, destination)
        assert destination.tolist() == values.tolist()


def test_a_layout_that_repeats_elements_takes_no_copy(engine):
    f, out = copier(engine, "memref<3xi32, strided<[0]>>", ANY), np.zeros(3, "i4")
    f(np.broadcast_to(np.int32(7), 3), out)
    assert out.tolist() == [7, 7, 7]
    with pytest.raises(ValueError, match=r"argument 1 \(a\): the strides .* no copy would"):
        f(np.arange(3, dtype=">i4"), out)


def test_a_write_through_a_view_or_a_branch_needs_a_writable_array(engine):
    f = function(
        engine,
        "%read: memref<?xi32>, %written: memref<?xi32>",
        "",
        f"%v = memref.cast %written : memref<?xi32> to {ANY}",
        f"cf.br ^first(%v : {ANY})\n^first(%to: {ANY}):",
        "cf.br ^second(%read : memref<?xi32>)\n^second(%from: memref<?xi32>):",
        f"memref.copy %from, %to : memref<?xi32> to {ANY}",
    )
    frozen = np.frombuffer(bytes(8), "i4")
    f(frozen, np.ones(2, "i4"))
    with pytest.raises(ValueError, match=r"argument 2 .* read-only"):
        f(frozen, frozen)


RESULTS = """
memref.global @state : memref<2xf32> = dense<[1.0, 2.0]>
func.func @f(%n: index, %m: memref<i1>) -> (memref<2xf32>, index, memref<?x3xi8>, memref<i1>) {
  %c0 = arith.constant 0 : index
  %state = memref.get_global @state : memref<2xf32>
  %x = memref.load %state[%c0] : memref<2xf32>
  %twice = arith.addf %x, %x : f32
  memref.store %twice, %state[%c0] : memref<2xf32>
  %scratch = memref.alloca(%n) : memref<?x3xi8>
  return %state, %n, %scratch, %m : memref<2xf32>, index, memref<?x3xi8>, memref<i1>
}
"""


def test_results_outlive_their_module(engine):
    f, flag = engine(RESULTS)["f"], np.array(True)
    first, second = f(2, flag), f(0, flag)
    assert engine(RESULTS)["f"](0, flag)[0].tolist() == [2, 2]  # Each module has its own globals.
    del f
    gc.collect()
    assert [np.asarray(x).tolist() for x in first] == [[2, 2], 2, [[0] * 3] * 2, True]
    assert [x.dtype.name for x in (first[0], *first[2:])] == ["float32", "int8", "bool"]
    assert second[0].tolist() == [4, 2] and second[2].shape == (0, 3)
    assert first[3].flags.writeable and np.shares_memory(first[3], flag)


def test_a_result_too_large_for_numpy_raises(engine):
    view = "memref.reinterpret_cast %m to offset: [0], sizes: [%n, %n], strides: [0, 0]"
    type = "memref<?x?xi32, strided<[0, 0]>>"
    f = function(engine, "%m: memref<i32>, %n: index", type, f"%r = {view} : memref<i32> to {type}")
    with pytest.raises(ValueError, match="too big"):
        f(np.array(1, "i4"), 2**40)


def test_a_module_of_stock_ops_runs(engine):
    context = Context()
    for dialect in (arith.Arith, builtin.Builtin, cf.Cf, func.Func, memref.MemRef, scf.Scf):
        context.load_dialect(dialect)
    context.load_dialect(vector.Vector)
    text = f"""
    "memref.global"() <{{sym_name = "g", sym_visibility = "private", type = memref<2xi32>,
                        initial_value = dense<[4, 5]> : tensor<2xi32>}}> : () -> ()
    func.func @f(%m: memref<2xi32>, %x: i8) -> {ANY} {{
      %g = memref.get_global @g : memref<2xi32>
      "memref.copy"(%g, %m) : (memref<2xi32>, memref<2xi32>) -> ()
      %wide = arith.extsi %x : i8 to i32
      "vector.print"(%wide) : (i32) -> ()
      %r = "memref.cast"(%m) : (memref<2xi32>) -> {ANY}
      func.return %r : {ANY}
    }}"""
    module = Parser(context, text).parse_module()
    assert engine(module)["f"](np.zeros(2, "i4"), 1).tolist() == [4, 5]
