"""The kernel fuzzer finds bugs planted in the front end, the passes and the calling path."""

import runpy

import pytest
from fuzz.isolation import in_child
from fuzz.kernels.campaign import report, search
from fuzz.kernels.generator import families, family_of

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.expr import apply
from xdsl_tir.frontend.kernels import program
from xdsl_tir.frontend.values import comparisons, integers, operators, promotion, views
from xdsl_tir.frontend.values.promotion import Type
from xdsl_tir.passes.analysis import ownership
from xdsl_tir.passes.loops.parallel import plans
from xdsl_tir.runtime.calling import guards

pytestmark = pytest.mark.slow

BUDGET = 400
"""How many kernels of one family may be checked before a bug shows."""


def python_ints_wrap(monkeypatch):
    monkeypatch.setattr(integers, "require_unless_masked", lambda *_: None)


def an_int_is_cut_to_a_narrow_type(monkeypatch):
    monkeypatch.setattr(promotion, "require_in_range", lambda *_: None)


def dividing_by_zero_gives_zero(monkeypatch):
    monkeypatch.setattr(integers, "_require_divisor", lambda *_: None)


def a_joined_int_wraps(monkeypatch):
    monkeypatch.setattr(Type, "never_wraps", Type.is_python_int)


def mixed_signs_compare_as_unsigned(monkeypatch):
    def unsigned(test, a, b, common):
        return test(*(promotion.materialise(x).cast(comparisons.ui64) for x in (a, b)))

    monkeypatch.setattr(comparisons, "_signed_with_unsigned", unsigned)


def a_float_remainder_truncates(monkeypatch):
    divmod = operators._float_divmod
    monkeypatch.setattr(
        operators, "_float_divmod", lambda a, b: (divmod(a, b)[0], apply(tir.ModOp, a, b))
    )


def every_product_fuses(monkeypatch):
    monkeypatch.setattr(program, "mark_strict_products", lambda *_: None)


def a_slice_is_a_copy(monkeypatch):
    load = views.load

    def copied(array, given):
        item = load(array, given)
        return views.copy_of(item) if views.has_slice(given) else item

    monkeypatch.setattr(views, "load", copied)


def an_assignment_ignores_overlap(monkeypatch):
    assign = views.assign

    def in_place(array, value):
        with pytest.MonkeyPatch.context() as inner:
            inner.setattr(views, "copy_of", lambda source: source)
            assign(array, value)

    monkeypatch.setattr(views, "assign", in_place)


def iterations_never_meet(monkeypatch):
    monkeypatch.setattr(plans, "_never_meet", lambda *_, **__: True)


def a_moved_buffer_is_freed(monkeypatch):
    monkeypatch.setattr(ownership, "_not_moved", lambda buffers, transfers: list(buffers))


def outside_names_go_stale(monkeypatch):
    create = guards.GuardedFunction.__init__

    def unguarded(self, function, count, _, *rest):
        create(self, function, count, (), *rest)

    monkeypatch.setattr(guards.GuardedFunction, "__init__", unguarded)


BUGS = {
    python_ints_wrap: families.formula,
    an_int_is_cut_to_a_narrow_type: families.formula,
    dividing_by_zero_gives_zero: families.formula,
    a_joined_int_wraps: families.accumulation,
    mixed_signs_compare_as_unsigned: families.branches,
    a_float_remainder_truncates: families.formula,
    every_product_fuses: families.formula,
    a_slice_is_a_copy: families.whole_arrays,
    an_assignment_ignores_overlap: families.whole_arrays,
    iterations_never_meet: families.parallel_loop,
    a_moved_buffer_is_freed: families.whole_arrays,
    outside_names_go_stale: families.formula,
}
"""Each, and the family of kernels in which to look for it."""


def first_failure(family):
    seeds = [seed for seed in range(30 * BUDGET) if family_of(seed) is family][:BUDGET]
    return next((result for result in search(seeds) if result.failure), None)


@pytest.mark.parametrize("plant", BUGS, ids=lambda plant: plant.__name__)
def test_a_planted_bug_is_found(plant):
    with pytest.MonkeyPatch.context() as monkeypatch:
        plant(monkeypatch)
        found = first_failure(BUGS[plant])
    assert found
    assert not found.failure.kind.startswith(("an internal", "refused")), found.failure
    (again,) = search([found.seed])
    assert not again.failure


def test_a_failure_is_shrunk_to_a_script_that_shows_it(tmp_path):
    script = tmp_path / "failure.py"

    def run():
        try:
            runpy.run_path(str(script))
        except ZeroDivisionError:
            return "raised"
        return "returned"

    with pytest.MonkeyPatch.context() as monkeypatch:
        dividing_by_zero_gives_zero(monkeypatch)
        found = first_failure(families.formula)
        script.write_text(text := report(found.seed, found.failure))
        assert in_child(run, 60) == "returned"
    assert in_child(run, 60) == "raised"
    assert text.startswith(f"# Seed {found.seed}, a value where CPython raises ZeroDivisionError")
    assert len(text.partition("@T.kernel")[2]) < 120, text
