"""A call sees globals, closure cells, attributes, tables and helpers as they are at that time."""

import gc
import math
import sys
import threading
import weakref
from collections import namedtuple
from dataclasses import dataclass
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
from written import assert_as_in_python, kernel_of

from xdsl_tir import frontend as T
from xdsl_tir.frontend.kernels.versions import MAX_VERSIONS
from xdsl_tir.runtime import CompileError

RATE = 2


@pytest.fixture
def set_global(monkeypatch):
    return lambda name, value: monkeypatch.setitem(globals(), name, value)


def test_a_global_that_changes_is_deleted_or_shadows_a_builtin(set_global, monkeypatch):
    @T.kernel
    def f(x):
        return abs(x) * RATE

    assert f(-3) == 6
    set_global("RATE", 0.5)
    assert f(-3) == 1.5
    set_global("abs", float)
    assert f(-3) == -1.5
    monkeypatch.delitem(globals(), "RATE")
    with pytest.raises(CompileError, match="name 'RATE' is not defined"):
        f(-3)


def test_a_closure_cell():
    @T.kernel
    def f(x):
        return x + offset  # noqa: F821

    with pytest.raises(CompileError, match="offset has no value"):
        f(1)
    for offset in (1, 2, 3, 4, 2.5):
        assert f(1) == 1 + offset
    del offset
    with pytest.raises(CompileError, match="offset has no value"):
        f(1)


class Slotted:
    __slots__ = ("dt",)


class Computed:
    @property
    def dt(self):
        return self.half * 2

    @dt.setter
    def dt(self, value):
        self.half = value / 2


@dataclass
class Settings:
    dt: float = 0.0


@pytest.mark.parametrize(
    "make",
    [lambda: ModuleType("m"), lambda: type("C", (), {}), SimpleNamespace, Slotted, Computed],
    ids=["module", "class", "namespace", "slots", "property"],
)
def test_an_attribute_that_keeps_changing_is_compiled_three_times(make, builds):
    settings = make()

    @T.kernel
    def f(x):
        return x * settings.dt

    for step in range(20):
        settings.dt = step + 0.5
        assert f(2.0) == 2 * step + 1
    assert len(builds) == 3


def test_an_attribute_of_an_imported_module(monkeypatch):
    @T.kernel
    def f():
        return math.tau

    assert f() == 2 * math.pi
    monkeypatch.setattr(math, "tau", 6)
    assert f() == 6
    monkeypatch.delattr(math, "tau")
    with pytest.raises(CompileError, match="no attribute 'tau'"):
        f()


def test_an_equal_value_or_a_like_object_is_no_change(builds):
    @T.kernel
    def f(x):
        return x * settings.dt + shape[1] + narrow

    for _ in range(3):
        settings, shape, narrow = Settings(float("0.5")), (1, int("1000")), np.float32(1)
        assert f(2.0) == 1002
    assert len(builds) == 1


def test_values_that_python_calls_equal_may_differ():
    @T.kernel
    def f():
        return value, math.copysign(1, value)

    for value in (0.0, -0.0, 0, False, 1, True, 1.0, 0.0, -0.0):
        assert repr(f()) == repr(f.__wrapped__()), value


def test_a_nan_equals_itself(builds):
    @T.kernel
    def f():
        return value

    for _ in range(3):
        value = float("nan")
        assert math.isnan(f())
    assert len(builds) == 1


def test_a_hidden_int_that_outgrows_64_bits_is_a_constant_again():
    @T.kernel
    def f(x):
        return x + big % 7

    for big in (1, 2, 3, 4, 10**30, 5):
        assert f(1) == 1 + big % 7


def test_items_of_dicts_and_lists(builds):
    config = {"rates": [1, {"deep": 0}], "unread": object()}

    @T.kernel
    def f(x):
        return x * config["rates"][-1]["deep"]

    for n in range(8):
        config["rates"].append({"deep": n})
        assert f(2) == 2 * n
    assert len(builds) == 3
    config["rates"].clear()
    with pytest.raises(CompileError, match="out of range"):
        f(2)


