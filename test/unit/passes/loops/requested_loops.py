"""Kernels with a `T.parallel` loop, by what must become of it.

A parameter's name says what it gets: see `arguments_for` in test_requests.py.
"""

import math

import numpy as np

from xdsl_tir import frontend as T

PARALLEL, IN_ORDER = [], []


def parallel(function):
    PARALLEL.append(function)
    return function


def in_order(function):
    IN_ORDER.append(function)
    return function


@T.kernel
def median_of_three(row):
    own = row[:3].copy()
    for a in range(3):
        for b in range(a):
            if own[a] < own[b]:
                own[a], own[b] = own[b], own[a]
    return own[1]


@T.kernel
def smooth_into(row, into):
    own = row.copy()
    for j in range(1, len(row)):
        into[j] = own[j] + own[j - 1]


@T.kernel
def fill_row(m, i):
    own = np.ones(m.shape[1])
    for j in range(m.shape[1]):
        m[i, j] = own[j] * i


@T.kernel
def add_row_above(m, i):
    own = m[i - 1].copy()
    for j in range(m.shape[1]):
        m[i, j] += own[j]


@T.kernel
def reverse(row, low, high):
    if low >= high:
        return
    row[low], row[high] = row[high], row[low]
    reverse(row, low + 1, high - 1)


@T.kernel
def step(a, b):
    for i in T.parallel(1, len(a) - 1):
        b[i] = a[i - 1] + a[i + 1]


@T.kernel
def count_into(counts, key):
    own = np.ones(2, np.int64)
    counts[key] += own[0]


# Independent iterations


@parallel
def elementwise(x, y):
    for i in T.parallel(len(x)):
        y[i] = 2 * x[i] + y[i]


@parallel
def rows(m, out):
    for i in T.parallel(len(m)):
        row = m[i]
        row[0] = row[1]
        out[i, :] = row


@parallel
def columns(m, out):
    for j in T.parallel(m.shape[1]):
        out[:, j] = m[:, j]
        m[1:, j] = j


@parallel
def middle_axis(cube):
    for j in T.parallel(cube.shape[1]):
        plane = cube[:, j, :]
        plane[0, 0] += plane[1, 1]


@parallel
def strided_rows(strided):
    for i in T.parallel(len(strided)):
        strided[i, 1:] = strided[i, 0]


@parallel
def strided_columns(strided):
    for j in T.parallel(strided.shape[1]):
        strided[:, j] = strided[0, j] + j


@parallel
def helpers_that_allocate(m, out, x):
    for i in T.parallel(len(m)):
        x[i] = median_of_three(m[i])
        smooth_into(m[i], out[i])


@parallel
def helper_given_the_index(m):
    for i in T.parallel(len(m)):
        fill_row(m, i)


@parallel
def recursive_helper(m):
    for i in T.parallel(len(m)):
        reverse(m[i], 0, m.shape[1] - 1)


@parallel
def loop_in_a_helper(x, y):
    for _ in range(2):
        step(x, y)
        step(y, x)


@parallel
def swapped_arrays(x, y):
    a, b = x, y
    for _ in range(3):
        for i in T.parallel(1, len(a) - 1):
            b[i] = a[i - 1] + a[i + 1]
        a, b = b, a


