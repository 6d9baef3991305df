"""The fuzzer's launches have just one meaning, and the engines agree on it."""

import pytest
from fuzz.campaign import report, search
from fuzz.check import check, reference
from fuzz.engines import STOCK_PASSES, Engine, Reparse
from fuzz.generator import generate_launch
from fuzz.outcome import difference

from xdsl_tir.runtime.interpreter import launches, threads

SEEDS = range(13, 200, 16)


@pytest.mark.slow
def test_engines_agree_on_launches():
    outcomes = search(SEEDS, generate=generate_launch)
    reports = [report(program, failure) for program, failure in outcomes if failure]
    assert not reports, "\n".join(reports)


def test_xdsls_passes_keep_the_meaning_of_launches():
    engine = Engine((Reparse(), *STOCK_PASSES))
    assert not any(check(generate_launch(seed), [engine]) for seed in SEEDS)


def test_the_order_of_threads_makes_no_difference(monkeypatch):
    programs = [generate_launch(seed) for seed in SEEDS]
    forwards = list(map(reference, programs))
    monkeypatch.setattr(launches, "run_together", lambda each: threads.run_together(each[::-1]))
    for program, wanted in zip(programs, forwards, strict=True):
        for pair in zip(reference(program), wanted, strict=True):
            assert not difference(program, *pair), program.seed


def test_every_way_for_threads_to_meet_is_generated():
    missing = {"tir.tvm_thread_allreduce", "tir.tvm_warp_activemask", "memref.atomic_rmw"}
    missing |= {f"tir.tvm_warp_shuffle{suffix}" for suffix in ("", "_up", "_down")}
    missing |= {'"warp"', '"shared"', '"global"', "scf.if", "scf.for", "scf.while", "memref.alloca"}
    for seed in range(200):
        for op in generate_launch(seed).module.walk():
            missing -= {op.name, str(op.properties.get("scope"))}
        if not missing:
            break
    assert not missing