@pytest.mark.parametrize("kind", [list, tuple])
def test_a_sequence_with_a_run_time_index(kind, builds):
    @T.kernel
    def f(x, i):
        return x * weights[i]

    x = np.float32(1 / 3)
    for n in range(8):
        weights = kind([0.1, n + 0.1, 0.3])
        assert f(x, 1) == x * weights[1]
    assert len(builds) == 3
    weights = kind([0.0, 0.0, 0.0, 3.0])
    assert f(x, 3) == 1


def test_a_long_list_that_is_changed_in_place():
    rows = [[0] * 50, [1] * 50]

    @T.kernel
    def f(i, j):
        return rows[i][j]

    for n in range(4):
        rows[1][49] = n
        assert f(1, 49) == n


def test_a_numpy_table_is_passed_in(builds):
    table = np.arange(6, dtype=np.int16).reshape(2, 3)

    @T.kernel
    def f(i):
        return table[i, 2] + table[0][1] * table.shape[1]

    for n in range(5):
        table[:] += n
        assert f(1) == f.__wrapped__(1)
    table = table + 1
    assert f(1) == f.__wrapped__(1)
    assert len(builds) == 1
    for table in (np.ones((3, 4)), np.arange(12).reshape(3, 4).T, np.arange(40)[::2].reshape(4, 5)):
        assert f(1) == f.__wrapped__(1), table


def test_tables_of_many_lengths(builds):
    @T.kernel
    def f():
        total = 0
        for x in table:
            total += x
        return total

    for n in range(1, 9):
        table = np.arange(n)
        assert f() == table.sum()
    assert len(builds) == 3


def test_a_large_table():
    table = np.arange(100_000)

    @T.kernel
    def f(i):
        return table[i]

    table[70_000] = -1
    assert (f(5), f(70_000)) == (5, -1)
    with pytest.raises(IndexError):
        f(100_000)


@pytest.mark.parametrize("size", [4, 4000])
def test_a_table_cannot_be_written(size):
    table = np.zeros(size)

    @T.kernel
    def f():
        table[0] = 1

    with pytest.raises(CompileError, match="from outside"):
        f()
    assert not table.any()


def test_a_table_that_is_also_an_argument():
    table = np.zeros(3)

    @T.kernel
    def passed_in(x):
        x[0] += 5
        return table[0]

    @T.kernel
    def compiled_in(x):
        x[2] += 5
        return table[-1]

    assert (passed_in(np.zeros(3)), passed_in(table), passed_in(table)) == (0, 5, 10)
    assert compiled_in(np.zeros(3)) == 0
    table[2] = 7
    assert compiled_in(np.zeros(3)) == 7
    with pytest.raises(CompileError, match="argument 1, which shares memory with an array"):
        compiled_in(table[:])


def test_a_redefined_helper():
    @T.kernel
    def f(x):
        return helper(x)

    @T.kernel
    def helper(x):
        return x + 1

    assert f(5) == 6

    @T.kernel
    def helper(x):  # noqa: F811
        return x * 2

    assert f(5) == 10


def test_a_hidden_number_reaches_helpers_recursion_lambdas_and_parallel_loops(builds):
    @T.kernel
    def power(n):
        if n == 0:
            return 1
        return base * power(n - 1)

    @T.kernel
    def apply(g, x):
        return g(x)

    @T.kernel
    def f(out):
        for i in T.parallel(len(out)):
            out[i] = apply(power, i) + apply(lambda v: v * base, 100)

    out = np.zeros(4, np.int64)
    for base in range(2, 8):
        f(out)
        assert list(out) == [base**i + 100 * base for i in range(4)]
    assert len(builds) == 3
    assert len(f.ir(out).ops.first.args) == 1


