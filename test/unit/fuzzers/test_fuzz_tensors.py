"""The array passes keep the meaning of random programs, and the fuzzer would notice if not."""

import pytest
from fuzz.campaign import report, search
from fuzz.check import check
from fuzz.engines import Engine, FillUninitialized
from fuzz.generator.tensors import generate_tensors

from xdsl_tir.compiler.verdicts import RemarkCollector
from xdsl_tir.dialects import tir
from xdsl_tir.dialects.parsing import make_context
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.lowering.pipeline import TirPipeline
from xdsl_tir.passes.analysis.structure import fingerprint
from xdsl_tir.passes.arrays.bufferize import (
    Bufferize,
    clearing,
    destinations,
    plan,
    snapshots,
    uses,
)
from xdsl_tir.passes.manager.running import run_passes

BUFFERIZED = Engine((Bufferize(), FillUninitialized()))


def test_bufferization_keeps_the_meaning():
    assert not any(check(generate_tensors(seed), [BUFFERIZED]) for seed in range(8))


@pytest.mark.slow
def test_engines_agree_on_tensors():
    found = search(range(8, 16), generate=generate_tensors)
    reports = [report(program, failure) for program, failure in found if failure]
    assert not reports, "\n".join(reports)


def test_a_seed_gives_one_program():
    one, other = generate_tensors(7), generate_tensors(7)
    assert (to_text(one.module), one.calls) == (to_text(other.module), other.calls)


def test_every_op_on_tensors_is_generated():
    seen = {type(op) for seed in range(30) for op in generate_tensors(seed).module.walk()}
    assert seen >= set(tir.FAMILIES[tir.tensors])


@pytest.mark.slow
def test_every_array_pass_transforms_some_network():
    steps = TirPipeline().stages()["arrays"]
    idle = {step.name for step in steps}
    for program in map(generate_tensors, range(0, 600, 3)):
        for step in steps:
            before = fingerprint(program.module)
            step.apply(make_context(), program.module)
            if fingerprint(program.module) != before:
                idle.discard(step.name)
        if not idle:
            break
    assert not idle


@pytest.mark.slow
def test_networks_reach_the_passes_for_weights_and_windows():
    *stages, _ = TirPipeline(target="llvm -mcpu=x86-64-v3").stages().values()
    unseen = {"permute-constants", "jam-windows"}
    for program in map(generate_tensors, range(0, 600, 3)):
        with (collector := RemarkCollector()).collecting():
            run_passes([step for stage in stages for step in stage], make_context(), program.module)
        unseen -= {remark.pass_name for remark in collector.remarks() if remark.applied}
        if not unseen:
            break
    assert not unseen


def a_loop_runs_once(monkeypatch):
    monkeypatch.setattr(uses, "_RUN_ONE_REGION_ONCE", object)


def no_block_follows_another(monkeypatch):
    monkeypatch.setattr(uses.Uses, "_is_live_after", lambda *_: False)


def a_reshape_has_its_own_elements(monkeypatch):
    monkeypatch.setattr(uses.Uses, "root", lambda self, tensor: tensor)


def nothing_is_pinned(monkeypatch):
    monkeypatch.setattr(plan._Planner, "_find_pins", lambda self: {})


def every_read_is_in_step(monkeypatch):
    monkeypatch.setattr(destinations, "_loads_at", lambda *_: True)


def a_part_may_read_anywhere(monkeypatch):
    monkeypatch.setattr(destinations, "_reads_only_its_target", lambda *_: True)


def a_memref_never_changes(monkeypatch):
    monkeypatch.setattr(snapshots.Snapshots, "hazards", lambda *_: [])


def any_tile_fills_its_step(monkeypatch):
    monkeypatch.setattr(clearing, "_is_minimum", lambda *_: True)


BUGS = [
    a_loop_runs_once,
    no_block_follows_another,
    a_reshape_has_its_own_elements,
    nothing_is_pinned,
    every_read_is_in_step,
    a_part_may_read_anywhere,
    a_memref_never_changes,
    any_tile_fills_its_step,
]


@pytest.mark.slow
@pytest.mark.parametrize("plant", BUGS, ids=lambda plant: plant.__name__)
def test_a_planted_bug_is_found(plant):
    with pytest.MonkeyPatch.context() as monkeypatch:
        plant(monkeypatch)
        programs = (generate_tensors(seed) for seed in range(200) if seed % 3)
        program, failure = next((x, f) for x in programs if (f := check(x, [BUFFERIZED])))
    assert failure.kind == "a difference"
    assert not check(program, [BUFFERIZED])
