"""Searches, transposes, channels and narrowed ints give what Python gives, at every edge."""

import copy
import itertools
import math

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.runtime import build, interpret

RNG = np.random.default_rng(0)


def assert_same_as_python(function, calls, action):
    """Also checks that a remark names the action, so that the test is of that."""
    kernel = T.kernel(function)
    for arguments in calls:
        ours = copy.deepcopy(arguments)
        found, wanted = kernel(*ours), function(*arguments)
        np.testing.assert_array_equal(found, wanted)
        if wanted is not None:
            np.testing.assert_array_equal(np.signbit(found), np.signbit(wanted))
        for a, b in zip(ours, arguments, strict=True):
            np.testing.assert_array_equal(a, b)
    assert action in str(kernel.explain(*arguments))


def first_argmax(x):
    best, at = x[0], 0
    for i in range(1, len(x)):
        if x[i] > best:
            best, at = x[i], i
    return at, best


def last_argmin(x):
    at = 0
    for i in range(len(x)):
        if x[i] <= x[at]:
            at = i
    return at


def last_odd_argmax(x):
    best, at = -math.inf, -1
    for i in range(len(x)):
        if i % 2 and x[i] >= best:
            best, at = x[i], i
    return at, best


@pytest.mark.parametrize("search", [first_argmax, last_argmin, last_odd_argmax])
def test_a_search_keeps_its_ties_and_nans(search):
    nan, inf = math.nan, math.inf
    pools = [[0.0, -0.0], [nan], [nan] * 30 + [-inf, inf], [nan] * 9 + [-inf], [*range(40), nan]]
    lengths = 1, 31, 32, 33, 64, 95, 200
    calls = [[RNG.choice(np.float32(pool), n)] for pool in pools for n in lengths]
    assert_same_as_python(search, calls, "lanes look for")


@pytest.mark.parametrize(
    ("extremum", "test", "start"),
    [
        ("max", "gt", -math.inf),
        ("min", "lt", math.inf),
        ("max", "ge", 0.0),
        ("min", "le", math.nan),
    ],
)
def test_a_search_by_max_or_min_ends_at_a_nan_and_orders_zeros(extremum, test, start):
    source = f"""
    func.func @search(%x: memref<?xf32>, %start: f32) -> (f32, index) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %n = memref.dim %x, %c0 : memref<?xf32>
      %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%best = %start, %at = %n) -> (f32, index) {{
        %key = memref.load %x[%i] : memref<?xf32>
        %better = tir.{extremum} %key, %best : f32
        %wins = arith.cmpf o{test}, %key, %best : f32
        %place = arith.select %wins, %i, %at : index
        scf.yield %better, %place : f32, index
      }}
      func.return %r#0, %r#1 : f32, index
    }}"""
    module, reference = build(source), interpret(source)
    assert "lanes look for" in str(module.explain())
    nan, inf, plain = math.nan, math.inf, [*range(-20, 20)]
    pools = [[0.0, -0.0], [inf], [-inf], plain, [*plain, nan], [*plain, inf, -inf, nan]]
    for pool, n in itertools.product(pools, [1, 32, 33, 95]):
        x = RNG.choice(np.float32(pool), n)
        assert str(module["search"](x, start)) == str(reference["search"](x, start))


@pytest.mark.parametrize(("search", "dtype"), [(first_argmax, np.int16), (last_argmin, np.uint8)])
def test_a_search_of_narrow_keys_goes_on_past_a_round(search, dtype):
    def with_extremes_at(places):
        x = np.full(32_800, 100, dtype)
        x[places] = 200 if search is first_argmax else 7
        return [x]

    places = [[5, 32_799], [32_639, 32_640], [32_703, 32_704], [32_790], []]
    assert_same_as_python(search, map(with_extremes_at, places), "lanes look for")


def test_a_key_may_be_a_long_sum():
    @T.kernel
    def heaviest_column(x):
        best, at = -math.inf, -1
        for j in range(x.shape[1]):
            total = T.sum(x[i, j] for i in range(len(x)))
            if total > best:
                best, at = total, j
        return at

    x = RNG.integers(9, size=(300, 70)).astype(np.float32)
    assert heaviest_column(x) == x.sum(0).argmax()
    assert "lanes look for" in str(heaviest_column.explain(x))


def test_a_search_from_a_place_outside_raises():
    @T.kernel
    def from_anywhere(x, at):
        for i in range(len(x)):
            if x[i] > x[at]:
                at = i
        return at

    assert from_anywhere(np.arange(100.0), 3) == 99
    with pytest.raises(IndexError, match="index 100 is out of bounds"):
        from_anywhere(np.arange(100.0), 100)


def add_transposed(a, b, out):
    for j in range(1, out.shape[1]):
        for i in range(out.shape[0]):
            out[i, j] = a[i, j] + b[j, i]


@pytest.mark.parametrize("dtype", [np.uint8, np.int64])
def test_a_transpose_has_every_edge(dtype):
    def arrays(m, n):
        return [RNG.integers(100, size=x).astype(dtype) for x in ((m, n), (n, m), (m, n))]

    shapes = (0, 40), (1, 70), (16, 17), (17, 16), (19, 131), (130, 21)
    assert_same_as_python(add_transposed, itertools.starmap(arrays, shapes), "registers transpose")


