"""A kernel does what its function does when Python runs it on NumPy values."""

import copy
import itertools
import linecache
import math
import operator
import pickle
import re
import warnings

import ml_dtypes
import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.runtime import CompileError, interpret

WEIGHTS = (0.25, 0.5, 0.25)
PRIMES = np.int16([2, 3, 5, 7])

CASES = []


def like_python(*calls):
    def register(function):
        CASES.append(pytest.param(function, calls, id=function.__name__))
        return function

    return register


def ints(*values):
    return np.int32(values)


@like_python((ints(3, 9, 4), 9), (ints(3, 9, 4), 5), (ints(), 1))
def early_return(x, wanted):
    for i in range(len(x)):
        if x[i] == wanted:
            return i
    return -1


@like_python((1,), (6,), (27,))
def collatz(n):
    steps = 0
    while True:
        if n == 1:
            break
        steps += 1
        if n % 2 == 0:
            n //= 2
            continue
        n = 3 * n + 1
    return steps


@like_python((2,), (30,), (0,))
def loop_else(limit):
    count, last = 0, 0
    for n in range(2, limit):
        for d in range(2, n):
            if n % d == 0:
                break
        else:
            count, last = count + 1, n
    return count, last


@like_python((np.int8([[1, 2], [3, -4]]),), (np.int8([[1, 2], [3, 4]]),))
def return_from_two_loops(m):
    for i, row in enumerate(m):
        j = 0
        while j < len(row):
            if row[j] < 0:
                if i >= 0:
                    return i, j
                j += 100
            j += 1
        m[i][0] = 9
    return -1, -1


@like_python((ints(5, 0, 7),), (ints(1, 2),))
def the_variable_outlives_its_loop(x):
    for i in range(len(x)):
        t = x[i] * 2
        if not x[i]:
            break
    return i, t


@like_python((np.float32([1e8, 1, -1e8, 1]),), (np.float16([1, 2]),), (np.uint8([20, 100]),))
def a_sum_keeps_its_order_and_takes_the_element_type(x):
    total = 0
    for v in x:
        total += v
    return total


@like_python((ints(1, 2, 3),))
def an_assignment_reads_at_its_line(x):
    t = x[0]
    x[0] = 10
    x[1], x[2] = x[2], x[1]
    i = j = 1
    x[i] += t + j
    return t


@like_python((ints(0, 4), 0), (ints(0, 4), 1), (ints(0, 4), 2))
def and_or_and_chains_stop_early(x, i):
    a = i < len(x) and x[i] > 0
    b = 0 <= i < len(x) > x[i]
    c = x[0] or x[1]
    return a, b, c, (x[i] if i < 2 else -1), (i and 7), i in (1, 5), not i


@like_python(*itertools.product([-7, 0, 9], [-8, 9], [-3, 1, 4]))
def ranges(a, b, step):
    total = 0
    for i in range(a, b, step):
        total = total * 3 + i
    for i in reversed(range(a, b, 2)):
        total = total % 1000 * 3 + i
    return total


