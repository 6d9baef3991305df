"""TVM's operators and schedules give here what they give there."""

import numpy as np
import pytest
import tvm
import tvm_schedules
import tvm_scripts
from tvm import te, topi
from tvm.script import tirx as S
from tvm_operators import OPERATORS, prim_func

from examples.models import networks, run
from xdsl_tir import frontend as T
from xdsl_tir.frontend.tvm_import.preparation import prepared
from xdsl_tir.runtime import CompileError, build, interpret


def assert_close(got: np.ndarray, wanted: np.ndarray, absolute: float = 2e-5) -> None:
    if got.dtype.kind == "f":
        np.testing.assert_allclose(got, wanted, rtol=2e-5, atol=absolute)
    else:
        np.testing.assert_array_equal(got, wanted)


@pytest.mark.parametrize("name", OPERATORS)
def test_an_operator(name):
    make, inputs, in_numpy = OPERATORS[name]
    function, out = prim_func(make, inputs)
    tensors = [tvm.runtime.tensor(x) for x in (*inputs, out)]
    tvm.compile(function, "llvm")(*tensors)
    build(T.from_tvm(function))["main"](*inputs, out)
    if in_numpy is None:
        return assert_close(out, tensors[-1].numpy())
    wanted = in_numpy(*(x.astype(np.float64) for x in inputs))
    assert_close(out, wanted, absolute=0)
    assert not np.allclose(tensors[-1].numpy(), wanted, atol=0), "TVM is right now"


@pytest.mark.parametrize("schedule", tvm_schedules.FOR_THE_CPU)
def test_a_schedule_for_the_cpu(engine, schedule):
    function, inputs, wanted = schedule()
    engine(T.from_tvm(function))["main"](*inputs, out := np.zeros_like(wanted))
    assert_close(out, wanted)


@pytest.mark.parametrize("schedule", tvm_schedules.FOR_A_GPU)
def test_a_gpu_schedule_runs_on_the_cpu_under_the_sanitizer(schedule):
    function, inputs, wanted = schedule()
    build(T.from_tvm(function), sanitize=True)["main"](*inputs, out := np.zeros_like(wanted))
    assert_close(out, wanted)


@pytest.mark.parametrize("schedule", tvm_schedules.FOR_A_GPU)
def test_a_gpu_schedule_runs_on_a_gpu(gpu, schedule):
    function, inputs, wanted = schedule()
    gpu(T.from_tvm(function))["main"](*inputs, out := np.zeros_like(wanted))
    assert_close(out, wanted, absolute=1e-4)


@pytest.mark.parametrize(
    ("make", "sizes"),
    [(networks.mlp, [5]), (networks.convolutional, [1]), (networks.transformer, [12, 32, 2])],
)
def test_a_whole_model_matches_the_relax_vm(make, sizes):
    run.check(*make(*sizes))


def test_symbolic_sizes_are_bound_and_must_agree(engine):
    n, m = te.var("n"), te.var("m", "int64")
    a, b = te.placeholder((n, m), name="a"), te.placeholder((n + 1,), name="b")
    k = te.reduce_axis((0, m))
    c = te.compute((n,), lambda i: te.sum(a[i, k] * b[i + 1], k))
    main = engine(T.from_tvm(te.create_prim_func([a, b, c])))["main"]
    x, y, out = np.float32([[1, 2, 4], [8, 16, 32]]), np.float32([0, 3, 5]), np.ones(2, np.float32)
    main(x, y, out)
    assert out.tolist() == [21, 280]
    main(x[:, :0], y, out)
    assert out.tolist() == [0, 0]
    with pytest.raises(ValueError, match=r"axis 0 of argument 2 \(b\) is 2, but n \+ 1 is 3"):
        main(x, y[:2], out)


def test_a_reduction_block_is_unordered():
    function, _ = prim_func(lambda x: topi.sum(x, 1), [np.zeros((2, 3), np.float32)])
    assert [op.name for op in T.from_tvm(function).walk()].count("tir.reduce") == 1


def test_scalars_ramps_strides_and_assertions(engine):
    @S.prim_func(s_tir=True)
    def f(x: S.Buffer((16,), "float32"), given: S.handle, k: S.int32):
        step = S.int64()
        out = S.match_buffer(given, (2, 4), "float32", strides=[step, 1])
        assert k < 9, "k is too large"
        out[0, S.Ramp(0, 1, 4)] = x[S.Ramp(k, 1, 4)] * S.Broadcast(S.float32(2), 4)
        out[1, S.Ramp(3, -1, 4)] = x[S.Ramp(1, 3, 4)]

    main, whole = engine(T.from_tvm(f))["main"], np.zeros((2, 5), np.float32)
    main(x := np.arange(16, dtype=np.float32), whole[:, 1:], 5)
    assert whole.tolist() == [[0, 10, 12, 14, 16], [0, 10, 7, 4, 1]]
    with pytest.raises(RuntimeError, match="k is too large"):
        main(x, whole[:, 1:], 9)


def test_an_index_is_checked_and_does_not_wrap():
    @S.prim_func(s_tir=True)
    def f(x: S.Buffer((4,), "int8"), k: S.int32):
        x[k * 65536] = S.int8(1)

    with pytest.raises(IndexError, match=f"index {2**32} is out of bounds for axis 0 of %x"):
        interpret(T.from_tvm(f))["main"](np.zeros(4, np.int8), 65536)


