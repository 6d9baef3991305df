"""Arrays of any layout are used in place, and a copy never changes the answer."""

import ctypes
import itertools
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from xdsl_tir import frontend as T
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.passes.abi.entry_points import Sharing
from xdsl_tir.runtime import build, register_func
from xdsl_tir.runtime.calling import copies
from xdsl_tir.runtime.calling.abi import capsule_pointer
from xdsl_tir.runtime.calling.layouts import may_overlap_itself

# Many cases call one program, each in a module of its own.
pytestmark = pytest.mark.usefixtures("shared_cache")

M, V = "memref<?x?xi64>", "memref<?xi64>"
ROW = "memref<?xi64, strided<[1], offset: ?>>"

PROGRAM = f"""
func.func @bump(%w: {M}) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i64
  %rows = memref.dim %w, %c0 : {M}
  %columns = memref.dim %w, %c1 : {M}
  scf.for %i = %c0 to %rows step %c1 {{
    scf.for %j = %c0 to %columns step %c1 {{
      %old = memref.load %w[%i, %j] : {M}
      %new = arith.addi %old, %one : i64
      memref.store %new, %w[%i, %j] : {M}
    }}
  }}
  func.return
}}
func.func private @row_of(%m: {M}, %i: index) -> {ROW} {{
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c1 : {M}
  %r = memref.subview %m[%i, 0] [1, %n] [1, 1] : {M} to {ROW}
  func.return %r : {ROW}
}}
func.func @row(%m: {M}, %i: index) -> {ROW} {{
  %r = func.call @row_of(%m, %i) : ({M}, index) -> {ROW}
  func.return %r : {ROW}
}}
func.func @swapped(%a: {V}, %b: {V}, %n: index) -> {V} {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> ({V}, {V}) {{
    %v = memref.load %x[%c1] : {V}
    memref.store %v, %y[%i] : {V}
    scf.yield %y, %x : {V}, {V}
  }}
  func.return %r#0 : {V}
}}
func.func @chosen(%a: {V}, %b: {V}, %first: i1) -> i64 {{
  %c1 = arith.constant 1 : index
  %x = scf.if %first -> ({V}) {{ scf.yield %a : {V} }} else {{ scf.yield %b : {V} }}
  %y = arith.select %first, %x, %b : {V}
  cf.cond_br %first, ^read(%y : {V}), ^read(%b : {V})
^read(%z: {V}):
  %v = memref.load %z[%c1] : {V}
  func.return %v : i64
}}
func.func @countdown(%a: {V}, %b: {V}, %n: index) -> i64 {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %n, %c0 : index
  %r = scf.if %done -> (i64) {{
    %v = memref.load %a[%c1] : {V}
    scf.yield %v : i64
  }} else {{
    %m = arith.subi %n, %c1 : index
    %v = func.call @countdown(%b, %a, %m) : ({V}, {V}, index) -> i64
    scf.yield %v : i64
  }}
  func.return %r : i64
}}
func.func @product(%a: {M}, %b: {M}, %c: {M}) {{
  linalg.matmul ins(%a, %b : {M}, {M}) outs(%c : {M})
  func.return
}}
"""


def layouts(rows, columns):
    """Matrices of one shape, each with memory of its own."""

    def numbers(*shape):
        return np.arange(np.prod(shape)).reshape(shape) * 3 + 1

    return {
        "fortran": numbers(columns, rows).T,
        "block": numbers(rows + 2, columns + 3)[1:-1, 2:-1],
        "fortran block": numbers(columns + 1, rows + 2).T[2:, 1:],
        "reversed": numbers(rows, columns)[::-1, ::-1],
        "stepped": numbers(2 * rows, 3 * columns)[::2, ::3],
    }


LAYOUTS = list(layouts(1, 1))


def misaligned(array):
    view = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    view[...] = array
    return view


class Foreign:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.fixture
def no_copies(monkeypatch):
    monkeypatch.setattr(copies, "_copy_to_fit", lambda *_: pytest.fail("an argument was copied"))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_function_uses_any_layout_in_place(engine, no_copies, layout):
    module, m = engine(PROGRAM), layouts(3, 4)[layout]
    expected = m + 3
    for given in (m, m, Foreign(m)):
        module["bump"](given)
        row = module["row"](given, 2)
        assert row.tolist() == m[2].tolist() and row.strides == m[2].strides
        assert np.shares_memory(row, m[2])
    assert m.tolist() == expected.tolist()


def test_layouts_meet_in_loops_branches_and_calls(engine, no_copies):
    module = engine(PROGRAM)
    for step_a, step_b in ((2, 1), (1, -1), (2, -1)):
        a, b = np.arange(12)[::step_a], np.arange(100, 112)[::step_b]
        assert [module["chosen"](a, b, first) for first in (True, False)] == [a[1], b[1]]
        assert [module["countdown"](a, b, n) for n in (2, 3)] == [a[1], b[1]]
        x, y = a.copy(), b.copy()
        for i in range(3):
            y[i], x, y = x[1], y, x
        result = module["swapped"](a, b, 3)
        assert np.shares_memory(result, b)
        assert (result.tolist(), a.tolist()) == (x.tolist(), y.tolist())


