"""Layers whose weights are constant globals, which are packed or permuted while compiling."""

import math
import random

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.dialects.source import Source
from xdsl_tir.passes.analysis.globals import globals_of
from xdsl_tir.passes.cpu.contractions import TileContractions
from xdsl_tir.runtime import build

DTYPES = {"f32": np.float32, "f64": np.float64, "i32": np.int32, "i64": np.int64}
PACKED = "with its constant factor packed while compiling"

BATCHES = [[], [], [3]]
ROWS = [[], [1], [2], [3], [7], [3, 5], [49], [5, 50]]
COLUMNS = [[4], [5], [8], [16], [40], [3, 7], [2, 32], [150]]
DEPTHS = [[64], [3, 3, 7], [131], [2, 290], [1100]]
GROUPED = [[3], [2, 5]], [[49], [5, 50]], [[4], [7], [8], [12]], [[3, 3, 4], [64]]
"""The same four, for a convolution with small groups and its channels last."""


def memref(shape, element):
    return f"memref<{''.join(f'{n}x' for n in shape)}{element}>"


def constant(name, values, element):
    type, data = memref(values.shape, element), values.tobytes().hex()
    return f'memref.global "private" constant @{name} : {type} = dense<"0x{data}">'


class Layer:
    """A random contraction, in a function that `main` calls with two sets of weights."""

    def __init__(self, seed, is_grouped=False):
        self.random = pick = random.Random(seed)
        self.numbers = np.random.default_rng(seed)
        self.element = pick.choice(["f32", *DTYPES])
        groups = [pick.choice(x) for x in (BATCHES, ROWS, COLUMNS, DEPTHS)]
        if is_grouped:
            groups = [pick.choice(x) for x in GROUPED]
        while not 1024 <= math.prod(map(math.prod, groups[1:])) <= 5_000_000:
            groups[1:] = [pick.choice(x) for x in (ROWS, COLUMNS, DEPTHS)]
        letters = iter("abcdefghij")
        self.extents = {}
        batch, rows, columns, self.depth = (
            "".join(self.new_axis(next(letters), n) for n in group) for group in groups
        )
        self.x, self.w = batch + rows + self.depth, self.shuffled(batch + columns + self.depth)
        # Only a long sum pays for stores that are not contiguous along the weights' columns.
        may_scatter = math.prod(groups[3]) >= 128 and math.prod(groups[2]) >= 64
        self.y = batch + (self.shuffled(rows + columns) if may_scatter else rows + columns)
        self.loops = batch + self.shuffled(rows + columns) if may_scatter else self.y
        if is_grouped:
            self.x, self.y = rows + batch + self.depth, rows + batch + columns
            self.loops = self.y
        self.reversed = pick.choice(self.w)
        self.dynamic = rows[0] if rows and pick.random() < 0.3 and not may_scatter else None
        self.form = pick.choice(["reduce", "reduce", "carried", "in memory"])

    def new_axis(self, name, extent):
        self.extents[name] = extent
        return name

    def shuffled(self, axes):
        return "".join(self.random.sample(axes, len(axes)))

    def values(self, axes, spare=0):
        """Small ints, whose sums are exact in any order."""
        shape = [self.extents[axis] + spare for axis in axes]
        return self.numbers.integers(-4, 5, shape).astype(DTYPES[self.element])

    def type(self, axes, spare=0):
        shape = ("?" if axis == self.dynamic else self.extents[axis] + spare for axis in axes)
        return memref(shape, self.element)

    def at(self, name):
        axes = getattr(self, name)
        prefix, spare = ("%w", 1) if name == "w" else ("%", 0)
        return f"%{name}[{', '.join(prefix + axis for axis in axes)}] : {self.type(axes, spare)}"

    def term(self):
        """Along each axis, the weights skip their first element, or run backwards to it."""
        lines = [
            f"%w{axis} = tir.sub %last{axis}, %{axis} : index"
            if axis == self.reversed
            else f"%w{axis} = tir.add %{axis}, %one : index"
            for axis in self.w
        ]
        lines += [f"%p = memref.load {self.at('x')}", f"%q = memref.load {self.at('w')}"]
        return "\n".join([*lines, f"%term = tir.mul %p, %q : {self.element}"])

    def statements(self):
        """Adds the sum to an element of y."""
        t, y, ranges = self.element, self.at("y"), [f"%{k} = %zero to %n{k}" for k in self.depth]
        update = f"%old = memref.load {y}\n%new = tir.add %old, %term : {t}\nmemref.store %new, {y}"
        if self.form == "in memory":
            return self.nest(self.depth, f"{self.term()}\n{update}")
        if self.form == "reduce":
            body = f"{self.term()}\ntir.yield %term : {t}"
            total = f"%s = tir.reduce sum ({', '.join(ranges)}) -> {t} {{\n{body}\n}}"
            return f"{total}\n{update.replace('%term', '%s')}"
        text = f"{self.term()}\n%r{len(ranges)} = tir.add %s{len(ranges)}, %term : {t}"
        for n, bounds in reversed(list(enumerate(ranges))):
            head = f"%r{n} = scf.for {bounds} step %one iter_args(%s{n + 1} = %s{n}) -> ({t})"
            text = f"{head} {{\n{text}\nscf.yield %r{n + 1} : {t}\n}}"
        first = f"%s0 = tir.constant {'0.0' if t[0] == 'f' else 0} : {t}"
        return f"{first}\n{text}\n{update.replace('%term', '%r0')}"

    def nest(self, axes, body):
        return "".join(f"tir.for %{i} = %zero to %n{i} {{\n" for i in axes) + body + "}" * len(axes)

    def program(self, first, second):
        x, w, y = self.type(self.x), self.type(self.w, 1), self.type(self.y)
        bounds = "\n".join(
            f"%last{axis} = tir.constant {n - 1} : index\n%n{axis} = "
            + (
                "tir.add %rows, %zero : index"
                if axis == self.dynamic
                else f"tir.constant {n} : index"
            )
            for axis, n in self.extents.items()
        )
        return f"""
        {constant("first", first, self.element)}
        {constant("second", second, self.element)}
        func.func private @layer(%x: {x}, %w: {w}, %y: {y}, %rows: index)
            attributes {{tir.outlined, tir.disjoint}} {{
          %zero = tir.constant 0 : index
          %one = tir.constant 1 : index
          {bounds}
          {self.nest(self.loops, self.statements())}
          func.return
        }}
        func.func @main(%x: {x}, %y: {y}, %z: {y}, %rows: index) {{
          %first = memref.get_global @first : {w}
          %second = memref.get_global @second : {w}
          func.call @layer(%x, %first, %y, %rows) : ({x}, {w}, {y}, index) -> ()
          func.call @layer(%x, %second, %z, %rows) : ({x}, {w}, {y}, index) -> ()
          func.return
        }}"""

    def expected(self, x, weights):
        steps = (
            slice(-2, None, -1) if axis == self.reversed else slice(1, None) for axis in self.w
        )
        return np.einsum(f"{self.x},{self.w}->{self.y}", x, weights[tuple(steps)])


