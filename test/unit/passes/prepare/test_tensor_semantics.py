"""The ops on tensors that MLIR's runner cannot run, and what all of them raise at run time."""

import numpy as np
import pytest
from mlir_arrays import output_of

from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.runtime import interpret

F32 = np.float32


def ramp(*shape, dtype=F32):
    """Returns distinct numbers in no order."""
    return np.random.default_rng(0).permutation(np.prod(shape)).reshape(shape).astype(dtype)


def function(arguments, body, result):
    """Returns a function `@f` that returns the result of the last line of `body`."""
    *lines, last = body.strip().split("\n")
    lines += [f"%r = {last}", f"return %r : {result}"]
    return f"func.func @f({arguments}) -> {result} {{\n" + "\n".join(lines) + "\n}"


PACKING = """
func.func @pack(%t: tensor<?x7xf32>, %x: f32, %n: index, %p: tensor<3x?x3x?xf32>)
    -> tensor<3x?x3x?xf32> {
  %r = linalg.pack %t padding_value(%x : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0]
      inner_tiles = [3, %n] into %p : tensor<?x7xf32> -> tensor<3x?x3x?xf32>
  return %r : tensor<3x?x3x?xf32>
}
func.func @unpack(%p: tensor<3x?x3x?xf32>, %n: index, %t: tensor<?x7xf32>) -> tensor<?x7xf32> {
  %r = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [3, %n]
      into %t : tensor<3x?x3x?xf32> -> tensor<?x7xf32>
  return %r : tensor<?x7xf32>
}
func.func @rotate(%t: tensor<2x3x?xf32>, %p: tensor<3x?x2x2xf32>) -> tensor<3x?x2x2xf32> {
  %r = linalg.pack %t outer_dims_perm = [1, 2, 0] inner_dims_pos = [2] inner_tiles = [2]
      into %p : tensor<2x3x?xf32> -> tensor<3x?x2x2xf32>
  return %r : tensor<3x?x2x2xf32>
}"""


def test_pack_and_unpack(engine):
    module, plain = engine(PACKING), ramp(5, 7)
    padded = np.pad(plain, [(0, 1), (0, 2)], constant_values=-1)
    packed = np.ascontiguousarray(padded.reshape(3, 2, 3, 3).transpose(2, 0, 3, 1))
    assert np.array_equal(module["pack"](plain, -1.0, 2, np.zeros_like(packed)), packed)
    assert np.array_equal(module["unpack"](packed, 2, np.zeros_like(plain)), plain)
    cube, room = ramp(2, 3, 8), np.zeros((3, 4, 2, 2), F32)
    rotated = cube.reshape(2, 3, 4, 2).transpose(1, 2, 0, 3)
    assert np.array_equal(module["rotate"](cube, room), rotated)
    with pytest.raises(ValueError, match="a tile cannot have the size 0"):
        module["unpack"](packed, 0, plain)
    with pytest.raises(ValueError, match="axis 1 of the packed array has the extent 3, but must"):
        module["unpack"](packed, 2, ramp(7, 7))
    with pytest.raises(ValueError, match="with no padding_value, tiles of 2 cannot cover 7"):
        module["rotate"](ramp(2, 3, 7), room)


SOFTMAX = """
func.func @on_tensors(%t: tensor<2x?x3xf32>) -> tensor<2x?x3xf32> {
  %r = linalg.softmax dimension(1) ins(%t : tensor<2x?x3xf32>) outs(%t : tensor<2x?x3xf32>)
      -> tensor<2x?x3xf32>
  return %r : tensor<2x?x3xf32>
}
func.func @in_place(%m: memref<2x5x3xf32>) {
  linalg.softmax dimension(1) ins(%m : memref<2x5x3xf32>) outs(%m : memref<2x5x3xf32>)
  return
}"""


def test_softmax_does_not_overflow(engine):
    module, x = engine(SOFTMAX), ramp(2, 5, 3) + 200
    powers = np.exp(x.astype(np.float64))
    expected = powers / powers.sum(1, keepdims=True)
    np.testing.assert_allclose(module["on_tensors"](x), expected, rtol=1e-6)
    module["in_place"](x)
    np.testing.assert_allclose(x, expected, rtol=1e-6)