def test_linalg_takes_any_layout(engine, no_copies):
    a, b, c = layouts(3, 4)["fortran"], layouts(4, 5)["stepped"], layouts(3, 5)["block"]
    expected = c + a @ b
    engine(PROGRAM)["product"](a, b, c)
    assert c.tolist() == expected.tolist()


def test_a_variant_ignores_later_changes_to_the_source(engine, no_copies):
    module, m = engine(source := parse(PROGRAM)), np.zeros((2, 3), int).T
    for function in list(source.ops):
        function.detach()
    module["bump"](m)
    assert m.sum() == 6


def test_an_unpickled_function_takes_any_layout(engine):
    module, m = pickle.loads(pickle.dumps(engine(PROGRAM))), layouts(3, 4)["fortran"]
    expected = m + 1
    module["bump"](m)
    row = module["row"](m, 1)
    assert row.tolist() == expected[1].tolist() and np.shares_memory(row, m[1])


def bump(w):
    for i in range(w.shape[0]):
        for j in range(w.shape[1]):
            w[i, j] += 1


@pytest.fixture(params=["function", "kernel"])
def bumper(request, engine, monkeypatch):
    if request.param == "function":
        return engine(PROGRAM)["bump"]
    monkeypatch.setattr("xdsl_tir.frontend.kernels.kernel.build", lambda ir, **_: engine(ir))
    return T.kernel(bump)


def test_elements_that_overlap_are_written_in_order(bumper):
    for _ in range(2):
        x = np.zeros(6, int)
        bumper(sliding_window_view(x, 3, writeable=True))
        assert x.tolist() == [1, 2, 3, 3, 2, 1]
        bumper(as_strided(x, (40, 6), (0, 8)))
        assert x.tolist() == [41, 42, 43, 43, 42, 41]
        bumper(as_strided(x, (2, 100), (8, 0)))
        assert x.tolist() == [141, 142, 43, 43, 42, 41]


def test_a_copy_that_would_hide_an_overlap_with_itself_is_refused(bumper):
    for x in (np.zeros(6, ">i8"), misaligned(np.zeros(6, int))):
        with pytest.raises(ValueError, match=r"argument 1 \(w\) is written and its elements share"):
            bumper(sliding_window_view(x, 3, writeable=True))
        assert not x.any()


def test_threads_fill_their_own_rows_of_one_array():
    @T.kernel
    def fill(m, first, last):
        for i in range(first, last):
            for j in range(m.shape[1]):
                m[i, j] = 1

    for m in (np.zeros((400, 1000), order="F"), np.zeros((400, 1000), ">f8")):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(fill, [m] * 4, range(0, 400, 100), range(100, 500, 100)))
        assert m.sum() == m.size


def test_a_copy_writes_back_only_what_changed(engine):
    x = np.array([1.0, np.nan, 0.0, 4.0], ">f8")
    register_func("strided.meddle", lambda: x.__setitem__(slice(2), (10, 20)), override=True)
    engine("""
func.func @f(%x: memref<4xf64>) {
  %c2 = arith.constant 2 : index
  %v = arith.constant -0.0 : f64
  %r = tir.tvm_call_packed "strided.meddle"() : () -> i32
  memref.store %v, %x[%c2] : memref<4xf64>
  func.return
}""")["f"](x)
    assert x.tolist() == [10, 20, 0, 4] and np.signbit(x[2])


def test_state_is_shared_between_layouts(engine):
    add = engine(f"""
memref.global "private" @total : memref<i64> = dense<0>
func.func @add(%x: {V}) -> i64 {{
  %c1 = arith.constant 1 : index
  %total = memref.get_global @total : memref<i64>
  %old = memref.load %total[] : memref<i64>
  %v = memref.load %x[%c1] : {V}
  %new = arith.addi %old, %v : i64
  memref.store %new, %total[] : memref<i64>
  func.return %new : i64
}}""")["add"]
    x = np.arange(10)
    assert [add(x), add(x[::3]), add(x), add(x[::-1])] == [1, 4, 5, 13]


def cleared_by_address(x):
    T.call_extern("void", "bzero", T.address_of(x[0]), np.int64(16))


def cleared_by_c(x):
    T.call_extern("void", "bzero", x, np.int64(16))


def cleared_by_access_pointer(x):
    T.call_extern("void", "bzero", T.tvm_access_ptr(x, 0, 2, 3), np.int64(16))


def cleared_by_lanes(x):
    T.vstore(x, 0, T.vload(x, 2, 2) * 0)


def cleared_by_python(x):
    T.call_packed("strided.clear", x)


@pytest.mark.parametrize(
    "function", [f for name, f in list(globals().items()) if name.startswith("cleared_by")]
)
def test_ops_that_need_compact_memory_get_a_copy(function):
    register_func("strided.clear", lambda x: x[:2].fill(0), override=True)
    kernel = T.kernel(function)
    for _ in range(2):
        kernel((x := np.arange(1, 9))[::2])
        assert x.tolist() == [0, 2, 0, 4, 5, 6, 7, 8]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_kernel_uses_any_layout_in_place(no_copies, layout):
    @T.kernel
    def bump_and_slice(m):
        m[1, 2] += 1
        return m[1:, ::2], m

    m = layouts(3, 4)[layout]
    before = m[1, 2]
    for given in (m, m, Foreign(m)):
        part, whole = bump_and_slice(given)
        assert whole is given
        assert part.tolist() == m[1:, ::2].tolist() and np.shares_memory(part, m)
    assert m[1, 2] == before + 3


