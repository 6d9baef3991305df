"""`kernel.explain` and `module.explain`: what they compile, and how they show it."""

import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from written import kernel_of
from xdsl.dialects.builtin import UnknownLoc

from xdsl_tir import frontend as T
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.runtime import build

FILL = """func.func @fill(%x: memref<64xf32>, %v: f32) {
  %first = tir.constant 0 : index
  %n = tir.constant 64 : index
  tir.for %i = %first to %n { // <script>
    memref.store %v, %x[%i] : memref<64xf32>
  }
  func.return
}"""


@T.kernel
def add_one(x, y):
    for i in range(len(y)):
        y[i] = x[i] + 1


class Filter:
    def __init__(self):
        self.state = np.ones(300)

    @T.kernel
    def run(self, λ_1, *, lag=1):
        for i in range(1, len(λ_1)):
            λ_1[i] = λ_1[i - 1] * self.state[int(λ_1[i])] + lag


def verdict(explanation):
    (remark,) = [x for x in explanation if x.action == "vectorized"]
    return remark.message


def test_it_runs_nothing_and_shows_the_source():
    x, y = np.ones(8), np.zeros(8)
    explanation = add_one.explain(x, y=y)
    assert not y.any()
    assert str(explanation) == repr(explanation)
    assert "|     for i in range(len(y)):\n      |     ^ bounds checks removed" in str(explanation)
    assert explanation.remarks[0].position.file == __file__


def test_it_goes_by_strides_overlap_and_options():
    x = np.ones(16)
    assert verdict(add_one.explain(x, x)).startswith("vectorized")
    assert "arguments of this call overlap" in verdict(add_one.explain(x[1:], x[:-1]))
    assert "x[i] and y[i] are not contiguous" in verdict(add_one.explain(x[::2], x[1::2]))
    unchecked = T.kernel(check_bounds=False, timing=True)(add_one.__wrapped__)
    assert [x.action for x in unchecked.explain(x, x.copy())] == ["threaded", "vectorized"]


def test_a_method_has_its_accesses_spelled_as_in_the_source():
    model, x = Filter(), np.ones(4)
    explanation = Filter.run.explain(model, x, lag=2)
    assert verdict(explanation) == "not vectorized: λ_1[i] depends on λ_1[i - 1]"
    assert explanation.remarks[0].message.endswith("checks self.state[int(λ_1[i])]")
    with pytest.raises(TypeError, match=r"write Filter.run.explain\(self, \.\.\.\)"):
        model.run.explain(x)


@pytest.mark.slow
def test_an_outside_number_is_a_constant_until_calls_make_it_an_argument():
    settings, x = SimpleNamespace(count=2), np.zeros(8)
    fill = kernel_of("x", "for i in range(settings.count):\n x[i] = 1", settings=settings)
    for settings.count in (2, 3, 2):
        fill(x)
        assert f"{settings.count} iterations are too few" in verdict(fill.explain(x))
    settings.count = 1
    assert verdict(fill.explain(x)).startswith("vectorized")


def test_a_helper_in_another_file():
    caller = kernel_of("x, y", "add_one(x, y)", add_one=add_one)
    assert "y[i] = x[i] + 1" in str(caller.explain(np.ones(8), np.ones(8)))


def test_index_expressions_keep_their_names():
    a, k = T.placeholder((64, 64), name="A"), T.IterVar((0, 64), "k")
    trace = T.compute((2,), lambda i: T.sum(a[k, k], [k]), name="B")
    assert "A[k, k] is not contiguous" in verdict(build(T.create_func([a, trace])).explain())


def test_a_module_from_the_cache_or_from_a_pickle(tmp_path, monkeypatch):
    monkeypatch.setenv("TIR_CACHE_DIR", str(tmp_path / "cache"))
    (path := tmp_path / "fill.mlir").write_text(FILL)
    first, again = build(path), build(path)
    copy = pickle.loads(pickle.dumps(first))
    assert "tir.for %i" in str(first.explain())
    assert str(first.explain()) == str(again.explain()) == str(copy.explain())
    path.unlink()
    assert str(copy.explain()).splitlines() == list(map(str, first.explain()))


def test_an_unpickled_module_does_not_take_its_own_text_for_the_source():
    copy = pickle.loads(pickle.dumps(build(FILL)))
    assert str(copy.explain()).startswith("<string>:4:3: remark: bounds checks removed")


def test_ir_without_positions_is_shown_as_it_prints():
    module = parse(FILL)
    for op in module.walk():
        op.location = UnknownLoc()
    assert "tir.for %i" in str(build(module).explain())


def test_html_is_escaped_and_sets_no_colour_of_text():
    page = build(FILL).explain()._repr_html_()
    assert "&lt;script&gt;" in page and "&lt;string&gt;" in page and "<script>" not in page
    assert "vectorized" in page and "color:" not in page