INDEXING = """
func.func @gather(%t: tensor<4x3x5xf32>, %at: tensor<?x2xi32>)
    -> (tensor<?x3xf32>, tensor<?x1x3x1xf32>) {
  %a = tensor.gather %t[%at] gather_dims([0, 2])
      : (tensor<4x3x5xf32>, tensor<?x2xi32>) -> tensor<?x3xf32>
  %b = tensor.gather %t[%at] gather_dims([0, 2]) unique
      : (tensor<4x3x5xf32>, tensor<?x2xi32>) -> tensor<?x1x3x1xf32>
  return %a, %b : tensor<?x3xf32>, tensor<?x1x3x1xf32>
}
func.func @scatter(%rows: tensor<2x3xf32>, %t: tensor<4x3x5xf32>, %at: tensor<2x2xi32>)
    -> tensor<4x3x5xf32> {
  %r = tensor.scatter %rows into %t[%at] scatter_dims([0, 2]) unique
      : (tensor<2x3xf32>, tensor<4x3x5xf32>, tensor<2x2xi32>) -> tensor<4x3x5xf32>
  return %r : tensor<4x3x5xf32>
}
func.func @bitcast(%t: tensor<?xf32>) -> tensor<3xui32> {
  %r = tensor.bitcast %t : tensor<?xf32> to tensor<3xui32>
  return %r : tensor<3xui32>
}"""


def test_gather_scatter_and_bitcast(engine):
    module, t, at = engine(INDEXING), ramp(4, 3, 5), np.array([[3, 1], [0, 4]], np.int32)
    rows, boxes = module["gather"](t, at)
    assert np.array_equal(rows, t[[3, 0], :, [1, 4]])
    assert np.array_equal(boxes, rows.reshape(2, 1, 3, 1))
    expected = t.copy()
    expected[[3, 0], :, [1, 4]] = -rows
    assert np.array_equal(module["scatter"](-rows, t, at), expected)
    assert np.array_equal(module["bitcast"](ramp(3)), ramp(3).view(np.uint32))
    with pytest.raises(IndexError, match="index 4 is out of bounds for axis 0"):
        module["gather"](t, at + 1)
    with pytest.raises(IndexError, match="index -1 is out of bounds for axis 0"):
        module["scatter"](rows, t, at - 1)


GLOBALS = """
ml_program.global private @steps(dense<[1, 10]> : tensor<2xi64>) : tensor<2xi64>
ml_program.global private mutable @state(dense<5> : tensor<2xi64>) : tensor<2xi64>
func.func @advance() -> tensor<2xi64> {
  %steps = ml_program.global_load_const @steps : tensor<2xi64>
  %old = ml_program.global_load @state : tensor<2xi64>
  %new = arith.addi %old, %steps : tensor<2xi64>
  ml_program.global_store @state = %new : tensor<2xi64>
  return %old : tensor<2xi64>
}"""


def test_a_global_keeps_its_state_between_calls(engine):
    advance = engine(GLOBALS)["advance"]
    results = [advance() for _ in range(3)]
    assert [x.tolist() for x in results] == [[5, 5], [6, 15], [7, 25]]


@pytest.mark.parametrize("text", [PACKING, SOFTMAX, INDEXING, GLOBALS], ids=range(4))
def test_mlir_and_we_read_each_other(text):
    def generic(text):
        return output_of("mlir-opt", "--mlir-print-op-generic", stdin=text)

    expected = generic(text)
    assert generic(to_text(parse(text))) == generic(to_text(parse(expected))) == expected


TORCH = """
func.func @scans(%t: tensor<2x?xf32>, %start: tensor<2xf32>)
    -> (tensor<2x?xf32>, tensor<2xf32>, tensor<2x?xf32>) {
  %a:2 = tm_tensor.scan dimension(1) inclusive(true)
      ins(%t : tensor<2x?xf32>) outs(%t, %start : tensor<2x?xf32>, tensor<2xf32>) {
  ^bb0(%total: f32, %x: f32):
    %sum = arith.addf %total, %x : f32
    tm_tensor.yield %sum : f32
  } -> tensor<2x?xf32>, tensor<2xf32>
  %b:2 = tm_tensor.scan dimension(1) inclusive(false)
      ins(%t : tensor<2x?xf32>) outs(%t, %start : tensor<2x?xf32>, tensor<2xf32>) {
  ^bb0(%total: f32, %x: f32):
    %rest = arith.subf %total, %x : f32
    tm_tensor.yield %rest : f32
  } -> tensor<2x?xf32>, tensor<2xf32>
  return %a#0, %a#1, %b#0 : tensor<2x?xf32>, tensor<2xf32>, tensor<2x?xf32>
}
func.func @scatter(%rows: tensor<3x1x2xf32>, %at: tensor<3x1xi64>, %t: tensor<4x2xf32>)
    -> tensor<4x2xf32> {
  %r = tm_tensor.scatter {dimension_map = array<i64: 0>} unique_indices(false)
      ins(%rows, %at : tensor<3x1x2xf32>, tensor<3x1xi64>) outs(%t : tensor<4x2xf32>) {
  ^bb0(%update: f32, %old: f32):
    %rest = arith.subf %old, %update : f32
    tm_tensor.yield %rest : f32
  } -> tensor<4x2xf32>
  return %r : tensor<4x2xf32>
}
func.func @sort(%keys: tensor<?x2xf32>, %tags: tensor<?x2xi64>)
    -> (tensor<?x2xf32>, tensor<?x2xi64>) {
  %r:2 = tm_tensor.sort dimension(0) outs(%keys, %tags : tensor<?x2xf32>, tensor<?x2xi64>) {
  ^bb0(%a: f32, %b: f32, %i: i64, %j: i64):
    %in_order = arith.cmpf oge, %a, %b : f32
    tm_tensor.yield %in_order : i1
  } -> tensor<?x2xf32>, tensor<?x2xi64>
  return %r#0, %r#1 : tensor<?x2xf32>, tensor<?x2xi64>
}"""


