"""Users' rules: registering them, what they receive, and the mistakes that they can make."""

import copy

import numpy as np
import pytest

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.builder import reduce
from xdsl_tir.dialects.expr import apply, call_pure_intrin, maximum
from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.passes import LowerIntrin, register_intrin_rule, rule_float_direct
from xdsl_tir.passes.rules import registry
from xdsl_tir.runtime import CompileError, build

RELU = """func.func @f(%x: f32) -> f32 {
  %r = tir.call_pure_intrin "relu"(%x) : (f32) -> f32
  func.return %r : f32
}"""
SIGMOID = """func.func @f(%x: f32) -> f32 {
  %r = tir.sigmoid %x : f32
  func.return %r : f32
}"""


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_rules", {k: copy.copy(v) for k, v in registry._rules.items()})


def lowered(text, target="llvm"):
    module = parse(text)
    LowerIntrin(target).apply(make_context(), module)
    return to_text(module)


def test_a_rule_gives_an_intrinsic_its_meaning(engine):
    with pytest.raises(CompileError, match=r':2:8: error: .*no rule has lowered "relu"'):
        engine(RELU)

    @register_intrin_rule("llvm", "relu")
    def relu(call):
        assert (call.name, call.dtype, len(call.args)) == ("relu", "float32", 1)
        return maximum(call.args[0], 0)

    assert [engine(RELU)["f"](x) for x in (-2, 3)] == [0, 3]


def test_a_declined_call_goes_to_the_default_rule_and_leaves_nothing():
    def declines(call):
        apply(tir.CosOp, call.args[0])
        return call

    register_intrin_rule("llvm", "relu", declines)
    assert '"relu"' in lowered(RELU)
    register_intrin_rule("default", "relu", lambda call: abs(call.args[0]))
    assert "tir.abs" in lowered(RELU)
    assert "cos" not in lowered(RELU)


def test_a_new_target_falls_back_on_default_rules_and_lowers_their_results():
    register_intrin_rule("dsp", "exp", rule_float_direct)
    assert 'call_pure_extern "exp"' in lowered(SIGMOID, "dsp -mcpu=any")


def test_replacing_a_rule_needs_override_and_wins_in_build():
    with pytest.raises(ValueError, match=r"llvm\.exp exists; pass override=True"):
        register_intrin_rule("llvm", "exp", lambda call: call)
    register_intrin_rule("llvm", "sigmoid", lambda call: call.args[0] * 3, override=True)
    assert build(SIGMOID)["f"](2) == 6


@pytest.mark.parametrize("target", ["llvm", "default"])
@pytest.mark.parametrize("name", ["cbrt", "tan"])
def test_a_users_intrinsic_may_have_the_name_of_a_rarer_math_function(target, name):
    register_intrin_rule(target, name, lambda call: call.args[0] * 3)
    assert build(RELU.replace("relu", name))["f"](2) == 6
    with pytest.raises(ValueError, match="exists; pass override=True"):
        register_intrin_rule(target, name, lambda call: call)


def test_a_rule_that_declines_a_math_function_leaves_it_to_the_c_library():
    register_intrin_rule("llvm", "sin", lambda call: call)
    assert build(SIGMOID.replace("sigmoid", "sin"))["f"](2) == np.float32(np.sin(2))


def test_a_modules_source_shows_the_rules_that_built_it():
    plain = build(SIGMOID)
    text = plain.source("mlir")
    register_intrin_rule("llvm", "sigmoid", lambda call: call.args[0] * 3, override=True)
    tripled = build(SIGMOID)
    register_intrin_rule("llvm", "sigmoid", lambda call: call.args[0] / 5, override=True)
    assert plain.source("mlir") == text and "llvm.fdiv" in text
    assert "llvm.fmul" in tripled.source("mlir") and "llvm.fdiv" not in tripled.source("mlir")


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        (lambda call: None, "returned nothing"),
        (lambda call: "x", "returned a str"),
        (lambda call: call.args[0].cast("int32"), "returned i32, but the call gives f32"),
        (lambda call: call_pure_intrin("float32", "relu", *call.args), "never ends"),
        (lambda call: call.args[1], "raised IndexError"),
        (lambda call: call.args[0] if call.args[0] > 0 else 0, "raised TypeError: .*no truth"),
        (lambda call: call + 1, "uses the call that it replaces"),
        (lambda call: ~call.args[0], "built an invalid tir.bitwise_not"),
        (lambda call: reduce("sum", (0, 2), lambda _: call.args[0]), "builds the body of tir.red"),
    ],
)
def test_a_mistake_names_the_rule(rule, fault):
    register_intrin_rule("llvm", "relu", rule)
    for run in (lowered, build):
        with pytest.raises(CompileError, match=rf":2:8: error: .*the rule llvm\.relu {fault}"):
            run(RELU)


def test_a_rule_that_keeps_a_value_for_the_next_call_is_named():
    kept = []

    def remembers(call):
        kept.append(abs(call.args[0]))
        return kept[0]

    register_intrin_rule("llvm", "relu", remembers)
    with pytest.raises(CompileError, match=r"llvm\.relu uses an Expr that it kept from another"):
        build(RELU + RELU.replace("@f", "@g"))


SCALE = """
func.func @f(%x: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = tir.constant 0 : index
  %v = memref.load %x[%c0] : memref<?xf32>
  %r = tir.call_pure_intrin "scale"(%v) : (f32) -> f32
  memref.store %r, %y[%c0] : memref<?xf32>
  func.return
}
"""


def test_a_function_keeps_its_meaning_when_a_rule_would_give_another(engine):
    factors = [2]
    register_intrin_rule("llvm", "scale", lambda call: call.args[0] * factors[0])
    function = engine(SCALE)["f"]
    factors[0] = 3
    for source, target in ((slice(0, 2), slice(1, 3)), (slice(0, 4, 2), slice(5, 6))):
        x = np.ones(6, np.float32)
        function(x[source], x[target])
        assert x[target][0] == 2
