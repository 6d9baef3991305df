"""The loop passes keep the meaning of random nests, and the fuzzer would notice if they did not."""

import pytest
from fuzz.campaign import report, search
from fuzz.check import check
from fuzz.engines import engines_for
from fuzz.generator.nests import FAMILIES, family_of, generate_nest, write_kernel

from xdsl_tir.dialects.parsing import make_context
from xdsl_tir.lowering.pipeline import TirPipeline
from xdsl_tir.passes.analysis import dependence
from xdsl_tir.passes.cleanup.inlining import InlineCalls
from xdsl_tir.passes.cpu.constant_layouts import PermuteConstants
from xdsl_tir.passes.cpu.contractions import matching
from xdsl_tir.passes.cpu.windows import JamWindows
from xdsl_tir.passes.loops import divisions, fusion, partition, producers
from xdsl_tir.passes.loops.fills import SkipClearing
from xdsl_tir.passes.loops.loop_pass import LoopPass
from xdsl_tir.passes.utils.marks import UNINITIALIZED
from xdsl_tir.passes.utils.widener import Widener


@pytest.mark.slow
def test_engines_agree_on_nests():
    found = search(range(len(FAMILIES)), generate=generate_nest)
    reports = [report(program, failure) for program, failure in found if failure]
    assert not reports, "\n".join(reports)


def test_a_seed_gives_one_kernel():
    assert write_kernel(7).source() == write_kernel(7).source()
    assert generate_nest(7).calls == generate_nest(7).calls


@pytest.mark.slow
def test_every_loop_pass_transforms_some_nest(monkeypatch):
    steps = [step for step in TirPipeline().passes() if isinstance(step, LoopPass)]
    idle = {type(step) for step in steps} - {SkipClearing}  # It only leaves a mark.
    idle -= {JamWindows, PermuteConstants}  # `test_fuzz_tensors.py` has the networks for these.

    def watched(transform):
        def run(step, function, **given):
            if changed := transform(step, function, **given):
                idle.discard(type(step))
            return changed

        return run

    for kind in idle:
        monkeypatch.setattr(kind, "transform", watched(kind.transform))
    unseen = {"tir.dot_add", "tir.permute", "tir.masked_load", "tir.masked_store", UNINITIALIZED}
    for program in map(generate_nest, range(300)):
        for step in engines_for(program)[0].passes:
            step.apply(make_context(), program.module)
        unseen -= {name for op in program.module.walk() for name in (op.name, *op.attributes)}
        if not idle and not unseen:
            break
    assert not idle | unseen


def test_calls_in_a_nest_are_inlined():
    seed = next(seed for seed in range(300) if "= blend(" in write_kernel(seed).source())
    module = generate_nest(seed).module
    assert any(op.name == "func.call" for op in module.walk())
    InlineCalls().apply(make_context(), module)
    assert not any(op.name == "func.call" for op in module.walk())


def a_distance_of_one_is_no_dependence(monkeypatch):
    is_positive = dependence._is_positive
    monkeypatch.setattr(dependence, "_is_positive", lambda form: is_positive(form + 1))


def fusion_ignores_what_is_read_ahead(monkeypatch):
    monkeypatch.setattr(fusion, "never_meet", lambda *_: True)


def a_producers_inputs_never_change(monkeypatch):
    monkeypatch.setattr(producers, "is_written", lambda *_: False)


def a_rest_may_be_a_whole_unit(monkeypatch):
    def lenient(ranges, dividend, divisor):
        whole, rest = divisions._divide_terms(dividend, divisor)
        if ranges.proves(rest, -rest + divisor):
            return divisions._Decomposition(divisor, whole, rest)
        return None

    monkeypatch.setattr(divisions, "_decompose", lenient)


def an_interior_is_one_too_long(monkeypatch):
    outcomes = partition._outcomes

    def lenient(op, excess):
        return [(outcome, goal + 1) for outcome, goal in outcomes(op, excess)]

    monkeypatch.setattr(partition, "_outcomes", lenient)


def a_branch_forgets_the_outer_mask(monkeypatch):
    monkeypatch.setattr(Widener, "among_active", lambda self, cond: cond)


def a_contraction_ignores_its_own_stores(monkeypatch):
    monkeypatch.setattr(matching, "is_written", lambda *_: False)


BUGS = {
    a_distance_of_one_is_no_dependence: "near_miss",
    fusion_ignores_what_is_read_ahead: "neighbours",
    a_producers_inputs_never_change: "through_a_buffer",
    a_rest_may_be_a_whole_unit: "reshape",
    an_interior_is_one_too_long: "stencil",
    a_branch_forgets_the_outer_mask: "guarded_map",
    a_contraction_ignores_its_own_stores: "contraction",
}
"""Each, and the family of nests in which to look for it."""


@pytest.mark.slow
@pytest.mark.parametrize("plant", BUGS, ids=lambda plant: plant.__name__)
def test_a_planted_bug_is_found(plant):
    seeds = (seed for seed in range(8000) if family_of(seed).__name__ == BUGS[plant])
    with pytest.MonkeyPatch.context() as monkeypatch:
        plant(monkeypatch)
        checked = ((x, check(x, engines_for(x)[:1])) for x in map(generate_nest, seeds))
        program, failure = next(found for found in checked if found[1])
    assert failure.kind == "a difference"
    assert not check(program, [failure.engine])