@parallel
def sliced_blocks(x, y, three):
    for i in T.parallel((len(x) + three - 1) // three):
        y[i * three : (i + 1) * three] = x[i]


@parallel
def blocks_of_rows(m, three):
    for i in T.parallel(len(m) // three):
        block = m[i * three : i * three + three, 1:]
        block[0, 0] += block[1, 1]


@parallel
def flat_rows(x, three):
    for i in T.parallel(len(x) // three):
        for j in range(three):
            x[i * three + j] += j


@parallel
def flat_rows_with_padding(x, three, two):
    for i in T.parallel(len(x) // three):
        for j in range(two):
            x[i * three + j] *= 2


@parallel
def running_indices(m, x, y):
    w = 3
    for i in T.parallel(len(m)):
        k, kept = i * w, 0
        for j in range(w):
            x[k] *= j
            k += 1
            if m[i, j] > 0:
                y[i * w + kept] = m[i, j]
                kept += 1


@parallel
def flat_columns(x, three):
    n = len(x) // three
    for i in T.parallel(n):
        for j in range(1, three):
            x[j * n + i] += x[(j - 1) * n + i]


@parallel
def clamped_chunks(x, three):
    for i in T.parallel(len(x)):
        for j in range(i * three, min(len(x), (i + 1) * three)):
            x[j] = x[j] * 2 + i


@parallel
def even_shares(x, three):
    for i in T.parallel(three):
        for j in range(i * len(x) // three, (i + 1) * len(x) // three):
            x[j] = x[j] * 2 + i


@parallel
def last_share_takes_the_rest(x, three):
    share = len(x) // three
    for i in T.parallel(three):
        end = len(x) if i == three - 1 else (i + 1) * share
        for j in range(i * share, end):
            x[j] = x[j] * 2 + i


@parallel
def cyclic_shares(x, three):
    for i in T.parallel(three):
        for j in range(i, len(x), three):
            x[j] = x[j] * 2 + i


@parallel
def steps(x, three):
    for i in T.parallel(0, len(x) - three, three):
        for j in range(i, i + three):
            x[j] = x[j] * 2 + i


@parallel
def backwards(x):
    for i in T.parallel(len(x) - 1, 0, -2):
        x[i] += x[i - 1]


@parallel
def pairs(x):
    for i in T.parallel(len(x) // 2):
        x[2 * i], x[2 * i + 1] = x[2 * i + 1], x[2 * i]


@parallel
def halves(x):
    for i in T.parallel(len(x) // 2):
        x[i], x[len(x) - 1 - i] = x[len(x) - 1 - i], x[i]


@parallel
def rotation(x, y, three):
    for i in T.parallel(len(x)):
        y[(i + three) % len(x)] = x[i]


@parallel
def divided(m):
    w = m.shape[1]
    for i in T.parallel(m.size):
        m[i // w, i % w] *= i


@parallel
def divided_twice(cube):
    _, h, w = cube.shape
    for i in T.parallel(cube.size):
        cube[i // (h * w), i // w % h, i % w] *= i


@parallel
def divided_by_remainders(cube):
    _, h, w = cube.shape
    for i in T.parallel(cube.size):
        plane, rest = divmod(i, h * w)
        cube[plane, rest // w, rest % w] *= i


@parallel
def triangle(x, square):
    for i in T.parallel(len(square)):
        for j in range(i):
            square[i, j] = square[j, i] = x[i] - x[j]


@parallel
def upper_triangle(square):
    for i in T.parallel(len(square)):
        for j in range(i + 1, len(square)):
            square[i, j], square[j, i] = square[j, i], square[i, j]


@parallel
def elimination(square):
    for k in range(3):
        pivot = square[k, :]
        for i in T.parallel(k + 1, len(square)):
            for j in range(len(square)):
                square[i, j] -= pivot[j]


@parallel
def red_black(m):
    for colour in range(2):
        for i in T.parallel(1, len(m) - 1):
            for j in range(1, m.shape[1] - 1):
                if (i + j) % 2 == colour:
                    m[i, j] = m[i - 1, j] + m[i + 1, j] + m[i, j - 1]


@parallel
def first_iteration_apart(x, y):
    for i in T.parallel(len(x)):
        if i == 0:
            y[0] = 0
        else:
            y[i] = x[i] - x[i - 1]


@parallel
def while_loops_and_asserts(keys, y):
    for i in T.parallel(len(keys)):
        n, count = keys[i] + 1, 0
        assert n > 0
        while n != 1:
            n, count = n // 2 if n % 2 == 0 else 3 * n + 1, count + 1
        y[i] = count


@parallel
def inner_break(x, three):
    for i in T.parallel(len(x) // three):
        for j in range(three):
            if x[i * three + j] < 0:
                break
            x[i * three + j] = -1


@parallel
def local_arrays_swapped(m, x):
    for i in T.parallel(len(m)):
        a, b = m[i].copy(), np.zeros(m.shape[1])
        for _ in range(3):
            b[0] = a[0] + a[1]
            a, b = b, a
        x[i] = a[0]


@parallel
def explicit_atomics(keys, counts):
    for i in T.parallel(len(keys)):
        T.atomic_add(counts, keys[i], i)


@parallel
def fresh_output(x):
    out = np.empty((len(x), 2))
    for i in T.parallel(len(x)):
        out[i] = x[i], i
    return out


@parallel
def numpy_int_stride(x, keys):
    stride = keys[0] * 0 + 2
    for i in T.parallel(len(x) // 2):
        x[i * stride] += x[i * stride + 1]


@parallel
def permutation(x, y, perm):
    for i in T.parallel(len(x)):
        y[perm[i]] = x[i]


@parallel
def segments(y, starts):
    for i in T.parallel(len(starts) - 1):
        for k in range(starts[i], starts[i + 1]):
            y[k] = i


@parallel
def segments_in_place(y, starts):
    for i in T.parallel(len(starts) - 1):
        for k in range(starts[i] + 1, starts[i + 1]):
            y[k] = y[k] * 2 + y[k - 1]


@parallel
def segments_as_slices(y, starts):
    for i in T.parallel(len(starts) - 1):
        segment = y[starts[i] : starts[i + 1]]
        reverse(segment, 0, len(segment) - 1)


@parallel
def sieve(y):
    for i in T.parallel(2, len(y)):
        for j in range(2 * i, len(y), i):
            y[j] = 0


# Accumulations


@parallel
def several_sums(x, keys):
    total, count, signed = 0.0, 0, 7
    for i in T.parallel(len(x)):
        total += x[i]
        if x[i] > 0:
            count += 1
        signed -= keys[i]
    return total, count, signed


@parallel
def sum_in_inner_loops(m):
    total = 0.0
    for i in T.parallel(len(m)):
        for j in range(m.shape[1]):
            total += m[i, j]
        j = 0
        while j < 3 and m[i, j] > 0:
            total -= j
            j += 1
    return total


@parallel
def sum_from_an_int(x):
    total = 0
    for i in T.parallel(len(x)):
        total += x[i]
    return total


@parallel
def variables_that_change_their_type(x, keys):
    total, best = 0, -math.inf
    for i in T.parallel(len(x)):
        total += x[i] if i > 3 else 1
        best = max(best, keys[i])
    return total, best


@parallel
def sum_beside_stores(x, y):
    residual = 0.0
    for i in T.parallel(len(x)):
        residual += abs(y[i] - x[i])
        y[i] = x[i]
    return residual


@parallel
def bits_and_products(keys):
    a, b, c, p = np.int64(-1), np.int64(0), np.int64(5), np.int64(3)
    for i in T.parallel(len(keys)):
        a &= keys[i] | 8
        b |= keys[i]
        c ^= keys[i] * i
        p *= 2 * keys[i] + 1
    return a, b, c, p


@parallel
def extremes(odd):
    high, low = -math.inf, math.inf
    for i in T.parallel(len(odd)):
        high, low = max(high, odd[i]), min(low, odd[i])
    return high, low


@parallel
def extremes_that_a_nan_restarts(odd):
    high, low = 1000.0, 0.0
    for i in T.parallel(len(odd)):
        high = max(odd[i], high)
        if i % 7 == 1:
            low = min(odd[i], low)
    return high, low


@parallel
def extremes_of_other_types(keys):
    high, low, at = -math.inf, 5, -1
    for i in T.parallel(len(keys)):
        high = max(high, np.int32(keys[i] - 9))
        if keys[i] < low:
            low, at = keys[i], i
    return high, low, at


@parallel
def first_zero(odd):
    high = -1.0
    for i in T.parallel(len(odd)):
        high = max(high, odd[i] * 0)
    return high


@parallel
def first_and_last_argmax(keys):
    best, first, also, last = keys[0], -1, keys[0], -1
    for i in T.parallel(len(keys)):
        if keys[i] > best:
            best, first = keys[i], i
        if i % 3 != 0 and keys[i] >= also:
            also, last = keys[i], i
    return first, last


@parallel
def argmin_in_two_axes(m):
    best, row, column = math.inf, -1, -1
    for i in T.parallel(len(m)):
        for j in range(m.shape[1]):
            if m[i, j] < best:
                best, row, column = m[i, j], i, j
    return best, row, column


@parallel
def last_values(x, m):
    last, last_positive, never, inner = 0.0, -1, 5, -1.0
    for i in T.parallel(len(m)):
        last = x[i]
        if x[i] > 0:
            last_positive = i
        never = x[i + 1] > 1000 if x[i] > 1000 else never
        for j in range(m.shape[1]):
            if m[i, j] > 17:
                inner = m[i, 0] + j
    return last, last_positive, never, inner


@parallel
def into_one_element(x, y, three):
    for i in T.parallel(len(x)):
        y[three] += x[i]


@parallel
def into_one_element_in_an_inner_loop(m, y):
    for i in T.parallel(len(m)):
        for j in range(m.shape[1]):
            y[0] += m[i, j]


@parallel
def histogram(keys, counts):
    for i in T.parallel(len(keys)):
        counts[keys[i]] += 1


@parallel
def histogram_in_a_helper(keys, counts):
    for i in T.parallel(len(keys)):
        count_into(counts, keys[i])


@parallel
def weighted_histogram(keys, x, small):
    total, view = 0.0, small[1:]
    for i in T.parallel(len(keys)):
        view[keys[i] % 4] += x[i]
        view[0] -= 1
        total += x[i]
    return total


@parallel
def by_remainder(x, small, three):
    for i in T.parallel(len(x)):
        small[i % three] += x[i]


@parallel
def column_sums(m, small):
    for i in T.parallel(len(m)):
        for j in range(m.shape[1]):
            small[j] += m[i, j]


@parallel
def best_by_key(keys, odd, small):
    for i in T.parallel(len(keys)):
        small[keys[i]] = max(small[keys[i]], odd[i])


@parallel
def least_by_key(keys, odd, small):
    for i in T.parallel(len(keys)):
        if odd[i] < small[keys[i]]:
            small[keys[i]] = odd[i]


@parallel
def pair_forces(x):
    forces = np.zeros(len(x))
    for i in T.parallel(len(x)):
        for j in range(i):
            forces[i] += x[j]
            forces[j] -= x[i]
    return forces


# Scratch


@parallel
def scratch_row(m, x):
    row = np.empty(m.shape[1])
    for i in T.parallel(len(m)):
        for j in range(m.shape[1]):
            row[j] = m[i, j] * i
        x[i] = row[0] + row[m.shape[1] - 1]


@parallel
def scratch_that_is_seen(m, x, small):
    for i in T.parallel(len(m)):
        small[0] = m[i, 0]
        for j in range(1, m.shape[1] - 1):
            small[j] = small[j - 1] + m[i, j]
        for j in range(m.shape[1] - 2, -1, -1):
            x[i] += small[j] * j


@parallel
def scratch_through_views(m, x):
    row = np.ones(m.shape[1])
    for i in T.parallel(len(m)):
        row[:] = m[i]
        x[i] = median_of_three(row)
    return row


@parallel
def scratch_of_varying_length(x, y):
    own = np.zeros(len(x))
    for i in T.parallel(len(x)):
        for j in range(i % 5):
            own[j] = x[i] + j
        for j in range(i % 5):
            y[i] += own[j]


@parallel
def last_store_wins(x, y):
    for i in T.parallel(len(x)):
        y[1] = x[i]


# Dependences


@in_order
def prefix_sums(x):
    for i in T.parallel(1, len(x)):
        x[i] += x[i - 1]


@in_order
def shift_down(x, three):
    for i in T.parallel(len(x) - three):
        x[i] = x[i + three]


@in_order
def overlapping_blocks(x, three, two):
    for i in T.parallel(len(x) // three):
        x[i * two : i * two + three] = i


@in_order
def overlapping_flat_rows(x, three, two):
    for i in T.parallel(len(x) // three):
        for j in range(three):
            x[i * two + j] = x[i * two + j] * 2 + i


@in_order
def running_index_that_overtakes(m, y):
    for i in T.parallel(len(m) - 2):
        k = 3 * i
        for j in range(3):
            y[k] = m[i, j]
            k += 3 if m[i, j] > 0 else 1


@in_order
def slices_from_the_end(x):
    for i in T.parallel(-len(x), len(x)):
        x[i : i + 1] = i


@in_order
def rows_in_a_helper(m):
    for i in T.parallel(1, len(m)):
        add_row_above(m, i)


@in_order
def row_against_column(square):
    for i in T.parallel(len(square)):
        square[i, :] = square[:, i]


@in_order
def whole_square(square):
    for i in T.parallel(len(square)):
        for j in range(len(square)):
            square[i, j] = square[j, i] + 1


@in_order
def same_array_twice(x):
    step(x, x)


@in_order
def overlapping_views(x):
    step(x[1:], x[:-1])


@in_order
def chosen_array(x, y):
    for i in T.parallel(1, len(x)):
        a = x if i % 2 == 0 else y
        a[i] = x[i - 1] + y[i - 1]


@in_order
def halved_index(x, y):
    for i in T.parallel(len(x)):
        y[i // 2] = x[i]


@in_order
def index_that_wraps(x, y):
    for i in T.parallel(len(x)):
        y[np.uint8(i % 256) * np.uint8(8) // 8] = x[i]


@in_order
def index_from_shared_data(x, y, perm):
    for i in T.parallel(len(x)):
        y[perm[i // 2]] = x[i]


@in_order
def index_chosen_by_data(x, y):
    for i in T.parallel(len(x)):
        y[0 if x[i] > 0 else 1] = i


@in_order
def update_through_data(keys, small):
    for i in T.parallel(len(keys)):
        small[keys[i]] = small[keys[i]] * 0.5 + i


@in_order
def segments_that_are_not_sorted(y, perm):
    for i in T.parallel(8):
        for k in range(perm[i], perm[i + 1]):
            y[k] = y[k] / 2 + i


@in_order
def compaction(x, y):
    count = 0
    for i in T.parallel(len(x)):
        if x[i] > 0:
            y[count] = x[i]
            count += 1


@in_order
def compaction_by_atomic(x, y):
    count = np.zeros(1, np.int64)
    for i in T.parallel(len(x)):
        y[T.atomic_add(count, 0, 1)] = x[i]


@in_order
def running_total_is_stored(x, y):
    total = 0.0
    for i in T.parallel(len(x)):
        total += x[i]
        y[i] = total


@in_order
def running_count_is_stored(keys, counts, y):
    for i in T.parallel(len(keys)):
        counts[keys[i]] += 1
        y[i] = counts[keys[i]]


@in_order
def sum_that_is_reset(x):
    total = 0.0
    for i in T.parallel(len(x)):
        total = total + x[i] if x[i] > -15 else 0.0
    return total


@in_order
def horner(keys):
    h = np.int64(0)
    for i in T.parallel(len(keys)):
        h = h * 31 + keys[i]
    return h


@in_order
def alternating(x):
    total = 0.0
    for i in T.parallel(len(x)):
        total = x[i] - total
    return total


@in_order
def float_product(x):
    product = 1.0
    for i in T.parallel(len(x)):
        product *= 1 + x[i] / 77
    return product


@in_order
def count_of_records(x):
    best, records = -math.inf, 0
    for i in T.parallel(len(x)):
        if x[i] > best:
            best, records = x[i], records + 1
    return records


@in_order
def some_records(x):
    best, at = -math.inf, -1
    for i in T.parallel(len(x)):
        if x[i] > best:
            best = x[i]
            if i % 2 == 0:
                at = i
    return at


@in_order
def previous_value(x, y):
    previous = 0.0
    for i in T.parallel(len(x)):
        y[i], previous = previous, x[i]


@in_order
def scratch_written_sometimes(x, y, small):
    for i in T.parallel(len(x)):
        if x[i] > 0:
            small[0] = x[i]
        y[i] = small[0]


@in_order
def scratch_read_past_what_is_written(m, x):
    row = np.zeros(m.shape[1])
    for i in T.parallel(len(m)):
        for j in range(1 + i % 3):
            row[j] = m[i, j]
        x[i] = row[2]


@in_order
def scratch_read_ahead(m, x, small):
    for i in T.parallel(len(m)):
        for j in range(m.shape[1] - 1):
            small[j] = m[i, j]
            x[i] += small[j + 1]


@in_order
def scratch_of_varying_length_that_is_seen(x, small):
    for i in T.parallel(len(x)):
        for j in range(i % 7):
            small[j] = x[i]