def test_the_ops_of_torch_mlir(engine):
    module, t, start = engine(to_text(parse(TORCH))), ramp(2, 5), np.array([100, 200], F32)
    sums, lasts, rests = module["scans"](t, start)
    assert np.array_equal(sums, t.cumsum(1))
    assert np.array_equal(lasts, t.sum(1))
    assert np.array_equal(rests, start[:, None] - (t.cumsum(1) - t))

    rows, at, expected = ramp(3, 1, 2), np.array([[2], [0], [2]]), ramp(4, 2)
    np.subtract.at(expected, at, rows)
    assert np.array_equal(module["scatter"](rows, at, ramp(4, 2)), expected)
    with pytest.raises(IndexError, match="index 4 is out of bounds for axis 0"):
        module["scatter"](rows, at + 2, expected)

    for length in (0, 1, 8, 13):
        keys, tags = ramp(length, 2) // 3, ramp(length, 2, dtype=np.int64)
        order = np.argsort(-keys, 0, kind="stable")
        for ours, given in zip(module["sort"](keys, tags), (keys, tags), strict=True):
            assert np.array_equal(ours, np.take_along_axis(given, order, 0))


def test_affine_loops_and_blocks_carry_tensors(engine):
    quadruple = engine("""func.func @f(%t: tensor<?xf32>) -> tensor<?xf32> {
      %r = affine.for %i = 0 to 3 iter_args(%u = %t) -> (tensor<?xf32>) {
        %v = arith.addf %u, %t : tensor<?xf32>
        affine.yield %v : tensor<?xf32>
      }
      cf.br ^end(%r : tensor<?xf32>)
    ^end(%last: tensor<?xf32>):
      return %last : tensor<?xf32>
    }""")["f"]
    assert np.array_equal(quadruple(ramp(5)), 4 * ramp(5))


def test_a_vector_fills_a_memref_of_vectors():
    body = """
    %v = arith.constant dense<[3, 4]> : vector<2xi32>
    %m = memref.alloc() : memref<5xvector<2xi32>>
    linalg.fill ins(%v : vector<2xi32>) outs(%m : memref<5xvector<2xi32>>)
    %last = affine.load %m[4] : memref<5xvector<2xi32>>
    vector.extract %last[1] : i32 from vector<2xi32>"""
    assert interpret(function("", body, "i32"))["f"]() == 4


@pytest.mark.parametrize("op", ["tensor.empty()", "bufferization.alloc_tensor()", "ub.poison"])
def test_undefined_elements_are_zero(engine, op):
    text = function("", f"{op} : tensor<3xf32>", "tensor<3xf32>")
    assert engine(text)["f"]().tolist() == [0, 0, 0]


def test_a_schedule_is_skipped():
    text = """
    module attributes {transform.with_named_sequence} {
      transform.named_sequence private @helper(%op: !transform.any_op {transform.readonly})
      transform.named_sequence @__transform_main(%root: !transform.any_op) attributes {tag} {
        %op = transform.structured.match ops{["linalg.matmul}"]} in %root
            : (!transform.any_op) -> !transform.any_op
        transform.structured.vectorize %op : !transform.any_op
        transform.yield
      }
    }
    """
    assert interpret(text + function("", "arith.constant 7 : i32", "i32"))["f"]() == 7