def test_kernels_as_arguments_keep_their_own_names_current(builds):
    @T.kernel
    def apply(g, x):
        return g(x)

    @T.kernel
    def add(x):
        return x + a

    @T.kernel
    def times(x):
        return x * b

    for a, b in [(1, 2), (1, 2), (1, 3), (4, 3), (5, 6), (7, 8), (9, 10), (11, 12)]:
        assert (apply(add, 10), apply(times, 10)) == (10 + a, 10 * b)
    count = len(builds)
    a, b = 13, 14
    assert (apply(add, 10), apply(times, 10), len(builds)) == (23, 140, count)


def test_a_name_that_only_one_type_of_argument_reads():
    @T.kernel
    def f(x):
        return one if x.ndim == 1 else two

    one, two = 1, 2
    assert (f(np.ones(1)), f(np.ones((1, 1)))) == (1, 2)
    two = 3
    assert (f(np.ones(1)), f(np.ones((1, 1)))) == (1, 3)


def test_a_number_that_must_be_a_constant_is_compiled_again_while_others_are_hidden(builds):
    @T.kernel
    def f(x):
        return x[::step][1] * scale

    x, step = np.arange(100), 1
    for n in range(1, 6):
        step, scale = n, 10 * n
        assert f(x) == step * scale
    count = len(builds)
    for scale in range(5):
        assert f(x) == step * scale
    assert len(builds) == count


def test_a_power_of_a_changing_int_goes_on_being_exact():
    @T.kernel
    def f():
        return 2**-bits

    @T.kernel
    def g():
        count = 20 * bits
        return (1 << count) % 1000

    for bits in range(1, 7):
        assert (f(), g()) == (2**-bits, (1 << 20 * bits) % 1000)


def test_going_back_compiles_nothing_and_old_versions_are_dropped(builds):
    @T.kernel
    def f():
        return len(name)

    for name in ("a", "bb") * 3:
        assert f() == len(name)
    assert len(builds) == 2
    for n in range(MAX_VERSIONS + 3):
        name = "c" * n
        assert f() == n
    gc.collect()
    assert sum(made.module() is not None for made in builds) == MAX_VERSIONS


def test_objects_that_become_one_or_two():
    @T.kernel
    def f():
        return a is b, a.dt, b.dt

    one, other = Settings(1.0), Settings(1.0)
    for a, b in [(one, one), (one, other), (other, other), (one, Settings(2.0))]:
        assert f() == (a is b, a.dt, b.dt)


def test_a_named_tuple_of_numbers_and_arrays(builds):
    Parameters = namedtuple("Parameters", "scale table")

    @T.kernel
    def f(i):
        scale, table = parameters
        return scale * table[i] + parameters.scale

    for n in range(5):
        parameters = Parameters(n, np.arange(3) + n)
        assert f(2) == n * (2 + n) + n
    assert len(builds) == 3


def test_an_object_that_is_returned_is_the_current_one():
    @T.kernel
    def f():
        return thing

    for thing in ([1], [1], Settings(), Settings(), np.ones(2), np.ones(2)):
        assert f() is thing


def test_an_object_whose_content_cannot_be_checked_is_refused():
    class Table:
        def __len__(self):
            return 2

        def __getitem__(self, i):
            return RATE

    table, endless = Table(), []
    endless.append(endless)

    @T.kernel
    def f(i):
        return table[i]

    with pytest.raises(CompileError, match=r"cannot use a Table as a whole.*__getitem__"):
        f(0)
    table = endless
    with pytest.raises(CompileError, match="a list that contains itself"):
        f(0)


def test_a_property_that_changes_as_it_is_read_is_refused():
    draws = iter(range(100))
    dice = type("Dice", (), {"roll": property(lambda self: next(draws))})()
    with pytest.raises(CompileError, match="the property roll, which changes each time"):
        kernel_of("", "dice.roll + dice.roll", dice=dice)()


