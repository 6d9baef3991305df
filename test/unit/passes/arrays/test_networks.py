"""What the array stage makes of a stack of layers, and what it says about them."""

import numpy as np
import pytest

from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.lowering.pipeline import TirPipeline
from xdsl_tir.passes.analysis.signatures import functions
from xdsl_tir.passes.manager.running import run_passes
from xdsl_tir.runtime import build

X, W = "tensor<1x8x5xi32>", "tensor<8x8x1xi32>"

WEIGHTS = np.random.default_rng(0).integers(-1, 2, (16, 8, 8, 1), dtype=np.int32)


def stack(layers, check=""):
    """Pointwise convolutions whose weights are doubled, each followed by a ReLU."""
    lines = [f"func.func @main(%x0: {X}) -> {X} {{", f"%zeros = arith.constant dense<0> : {X}"]
    for n, weights in enumerate(WEIGHTS[:layers]):
        lines += [
            f"%w{n} = arith.constant dense<{weights.tolist()}> : {W}",
            f"%v{n} = arith.addi %w{n}, %w{n} : {W}",
            f"%p{n} = linalg.conv_1d_ncw_fcw ins(%x{n}, %v{n} : {X}, {W})"
            f" outs(%zeros : {X}) -> {X}",
            f"%x{n + 1} = linalg.map ins(%p{n} : {X}) outs(%zeros : {X}) (%p: i32, %z: i32) {{"
            f"{check} %y = arith.maxsi %p, %z : i32  linalg.yield %y : i32 }}",
        ]
    return "\n".join([*lines, f"func.return %x{layers} : {X}", "}"])


def nests_of(text):
    module, stages = parse(text), TirPipeline().stages()
    run_passes(stages["prepare"] + stages["arrays"], make_context(), module)
    return [name for name in functions(module) if name != "main"]


@pytest.fixture(scope="module")
def network():
    return build(stack(16))


def test_the_result(network):
    x = np.random.default_rng(1).integers(-9, 9, (1, 8, 5), dtype=np.int32)
    wanted = x[0]
    for weights in WEIGHTS:
        wanted = np.maximum(2 * weights[..., 0] @ wanted, 0)
    assert wanted.any()
    np.testing.assert_array_equal(network["main"](x)[0], wanted)


def test_equal_layers_share_their_code():
    # The first layer reads the caller's layout, and a copy restores that after the last.
    assert len(nests_of(stack(16))) == 3


def test_a_short_function_keeps_its_nests():
    assert nests_of(stack(4)) == []


def test_a_nest_that_may_raise_keeps_its_line():
    check = '%ok = arith.cmpi sle, %p, %z : i32  cf.assert %ok, "positive"'
    module = parse(stack(16, check))
    stages = TirPipeline().stages()
    run_passes(stages["prepare"] + stages["arrays"], make_context(), module)
    assert sum(op.name == "tir.assert" for op in functions(module)["main"].walk()) == 16


def test_the_remarks_on_a_layer(network):
    found = {(x.position.line, x.message) for x in network.explain().remarks}
    assert {
        (12, "folded: it depends only on constants"),
        (13, "fused: into the code at line 14 that reads its result, which is never stored"),
        (14, "permuted: its axes are stored in the order [2, 1]"),
        (14, "shared: it runs the code of an equal nest at line 10"),
    } <= found
    assert not [message for _, message in found if message.startswith("removed")]


def test_the_steps_of_an_unrolled_recurrence_share_their_code():
    row, square = "tensor<8xi32>", "tensor<8x8xi32>"
    lines = [f"func.func @main(%x: tensor<16x8xi32>, %w: {square}, %h0: {row}) -> {row} {{"]
    for t in range(16):
        lines += [
            f"%x{t} = tensor.extract_slice %x[{t}, 0] [1, 8] [1, 1] : tensor<16x8xi32> to {row}",
            f"%h{t + 1} = linalg.matvec ins(%w, %h{t} : {square}, {row})"
            f" outs(%x{t} : {row}) -> {row}",
        ]
    text = "\n".join([*lines, f"func.return %h16 : {row}", "}"])
    assert len(nests_of(text)) == 1
    x, w = np.arange(128, dtype=np.int32).reshape(16, 8), WEIGHTS[0, :, :, 0].copy()
    wanted = start = np.ones(8, np.int32)
    for step in x:
        wanted = w @ wanted + step
    np.testing.assert_array_equal(build(text)["main"](x, w, start), wanted)
