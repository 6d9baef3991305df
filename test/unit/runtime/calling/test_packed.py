"""Packed calls: what a call-back receives, gives back and raises, on both engines."""

import ctypes
import gc
import itertools
import signal
import sys
import weakref

import ml_dtypes
import numpy as np
import pytest
import tvm_ffi

from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.passes import LowerTVMBuiltin
from xdsl_tir.runtime import build, interpret, register_func

_names = (f"test.packed.{i}" for i in itertools.count())


def lowered_and_interpreted(text):
    module = parse(text)
    LowerTVMBuiltin().apply(make_context(), module)
    return interpret(module)


@pytest.fixture(params=[build, interpret, lowered_and_interpreted], ids=lambda f: f.__name__)
def engine(request):
    return request.param


@pytest.fixture
def bind(engine):
    """The function @f of a text in which "callee" stands for a Python function."""

    def bind(text, callback):
        register_func(name := next(_names), callback)
        return engine(text.replace('"callee"', f'"{name}"'))["f"]

    return bind


def calling(*types, result=None, op="tvm_call_packed"):
    names = [f"%a{i}" for i in range(len(types))]
    parameters = ", ".join(f"{name}: {type}" for name, type in zip(names, types, strict=True))
    call = f'tir.{op} "callee"({", ".join(names)}) : ({", ".join(types)}) -> {result or "()"}'
    if result is None:
        return f"func.func @f({parameters}) {{\n{call}\nfunc.return\n}}"
    return f"func.func @f({parameters}) -> {result} {{\n%r = {call}\nfunc.return %r : {result}\n}}"


def test_arguments_arrive_typed(bind):
    given = {
        "i8": -5,
        "ui32": 2**32 - 1,
        "ui64": 2**63 + 5,
        "index": -(2**63),
        "i1": True,
        "f16": 1.5,
        "bf16": -3.0,
        "f64": 0.1,
        "!tir.string": "naïve",
        "!tir.handle": 4096,
    }
    seen = []
    bind(calling(*given), lambda *arguments: seen.extend(arguments))(*given.values())
    assert [(type(x), x) for x in seen] == [(type(x), x) for x in given.values()]


@pytest.mark.parametrize(
    ("type", "returned", "expected"),
    [
        ("i32", -7, -7),
        ("i32", None, 0),
        ("i32", np.int8(3), 3),
        ("i8", True, 1),
        ("i1", np.True_, True),
        ("ui64", 2**64 - 1, 2**64 - 1),
        ("f32", 0.1, float(np.float32(0.1))),
        ("f32", 2**60 + 2**36 + 1, 2.0**60 + 2.0**37),
        ("f64", 2**63 + 2**11, 2.0**63 + 2.0**11),
        ("bf16", 259, 260.0),
        ("f16", None, 0.0),
        ("!tir.handle", 64, 64),
        ("!tir.handle", None, 0),
    ],
)
def test_a_result_comes_back_typed(bind, type, returned, expected):
    assert repr(bind(calling(result=type), lambda: returned)()) == repr(expected)


@pytest.mark.parametrize(
    ("type", "returned", "error"),
    [
        ("i32", 1.5, TypeError),
        ("f32", "a rather long string", TypeError),
        ("i64", [1], TypeError),
        ("!tir.handle", 1.0, TypeError),
        ("i8", 128, ValueError),
        ("i64", 2**63, ValueError),
        ("f16", 1e6, ValueError),
    ],
)
def test_a_result_that_does_not_fit_is_an_error(bind, type, returned, error):
    with pytest.raises(error, match=f"<string>:2:6: .* not a value of {type}"):
        bind(calling(result=type), lambda: returned)()


def test_a_trace_gives_its_last_operand_unless_the_callee_answers(bind):
    text = calling("i32", "ui64", result="ui64", op="tvm_call_trace_packed")
    f = bind(text, lambda flag, x: x + 1 if flag else None)
    assert (f(0, 2**63 + 5), f(1, 2**63 + 5)) == (2**63 + 5, 2**63 + 6)


def test_the_default_trace_prints(engine, capsys):
    text = calling("!tir.string", "f32", result="f32", op="tvm_call_trace_packed")
    assert engine(text.replace("callee", "tvm.default_trace_action"))["f"]("x", 2.5) == 2.5
    assert capsys.readouterr().out == "['x', 2.5]\n"


class Thing:
    pass


def test_an_unused_result_is_released(bind):
    things = weakref.WeakSet()

    def make():
        things.add(thing := Thing())
        assert len(things) == 1
        return thing

    f = bind(calling(), make)
    f(), f()
    assert not things


class OwnError(Exception):
    def __init__(self, a, b):
        self.parts = a, b

    def __str__(self):
        raise RuntimeError("even this fails")