def test_a_property_must_not_depend_on_what_the_kernel_writes():
    class Simulation:
        energy = property(lambda self: float(self.u.sum()))
        spacing = property(lambda self: 6 / len(self.u))

    sim = Simulation()
    sim.u = np.ones(3)
    step = kernel_of("u", "u[0] += 1\nreturn sim.energy", sim=sim)
    assert step(np.zeros(3)) == 3
    with pytest.raises(CompileError, match="shares memory"):
        step(sim.u)
    assert kernel_of("u", "u[0] += 1\nreturn sim.spacing", sim=sim)(sim.u) == 2


def test_a_mask_that_keeps_changing_still_masks():
    settings = SimpleNamespace()
    lcg = kernel_of("x", "(x * 6364136223846793005 + 1) & settings.mask", settings=settings)
    for bits in (8, 16, 32, 48):
        settings.mask = 2**bits - 1
        assert lcg(12345) == lcg.__wrapped__(12345)


def test_a_large_table_is_never_copied():
    table = np.broadcast_to(1.5, (10**6, 10**6))
    assert kernel_of("i", "table[i, i]", table=table)(7) == 1.5


@pytest.mark.parametrize(
    "body", ["return w.sum()", "return np.zeros_like(w)", "x[:3] = w\nreturn x[1]"]
)
def test_a_small_table_is_an_array(body):
    assert_as_in_python("x", body, [np.zeros(5)], w=np.array([0.25, 0.5, 0.25]))


def test_a_property_that_raises():
    class Clock:
        error = None

        @property
        def tick(self):
            if self.error:
                raise self.error
            return 1

    clock = Clock()

    @T.kernel
    def f():
        return clock.tick

    assert f() == 1
    clock.error = KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt):
        f()
    clock.error = OSError("unplugged")
    with pytest.raises(OSError, match="unplugged"):
        f()


def test_more_guards_than_the_stack_has_room_for():
    things = tuple(Settings(float(n)) for n in range(200))

    @T.kernel
    def f():
        return things[150].dt

    assert (f(), f()) == (150, 150)
    things[150].dt = -1.0
    assert f() == -1


def test_a_call_leaks_no_reference_and_adds_no_frame():
    settings, x = Settings(1.5), np.ones(2)

    @T.kernel
    def f(x, k=1):
        return x[0] * settings.dt * k

    f(x)
    before = [sys.getrefcount(thing) for thing in (settings, settings.dt, x)]
    for _ in range(100):
        f(x), f(x, 1), f(x, k=1)
    assert [sys.getrefcount(thing) for thing in (settings, settings.dt, x)] == before
    frames = []
    sys.setprofile(lambda frame, event, _: event == "call" and frames.append(frame))
    f(x, 1)
    sys.setprofile(None)
    assert not frames


def test_a_kernel_that_has_run_is_collected():
    @T.kernel
    def f():
        return RATE

    f()
    reference = weakref.ref(f)
    del f
    gc.collect()
    assert reference() is None


def test_a_strided_table_in_a_kernel_that_needs_compact_arrays():
    table = np.arange(8.0)[::2]

    @T.kernel
    def f(out):
        out[0] = table[1]
        T.vstore(out, 0, T.vload(out, 0, 2))

    f(out := np.zeros(2))
    assert out[0] == 2


def test_threads_compile_once_and_see_values_that_were_current(builds):
    state, wrong = SimpleNamespace(n=0), []

    @T.kernel
    def f():
        return state.n

    def read():
        for _ in range(300):
            before, got, after = state.n, f(), state.n
            if not before <= got <= after:
                wrong.append((before, got, after))

    threads = [threading.Thread(target=read) for _ in range(6)]
    for thread in threads:
        thread.start()
    while any(thread.is_alive() for thread in threads):
        state.n += 1
    assert not wrong
    assert len(builds) <= 3