@like_python((np.float64([1, 2, 4, 8]), np.zeros(3)))
def closures_and_local_arrays(x, out):
    window = np.zeros((2, len(WEIGHTS)), x.dtype)
    for k, (w, v) in enumerate(zip(WEIGHTS, x)):  # noqa: B905
        window[1, k] = w * v * PRIMES[k] + math.sqrt(4) + np.float32(k)
    for k in range(window.size // 2):
        out[k] = window[1, k] + window[0, k]


@like_python((np.float64([1, 2]), np.float64([0, 0]), 3))
def arrays_swap(a, b, steps):
    for _ in range(steps):
        b[0], b[1] = a[1] + 1, a[0] * 2
        a, b = b, a
    return a[0]


@like_python((2.5, -3), (math.nan, 2), (-0.5, 0))
def builtins(x, n):
    whole = int(x) + math.floor(x) + round(x) if x == x else 0
    return (
        max(x, 1.0),
        min(1.0, x),
        abs(n),
        whole,
        float(n),
        bool(n),
        (n > 0) + (n > -5),
        3 ** abs(n),
    )


@T.kernel
def fibonacci(n):
    if n < 2:
        return n
    return fibonacci(n - 1) + fibonacci(n - 2)


@T.kernel
def affine(x, scale=2, *, shift=0):
    return x * scale + shift, x


@like_python((10, np.float64(1.5)))
def calls(n, x):
    y, same = affine(x, shift=n)
    return fibonacci(n), y, same, affine(n, 3)[0]


def plain(x):
    if isinstance(x, tuple):
        return tuple(map(plain, x))
    return x.tolist() if isinstance(x, np.ndarray | np.generic) else x


@like_python((np.uint8([250, 240]), 300), (np.uint8([]), -2))
def sentinels_keep_their_values(x, limit):
    least, most = 1000, -1
    for v in x:
        least, most = min(least, v), max(most, v)
        if min(v, limit) == 7:
            return v, v, v
    return least, most, -1


@like_python((1,))
def lambdas_see_where_they_were_written(k):
    add = lambda v: v + k  # noqa: E731
    call = lambda k: add(k)  # noqa: E731
    k += 1
    return call(10)


GRID = np.arange(12.0).reshape(3, 4)
SOBEL = np.float32([[1, 0, -1], [2, 0, -2]])


@T.kernel
def dot(a, b):
    return T.sum(p * q for p, q in zip(a, b, strict=True))


@like_python((GRID, 0), (GRID, 2))
def rows_and_columns_are_arrays(m, i):
    row = m[i] if i else m[:, 1]
    row[0] = dot(m[1], m[2, ::-1]) + dot(m[:, 0], m[..., 3])
    a, _, _, d = m[2]
    m[1] = m[0]
    m[0, :2] = d, a
    return row.sum(), m[1:, 1:].max(), np.min(m[i])


@like_python((ints(1, 2, 3, 4, 5, 6),))
def slices_may_overlap(x):
    x[1:] = x[:-1]
    x[::-1] = x
    x[::4] = 0


@like_python((ints(1, 2, 3),))
def arrays_of_any_kind_swap(x):
    a, b = x, np.ones(3, np.int32)
    for _ in range(3):
        for i in range(len(a)):
            b[i] += a[i]
        a, b = b, a
    return a.copy()


@like_python((np.uint8([[200, 100], [90, 1]]), 3))
def numpy_makes_arrays(x, n):
    out = np.zeros_like(x, dtype=np.int16)
    for i, j in np.ndindex(x.shape):
        out[i, j] = x[j, i]
    return out, np.full(x.shape + (n,), x.sum()), np.ones_like(x), np.full_like(x[0], 7)  # noqa: RUF005


@like_python((GRID,))
def tables_take_run_time_indices(m):
    total = 0.0
    for di, dj in ((0, 1), (1, 0), (-1, 0)):
        total = total * 2 + m[1 + di, 1 + dj]
    for i, j in np.ndindex(2, 3):
        total += SOBEL[i, j] * m[i, j] + SOBEL[i][j] * m.shape[i]
    return total


@like_python((np.float32(-2.5),), (np.float32(0),), (np.float32("inf"),))
def numpy_on_numbers(x):
    exact = np.sign(x), np.clip(x, -1, 1), np.square(x), np.rint(x), np.copysign(3, x)
    return *exact, np.isinf(x), math.isfinite(x), math.atan2(x, 2), math.log(8 + abs(x), 2)


@pytest.mark.parametrize(("function", "calls"), CASES)
def test_a_kernel_agrees_with_python(function, calls):
    kernel = T.kernel(function)
    for arguments in calls:
        ours, theirs, third = (copy.deepcopy(arguments) for _ in range(3))
        with warnings.catch_warnings(action="ignore"):
            expected = plain((function(*theirs), theirs))
        np.testing.assert_equal(plain((kernel(*ours), ours)), expected)
        interpreted = interpret(kernel.ir(*third))[function.__name__]
        np.testing.assert_equal(plain((interpreted(*third), third)), expected)


OPERATORS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
OPERATORS |= {"and_": "&", "lshift": "<<", "lt": "<", "eq": "=="}
VALUES = [np.True_, np.int8(-7), np.uint8(3), np.int32(5), np.uint64(2), np.int64(-1)]
VALUES += [np.float16(-1.5), np.float32(2.25), np.float64(0.1), 3, 2.5]


def binary(name):
    """A kernel of one operator, written as a notebook would hold it."""
    sign = OPERATORS[name]
    text, file = f"def f(a, b):\n    return a {sign} b\n", f"<cell {name}>"
    linecache.cache[file] = (len(text), None, text.splitlines(True), file)
    exec(compile(text, file, "exec"), names := {})
    return T.kernel(names["f"])


@pytest.mark.parametrize("name", OPERATORS)
def test_promotion_follows_numpy(name):
    kernel = binary(name)
    for a, b in itertools.product(VALUES, repeat=2):
        try:
            with np.errstate(all="ignore"):
                expected = np.asarray(getattr(operator, name)(a, b))
        except TypeError:
            with pytest.raises(TypeError):
                kernel.ir(a, b)
            continue
        result = interpret(module := kernel.ir(a, b))["f"](a, b)
        (type,) = module.body.block.first_op.function_type.outputs
        assert (result, T.Var("r", type).dtype) == (expected.item(), expected.dtype.name), (a, b)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("name", ["floordiv", "mod"])
def test_floats_floor_as_in_numpy(name, dtype):
    kernel, values = (
        binary(name),
        dtype([0, -0.0, 0.1, 1, -1, 7.5, -3, 6e4, np.inf, -np.inf, np.nan]),
    )
    for a, b in itertools.product(values, repeat=2):
        with np.errstate(all="ignore"):
            assert repr(kernel(a, b)) == repr(float(getattr(operator, name)(a, b))), (a, b)


def test_ints_compare_exactly():
    less = binary("lt")
    assert less(np.int64(-1), np.uint64(2**64 - 1)) and not less(np.uint64(2**63), np.int64(-1))
    assert less(np.uint8(200), 300) and not less(np.uint8(0), -1)


def test_the_design_example_and_its_ir():
    @T.kernel
    def blur(x, out):
        for i in range(x.shape[0]):
            out[i] = T.if_then_else(i > 0, x[i - 1], 0.0) + T.sigmoid(x[i])

    for dtype in (np.float32, np.float64, ml_dtypes.bfloat16, np.float32):
        x, out = np.array([1, -2, 0.5], dtype), np.zeros(3, dtype)
        blur(x, out)
        np.testing.assert_allclose(out.astype(float), [0.731059, 1.119203, -1.377541], 1e-2)
    assert "tir.if_then_else" in str(blur.ir(x, out))
    assert "f64" not in str(blur.ir(x, out))


def test_reductions():
    @T.kernel
    def f(m):
        n = len(m)
        return (
            T.sum(m[i, j] for i in range(n) for j in range(i)),
            T.max(v for row in m for v in row if v < 5 if v != 4),
            T.min(m),
            T.sum(m[i, j] > 2 for i in range(n) for j in range(n)),
            T.max(m[0, j] for j in range(0)),
        )

    assert f(np.arange(9, dtype=np.float32).reshape(3, 3)) == (16, 3, 0, 6, -math.inf)


@pytest.mark.parametrize("loop", [T.parallel, T.vectorized, T.unrolled])
def test_kinds_of_loop(loop):
    @T.kernel
    def f(out):
        for i in loop(1, len(out)):
            if i % 3 == 0:
                continue
            out[i] = i

    f(out := np.zeros(7, np.int8))
    assert out.tolist() == [0, 1, 2, 0, 4, 5, 0]
    assert loop.__name__ in str(f.ir(out))


def test_a_launch_can_be_written():
    @T.kernel
    def f(x):
        for b in T.thread_binding(len(x), "blockIdx.x"):
            shared = T.zeros(32, "float32", "shared")
            for t in T.thread_binding(32, "threadIdx.x"):
                shared[t] = T.tvm_warp_shuffle_down(T.tvm_warp_activemask(), x[b], 1, 32, 32)
                T.tvm_storage_sync("shared")
                x[b] = T.tvm_thread_allreduce(lambda p, q: p + q, shared[t], 0)
                tile = T.alloc_fragment(1, dtype=T.fragment("accumulator", 16, 16, 16, "float32"))
                T.tvm_fill_fragment(tile, 0, x[b])

    (module := f.ir(np.zeros(2, np.float32))).verify()
    assert 'tir.for "threadIdx.x"' in str(module)


def where(function, text):
    """`file:line:col` of the first `text` in a function."""
    code = function.__code__
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    row = next(i for i, line in enumerate(lines) if text in line)
    return f"{code.co_filename}:{code.co_firstlineno + row}:{lines[row].index(text) + 1}"


@pytest.mark.parametrize(
    ("i", "error", "text", "message"),
    [
        (-1, IndexError, "x[i]", "index -1 is out of bounds for axis 0 of %x"),
        (5, AssertionError, "assert", "i is 5, past 2"),
        (1, ValueError, "raise", "not one"),
        (0, RuntimeError, "y + 1", "y is read before it is assigned"),
    ],
)
def test_a_run_time_error_points_at_the_python_line(i, error, text, message):
    def f(x, i):
        assert i < 5, f"i is {i}, past {len(x)}"
        if i == 1:
            raise ValueError("not one")
        if i:
            y = x[i]
        return y + 1

    with pytest.raises(error, match=re.escape(f"{where(f, text)}: {message}")):
        T.kernel(f)(ints(1, 2), i)


def uses_try(x):
    try:
        pass
    finally:
        pass


def uses_a_comprehension(x):
    return [v for v in x]  # noqa: C416


def rounds_to_digits(x):
    return round(x[0], 2)


def indexes_with_a_list(x):
    return x[[0]]


def extends_a_list(x):
    items = [1]
    items += [2]


def keeps_a_generator(x):
    items = (v for v in x)
    return T.sum(items)


@T.kernel
def applies(f, v):
    return f(v)


def passes_a_closure(x):
    return applies(lambda v: v + x[0], 1)


def calls_python(x):
    return plain(x[0])


def calls_random(x):
    x[0] = np.random.rand()


def adds_arrays(x):
    return x + 1


def has_a_typo(x):
    return nowhere  # noqa: F821


def indexes_with_a_float(x):
    return x[len(x) / 2]


def overflows(x):
    x[0] = 2**31


def guards_with_an_int(x):
    return T.if_then_else(x[0], 1, 2)


def carries_between_threads(x):
    total = 0
    for i in T.thread_binding(len(x), "blockIdx.x"):
        total += x[i]
    return total


def changes_its_mind(x):
    y = x
    if x[0]:
        y = 1
    return y


def counts_float_bits(x):
    return T.popcount(x[0] / 2)


def calls_nothing(x):
    return T.call_extern("int32", "no_such_function")


@pytest.mark.parametrize(
    ("function", "text", "message"),
    [
        (uses_try, "try:\n", None),
        (uses_a_comprehension, "[v for", "a kernel cannot use a list comprehension"),
        (rounds_to_digits, "round(", "a kernel cannot use round with these arguments"),
        (indexes_with_a_list, "x[[0]]", "a kernel cannot use a list or an array as an index"),
        (extends_a_list, "items +=", "a kernel cannot use a list that changes"),
        (keeps_a_generator, "(v for", "a kernel cannot use a generator in a variable"),
        (passes_a_closure, "applies(", "a kernel cannot use a lambda that reads variables"),
        (calls_python, "plain(", "a kernel cannot use the function plain"),
        (calls_random, "np.random", "a kernel cannot use the function np.random.rand"),
        (adds_arrays, "x + 1", "a kernel cannot use an operator on a whole array"),
        (has_a_typo, "nowhere", "name 'nowhere' is not defined"),
        (indexes_with_a_float, "x[len", "an index or a size must be an int"),
        (overflows, "x[0]", "the int 2147483648 is out of bounds for int32"),
        (guards_with_an_int, "T.if", "the condition of if_then_else must be a bool"),
        (carries_between_threads, "for i", "total passes from one iteration of this thread_"),
        (changes_its_mind, "if x", "y is an int on one path and memref<?xi32> on another"),
        (counts_float_bits, "T.pop", "tir.popcount: operand 'x' must be an int"),
        (calls_nothing, "T.call", "tir.call_extern: there is no C function 'no_such_function'"),
    ],
)
def test_a_mistake_points_at_the_python_line(function, text, message):
    with pytest.raises(CompileError) as raised:
        T.kernel(function)(ints(1, 2))
    headline, line, caret = str(raised.value).splitlines()
    assert headline.startswith(
        f"{where(function, text)}: error: {message or 'a kernel cannot use `try`'}"
    )
    assert line[len(caret) - 1 :].startswith(text.strip())


def test_a_condition_that_is_not_bool_is_a_type_error():
    with pytest.raises(TypeError, match="must be a bool"):
        T.kernel(guards_with_an_int)(ints(1))


def test_wrong_calls():
    with pytest.raises(TypeError, match=r"fibonacci: argument 1 \(n\): expected an array.*list"):
        fibonacci([1])
    with pytest.raises(TypeError, match="fibonacci: missing a required argument: 'n'"):
        fibonacci()
    exec("def f(): pass", names := {})
    with pytest.raises(CompileError, match="cannot find the source of f"):
        T.kernel(names["f"])


def test_an_error_from_a_call_back_does_not_run_the_kernel_twice():
    @T.register_func("test.kernels.fail")
    def fail(x):
        x[0] += 1
        raise TypeError("mine")

    @T.kernel
    def f(x):
        T.call_packed("test.kernels.fail", x)

    x = ints(0)
    for _ in range(2):
        with pytest.raises(TypeError, match="mine"):
            f(x)
    assert x[0] == 2


def test_options_and_pickling():
    @T.kernel(fuse_fma=False)
    def f(a, b):
        return a * b - 1, a * b + -1

    assert f(np.float32(1 + 2**-23), np.float32(1 - 2**-23)) == (0, 0)
    assert pickle.loads(pickle.dumps(fibonacci))(n=10) == 55


def test_intrinsics_calls_and_builtins(capsys):
    T.register_func("test.kernels.add", lambda a, b: a + b)

    @T.kernel
    def f(x, n):
        T.call_packed("test.kernels.add", "ignored ", "result")
        print("n is", n)
        lanes = T.vload(x, 0, 4) * 2 + T.ramp(0, 1, 4).astype("float32")
        T.vstore(x, 0, T.vectorcombine(T.vectorhigh(lanes), T.vectorlow(lanes)))
        T.prefetch(T.address_of(x[1]), 0, 3, 1)
        return (
            T.call_packed("test.kernels.add", n, 2) + T.trace([x[0], n]),
            T.call_pure_extern("float32", "powf", x[1], 2.0),
            T.call_llvm_intrin("int32", "llvm.ctlz", T.const(1, "int32"), False),
            T.decl_buffer(T.tvm_access_ptr(x, 2, 2, 1), 2, "float32")[1],
            T.reinterpret("uint32", T.const(1.0)) + T.popcount(T.const(-1, "int8")),
            T.fmod(-5.5, n) + T.round(2.5) + T.power(n, 3),
            T.isnullptr(T.tvm_thread_context(lambda: T.tvm_static_handle())),
        )

    assert f(np.float32([1, 2, 3, 4]), 2) == (6, 121, 31, 5, 0x3F800008, 8.5, False)
    assert capsys.readouterr().out == "n is 2\n[8.0, 2]\n"


def test_a_tuple_can_be_an_argument():
    @T.kernel
    def f(shape, options):
        return np.full(shape, options[0], options[1])

    np.testing.assert_equal(f((1, 2), (7, np.int8)), np.int8([[7, 7]]), strict=True)


def test_slices_agree_with_python():
    @T.kernel
    def f(x, a, b):
        return x[a:b].copy(), x[a:b:2].copy(), x[a:b:-1].copy(), x[a::-3].copy(), x[:b].copy()

    for n, a, b in itertools.product((0, 1, 5), range(-7, 8), range(-7, 8)):
        x = np.arange(n)
        np.testing.assert_equal(f(x, a, b), f.__wrapped__(x, a, b))


def test_a_view_keeps_the_checks_of_its_array():
    @T.kernel
    def f(m, i, j):
        m[i][1:][j] = 1
        m[0] = m[:, 0]

    with pytest.raises(IndexError):
        f(np.zeros((2, 2)), 2, 0)
    with pytest.raises(IndexError):
        f(np.zeros((2, 2)), 0, 1)
    with pytest.raises(ValueError, match="2 items cannot fill an axis of 3"):
        f(np.zeros((2, 3)), 0, 0)
    with pytest.raises(ValueError, match="read-only"):
        f(np.frombuffer(bytes(32)).reshape(2, 2), 0, 0)


def test_a_python_int_does_not_wrap_where_paths_meet():
    @T.kernel
    def least(x, m):
        for v in x:
            if v < m:
                m = v
        return m

    assert least(np.uint8([250, 240]), 255) == 240
    assert (least(np.uint8([250, 240]), 1000), least(np.uint8([]), 1000)) == (240, 1000)


def test_an_unknown_option_is_refused_where_it_is_written():
    with pytest.raises(TypeError, match="no option fuse; it has target, fuse_fma, "):
        T.kernel(fuse=False)