@pytest.mark.parametrize("error", [OwnError(1, 2), KeyboardInterrupt(), SystemExit(3)], ids=type)
def test_an_exception_arrives_as_the_same_object(bind, error):
    def fail(*arguments):
        raise error

    with pytest.raises(BaseException) as raised:
        bind(calling("memref<2xi8>"), fail)(np.zeros(2, np.int8))
    assert raised.value is error
    assert raised.traceback[-1].name == "fail"


def test_an_exception_is_not_kept(bind):
    errors = weakref.WeakSet()

    def fail():
        errors.add(error := OwnError(1, 2))
        raise error

    try:
        bind(calling(), fail)()
    except OwnError:
        assert len(errors) == 1
    gc.collect()
    assert not errors


def test_a_signal_in_native_code_interrupts_the_next_call_back(bind):
    text = calling("i32").replace("{\n", '{\n%s = tir.call_extern "raise"(%a0) : (i32) -> i32\n')
    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            bind(text, lambda n: None)(int(signal.SIGUSR1))
    finally:
        signal.signal(signal.SIGUSR1, previous)


def test_kernels_and_call_backs_nest(bind):
    f = bind(calling("i64", result="i64"), lambda n: n * f(n - 1) if n else 1)
    assert f(10) == 3628800
    with pytest.raises(RecursionError):
        f(-1)


def test_an_unknown_name_is_an_error_when_it_is_called(engine):
    f = engine(calling(result="i32").replace("callee", name := next(_names)))["f"]
    with pytest.raises(ValueError, match=f"<string>:2:6: there is no packed function '{name}'"):
        f()
    register_func(name, lambda: 1)
    assert f() == 1
    with pytest.raises(ValueError, match="exists; pass override=True"):
        register_func(name, lambda: 2)
    register_func(name, override=True)(lambda: 3)
    assert f() == 3


LOOP = """
func.func @f(%n: index, %m: memref<?xi8>) -> i64 {
  %c0 = tir.constant 0 : index
  %s = tir.reduce sum (%i = %c0 to %n) -> i64 {
    %r = tir.tvm_call_packed "callee"(%i) : (index) -> i64
    tir.yield %r : i64
  }
  func.return %s : i64
}"""


def test_a_loop_looks_its_callee_up_once():
    name = next(_names)
    register_func(name, lambda i: register_func(name, lambda i: 100, override=True) and 1)
    f = build(LOOP.replace("callee", name))["f"]
    assert [f(5, np.zeros(1, np.int8)) for _ in range(2)] == [5, 500]


def test_a_loop_of_native_calls_uses_constant_stack():
    text = LOOP.replace('"callee"(%i) : (index)', '"testing.nop"(%i, %m) : (index, memref<?xi8>)')
    pytest.importorskip("tvm_ffi.testing")
    assert build(text)["f"](2_000_000, np.zeros(1, np.int8)) == 0


@pytest.mark.parametrize(
    ("type", "dtype"), [("f32", "f4"), ("i1", bool), ("bf16", ml_dtypes.bfloat16)]
)
def test_a_buffer_is_a_writable_view_that_holds_its_owner(bind, type, dtype):
    kept = []

    def keep(view):
        kept.append(np.from_dlpack(view) if type == "f32" else view)
        view[1, 2] = 1

    array = np.zeros((2, 3), dtype)
    bind(calling(f"memref<?x3x{type}>"), keep)(array)
    assert kept[0].dtype == dtype and np.shares_memory(kept[0], array)
    assert array.astype(int).tolist() == [[0, 0, 0], [0, 0, 1]]
    owner = weakref.ref(array)
    del array
    gc.collect()
    assert owner() is not None


@pytest.mark.parametrize("shape", [(), (0,), (2, 0)])
def test_a_buffer_may_have_no_axes_or_no_elements(bind, shape):
    shapes = []
    type = f"memref<{'?x' * len(shape)}i16>"
    bind(calling(type), lambda view: shapes.append(view.shape))(np.zeros(shape, np.int16))
    assert shapes == [shape]


@pytest.mark.parametrize("allocate", ["alloc", "alloca"])
def test_a_scratch_buffer_is_copied_and_written_back(bind, allocate):
    text = f"""
func.func @f(%v: i32) -> i32 {{
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %m = memref.{allocate}() : memref<2xi32>
  memref.store %v, %m[%c0] : memref<2xi32>
  tir.tvm_call_packed "callee"(%m, %m) : (memref<2xi32>, memref<2xi32>) -> ()
  %r = memref.load %m[%c1] : memref<2xi32>
  func.return %r : i32
}}"""
    kept = []

    def update(a, b):
        a[1] = a[0] + 1
        b[1] *= 2
        kept.append(a)

    f = bind(text, update)
    assert [f(3), f(10)] == [8, 22]
    assert [view.tolist() for view in kept] == [[3, 8], [10, 22]]


