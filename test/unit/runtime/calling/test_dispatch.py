"""Which calls native code makes, what they give, and the values that a kernel refuses."""

import collections
import enum
import gc
import mmap
import sys
import weakref
from pathlib import Path
from typing import NamedTuple

import ml_dtypes
import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.runtime import build


def python_frames(function, *arguments):
    """The result of a call, and the files of the runtime and the dispatcher that it ran."""
    files = []

    def record(frame, event, _):
        if event == "call":
            files.append(frame.f_code.co_filename)

    sys.setprofile(record)
    try:
        result = function(*arguments)
    finally:
        sys.setprofile(None)
    return result, [file for file in files if "/runtime/" in file or file.endswith("dispatch.py")]


def natively(function, *arguments):
    """Calls twice, and gives the second result, for which no Python code of ours may have run."""
    function(*arguments)
    result, files = python_frames(function, *arguments)
    assert not files
    return result


def identity(x):
    return x


def test_each_type_of_number_has_its_own_version():
    @T.kernel
    def scaled(x, y):
        return x[0] * y

    x = np.float32([0.1])
    numbers = [3, True, 0.3, np.float64(0.3), np.float32(0.3), np.int64(3), np.int8(3), np.True_]
    for y in numbers:
        scaled(x, y)
    for y in numbers:
        assert python_frames(scaled, x, y) == (x[0] * y, [])
    assert scaled(x, 0.3) != scaled(x, np.float64(0.3))


def test_each_dtype_rank_and_layout_is_found_natively(tmp_path):
    same, m = T.kernel(identity), np.arange(12.0).reshape(3, 4)
    arrays = [m, m.T, m[:, 1:], m[::-1, ::2], m[0], m[:, 0], np.array(1.0), m.astype("q")]
    arrays += [m.astype(ml_dtypes.bfloat16), np.memmap(tmp_path / "m", "i4", "w+", shape=3)]
    for x in arrays:
        same(x)
    for x in arrays:
        result, files = python_frames(same, x)
        assert result is x and not files


def test_tuples_constants_and_strings_are_passed_natively():
    @T.kernel
    def mixed(pair, nothing, dtype, text):
        (x, n), scale = pair
        return (dtype(x[n] * scale), nothing), (), T.call_extern("int64", "strlen", text)

    x = np.float64([1, 2.5])
    assert natively(mixed, ((x, 1), 3.0), None, np.int32, "naïve") == ((7, None), (), 6)
    assert natively(mixed, ((x, 1), 3.0), None, np.float32, "") == ((7.5, None), (), 0)
    with pytest.raises(ValueError, match="NUL"):
        mixed(((x, 1), 3.0), None, np.float32, "a\0")


def test_several_numbers_come_back_natively():
    numbers = [np.int8(-128), np.uint8(255), np.int16(-3), np.uint32(2**32 - 1), np.int32(-7)]
    numbers += [np.uint64(2**64 - 1), -(2**63), True, False, np.float16(-1.5), np.float32(0.1)]
    numbers += [ml_dtypes.bfloat16(3.5), 0.1, -1, -1.0]
    expected = [x.item() if isinstance(x, np.generic) else x for x in numbers]
    results = natively(T.kernel(identity), tuple(numbers))
    assert [(type(x), x) for x in results] == [(type(x), x) for x in expected]


@pytest.mark.parametrize("value", [2**63, 2**64 - 1, 10**30, -(2**63) - 1])
def test_a_python_int_must_fit_int64(value):
    same = T.kernel(identity)
    assert (same(2**63 - 1), same((1,))) == (2**63 - 1, (1,))
    for given in (value, (value,)):
        with pytest.raises(OverflowError, match=r"identity: argument 1 \(x\): .* outside int64"):
            same(given)


def test_a_view_has_its_argument_as_its_base():
    @T.kernel
    def tail(x, n):
        return x[n:]

    x = np.arange(5.0)
    for n in (0, 1, 5):
        view = natively(tail, x, n)
        assert view.base is x and view.tolist() == x[n:].tolist() and view.flags.writeable
    x.flags.writeable = False
    assert not natively(tail, x, 1).flags.writeable
    alive = weakref.ref(x)
    del x
    assert alive() is not None
    del view
    assert alive() is None


def fresh(n, fail):
    made = np.zeros(n)
    for i in range(n):
        made[i] = i
    assert not fail
    return made, made[1:], n


def test_a_new_array_is_an_ordinary_one():
    whole, tail, _ = natively(T.kernel(fresh), 3, False)
    whole.flags.writeable = False
    whole.flags.writeable = True
    whole[2] = 7
    del whole
    gc.collect()
    assert tail.tolist() == [1, 7] and tail.flags.c_contiguous and tail.flags.aligned


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


