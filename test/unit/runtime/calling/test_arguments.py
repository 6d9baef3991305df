"""What a call takes and gives, on both engines."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest

from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.scalars import BY_DTYPE
from xdsl_tir.runtime import CompileError, build

# Many cases call one program, each in a module of its own.
pytestmark = pytest.mark.usefixtures("shared_cache")

AXPY = """
func.func @axpy(%a: f32, %x: memref<?xf32>, %out: memref<?xf32>) {
  %c0 = tir.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%i] : memref<?xf32>
    %w = memref.load %out[%i] : memref<?xf32>
    %p = tir.mul %a, %v : f32
    %r = tir.add %p, %w : f32
    memref.store %r, %out[%i] : memref<?xf32>
  }
  func.return
}
func.func @corner(%m: memref<2x?x3xi16>) -> i16 {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %v = memref.load %m[%c1, %c0, %c1] : memref<2x?x3xi16>
  func.return %v : i16
}
"""


def floats(n):
    return np.arange(1, n + 1, dtype=np.float32)


def identity(engine, *types):
    names, listed = [f"%a{i}" for i in range(len(types))], ", ".join(types)
    parameters = ", ".join(f"{name}: {type}" for name, type in zip(names, types, strict=True))
    body = f"func.return {', '.join(names)} : {listed}"
    return engine(f"func.func @f({parameters}) -> ({listed}) {{ {body} }}")["f"]


class Foreign:
    """A tensor that is known only through DLPack."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.parametrize("dtype", [name for name, s in BY_DTYPE.items() if not s.is_float])
def test_an_int_keeps_its_whole_range_and_no_more(engine, dtype):
    scalar = BY_DTYPE[dtype]
    f = identity(engine, str(scalar))
    for value in (scalar.lowest, scalar.highest):
        for given in (value, np.dtype(dtype).type(value), np.array(value, dtype)):
            assert f(given) == value and type(f(given)) is type(value)
    for value in (scalar.lowest - 1, scalar.highest + 1, 10**30):
        with pytest.raises(ValueError, match=r"f: argument 1 \(a0\): .* out of range"):
            f(value)
    with pytest.raises(TypeError, match=r"argument 1 \(a0\): expected a scalar"):
        f(1.0)


@pytest.mark.parametrize(
    ("type", "given", "rounded"),
    [
        ("f16", 2049, 2048),
        ("f16", 2049 + 2.0**-30, 2050),
        ("bf16", 259, 260),
        ("bf16", ml_dtypes.bfloat16(3), 3),
        ("f32", 0.1, float(np.float32(0.1))),
        ("f32", 2**60 + 2**36 + 1, 2.0**60 + 2.0**37),  # Through a double it would be a tie.
        ("f32", 3.4028235e38, float(np.finfo(np.float32).max)),
        ("f32", -np.inf, -np.inf),
        ("f64", np.float32(1.5), 1.5),
    ],
)
def test_a_float_argument_rounds_once(engine, type, given, rounded):
    assert identity(engine, type)(given) == rounded


def test_a_finite_float_must_fit(engine):
    with pytest.raises(ValueError, match="out of range for f16"):
        identity(engine, "f16")(70000.0)


def test_several_results_are_a_tuple(engine):
    f = identity(engine, "ui64", "vector<3xi1>", "f64", "vector<2xbf16>")
    big, mask, real, small = f(2**63 + 5, [True, False, True], 0.1, (1.5, -2))
    assert (big, real) == (2**63 + 5, 0.1)
    assert (mask.dtype, mask.tolist()) == (bool, [True, False, True])
    assert (small.dtype, small.tolist()) == (ml_dtypes.bfloat16, [1.5, -2])


def test_strings_and_handles(engine):
    assert identity(engine, "!tir.string")('naïve "%s"') == 'naïve "%s"'
    f = identity(engine, "!tir.handle")
    assert (f(None), f(2**64 - 8), f(16)) == (0, 2**64 - 8, 16)


def test_more_arguments_than_the_fast_path_takes(engine):
    assert identity(engine, *["i32"] * 70)(*range(70)) == tuple(range(70))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((1, floats(2)), TypeError, "axpy takes 3 arguments, got 2"),
        ((1, np.ones(2), floats(2)), TypeError, r"argument 2 \(x\).*float32.*got one of float64"),
        ((1, floats(2), floats(2)[None]), TypeError, r"argument 3 \(out\): expected rank 1"),
        ((1, [1.0], floats(1)), TypeError, r"argument 2 \(x\): expected an array.*list"),
        (("1", floats(1), floats(1)), TypeError, r"argument 1 \(a\).*str"),
        ((floats(2), floats(2), floats(2)), TypeError, r"argument 1 \(a\).*shape \(2,\)"),
        ((1, floats(2), np.broadcast_to(floats(2), 2)), ValueError, r"\(out\).*read-only"),
        ((1, floats(2), Foreign(np.broadcast_to(floats(2), 2))), ValueError, "read-only"),
    ],
)
def test_a_wrong_argument_is_named(engine, arguments, error, message):
    with pytest.raises(error, match=message):
        engine(AXPY)["axpy"](*arguments)


