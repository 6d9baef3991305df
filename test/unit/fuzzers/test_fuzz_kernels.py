"""Random kernels give what CPython gives, and the fuzzer would notice if they did not."""

import ast
import os
import signal
from collections import Counter

import pytest
from fuzz.kernels import campaign
from fuzz.kernels.campaign import report, search
from fuzz.kernels.check import COMPARED
from fuzz.kernels.generator import generate


@pytest.mark.parametrize(
    "seeds", [range(80), pytest.param(range(80, 560), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_kernels_agree_with_cpython(seeds):
    results = list(search(seeds))
    if failed := [result for result in results if result.failure]:
        kinds = "".join(f"seed {result.seed}: {result.failure.kind}\n" for result in failed)
        pytest.fail(kinds + report(failed[0].seed, failed[0].failure), pytrace=False)
    verdicts = sum((result.verdicts for result in results), Counter())
    compared = sum(count for verdict, count in verdicts.items() if verdict.startswith(COMPARED))
    assert len(results) == len(seeds)
    assert compared > 0.85 * verdicts.total(), verdicts


def test_a_seed_gives_one_case(python):
    script = "from fuzz.kernels.generator import generate\n"
    script += "print(*(generate(seed).script() for seed in range(30)))"
    folder = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    assert python(script, cwd=folder) == " ".join(generate(s).script() for s in range(30)) + "\n"


@pytest.mark.slow
def test_every_construct_is_generated():
    nodes = {*ast.operator.__subclasses__(), *ast.cmpop.__subclasses__()} - {ast.MatMult}
    nodes |= {*ast.unaryop.__subclasses__(), *ast.boolop.__subclasses__()}
    nodes |= {ast.While, ast.Break, ast.Continue, ast.IfExp, ast.Lambda, ast.GeneratorExp}
    nodes |= {ast.Assert, ast.Raise, ast.Slice, ast.keyword, ast.Nonlocal}
    words = {"T.parallel", "T.vectorized", "enumerate", "zip", "reversed", "as_strided", ".copy()"}
    words |= {
        "np.sum",
        "np.clip",
        "math.exp",
        "TABLE",
        "settings",
        "helper",
        "np.bool",
        "np.float16",
    }
    words |= {f"np.{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
    for seed in range(3000):
        script = generate(seed).script().partition("import frontend as T")[2]
        nodes -= {type(node) for node in ast.walk(ast.parse(script))}
        words = {word for word in words if word not in script}
        if not nodes and not words:
            break
    assert not nodes | words


def test_a_crash_is_reported_with_its_seed(monkeypatch):
    def crash_on_seed_3(case):
        if case.seed == 3:
            os.kill(os.getpid(), signal.SIGKILL)
        return Counter(), None

    monkeypatch.setattr(campaign, "check", crash_on_seed_3)
    (result,) = [result for result in search(range(5)) if result.failure]
    assert (result.seed, *result.failure[:2]) == (3, "a crash", "the process died of SIGKILL")