def tensors_in_scratch(*layouts):
    """A function that passes views of 8 ints, each given by its start, its extent and its step."""
    lines = []
    for n, numbers in enumerate(layouts):
        lines += (
            f"%{x}{n} = tir.constant {k} : index" for x, k in zip("aes", numbers, strict=True)
        )
        lines += (f"%{x}s{n} = tir.tvm_stack_make_shape %{x}{n} : (index) -> H" for x in "es")
        lines.append(
            f"%t{n} = tir.tvm_stack_make_array %data, %es{n}, %ss{n}, %rank, %a{n} {{dtype = i32}}"
            " : (H, H, H, i32, index) -> H"
        )
    names, types = [f"%t{n}" for n in range(len(layouts))], ["H"] * len(layouts)
    return f"""
func.func @f() -> memref<8xi32> {{
  %c0 = tir.constant 0 : index
  %rank = tir.constant 1 : i32
  %m = memref.alloc() : memref<8xi32>
  %data = tir.address_of %m, %c0 : (memref<8xi32>, index) -> H
  {chr(10).join(lines)}
  tir.tvm_call_packed "callee"({", ".join(names)}) : ({", ".join(types)}) -> ()
  func.return %m : memref<8xi32>
}}""".replace("H", "!tir.handle")


def test_copies_overlap_as_their_tensors_do(bind):
    """The first two are joined only through the third, which runs backwards."""

    def update(a, b, c):
        a[:], b[:] = (1, 2), (3, 4)
        c += 10

    f = bind(tensors_in_scratch((0, 2, 1), (5, 2, 1), (5, 3, -2)), update)
    assert f().tolist() == [1, 12, 0, 10, 0, 13, 4, 0]


def test_a_negative_extent_is_an_error(bind):
    with pytest.raises(ValueError, match="negative"):
        bind(tensors_in_scratch((0, -1, 1)), print)()


def test_a_copy_is_written_back_only_where_it_has_changed(bind):
    text = """
func.func @f() -> memref<2xi32> {
  %c1 = tir.constant 1 : index
  %m = memref.alloc() : memref<2xi32>
  %second = tir.address_of %m, %c1 : (memref<2xi32>, index) -> !tir.handle
  tir.tvm_call_packed "callee"(%m, %second) : (memref<2xi32>, !tir.handle) -> ()
  func.return %m : memref<2xi32>
}"""

    def update(copy, second):
        copy[0], ctypes.c_int32.from_address(second).value = 5, 6

    assert bind(text, update)().tolist() == [5, 6]


def test_call_backs_keep_no_reference_to_their_arrays(bind):
    f, array = bind(calling("memref<?xf32>"), lambda view: None), np.zeros(3, np.float32)
    f(array)
    before = sys.getrefcount(array)
    for _ in range(10):
        f(array)
    assert sys.getrefcount(array) == before


def test_scratch_buffers_of_changing_sizes_keep_their_shapes(bind):
    text = """
func.func @f(%n: index) {
  %m = memref.alloc(%n) : memref<?x2xi32>
  tir.tvm_call_packed "callee"(%m) : (memref<?x2xi32>) -> ()
  func.return
}"""
    seen, sizes = [], [3, 0, 2, 3, 0, *range(40)]
    f = bind(text, seen.append)
    for n in sizes:
        f(n)
    assert [view.tolist() for view in seen] == [[[0, 0]] * n for n in sizes]


MAKE_ARRAY = """
func.func @f(%m: memref<12xi16>, %rank: i32, %compact: i1) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %c2 = tir.constant 2 : i32
  %c3 = tir.constant 3 : ui8
  %data = tir.address_of %m, %c0 : (memref<12xi16>, index) -> !tir.handle
  %null = tir.reinterpret %c0 : index to !tir.handle
  %shape = tir.tvm_stack_make_shape %c2, %c3 : (i32, ui8) -> !tir.handle
  %given = tir.tvm_stack_make_shape %c1, %c3 : (index, ui8) -> !tir.handle
  %strides = tir.select %compact, %null, %given : !tir.handle
  %t = tir.tvm_stack_make_array %data, %shape, %strides, %rank, %c1 {dtype = i16}
    : (!tir.handle, !tir.handle, !tir.handle, i32, index) -> !tir.handle
  %explicit = tir.tvm_struct_get %t, %c0 {field = 3 : i32} : (!tir.handle, index) -> !tir.handle
  tir.tvm_call_packed "callee"(%t, %explicit) : (!tir.handle, !tir.handle) -> ()
  func.return
}"""