ANY, PAIR = "tensor<?xf32>", "%a: tensor<?xf32>, %b: tensor<?xf32>"
SIZED = "%a: tensor<?xf32>, %n: index"

FAILURES = {
    "elementwise": (
        function(PAIR, f"arith.addf %a, %b : {ANY}", ANY),
        (3, 4),
        ValueError("axis 0 of operand 1 has the extent 4, but must have 3"),
    ),
    "linalg": (
        function(PAIR, f"linalg.copy ins(%a : {ANY}) outs(%b : {ANY}) -> {ANY}", ANY),
        (4, 3),
        ValueError("axis 0 of operand 1 has the extent 3, but must have 4"),
    ),
    "window": (
        function(PAIR, f"linalg.conv_1d ins(%a, %b : {ANY}, {ANY}) outs(%b : {ANY}) -> {ANY}", ANY),
        (4, 3),
        IndexError("indices 0 to 4 are out of bounds for axis 0 of operand 0, whose extent is 4"),
    ),
    "cast": (
        function(SIZED, f"tensor.cast %a : {ANY} to tensor<2xf32>", "tensor<2xf32>"),
        (3, 0),
        ValueError("tensor<2xf32> cannot have 3 elements on axis 0"),
    ),
    "dim": (
        function(SIZED, f"tensor.dim %a, %n : {ANY}", "index"),
        (3, 1),
        IndexError("tensor<?xf32> has no axis 1"),
    ),
    "extract_slice": (
        function(SIZED, f"tensor.extract_slice %a[1] [%n] [2] : {ANY} to {ANY}", ANY),
        (5, 3),
        IndexError("3 elements from index 1 in steps of 2 are out of bounds for axis 0"),
    ),
    "insert_slice": (
        function(PAIR, f"tensor.insert_slice %a into %b[0] [2] [1] : {ANY} into {ANY}", ANY),
        (3, 5),
        ValueError("axis 0 of the slice has the extent 3, but must have 2"),
    ),
    "expand_shape": (
        function(
            SIZED,
            f"tensor.expand_shape %a [[0, 1]] output_shape [%n, 4] : {ANY} into tensor<?x4xf32>",
            "tensor<?x4xf32>",
        ),
        (4, 2),
        ValueError("the new extents do not multiply to 4, the extent of axis 0"),
    ),
    "pad": (
        function(
            SIZED,
            "%x = arith.constant 0.0 : f32\n"
            f"tensor.pad %a low[%n] high[0] {{ ^bb0(%i: index): tensor.yield %x : f32 }} : {ANY} "
            f"to {ANY}",
            ANY,
        ),
        (2, -3),
        ValueError("-1"),
    ),
}
"""Functions that fail, each with its arguments, where a tensor is given by its extent."""


@pytest.mark.parametrize("name", FAILURES)
@pytest.mark.sweep
def test_extents_are_checked_at_run_time(engine, name):
    text, (first, second), error = FAILURES[name]
    with pytest.raises(type(error)) as raised:
        engine(text)["f"](ramp(first), ramp(second) if PAIR in text else second)
    assert str(error) in str(raised.value)


def test_an_assertion_runs_although_no_result_is_used(engine):
    check = engine("""func.func @f(%t: tensor<3xi1>) {
      %r = linalg.map ins(%t : tensor<3xi1>) outs(%t : tensor<3xi1>) (%p: i1, %old: i1) {
        cf.assert %p, "not all are true"
        linalg.yield %p : i1
      }
      return
    }""")["f"]
    check(np.ones(3, bool))
    with pytest.raises(AssertionError, match="not all are true"):
        check(np.array([True, False, True]))


def test_a_body_that_prints_runs_in_order(engine, capfd):
    body = "^bb0(%i: index): vector.print %i : index tensor.yield %i : index"
    text = function("", f"tensor.generate {{ {body} }} : tensor<3xindex>", "tensor<3xindex>")
    assert engine(text)["f"]().tolist() == [0, 1, 2]
    assert capfd.readouterr().out == "0\n1\n2\n"


def test_memrefs_that_overlap_are_updated_in_order(engine):
    x, a = ramp(3) + 1, ramp(3, 3)
    expected = x.copy()
    for i, k in np.ndindex(3, 3):
        expected[i] += a[i, k] * expected[k]
    engine("""func.func @f(%a: memref<3x3xf32>, %x: memref<3xf32>, %y: memref<3xf32>) {
      linalg.matvec ins(%a, %x : memref<3x3xf32>, memref<3xf32>) outs(%y : memref<3xf32>)
      return
    }""")["f"](a, x, x)
    assert np.array_equal(x, expected)