def test_static_extents_are_checked(engine):
    corner = engine(AXPY)["corner"]
    m = np.arange(24, dtype=np.int16)
    assert corner(m.reshape(2, 4, 3)) == 13
    assert corner(m.reshape(3, 4, 2).T) == 9
    with pytest.raises(ValueError, match=r"\(m\): the shape \(2, 3, 4\) does not fit"):
        corner(m.reshape(2, 3, 4))


def misaligned(n):
    view = np.zeros(4 * n + 1, np.uint8)[1:].view(np.float32)
    view[:] = floats(n)
    return view


VIEWS = {
    "offset": lambda: floats(41)[1:],
    "strided": lambda: floats(80)[::2],
    "reversed": lambda: floats(40)[::-1],
    "misaligned": lambda: misaligned(40),
    "big-endian": lambda: floats(40).astype(">f4"),
    "subclass": lambda: floats(40).view(np.recarray),
}


@pytest.mark.parametrize("make", VIEWS.values(), ids=VIEWS)
def test_any_view_can_be_read_and_written(engine, make):
    axpy, x, out = engine(AXPY)["axpy"], make(), make()
    expected = (3 * x).tolist()
    x.flags.writeable = False
    axpy(2, x, out)
    assert out.tolist() == expected
    axpy(1, out, out)
    assert out.tolist() == [2 * v for v in expected]


@pytest.mark.parametrize("step", [1, 2, -1])
def test_dlpack_tensors(engine, step):
    x, out = floats(8)[::step], floats(8)[::step]
    engine(AXPY)["axpy"](2, Foreign(x), Foreign(out))
    assert out.tolist() == (3 * x).tolist()


def test_overlapping_arguments_run_in_order(engine):
    a = np.ones(101, np.float32)
    engine(AXPY)["axpy"](1, a[:-1], a[1:])
    assert a.tolist() == floats(101).tolist()


def test_an_overlap_that_a_copy_would_hide_is_refused(engine):
    axpy, a = engine(AXPY)["axpy"], floats(8)
    with pytest.raises(ValueError, match=r"\(x\) overlaps argument 3 \(out\)"):
        axpy(1, a.view(">f4"), a)
    axpy(1, a[::2], a[1::2])
    assert a.tolist() == [1, 3, 3, 7, 5, 11, 7, 15]


def test_any_byte_but_zero_is_true(engine):
    f = engine("""
func.func @f(%m: memref<i1>) -> i32 {
  %b = memref.load %m[] : memref<i1>
  %n = tir.cast %b : i1 to i32
  func.return %n : i32
}""")["f"]
    assert [f(np.array(byte, np.uint8).view(bool)) for byte in (0, 1, 2)] == [0, 1, 1]


def test_offsets_have_64_bits(engine, tmp_path):
    f = engine("""
func.func @f(%m: memref<70000x70000xi8>, %i: index, %v: i8) {
  memref.store %v, %m[%i, %i] : memref<70000x70000xi8>
  func.return
}""")["f"]
    sparse = np.memmap(tmp_path / "sparse", np.int8, "w+", shape=(70000, 70000))
    f(sparse, 69999, 7)
    assert sparse.reshape(-1)[4899999999] == 7
    (tmp_path / "sparse").unlink()


def test_a_function_outlives_its_module(engine):
    axpy, out = engine(AXPY)["axpy"], floats(2)
    gc.collect()
    build(AXPY)
    axpy(1, floats(2), out)
    assert out.tolist() == [2, 4]


def test_sources(engine, tmp_path):
    module, path = parse(AXPY), tmp_path / "k.mlir"
    before = to_text(module)
    path.write_text(AXPY)
    assert list(engine(module)) == list(engine(path)) == ["axpy", "corner"]
    assert to_text(module) == before
    with pytest.raises(KeyError, match="no public function 'nope'; this module has axpy, corner"):
        engine(path)["nope"]
    with pytest.raises(TypeError, match=r"pathlib.Path"):
        engine(str(path))
    with pytest.raises(CompileError, match=r"<string>:1:1: error: .*\nnonsense\n\^"):
        engine("nonsense")


def test_each_thread_gets_its_own_error():
    axpy = build(AXPY)["axpy"]

    def work(n):
        for _ in range(200):
            with pytest.raises(IndexError, match=f"index {n} is out of bounds"):
                axpy(1, floats(5000), floats(n))

    with ThreadPoolExecutor(4) as pool:
        assert len(list(pool.map(work, range(1000, 1008)))) == 8


def test_a_call_releases_the_gil():
    wait = build("""
func.func @wait(%flags: memref<2xi32>) -> i32 {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %most = tir.constant 5000 : index
  %one = tir.constant 1 : i32
  %pause = tir.constant 1000 : i32
  memref.store %one, %flags[%c0] : memref<2xi32>
  %seen = tir.reduce max (%i = %c0 to %most) -> i32 {
    %v = memref.load %flags[%c1] : memref<2xi32>
    %unset = tir.ne %v, %one : i32
    scf.if %unset {
      %r = tir.call_extern "usleep"(%pause) : (i32) -> i32
    }
    tir.yield %v : i32
  }
  func.return %seen : i32
}""")["wait"]
    flags = np.zeros(2, np.int32)

    def answer():
        while not flags[0]:
            pass
        flags[1] = 1

    threading.Thread(target=answer, daemon=True).start()
    assert wait(flags) == 1
