"""What the passes say of each loop, and the rule that every pass which changes loops says it."""

import re
from collections import Counter
from contextlib import contextmanager
from functools import cache

import numpy as np
import pytest
from written import kernel_of

from xdsl_tir import frontend as T
from xdsl_tir.compiler.verdicts import RemarkCollector
from xdsl_tir.dialects.parsing import make_context
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.lowering.pipeline import TirPipeline
from xdsl_tir.passes.analysis.nests import kind_of
from xdsl_tir.passes.analysis.structure import LOOPS
from xdsl_tir.passes.manager.running import instrumented, run_passes
from xdsl_tir.passes.utils import remarks

CPU, GPU = "llvm -mcpu=x86-64-v3", "cuda -arch=sm_90"

ARGUMENTS = {
    **dict.fromkeys("xy", np.ones(9, np.float32)),
    **dict.fromkeys("abc", np.ones((9, 9), np.float32)),
    "n": np.ones(9, np.int64),
    "d": np.ones(9),
    "u": np.ones(9, np.uint8),
}

EACH = "for i in range(len(x)):\n"
ROWS = "for i in range(len(a)):\n for j in range(a.shape[1]):\n"
LAUNCH = """for g in T.thread_binding(len(x), "blockIdx.x"):
 for t in T.thread_binding(32, "threadIdx.x"):\n"""


@T.kernel
def fill(v):
    for j in range(len(v)):
        v[j] = 1


@T.kernel
def dot(p, q):
    s = np.float32(0)
    for k in range(len(p)):
        s += p[k] * q[k]
    return s