def test_calls_leak_nothing():
    make, same, x = T.kernel(fresh), T.kernel(identity), np.zeros(3)

    def work():
        for _ in range(50):
            make(1 << 17, False), make(n=1 << 17, fail=False), same(((x, None), x))
            with pytest.raises(AssertionError):
                make(1 << 17, True)

    def counts():
        gc.collect()
        return sys.getrefcount(x), sys.getrefcount(x.dtype)

    work()
    before, resident = counts(), resident_bytes()
    work()
    assert counts() == before
    assert resident_bytes() - resident < 20 << 20


def test_a_function_takes_a_known_layout_natively():
    second = build("""
func.func @f(%x: memref<?xf64>) -> (f64, memref<?xf64>) {
  %c1 = arith.constant 1 : index
  %v = memref.load %x[%c1] : memref<?xf64>
  func.return %v, %x : f64, memref<?xf64>
}""")["f"]
    for x in (np.arange(9.0), np.arange(9.0)[::3], np.arange(9.0)[::-1]):
        value, same = natively(second, x)
        assert value == x[1] and same is x


class Metres(np.ndarray):
    def __array_ufunc__(self, *arguments, **keywords):
        return NotImplemented


class OneBased(np.ndarray):
    def __getitem__(self, i):
        return super().__getitem__(i - 1)


class Derived(OneBased):
    pass


class Labelled(np.ndarray):
    def __array_finalize__(self, source):
        self.label = getattr(source, "label", None)


def total(x):
    return x.sum()


FIRST = """
func.func @f(%x: memref<?x?xf64>, %y: f64) -> f64 {
  %c0 = arith.constant 0 : index
  %v = memref.load %x[%c0, %c0] : memref<?x?xf64>
  func.return %v : f64
}"""


def test_arrays_with_a_meaning_of_their_own_are_refused(engine):
    first, kernel, x = engine(FIRST)["f"], T.kernel(total), np.array([[1, 1e9, 2]])
    for plain in (x, x.view(Labelled), x.view(np.recarray)):
        assert (first(plain, 0), kernel(plain)) == (1, 1e9 + 3)
    refused = [(x.view(kind), r"np\.asarray") for kind in (np.matrix, Metres, OneBased, Derived)]
    for array, advice in [*refused, (np.ma.masked_greater(x, 5), r"x\.filled")]:
        for call in (kernel, lambda x: first(x, 0)):
            with pytest.raises(TypeError, match=rf"argument 1 \(x\): .*{advice}"):
                call(array)
    with pytest.raises(TypeError, match=r"argument 2 \(y\): .*mask"):
        first(x, np.ma.masked)


def test_subclasses_of_numbers_are_refused():
    same, mode = T.kernel(identity), enum.IntEnum("Mode", "A")
    assert (same(1), same(1.0), same(np.float32(1))) == (1, 1, 1)
    for x, plain in [
        (mode.A, "int"),
        (type("Angle", (float,), {})(1), "float"),
        (type("Angle", (np.float32,), {})(1), "np.float32"),
    ]:
        with pytest.raises(TypeError, match=rf"argument 1 \(x\): .* pass {plain}\(x\)"):
            same(x)


def test_a_named_tuple_keeps_its_fields_and_its_class():
    @T.kernel
    def area(size):
        return size.width * size[1]

    size, same = collections.namedtuple("Size", "width height")(3, 4), T.kernel(identity)
    turned = collections.namedtuple("Size", "height width")(3, 4)
    assert (natively(area, size), natively(area, turned)) == (12, 16)
    for given in ((3, 4), size, turned, (3, 4)):
        assert same(given) == given and type(same(given)) is type(given)


def test_other_subclasses_of_tuple_are_refused():
    class Backwards(NamedTuple):
        a: int
        b: int

        def __getitem__(self, i):
            return tuple.__getitem__(self, ~i)

    same = T.kernel(identity)
    assert same((3, 4)) == (3, 4)
    for given in (Backwards(3, 4), type("Pair", (tuple,), {})((3, 4))):
        with pytest.raises(TypeError, match=r"argument 1 \(x\): .* pass tuple\(x\)"):
            same(given)


@pytest.mark.parametrize(
    "mismatch",
    ["trampoline.NUMPY_ABI = 0x03000000", "trampoline.strides_of = lambda array: [1, 1]"],
    ids=["version", "layout"],
)
def test_an_unknown_numpy_is_called_through_python(python, mismatch):
    script = f"""
import inspect, numpy as np
from xdsl_tir.runtime import build
from xdsl_tir.runtime.calling import trampoline
{mismatch}
f = build('''{FIRST}''')["f"]
print(inspect.isbuiltin(f), f(np.full((2, 3), 5.0), 1), f(np.full((2, 3), 6.0).T, 1))
"""
    assert python(script) == "False 5.0 6.0\n"