@pytest.mark.parametrize("name", tvm_scripts.RUN)
def test_a_script(name):
    body, wanted = tvm_scripts.RUN[name]
    main = build(T.from_tvm(tvm_scripts.prim_func(body)), sanitize=True)["main"]
    main(np.int32(tvm_scripts.A), out := np.zeros(8, np.int32))
    assert out.tolist() == wanted


def test_a_return_leaves_every_loop(engine):
    @S.prim_func(s_tir=True)
    def find(x: S.Buffer((2, 3), "int32"), wanted: S.int32) -> S.int32:
        for i, j in S.grid(2, 3):
            if x[i, j] == wanted:
                return 3 * i + j
            x[i, j] = 0
        return -1

    main, x = engine(T.from_tvm(find))["main"], np.int32([[5, 7, 7], [7, 8, 9]])
    assert (main(x, 7), x.tolist()) == (1, [[0, 7, 7], [7, 8, 9]])
    assert (main(x, 4), x.any()) == (-1, False)


def test_a_call_in_an_arm_runs_only_if_it_is_chosen():
    calls = []
    tvm.register_global_func("from_tvm.note", lambda i: calls.append(i) or 1, override=True)
    body = """
        for i in range(8):
            b[i] = T.if_then_else(i < 2, T.call_packed("from_tvm.note", i), 0)
    """
    build(T.from_tvm(tvm_scripts.prim_func(body)))["main"](*np.zeros((2, 8), np.int32))
    assert calls == [0, 1]


def test_a_gpu_schedule_takes_an_argument_with_strides(engine):
    @S.prim_func(s_tir=True)
    def f(x: S.Buffer((4,), "int32", strides=(3,)), y: S.Buffer((2, 2), "int32", strides=(5, 1))):
        for i in S.thread_binding(4, thread="threadIdx.x"):
            y[i // 2, i % 2] = x[i]

    whole = np.zeros((2, 5), np.int32)
    engine(T.from_tvm(f))["main"](np.arange(12, dtype=np.int32)[1::3], whole[:, 2:4])
    assert whole.tolist() == [[0, 0, 1, 4, 0], [0, 0, 7, 10, 0]]


def test_a_view_of_another_type_is_checked_and_its_error_gives_the_line():
    function = tvm_scripts.prim_func("""
        wide = T.decl_buffer((8,), "int64", data=a.data)
        for i in range(8):
            b[i] = T.Cast("int32", wide[i])
    """)
    line = len(function.script().splitlines())
    with pytest.raises(IndexError, match=f"<TVMScript of main>:{line}:9: index 4 is out of bounds"):
        interpret(T.from_tvm(function))["main"](*np.zeros((2, 8), np.int32))


@pytest.mark.parametrize("message", tvm_scripts.REFUSED)
def test_a_refusal_quotes_its_line(message):
    function = tvm_scripts.prim_func(tvm_scripts.REFUSED[message])
    with pytest.raises(CompileError, match=message) as raised:
        T.from_tvm(function)
    (mistake,) = raised.value.diagnostics
    assert mistake.source_line.strip()
    if "lowered" not in mistake.where.file:
        assert mistake.source_line == function.script().splitlines()[mistake.where.line - 1]


def test_a_schedule_may_have_been_lowered_already():
    lowered = prepared(tvm_schedules.product_by_rule()[0])
    assert "tir.tvm_storage_sync" in {op.name for op in T.from_tvm(lowered).walk()}


def test_a_layout_is_not_ignored():
    function = tvm_scripts.prim_func("v = a.view(2, 4).permute(1, 0)\nb[0] = v[1, 0]", s_tir=False)
    with pytest.raises(CompileError, match=r"the layout T\.TileLayout.* is not supported"):
        T.from_tvm(function)


def test_a_module_gives_each_function_under_its_name():
    x = np.float32([-1, 2])
    functions = {f.__name__: prim_func(f, [x])[0] for f in (topi.negative, topi.abs)}
    module = interpret(T.from_tvm(tvm.IRModule(functions)))
    module["negative"](x, x)
    assert (sorted(module), x.tolist()) == (["abs", "negative"], [1, -2])


def test_what_is_not_supported_is_named_and_shown():
    @S.prim_func(s_tir=True)
    def scalable(x: S.Buffer((4,), "int32")):
        for i in range(4):
            x[i] = 1 + S.vscale()

    @S.prim_func(s_tir=True)
    def tiny(x: S.Buffer((4,), "float8_e4m3fn")):
        x[0] = x[1]

    with pytest.raises(CompileError) as raised:
        T.from_tvm(scalable)
    headline, line, caret = str(raised.value).splitlines()
    assert headline.endswith("error: the builtin prim.vscale is not supported")
    assert line[caret.index("^") :].startswith("T.vscale()")
    with pytest.raises(CompileError, match=r"float8_e4m3fn is not supported\n +x\[0\] = x\[1\]"):
        T.from_tvm(tiny)
    with pytest.raises(TypeError, match="takes a PrimFunc or an IRModule, got str"):
        T.from_tvm("main")