# Each case has a body, and all its remarks but those on removed checks, as `line: pattern`.
CASES = {
    "plain": (EACH + " y[i] = x[i]", ["1: vectorized: 8 lanes, 4 vectors at a time"]),
    "threads": (
        "for t in range(3):\n for i in range(len(x)):\n  x[i] *= t",
        ["2: threaded: whenever it has enough work", "2: vectorized: *"],
    ),
    "recurrence": (
        "for i in range(1, len(x)):\n x[i] += x[i-1]",
        ["1: not vectorized: x[i] depends on x[i - 1]"],
    ),
    "reversed": (
        "for i in range(8, 0, -1):\n x[i - 1] = x[i]",
        ["1: not vectorized: x[i - 1] depends on x[i]"],
    ),
    "read ahead": (
        "for i in range(len(x) - 1):\n x[i] = x[i + 1]",
        ["1: not vectorized: x[i] overwrites * reads as x[i + 1] (left to LLVM)"],
    ),
    "never meet": (
        "for i in range(50):\n x[i + 50] = x[i]",
        ["1: not vectorized: x[i + 50] and x[i] may be the same element *"],
    ),
    "ordered sum": (
        f"s = 0.0\n{EACH} s += x[i]\nreturn s",
        ["2: not vectorized: s is a float sum that keeps its order; T.sum * allow vectors"],
    ),
    "checked sum": (
        f"t = 0\n{EACH} t += int(n[i])\nreturn t",
        ["2: not vectorized: t is a Python int, which is checked for overflow *"],
    ),
    "wrapping sum": (f"t = np.int64(0)\n{EACH} t += n[i]\nreturn t", ["2: vectorized: *"]),
    "early exit": (
        "for i in T.parallel(9):\n if d[0] > i: break\n d[0] += 1",
        [
            "1: warning not threaded: it may end early, by break or return",
            "1: not vectorized: it is a while loop or may end early*",
        ],
    ),
    "after a print": (f"print(1)\n{EACH} y[i] = x[i]", ["2: vectorized: *"]),
    "overlap": (
        f"v = x if len(y) > 3 else y\n{EACH} y[i] = v[i + 1]",
        ["2: not vectorized: y may overlap v (left to LLVM)"],
    ),
    "while": ("i = 0\nwhile i < len(x):\n x[i] = 0\n i += 1", ["2: vectorized: *"]),
    "downwards": (
        "for i in reversed(range(len(x))):\n y[i] = x[i]",
        ["1: reversed: *", "1: vectorized: *"],
    ),
    "flat": (
        "for i, j in np.ndindex(a.shape):\n a[i, j] = 0",
        ["1: split: into rows and columns*", "1: vectorized: *"],
    ),
    "factorisation": (
        "for i in range(len(a)):\n for j in range(i):\n  for k in range(j):\n"
        "   a[i, j] -= a[i, k] * a[j, k]",
        ["1: interchanged: * line 3", "1: blocked: 16 iterations add *", "1: tiled: *"],
    ),
    "elimination": (
        "for k in range(len(a)):\n for i in range(k + 1, len(a)):\n"
        "  for j in range(k + 1, len(a)):\n   a[i, j] -= a[i, k] * a[k, j]",
        ["1: blocked: 16 iterations update *", "1: tiled: *"],
    ),
    "few": ("for i in range(3):\n x[i] = 0", ["1: not vectorized: 3 iterations are too few *"]),
    "cost": (
        EACH + " d[i] = math.fmod(d[i], 3)",
        ["1: not vectorized: * fmod on float64 runs one *"],
    ),
    "dead": (EACH + " z = i", ["1: removed: *"]),
    "histogram": (
        "for i in T.parallel(len(n)):\n x[n[i]] += 1",
        [
            "1: threaded: each chunk of iterations has its own x; *",
            "1: bounds checks not removed: the loop checks x[n[i]]",
            "1: not vectorized: x[n[i]] may be the same element in two iterations *",
        ],
    ),
    "parallel recurrence": (
        "for i in T.parallel(1, len(x)):\n x[i] = x[i - 1]",
        ["1: warning not threaded: x[i] depends on x[i - 1]", "1: not vectorized: x[i] dep*"],
    ),
    "product": (ROWS + "  for k in range(64):\n   c[i, j] += a[i, k] * b[k, j]", ["1: tiled: *"]),
    "product in place": (
        ROWS + "  for k in range(64):\n   a[i, j] += a[i, k] * b[k, j]",
        ["3: not tiled: a[i, j] and a[i, k] may be the same *", "3: not vectorized: *"],
    ),
    "fusion": (
        f"{EACH} y[i] = x[i]\nreturn T.sum(y[i] for i in range(len(x)))",
        ["1: fused: into the loop at line 4", "3: vectorized: *"],
    ),
    "producer": (
        f"t = np.zeros(len(x))\n{EACH} t[i] = i\n{EACH} y[i] = t[i]",
        ["2: fused: into the code that reads t, *", "4: vectorized: *"],
    ),
    "columns": (
        ROWS + "  y[i] += a[j, i]",
        ["1: interchanged: * line 3", "1: unrolled and jammed: *", "2: vectorized: *"],
    ),
    "rows": (ROWS + "  y[i] += a[i, j]", ["2: vectorized: 16 rows are summed at a time*"]),
    "border": (EACH + " y[i] = x[max(i - 1, 0)]", ["1: peeled: *", "1: vectorized: *"]),
    "division": (
        "for i in range(64, 64 * 64):\n a[i // 64, i % 64] = 0",
        ["1: split: into rows of 64*", "1: vectorized: *"],
    ),
    "short rows": (
        "t = np.zeros((7, 7))\nfor i in range(7):\n for j in range(7):\n  t[i, j] += 1\nreturn t",
        ["2: collapsed: 2 loops run as one of 49 iterations", "3: vectorized: *"],
    ),
    "argmax": (
        "at = 0\n" + EACH + " if x[i] > x[at]:\n  at = i\nreturn at",
        ["2: vectorized: 8 lanes look for the first maximum"],
    ),
    "argmax of a column": (
        "at, top = 0, x[0]\n" + EACH + " if a[i, 0] > top:\n  at, top = i, a[i, 0]\nreturn at",
        ["2: not vectorized: * its search for a maximum, since a[i, 0] is not contiguous *"],
    ),
    "transpose": (ROWS + "  b[j, i] = a[i, j]", ["1: tiled: registers transpose a[i, j]"]),
    "transposed sum": (ROWS + "  b[i, j] += a[j, i]", ["1: tiled: *", "2: vectorized: *"]),
    "channels": (
        EACH + " for k in range(3):\n  a[i, k] *= x[i]",
        ["2: unrolled: its channels *", "2: vectorized: 8 lanes; only if a has 3 channels"],
    ),
    "nearest": (
        "for i in range(len(a)):\n best = np.inf\n for j in range(len(b)):\n  s = 0.0\n"
        "  for k in range(9):\n   s += abs(a[i, k] - b[j, k])\n"
        "  if s < best:\n   best, n[i] = s, j",
        ["1: packed: a[i, k] is transposed, 32 rows at a time", "1: vectorized: *"],
    ),
    "bytes": (
        "for i in range(len(u) - 1):\n y[i] = (int(u[i]) + int(u[i + 1])) // 2",
        ["1: narrowed: 64-bit ints have 16 bits", "1: vectorized: *"],
    ),
    "offset": (
        EACH + " x[i] = y[n[0] + i]",
        ["1: loads hoisted: n[0] is read once, before it", "1: vectorized: *"],
    ),
    "two calls": (
        "fill(x)\nfill(x[::2])",
        ["*: not vectorized in every call: * v[j] is not contiguous *"],
    ),
    "guarded": (
        "k = int(n[0])\nfor i in T.parallel(len(a) - k):\n for j in T.parallel(a.shape[1]):\n"
        "  a[i + k, j] = a[i, j]",
        [
            "2: threaded: it runs in order unless the sizes keep the iterations apart",
            "3: not threaded: a loop around it has the threads",
            "3: vectorized: *; only if the sizes keep the iterations apart",
        ],
    ),
    "shortest paths": (
        "for k in range(len(a)):\n for i in T.parallel(len(a)):\n  for j in range(len(a)):\n"
        "   a[i, j] = min(a[i, j], a[i, k] + a[k, j])",
        ["2: warning not threaded: a[i, j] and a[k, j] may be the same *", "3: not vectorized: *"],
    ),
    "parallel sum": (
        "s = 0.0\nfor i in T.parallel(len(a)):\n for j in T.parallel(a.shape[1]):\n"
        "  s += a[i, j]\nreturn s",
        [
            "2: threaded: each chunk of iterations has its own s",
            "3: not threaded: a loop around it has the threads",
            "3: vectorized: 8 lanes, 4 vectors at a time",
        ],
    ),
    "outer lanes": (
        "for i in T.vectorized(1, len(a)):\n for j in range(a.shape[1]):\n  a[i, j] = a[i - 1, j]",
        [
            "1: unrolled and jammed: *",
            "1: warning not vectorized: a[i, j] and a[i - 1, j] may be the same element *",
            "2: vectorized: *",
        ],
    ),
    "inner lanes": (
        "for i in T.vectorized(1, len(x)):\n x[i] = x[i - 1]",
        ["1: warning not vectorized: x[i] depends on x[i - 1]"],
    ),
    "rows in lanes": (
        "for i in T.vectorized(len(a)):\n for j in range(a.shape[1]):\n  y[i] += a[i, j]",
        ["2: vectorized: 16 rows are summed at a time*"],
    ),
    "slice": ("y[1:] = x[:-1]\n", ["1: vectorized: *"]),
    "shifted slice": (
        "x[1::3] = x[:3]\n",
        ["1: not vectorized in one of its loops: * is not contiguous *"],
    ),
    "row to a helper": (
        "for i in range(len(a)):\n y[i] = dot(a[i], x)",
        ["*: vectorized: 16 rows are summed at a time*", "1: vectorized: *"],
    ),
    "launch": (
        LAUNCH + "  for k in range(3):\n   T.tvm_storage_sync('shared')\n   a[g, t] += k",
        ["1: threaded: *", "1: vectorized: each warp runs as a vector of 32 lanes"],
    ),
    "on a GPU": (
        LAUNCH + "  for k in T.vectorized(4):\n   a[g, 4 * t + k] = 0",
        ["1: run on the GPU: * 32 threads *", "3: widened: * 4 lanes"],
    ),
}

