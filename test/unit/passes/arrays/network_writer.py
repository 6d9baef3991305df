"""Writes a network as torch-mlir does: one linalg op for each step, and weights as resources.

Each layer also works out its result in NumPy, in double precision, from the layer's formula.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

EPSILON = 1e-5


class Tensor(NamedTuple):
    name: str
    shape: tuple[int, ...]
    element: str = "f32"
    value: np.ndarray | None = None
    """What NumPy makes it. A step inside a layer has none."""

    @property
    def type(self):
        return f"tensor<{''.join(f'{n}x' for n in self.shape)}{self.element}>"

    def holding(self, value):
        assert value.shape == self.shape
        return self._replace(value=value)


def typed(tensors):
    return f"{', '.join(x.name for x in tensors)} : {', '.join(x.type for x in tensors)}"


def broadcast_map(shape, loops):
    """Indexes a tensor by the last loops, and by 0 along an axis that is broadcast or reduced."""
    axes = [f"d{axis}" for axis in range(len(loops))]
    pairs = zip(shape, range(len(loops) - len(shape), len(loops)), strict=True)
    indices = [axes[axis] if n == loops[axis] else "0" for n, axis in pairs]
    return f"affine_map<({', '.join(axes)}) -> ({', '.join(indices)})>"


def windows(x, size, stride, fill):
    """Returns the windows of a padded NCHW array, along two more axes."""
    padded = np.pad(x, [(0, 0)] * 2 + [(size // 2,) * 2] * 2, constant_values=fill)
    return sliding_window_view(padded, (size, size), (2, 3))[:, :, ::stride, ::stride]


class Writer:
    """Emits ops. The body of a generic op reads `%a`, `%b` and `%out`, and yields `%r`."""

    def __init__(self):
        self.random, self.arguments = np.random.default_rng(0), []
        self._lines, self._blobs, self._empties = [], [], {}
        self._names = (f"%{number}" for number in itertools.count())

    def text(self, *results):
        parameters = ", ".join(f"{x.name}: {x.type}" for x in self.arguments)
        lines = [
            f"func.func @main({parameters}) -> ({', '.join(x.type for x in results)}) {{",
            "%zero = arith.constant 0.0 : f32",
            "%half = arith.constant 0.5 : f32",
            "%one = arith.constant 1.0 : f32",
            "%lowest = arith.constant 0xFF800000 : f32",
            "%zero_f64 = arith.constant 0.0 : f64",
            "%zero_i64 = arith.constant 0 : i64",
            f"%epsilon = arith.constant {EPSILON:e} : f64",
            *self._lines,
            f"return {typed(results)}",
            "}",
            "{-# dialect_resources: { builtin: {",
            ",\n".join(self._blobs),
            "} } #-}",
        ]
        return "\n".join(lines)

    def emit(self, op, shape, element="f32"):
        """Emits an op, with the type of its result in place of `$`."""
        result = Tensor(next(self._names), tuple(shape), element)
        self._lines.append(f"{result.name} = {op.replace('$', result.type)}")
        return result

    def constant(self, text):
        return self.emit(f"arith.constant {text}", ()).name

    def argument(self, array):
        element = {"float32": "f32", "int64": "i64"}[array.dtype.name]
        self.arguments.append(Tensor(f"%arg{len(self.arguments)}", array.shape, element, array))
        return self.arguments[-1]

    def weights(self, *shape, low=-1.0, high=1.0):
        array, key = self.random.uniform(low, high, shape).astype("<f4"), f"w.{len(self._blobs)}"
        self._blobs.append(f'{key}: "0x04000000{array.tobytes().hex().upper()}"')
        tensor = self.emit(f"arith.constant dense_resource<{key}> : $", shape)
        return tensor.holding(array.astype(float))

    def empty(self, shape, element="f32"):
        """All ops with one type of result share a destination, which none of them may overwrite."""
        if (shape, element) not in self._empties:
            self._empties[shape, element] = self.emit("tensor.empty() : $", shape, element)
        return self._empties[shape, element]

    def filled(self, scalar, shape, element="f32"):
        out = typed([self.empty(shape, element)])
        return self.emit(f"linalg.fill ins({scalar} : {element}) outs({out}) -> $", shape, element)

    def named(self, op, inputs, out):
        return self.emit(f"linalg.{op} ins({typed(inputs)}) outs({typed([out])}) -> $", out.shape)

    def generic(self, body, inputs, out):
        loops = np.broadcast_shapes(out.shape, *(x.shape for x in inputs))
        maps = ", ".join(broadcast_map(x.shape, loops) for x in (*inputs, out))
        pairs = zip(out.shape, loops, strict=True)
        kinds = ", ".join('"parallel"' if m == n else '"reduction"' for m, n in pairs)
        scalars = [f"%{name}: {x.element}" for name, x in zip("ab", inputs, strict=False)]
        lines = [
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}",
            f"ins({typed(inputs)}) outs({typed([out])}) {{",
            f"^bb0({', '.join(scalars)}, %out: {out.element}):",
            body,
            f"linalg.yield %r : {out.element}",
            "} -> $",
        ]
        return self.emit("\n".join(lines), out.shape, out.element)

    def map(self, body, *inputs, element=None):
        shape = np.broadcast_shapes(*(x.shape for x in inputs))
        return self.generic(body, inputs, self.empty(shape, element or inputs[0].element))

    def binary(self, op, a, b):
        return self.map(f"%r = arith.{op} %a, %b : {a.element}", a, b)

    def reduce(self, op, start, x, axes=1):
        """Reduces the last axes, and keeps each with the extent 1."""
        out = self.filled(start, x.shape[:-axes] + (1,) * axes, x.element)
        return self.generic(f"%r = arith.{op} %a, %out : {x.element}", [x], out)

    def divided(self, x, number):
        divisor = self.constant(f"{number:.9e} : {x.element}")
        return self.map(f"%r = arith.divf %a, {divisor} : {x.element}", x)

    def mean(self, x, axes=1):
        total = self.reduce("addf", "%zero" if x.element == "f32" else "%zero_f64", x, axes)
        return self.divided(total, math.prod(x.shape[-axes:]))

    def plus_epsilon(self, x):
        return self.map("%e = arith.truncf %epsilon : f64 to f32\n%r = arith.addf %a, %e : f32", x)

    def pad(self, x, width, scalar):
        if not width:
            return x
        widths, shape = [0, 0, width, width], (*x.shape[:2], *(n + 2 * width for n in x.shape[2:]))
        body = f"^bb0(%n: index, %c: index, %h: index, %w: index):\ntensor.yield {scalar} : f32"
        op = f"tensor.pad {x.name} low{widths} high{widths} {{\n{body}\n}} : {x.type} to $"
        return self.emit(op, shape)


class Network(Writer):
    """The layers. Each takes and returns tensors that hold NumPy's value."""

    def add(self, a, b):
        return self.binary("addf", a, b).holding(a.value + b.value)

    def scale(self, x, divisor):
        return self.divided(x, divisor).holding(x.value / divisor)

    def relu(self, x):
        body = "%c = arith.cmpf ugt, %a, %zero : f32\n%r = arith.select %c, %a, %zero : f32"
        return self.map(body, x).holding(np.maximum(x.value, 0))

    def gelu(self, x):
        body = f"""
            %s = arith.divf %a, {self.constant("1.41421354 : f32")} : f32
            %e = math.erf %s : f32
            %p = arith.addf %e, %one : f32
            %h = arith.mulf %p, %half : f32
            %r = arith.mulf %a, %h : f32"""
        erf = np.vectorize(math.erf)(x.value / math.sqrt(2))
        return self.map(body, x).holding(x.value * (1 + erf) / 2)

    def expand(self, x, groups, shape):
        op = f"tensor.expand_shape {x.name} {groups} output_shape {list(shape)} : {x.type} into $"
        return self.emit(op, shape, x.element).holding(x.value.reshape(shape))

    def collapse(self, x, groups):
        shape = [math.prod(x.shape[axis] for axis in group) for group in groups]
        op = f"tensor.collapse_shape {x.name} {groups} : {x.type} into $"
        return self.emit(op, shape, x.element).holding(x.value.reshape(shape))

    def transpose(self, x, *order):
        value = x.value.transpose(order)
        operands = f"ins({typed([x])}) outs({typed([self.empty(value.shape)])})"
        op = f"linalg.transpose {operands} permutation = {list(order)}"
        return self.emit(op, value.shape).holding(value)

    def matmul(self, a, b):
        value = a.value @ b.value
        op = "matmul" if value.ndim == 2 else "batch_matmul"
        return self.named(op, [a, b], self.filled("%zero", value.shape)).holding(value)

    def linear(self, x, width):
        bound = 2 / math.sqrt(x.shape[-1])
        matrix = self.transpose(self.weights(width, x.shape[-1], low=-bound, high=bound), 1, 0)
        return self.add(self.matmul(x, matrix), self.weights(width))

    def _sliding(self, op, x, window, stride, identity, value):
        steps = f"dilations = dense<1> : vector<2xi64>, strides = dense<{stride}> : vector<2xi64>"
        inputs = [self.pad(x, window.shape[-1] // 2, identity), window]
        out = self.filled(identity, value.shape)
        return self.named(f"{op} {{{steps}}}", inputs, out).holding(value)

    def convolution(self, x, channels, size, stride=1):
        bound = 2 / size / math.sqrt(x.shape[1])
        filters = self.weights(channels, x.shape[1], size, size, low=-bound, high=bound)
        value = np.einsum("nchwij,fcij->nfhw", windows(x.value, size, stride, 0), filters.value)
        return self._sliding("conv_2d_nchw_fchw", x, filters, stride, "%zero", value)

    def depthwise(self, x, size):
        filters = self.weights(x.shape[1], size, size)
        value = np.einsum("nchwij,cij->nchw", windows(x.value, size, 1, 0), filters.value)
        return self._sliding("depthwise_conv_2d_nchw_chw", x, filters, 1, "%zero", value)

    def max_pool(self, x, size, stride):
        value, window = windows(x.value, size, stride, -np.inf).max((4, 5)), self.empty((size,) * 2)
        return self._sliding("pooling_nchw_max", x, window, stride, "%lowest", value)

    def average_pool(self, x):
        means = self.mean(x, axes=2).holding(x.value.mean((2, 3), keepdims=True))
        return self.collapse(means, [[0], [1, 2, 3]])

    def batch_norm(self, x):
        channels = x.shape[1]
        variance = self.weights(channels, low=0.5, high=2)
        deviation = self.map("%r = math.sqrt %a : f32", self.plus_epsilon(variance))
        body = """
            %c = arith.cmpf one, %a, %zero : f32
            cf.assert %c, "the variance is zero"
            %r = arith.divf %one, %a : f32"""
        factor = self.map(body, deviation).holding((variance.value + EPSILON) ** -0.5)
        mean, factor, gain, bias = (
            self.expand(vector, [[0, 1, 2]], (channels, 1, 1))
            for vector in (self.weights(channels), factor, *map(self.weights, [channels] * 2))
        )
        return self._normalize(x, mean, factor, gain, bias)

    def layer_norm(self, x):
        wide = self.map("%r = arith.extf %a : f32 to f64", x, element="f64")
        centred = self.binary("subf", wide, self.mean(wide))
        variance = self.mean(self.binary("mulf", centred, centred))
        variance = self.map("%r = arith.truncf %a : f64 to f32", variance, element="f32")
        factor = self.map("%r = math.rsqrt %a : f32", self.plus_epsilon(variance))
        factor = factor.holding((x.value.var(-1, keepdims=True) + EPSILON) ** -0.5)
        mean = self.mean(x).holding(x.value.mean(-1, keepdims=True))
        return self._normalize(x, mean, factor, *map(self.weights, [x.shape[-1]] * 2))

    def _normalize(self, x, mean, factor, gain, bias):
        value = (x.value - mean.value) * factor.value * gain.value + bias.value
        for op, operand in (("subf", mean), ("mulf", factor), ("mulf", gain), ("addf", bias)):
            x = self.binary(op, x, operand)
        return x.holding(value)

    def softmax(self, x):
        shifted = self.binary("subf", x, self.reduce("maximumf", "%lowest", x))
        powers, value = self.map("%r = math.exp %a : f32", shifted), np.exp(x.value)
        result = self.binary("divf", powers, self.reduce("addf", "%zero", powers))
        return result.holding(value / value.sum(-1, keepdims=True))

    def mask(self, scores, wanted):
        body = "%c = arith.cmpi ne, %b, %zero_i64 : i64\n%r = arith.select %c, %a, %lowest : f32"
        return self.map(body, scores, wanted).holding(np.where(wanted.value, scores.value, -np.inf))

    def embedding(self, ids, rows, width):
        table, column = self.weights(rows, width), self.expand(ids, [[0, 1]], (*ids.shape, 1))
        body = f"""
            %row = arith.index_cast %a : i64 to index
            %column = linalg.index 1 : index
            %below = arith.cmpi slt, %row, {self.constant(f"{rows} : index")} : index
            cf.assert %below, "the token is too large"
            %above = arith.cmpi sge, %a, %zero_i64 : i64
            cf.assert %above, "the token is negative"
            %r = tensor.extract {table.name}[%row, %column] : {table.type}"""
        value = table.value[ids.value]
        return self.generic(body, [column], self.empty(value.shape)).holding(value)