def check(seed, compile, is_grouped=False):
    """Compares a layer with einsum, and returns the module that `compile` makes of its text."""
    layer = Layer(seed, is_grouped)
    weights = layer.values(layer.w, spare=1), layer.values(layer.w, spare=1)
    module = compile(layer.program(*weights))
    x, outputs = layer.values(layer.x), [layer.values(layer.y), layer.values(layer.y)]
    expected = [y + layer.expected(x, w) for y, w in zip(outputs, weights, strict=True)]
    module["main"](x, *outputs, layer.extents.get(layer.dynamic, 0))
    if layer.dynamic:
        module["main"](x, *outputs, 0)  # This adds nothing.
    np.testing.assert_array_equal(outputs, expected)
    return module


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(20))
def test_constant_weights_are_packed(seed):
    assert any(PACKED in remark.message for remark in check(seed, build).explain().remarks)


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(300, 308))
def test_small_groups_share_a_strip_of_rows(seed):
    assert PACKED in str(check(seed, build, is_grouped=True).explain())


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(100, 110))
def test_the_panels_of_other_cpus(seed):
    def compile(text):
        module = parse(Source(text))
        TileContractions((128, 512)[seed % 2], registers=32).apply(make_context(), module)
        assert set(globals_of(module)) == {"first.packed", "second.packed"}
        return build(module)

    check(seed, compile)


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(200, 210))
def test_weights_that_may_change_are_left_to_run_time(seed):
    module = check(seed, lambda text: build(text.replace("constant @second", "@second")))
    assert not any(PACKED in remark.message for remark in module.explain().remarks)


DEPTHWISE = """
{weights}
func.func @main(%x: {x}, %y: {y}) {{
  %zero = tir.constant 0 : index
  %size = tir.constant {size} : index
  %window = tir.constant {window} : index
  %stride = tir.constant {stride} : index
  %channels = tir.constant {channels} : index
  %w = memref.get_global @w : {w}
  tir.for %i = %zero to %size {{
    tir.for %j = %zero to %size {{
      tir.for %c = %zero to %channels {{
        %total = tir.reduce {kind} (%r = %zero to %window, %s = %zero to %window) -> f32 {{
          %top = tir.mul %i, %stride : index
          %left = tir.mul %j, %stride : index
          %row = tir.add %top, %r : index
          %column = tir.add %left, %s : index
          %p = memref.load %x[%row, %column, %c] : {x}
          %q = memref.load %w[%c, %r, %s] : {w}
          %term = tir.mul %p, %q : f32
          tir.yield %term : f32
        }}
        memref.store %total, %y[%i, %j, %c] : {y}
      }}
    }}
  }}
  func.return
}}
"""


@pytest.mark.parametrize(
    ("kind", "size", "window", "stride", "channels"),
    [("sum", 11, 3, 2, 19), ("max", 7, 3, 1, 8), ("sum", 16, 5, 1, 40)],
)
def test_depthwise_windows_share_their_permuted_weights(kind, size, window, stride, channels):
    numbers, side = np.random.default_rng(size), (size - 1) * stride + window
    x = numbers.integers(-9, 10, (side, side, channels)).astype(np.float32)
    w = numbers.integers(-9, 10, (channels, window, window)).astype(np.float32)
    y = np.zeros((size, size, channels), np.float32)
    types = {name: memref(a.shape, "f32") for name, a in {"x": x, "w": w, "y": y}.items()}
    sizes = {"size": size, "window": window, "stride": stride, "channels": channels}
    module = build(DEPTHWISE.format(weights=constant("w", w, "f32"), kind=kind, **types, **sizes))
    module["main"](x, y)
    terms = sliding_window_view(x, (window, window), axis=(0, 1))[::stride, ::stride] * w
    np.testing.assert_array_equal(y, getattr(np, kind)(terms, axis=(3, 4)))
    applied = {x.pass_name for x in module.explain().remarks if x.applied}
    assert {"permute-constants", "jam-windows", "vectorize-loops"} <= applied