PARTLY_VECTORS = {"histogram", "two calls", "shifted slice", "launch"}

UNREPORTED = {
    "guarded": "tile-contractions",
    "shortest paths": "partition-loops",
    "parallel sum": "partition-loops",
    "slice": "inline-producers",
}
"""The cases in which a pass changes only what the compiler has added, each with that pass."""

SILENT = {
    "They come before the survey of the user's loops": "normalize-to-core",
    "A loop that they erase gets the verdict `removed`": "tir-simplify hoist-invariants "
    "remove-dead-values remove-proved-checks",
    "The passes that transform the copies report on them": "inline-calls specialize-disjoint",
    "They only change how a loop is spelled": "normalize-loops simplify-clamps simplify-tensors",
    "They only prepare for the vectoriser, whose verdict tells": "narrow-sums raise-reductions",
    "It changes a sum's accuracy, and not its schedule": "split-long-sums",
    "They are steps of running any launch, on which the last step reports": "lower-allreduce "
    "sanitize-launches lower-fragments split-at-grid-barriers prepare-launches guard-kernels",
    "`passes/cpu/test_constant_factors.py` has their reports": "permute-constants jam-windows",
    "They only translate": "bufferize convert-tir-to-llvm convert-tir-to-nvvm",
    "No kernel has tensors, so `passes/arrays/test_networks.py` has their reports": "fold-weights "
    "fuse-tensors choose-layouts outline-nests",
}
"""The passes that change loops and report nothing, by the reason why they need not."""