def mirror_by_columns(a, out):
    rows, columns = a.shape
    for j in range(columns):
        for i in range(rows):
            out[i, j] = a[i, columns - 1 - j]


def test_a_mirrored_row_is_no_transpose():
    arrays = ([RNG.random(shape), np.zeros(shape)] for shape in [(4, 4), (9, 8), (33, 70)])
    assert_same_as_python(mirror_by_columns, arrays, "vectorized")


def permute_axes(x, out):
    for i in range(x.shape[0]):
        for j in range(x.shape[1]):
            for k in range(x.shape[2]):
                out[k, j, i] = x[i, j, k]


def test_a_permutation_has_every_edge():
    shapes = (8, 1, 4), (7, 2, 9), (9, 2, 5), (131, 2, 66)
    calls = [[RNG.random(x, np.float32), np.zeros(x[::-1], np.float32)] for x in shapes]
    assert_same_as_python(permute_axes, calls, "registers transpose")


def rotate_channels(x):
    for i in range(len(x)):
        first = x[i, 0]
        for c in range(2):
            x[i, c] = x[i, c] + x[i, 2]
        x[i, 2] = x[i, 0] - first


def to_planes(x, out):
    for c in range(x.shape[2]):
        for i in range(x.shape[0]):
            for j in range(x.shape[1]):
                out[c, i, j] = x[i, j, c]


def test_channels_are_updated_in_place():
    shapes = (0, 3), (1, 3), (7, 3), (45, 3), (45, 4)
    calls = [[RNG.integers(1000, size=shape, dtype=np.int32)] for shape in shapes]
    assert_same_as_python(rotate_channels, calls, "interleaved")


def test_any_number_of_channels_becomes_planes():
    def arrays(width, n):
        return [RNG.random((2, width, n), np.float32), np.zeros((n, 2, width), np.float32)]

    calls = itertools.starmap(arrays, itertools.product((5, 37), (1, 3, 4, 9)))
    assert_same_as_python(to_planes, calls, "interleaved, if there are 3")


def nearest(points, centres, out):
    for i in range(len(points)):
        best = math.inf
        for k in range(len(centres)):
            distance = 0.0
            for d in range(1, centres.shape[1]):
                distance += abs(points[i, d] - centres[k, d])
            if distance < best:
                best, out[i] = distance, k


def test_packed_rows_are_read_only_if_they_are_used():
    def arrays(n, depth, centres, their_depth):
        return [RNG.random((n, depth)), RNG.random((centres, their_depth)), np.full(n, -1)]

    sizes = (0, 5, 3, 5), (33, 5, 0, 10**9), (33, 0, 4, 0), (9, 2, 4, 2), (70, 7, 5, 6)
    assert_same_as_python(nearest, itertools.starmap(arrays, sizes), "is transposed")


def extremes(x):
    low, high, at, count = x[0], x[0], 0, 0
    for i in range(len(x)):
        low = min(low, x[i])
        if x[i] > 0:
            count += 1
        if x[i] > high:
            high, at = x[i], i
    return low, high, at, count


def test_a_loop_of_several_reductions_is_split():
    calls = [[RNG.integers(-50, 50, n, np.int32)] for n in (1, 40, 333)]
    assert_same_as_python(extremes, calls, "lanes look for")


@pytest.mark.parametrize("source", [np.float32, np.float64])
def test_vectors_of_floats_saturate_as_ints(source):
    types = np.uint8, np.int16, np.int32, np.uint32, np.int64

    @T.kernel
    def convert(x, a, b, c, d, e):
        for i in range(len(x)):
            a[i], b[i], c[i] = T.cast(x[i], "uint8"), T.cast(x[i], "int16"), T.cast(x[i], "int32")
            d[i], e[i] = T.cast(x[i], "uint32"), T.cast(x[i], "int64")

    def saturated(v, limits):
        return 0 if math.isnan(v) else int(min(max(v, limits.min), limits.max))

    sizes = [2.0**n + step for n in (0, 8, 15, 31, 32, 63) for step in (-1, -0.5, 0, 0.5)]
    edges = [math.nan, *(sign * v for v in (math.inf, *sizes) for sign in (1, -1))]
    x = np.array([*np.repeat(edges, 64), *RNG.choice(edges, 99)], source)
    results = [np.ones(len(x), type) for type in types]
    convert(x, *results)
    for found in results:
        assert found.tolist() == [saturated(v, np.iinfo(found.dtype)) for v in x.tolist()]


def edges(x, out):
    for i in range(len(out)):
        slope = 3 * int(x[i + 2]) - int(x[i + 1]) - 2 * int(x[i])
        out[i] = min(abs(slope) // 2, 255)


def squared_error(a, b):
    total = 0
    for i in range(len(a)):
        total += (int(a[i]) - int(b[i])) * (int(a[i]) - int(b[i]))
    return total


def test_narrowed_ints_hold_the_extremes():
    x = RNG.choice(np.uint8([0, 1, 127, 128, 254, 255]), 302)
    assert_same_as_python(edges, [[x, np.zeros(300, np.uint8)]], "64-bit ints have 16 bits")


def test_a_narrowed_sum_grows_past_32_bits():
    a = np.full(100_000, 255, np.uint8)
    assert_same_as_python(squared_error, [[a, a - a]], "narrowed")
