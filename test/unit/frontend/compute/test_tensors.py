"""Index expressions, `compute`, and the front end's functions in rules."""

import copy

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.dialects import tir
from xdsl_tir.passes.rules import registry

rng = np.random.default_rng(0)


def floats(*shape):
    return rng.integers(-9, 9, shape).astype(np.float32)


def test_expressions_print_in_infix():
    a, b, x = T.Var("a"), T.Var("b"), T.Var("x", "float32")
    assert str(a + b) == "(a + b)"
    assert str(-(2 * a) // 3 <= b) == "((-(2 * a) // 3) <= b)"
    assert str(T.max(T.exp(x), 0)) == "max(exp(x), 0)"
    assert str(T.select(a > 0, T.cast(a, "float32"), x)) == "select((a > 0), cast(a, 'float32'), x)"
    A, k = T.placeholder((a,), name="A"), T.IterVar(T.Range(0, a), "k")
    assert str(T.sum(A[k + 1], [k])) == "sum(A[(k + 1)], [k])"


def test_expressions_have_types():
    n, x = T.Var("n"), T.Var("x", "float16")
    terms = [n, n + 1, n < 2, n * x, x + 1.5, T.const(1, "uint8"), T.const(1.0), np.int64(1) + n]
    dtypes = "int32 int32 bool float16 float16 uint8 float32 int64"
    assert [term.dtype for term in terms] == dtypes.split()
    assert T.call_pure_intrin("float32x4", "mine", x).dtype == "float32x4"
    with pytest.raises(TypeError, match="must be a bool"):
        T.if_then_else(n, 1, 2)
    with pytest.raises(TypeError, match="no truth value"):
        bool(n > 0)


def test_ranges_and_variables():
    n = T.Var("n")
    assert (T.Range(2, 10).min, T.Range(2, 10).extent, T.Range.from_min_extent(2, 10).end) == (
        2,
        8,
        12,
    )
    assert T.Range(0, n).extent is n and T.Range.from_min_extent(1, n).extent is n
    assert [r.extent for r in T.Domain([T.Range(0, 4), (1, 3)])] == [4, 2]
    a, b = T.IterVar(None, "i", "threadIdx.x"), T.IterVar(T.Range(0, 4), "i")
    assert (a.dom, a.thread_tag, str(a + 1)) == (None, "threadIdx.x", "(i + 1)")
    assert {a: 1, b: 2}[b] == 2 and a not in [b] and b in [a, b]
    with pytest.raises(ValueError, match="i, which has no domain"):
        T.sum(a, [a])


def test_the_design_example(engine):
    n = T.Var("n")
    A = T.placeholder((n, 64), "float32")
    k = T.IterVar(T.Range(0, 64), "k")
    B = T.compute((n,), lambda i: T.sum(A[i, k] * A[i, k], [k]))
    main, a, b = engine(T.create_func([A, B]))["main"], floats(5, 64), floats(5)
    main(a, b)
    assert b.tolist() == (a * a).sum(1).tolist()
    with pytest.raises(ValueError, match=r"argument 2 .* has the extent 4, but n is 5"):
        main(a, b[:4])


def test_stages_guards_scalars_and_derived_sizes(engine):
    n, scale = T.Var("n"), T.Var("scale", "float32")
    A = T.placeholder((n,), name="A")
    padded = T.compute((n + 2,), lambda i: T.if_then_else((i >= 1) & (i <= n), A[i - 1], 0))
    k = T.IterVar(T.Range.from_min_extent(0, 2), "k")
    B = T.compute((n + 1,), lambda i: T.max(padded[i + k], [k]) * scale + T.min(padded[k], [k]) / n)
    main, b = engine(T.create_func([B, scale, A]))["main"], floats(5)
    main(b, 2, np.float32([-8, 3, -1, -2]))
    assert b.tolist() == [-2, 4, 4, -4, -2]
    with pytest.raises(ValueError, match=r"has the extent 5, but \(n \+ 1\) is 4"):
        main(b, 2, floats(3))


def test_a_range_may_depend_on_another_axis_and_an_axis_may_be_reused(engine):
    A = T.placeholder((4, 4), "int32")
    r = T.IterVar(T.Range(0, 4), "r")
    c = T.IterVar(T.Range(0, r), "c")
    lower = T.compute((), lambda: T.sum(A[r, c] * c + T.max(A[r, 0], [r]), [r, c], where=c != 1))
    numbers = T.compute((3,), lambda i: i * 2 + lower[()])
    a, out = np.arange(16, dtype=np.int32).reshape(4, 4), np.zeros(3, np.int32)
    engine(T.create_func([A, numbers]))["main"](a, out)
    assert out.tolist() == [76, 78, 80]


@pytest.mark.slow
def test_a_long_expression(engine):
    A = T.placeholder((2000,), "int64")
    B = T.compute((1,), lambda _: sum(A[i] for i in range(2000)))
    engine(T.create_func([A, B]))["main"](np.arange(2000), out := np.zeros(1, np.int64))
    assert out[0] == 1999000


def test_mistakes(engine):
    A, free = T.placeholder((4,), name="A"), T.Var("free")
    B = T.compute((4,), lambda i: A[i + 1])
    with pytest.raises(ValueError, match="the placeholder A is not an argument"):
        T.create_func([B])
    with pytest.raises(ValueError, match="nothing gives free a value"):
        T.create_func([A, T.compute((4,), lambda i: A[i] * free)])
    with pytest.raises(TypeError, match="has 1 axes, but 2 are indexed"):
        A[0, 0]
    with pytest.raises(IndexError, match=r"test_tensors\.py:\d+:1: index 4"):
        engine(T.create_func([A, B]))["main"](floats(4), floats(4))


def test_a_rule_uses_the_same_functions(engine, monkeypatch):
    monkeypatch.setattr(registry, "_rules", {k: copy.copy(v) for k, v in registry._rules.items()})

    @T.register_intrin_rule("llvm", "leaky")
    def leaky(call):
        (x,) = call.args
        return T.if_then_else(x > 0, T.sqrt(T.max(x, 0)), x * T.const(0.5, call.dtype))

    T.register_intrin_rule("llvm", "cbrt", T.rule_float_suffix)

    @T.kernel
    def f(x):
        return T.call_pure_intrin("float32", "cbrt", T.call_pure_intrin("float32", "leaky", x))

    compiled = engine(f.ir(np.float32(0)))["f"]
    assert (compiled(64), compiled(-54), f(np.float32(1))) == (2, -3, 1)


def test_every_op_has_a_function():
    names = {op.name.removeprefix("tir.") for op in tir.Tir.operations}
    by_syntax = {"assert", "constant", "for", "reduce", "yield"}
    families = tir.lanes, tir.device, tir.tensors
    written_by_passes = [op for family in families for op in tir.FAMILIES[family]]
    from_passes = {op.name.removeprefix("tir.") for op in written_by_passes}
    assert names - set(T.__all__) == by_syntax | (from_passes - {"compute"})


def test_python_cannot_branch_on_an_index():
    n = T.Var("n")
    with pytest.raises(TypeError, match=r"\(i == j\) has no truth value"):
        T.compute((n, n), lambda i, j: 1 if i == j else 0)
    assert str(T.compute((n,), lambda i: 0 if n == 1 else i).body) == "i"
    with pytest.raises(TypeError, match="eye has 2 axes, and its function must take as many"):
        T.compute((n, n), lambda i: i, "eye")