def test_a_tensor_built_on_the_stack(bind):
    seen = []

    def look(view, strides):
        seen.append((view.tolist(), list((ctypes.c_int64 * view.ndim).from_address(strides))))

    f, m = bind(MAKE_ARRAY, look), np.arange(12, dtype=np.int16)
    f(m, 2, True), f(m, 2, False), f(m, 1, True)
    assert seen == [
        ([[1, 2, 3], [4, 5, 6]], [3, 1]),
        ([[1, 4, 7], [2, 5, 8]], [1, 3]),
        ([1, 2], [1]),
    ]
    with pytest.raises(ValueError, match="a tensor has from 0 to 64 axes, got -1"):
        f(m, -1, True)


def test_a_lowered_call_written_by_hand(bind):
    text = """
func.func @f(%x: f64) -> (i32, f64, f64) {
  %c1 = tir.constant 1 : index
  %c2 = tir.constant 2 : index
  %float = tir.constant 3 : i32
  %s = tir.tvm_stack_alloca {kind = "tvm_ffi_any", count = 10000 : i32} : !tir.handle
  tir.tvm_struct_set %s, %c1, %float {field = 13 : i32} : !tir.handle, index, i32
  tir.tvm_struct_set %s, %c1, %x {field = 15 : i32} : !tir.handle, index, f64
  tir.tvm_struct_set %s, %c2, %float {field = 13 : i32} : !tir.handle, index, i32
  %t = tir.tvm_call_trace_packed_lowered %s, %x {callee = "callee", begin = 1 : i32, end = 2 : i32}
    : (!tir.handle, f64) -> f64
  %tag = tir.tvm_struct_get %s, %c2 {field = 13 : i32} : (!tir.handle, index) -> i32
  %r = tir.tvm_call_packed_lowered %s {callee = "callee", begin = 1 : i32, end = 2 : i32}
    : (!tir.handle) -> f64
  func.return %tag, %t, %r : i32, f64, f64
}"""
    f = bind(text, lambda x: x * 2 if x > 0 else None)
    assert (f(1.5), f(-1.5)) == ((3, 3.0, 3.0), (0, -1.5, 0.0))


def test_throw_last_error(engine):
    f = engine("""
func.func @f(%set: i1) -> i1 {
  scf.if %set {
    %kind = tir.string "KeyError"
    %text = tir.string "lost"
    tir.call_extern "TVMFFIErrorSetRaisedFromCStr"(%kind, %text) : (!tir.string, !tir.string) -> ()
  }
  tir.tvm_throw_last_error
  func.return %set : i1
}""")["f"]
    with pytest.raises(KeyError, match="lost"):
        f(True)
    with pytest.raises(RuntimeError, match=r"<string>:8:3: .* no pending error"):
        f(False)


def test_a_function_that_cpp_registered(engine):
    pytest.importorskip("tvm_ffi.testing")
    echo = engine(calling("ui64", result="ui64").replace("callee", "testing.echo"))["f"]
    assert (echo(7), echo(2**63 + 5)) == (7, 2**63 + 5)
    text = calling("!tir.string", "!tir.string").replace("callee", "testing.test_raise_error")
    with pytest.raises(ValueError, match="from C"):
        engine(text)["f"]("ValueError", "from C++")


def test_a_function_that_tvm_ffi_registered_gets_a_tensor(engine):
    tvm_ffi.register_global_func(name := next(_names), lambda t: np.from_dlpack(t).sum().item())
    f = engine(calling("memref<?xf32>", result="f32").replace("callee", name))["f"]
    assert f(np.float32([1, 2, 4])) == 7


def test_tvm_ffi_can_call_our_functions():
    register_func(name := next(_names), lambda *arguments: repr(arguments))
    arguments = (None, "s", "a rather long string", -(2**70), 1.5)
    assert tvm_ffi.get_global_func(name)(*arguments) == repr(arguments)
    register_func(name, lambda array: int(array.sum()) // 0, override=True)
    with pytest.raises(Exception, match="by zero"):
        tvm_ffi.get_global_func(name)(np.arange(3))


def test_a_module_with_no_packed_call_does_not_load_tvm_ffi(python):
    script = """
import sys
from xdsl_tir.runtime import build
build("func.func @f() { func.return }")["f"]()
print("tvm_ffi" in sys.modules)
"""
    assert python(script) == "False\n"


def test_a_read_only_argument_is_lent_read_only(bind):
    text = MAKE_ARRAY.replace(
        "tir.address_of %m, %c0 : (memref<12xi16>, index)",
        "tir.tvm_access_ptr %m, %c0, %c1 {rw_mask = 1 : i32} : (memref<12xi16>, index, index)",
    )
    with pytest.raises(ValueError, match="assignment destination is read-only"):
        bind(text, lambda view, strides: view.fill(1))(np.frombuffer(bytes(24), np.int16), 1, True)