LEAVE_LOOPS_ALONE = [
    "raise-to-tir",
    "apply-users-rules",
    "check-runnable",
    "fold-scales",
    "refuse-races",
    "fold-views",
    "find-running-sums",
    "skip-clearing",
    "pool-local-buffers",
    "place-buffers",
    "shorten-math",
    "lower-device-ops",
    "lower-tvm-builtin",
    "lower-intrin",
    "make-entry-points",
    "set-target",
]


def target_of(name):
    return GPU if "GPU" in name else CPU


def module_of(name):
    body = CASES[name][0]
    used = [x for x in ARGUMENTS if re.search(rf"\b{x}\b", body)]
    return kernel_of(", ".join(used), body, fill=fill, dot=dot).ir(*(ARGUMENTS[x] for x in used))


def shape_of_loops(module):
    return [(op.name, kind_of(op) == "parallel") for op in module.walk() if isinstance(op, LOOPS)]


def schedule(module, target):
    *stages, _ = TirPipeline(target=target).stages().values()
    run_passes([step for stage in stages for step in stage], make_context(), module)
    return module


@cache
def compiled(name):
    """A case's remarks, its scheduled IR, and the passes that have changed its loops."""
    collector, changers = RemarkCollector(), set()

    @contextmanager
    def watch(step, module):
        before = shape_of_loops(module)
        yield
        if shape_of_loops(module) != before:
            changers.add(step.name)

    with collector.collecting(), instrumented(watch):
        module = schedule(module_of(name), target_of(name))
    return collector.remarks(), module, changers


@pytest.mark.parametrize("name", CASES)
def test_the_remarks_on_a_kernel(name):
    found = [
        f"{x.position.line - 1}: {'warning ' * (x.severity == 'warning')}{x.message}"
        for x in compiled(name)[0]
        if not x.action.startswith("bounds") or (not x.applied and name == "histogram")
        if x.pass_name != "thread-loops" or "threads" in name
    ]
    patterns = [re.escape(x).replace(r"\*", ".*") for x in CASES[name][1]]
    assert len(found) == len(patterns) and all(map(re.fullmatch, patterns, found)), found


@pytest.mark.parametrize("name", sorted(CASES.keys() - PARTLY_VECTORS))
def test_the_code_has_vectors_just_if_a_remark_says_so(name):
    found, module, _ = compiled(name)
    claimed = any(x.applied and x.action in ("vectorized", "tiled", "widened") for x in found)
    assert claimed == ("vector<" in to_text(module))


@pytest.mark.parametrize(
    "name", ["histogram", "two calls", "columns", "shortest paths", "on a GPU"]
)
def test_collecting_changes_nothing(name):
    texts = [
        re.sub(r"<cell \d+>", "", to_text(module, locations=True))
        for module in (compiled(name)[1], schedule(module_of(name), target_of(name)))
    ]
    assert texts[0] == texts[1]


def test_a_proof_that_rests_on_a_test_before_the_loop_says_so():
    shift = kernel_of("x, k", "for i in T.parallel(len(x) - k):\n x[i + k] = x[i]")
    messages = [x.message for x in shift.explain(np.ones(9), -3)]
    assert "bounds checks removed: a test before it covers them" in messages


def test_a_tiled_product_says_that_it_has_threads():
    actions = [x.action for x in compiled("product")[0] if x.applied]
    assert actions[-2:] == ["tiled", "threaded"]


def test_a_reason_is_not_worked_out_while_nobody_listens():
    remarks.missed(next(module_of("plain").walk()), "fused", lambda: pytest.fail("it was"))


def test_every_pass_of_the_pipeline_reports_or_has_a_reason_not_to():
    """A new pass needs a case above in which it reports, or else a place in one of the lists."""
    pipelines = TirPipeline(target=CPU, sanitize=True), TirPipeline(target=GPU)
    names = {step.name for pipeline in pipelines for step in pipeline.passes()}
    reporting = {x.pass_name for name in CASES for x in compiled(name)[0]} - {""}
    listed = [*reporting, *" ".join(SILENT.values()).split(), *LEAVE_LOOPS_ALONE]
    assert Counter(listed) == Counter(names)


@pytest.mark.parametrize("name", CASES)
def test_a_pass_that_changes_loops_says_so(name):
    found, _, changers = compiled(name)
    excused = {*" ".join(SILENT.values()).split(), UNREPORTED.get(name)}
    if name in (
        "product",
        "rows",
        "rows in lanes",
        "factorisation",
        "elimination",
    ):  # One pass settles these, and later ones work on its loops.
        settlers = {x.pass_name for x in found} & {"tile-contractions", "transpose-sums"}
        assert settlers
        changers &= {*settlers, *LEAVE_LOOPS_ALONE}
    assert changers - excused <= {x.pass_name for x in found}