def test_a_broadcast_array_is_read_in_place(no_copies):
    @T.kernel
    def last(m):
        return m[m.shape[0] - 1, 2]

    assert last(np.broadcast_to(np.arange(3.0), (10**12, 3))) == 2


@pytest.mark.parametrize("convert", [misaligned, lambda m: m.astype(">i8")])
def test_a_view_of_a_copied_argument_is_a_view_of_the_original(convert):
    @T.kernel
    def views(m):
        return m, m[1:, ::-2], m[2], m[:, 1], m[3:]

    for m in (convert(np.arange(12).reshape(3, 4)), convert(np.arange(12).reshape(4, 3)).T):
        whole, *parts = views(m)
        assert whole is m
        for part, expected in zip(parts, views.__wrapped__(m)[1:], strict=True):
            assert part.shape == expected.shape
            if part.size:
                assert part.__array_interface__ == expected.__array_interface__


def test_a_flattened_copy_is_returned_as_a_copy(engine):
    flat = engine(f"""
func.func @f(%m: {M}) -> {V} {{
  %r = memref.collapse_shape %m [[0, 1]] : {M} into {V}
  func.return %r : {V}
}}""")["f"]
    m = np.arange(12).reshape(3, 4).T
    assert flat(m).tolist() == m.ravel().tolist() and not np.shares_memory(flat(m), m)


def sharing_reporter(engine):
    """A function whose two versions say which of them ran."""
    type = "memref<?x?xi16, strided<[?, ?], offset: ?>>"

    def function(header, attribute, answer):
        return f"""
func.func {header}(%a: {type}, %b: {type}, %go: i1) -> i32 attributes {{{attribute}}} {{
  %c0 = arith.constant 0 : index
  scf.if %go {{
    %v = memref.load %b[%c0, %c0] : {type}
    memref.store %v, %a[%c0, %c0] : {type}
  }}
  %r = arith.constant {answer.value} : i32
  func.return %r : i32
}}"""

    general = function("@f", "tir.specialized = @g", Sharing.SOME)
    f = engine(general + function("private @g", "tir.disjoint", Sharing.NONE))["f"]
    return lambda a, b: f(a, b, False)


def test_parts_of_one_matrix_count_as_disjoint(engine):
    sharing, m = sharing_reporter(engine), np.zeros((6, 8), np.int16)
    for a, b in [(m[:, :1], m[:, 5:6]), (m[:, 4:], m[::-1, :4]), (m[:, ::2], m[:, 1::2])]:
        assert sharing(a, b) == sharing(b, a) == Sharing.NONE
    window = sliding_window_view(np.zeros(6, np.int16), 3, writeable=True)
    assert (sharing(m, window), sharing(window, m)) == (Sharing.NONE, Sharing.SOME)


def test_arguments_that_overlap_never_count_as_disjoint():
    sharing, rng, memory = sharing_reporter(build), random.Random(0), np.zeros(400, np.int16)

    def view():
        shape = [rng.randint(0, 4) for _ in range(2)]
        strides = [rng.choice([-12, -6, -1, 0, 1, 2, 3, 4, 6, 12]) for _ in range(2)]
        first = rng.randint(190, 210)
        places = [first + np.dot(i, strides) for i in itertools.product(*map(range, shape))]
        return as_strided(memory[first:], shape, [2 * n for n in strides]), places

    answers = set()
    for _ in range(3000):
        (a, written), (b, read) = view(), view()
        answers.add(answer := sharing(a, b))
        repeats = len(set(written)) < len(written)
        assert may_overlap_itself(a) or not repeats
        assert answer == Sharing.SOME or not (repeats or set(written) & set(read))
    assert answers == {Sharing.SOME, Sharing.NONE}


def test_a_dlpack_capsule_of_another_major_version_is_refused(engine):
    class Future(Foreign):
        def __init__(self, array):
            self._array, self.__dlpack_device__ = array, array.__dlpack_device__

        def __dlpack__(self, **options):
            capsule = self._array.__dlpack__(**options)
            address = capsule_pointer(capsule, b"dltensor_versioned")
            ctypes.c_uint32.from_address(address).value = 2
            return capsule

    for function in (engine(PROGRAM)["bump"], T.kernel(bump)):
        with pytest.raises(TypeError, match=r"argument 1 \(w\): it uses DLPack 2\.\d"):
            function(Future(np.zeros((2, 2), int)))


def test_a_branch_that_only_chooses_a_view_needs_no_copy():
    @T.kernel
    def f(a, b):
        chosen = b if b[0] else a[1:]
        a[1] += chosen[0]

    x = np.arange(9)
    f(x[::3], x[:4])
    assert x[3] == 6
