"""Writes functions that use ops of `vector`, and records what they must compute."""

import itertools
import math

import numpy as np

ELEMENTS = {"?": "i1", "b": "i8", "h": "i16", "i": "i32", "l": "i64", "f": "f32", "d": "f64"}


def on_unsigned(function):
    def combine(a, b):
        unsigned = f"u{a.dtype.itemsize}"
        return function(a.astype(unsigned), b.astype(unsigned)).astype(a.dtype)

    return combine


INT_KINDS = {
    "add": np.add,
    "mul": np.multiply,
    "minsi": np.minimum,
    "maxsi": np.maximum,
    "minui": on_unsigned(np.minimum),
    "maxui": on_unsigned(np.maximum),
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}
FLOAT_KINDS = {
    "add": np.add,
    "minimumf": np.minimum,
    "maximumf": np.maximum,
    "minnumf": np.fmin,
    "maxnumf": np.fmax,
}


def shaped(kind, array, layout=""):
    extents = "".join(f"{n}x" for n in array.shape)
    return f"{kind}<{extents}{ELEMENTS[array.dtype.char]}{layout}>"


def vector(array):
    return shaped("vector", array)


def vector_or_scalar(array):
    return vector(array) if array.ndim else ELEMENTS[array.dtype.char]


def affine_map(count, results):
    dims = ", ".join(f"d{i}" for i in range(count))
    return f"affine_map<({dims}) -> ({', '.join('0' if i is None else f'd{i}' for i in results)})>"


class Case:
    """A function that takes its inputs, and then buffers for its results, all as memrefs."""

    def __init__(self, seed, is_large):
        self.random, self.is_large = np.random.default_rng(seed), is_large
        self.parameters, self.arguments, self.lines, self.expected = [], [], [], {}
        self.names = (f"%v{n}" for n in itertools.count())

    def text(self, name):
        body = "\n  ".join(self.lines)
        zero = "%c0 = arith.constant 0 : index"
        return (
            f"func.func @{name}({', '.join(self.parameters)}) {{\n  {zero}\n  {body}\n  return\n}}"
        )

    def below(self, n):
        return int(self.random.integers(n))

    def pick(self, choices):
        return list(choices)[self.below(len(choices))]

    def some(self, count, of):
        """Returns `count` distinct numbers below `of`, in a random order."""
        return self.random.permutation(of)[:count].tolist()

    def shape(self, least_rank=0, most_rank=3):
        rank = max(least_rank + self.below(most_rank + 1 - least_rank), self.is_large)
        shape = [self.pick([1, 2, 3, 4, 5]) for _ in range(rank)]
        if self.is_large:
            axis = self.below(rank)
            shape[axis] = 1
            shape[axis] = 1030 // math.prod(shape) + 1
        return shape

    def data(self, shape, dtype=None):
        dtype = np.dtype(dtype or self.pick("bilfd"))
        values = self.random.integers(-60, 60, shape)
        return np.asarray(values > -30 if dtype.kind == "b" else values).astype(dtype)

    def mask(self, shape):
        return np.asarray(self.data(shape, "?") | (self.below(3) == 0))

    def emit(self, text):
        self.lines.append(f"{(name := next(self.names))} = {text}")
        return name

    def parameter(self, argument, type):
        self.parameters.append(f"{(name := next(self.names))}: {type}")
        self.arguments.append(argument)
        return name

    def index(self, i):
        return self.parameter(int(i), "index")

    def origin(self, array, buffer):
        return f"{buffer}[{', '.join(['%c0'] * array.ndim)}] : {shaped('memref', array)}"

    def give(self, array, as_scalar=False):
        """Returns the name of a vector that holds the array, or of a scalar if that may be."""
        origin = self.origin(array, self.parameter(array.copy(), shaped("memref", array)))
        if as_scalar and not array.ndim:
            return self.emit(f"memref.load {origin}")
        return self.emit(f"vector.load {origin}, {vector(array)}")

    def expect(self, name, array, as_scalar=False):
        array = np.asarray(array)
        self.expected[len(self.arguments)] = array
        buffer = self.parameter(np.zeros(array.shape, array.dtype), shaped("memref", array))
        if as_scalar and not array.ndim:
            self.lines.append(f"memref.store {name}, {self.origin(array, buffer)}")
        else:
            self.lines.append(f"vector.store {name}, {self.origin(array, buffer)}, {vector(array)}")

    def kind(self, array):
        kinds = FLOAT_KINDS if array.dtype.kind == "f" else INT_KINDS
        name = self.pick(["add"] * 3 + list(kinds))
        return name, kinds[name]

    def maybe_masked(self, op, shape, result):
        """Returns the op, perhaps inside a `vector.mask`, and the lanes that are on."""
        if not len(shape) or self.below(2):
            return op, np.ones(shape, bool)
        mask = self.mask(shape)
        arrow = f" -> {result}" if result else ""
        return f"vector.mask {self.give(mask)} {{ {op} }} : {vector(mask)}{arrow}", mask


class Base:
    """An argument to load from or store to: a memref with some layout, or a tensor."""

    def __init__(self, c, array, kinds=("plain", "dynamic", "strided", "tensor")):
        self.c, self.kind = c, c.pick(kinds)
        self.is_tensor, given = self.kind == "tensor", array.copy()
        self.type = shaped("tensor" if self.is_tensor else "memref", array)
        if self.kind in ("dynamic", "strided") and array.ndim:
            layout = f", strided<[{', '.join('?' * array.ndim)}]>" * (self.kind == "strided")
            self.type = f"memref<{'?x' * array.ndim}{ELEMENTS[array.dtype.char]}{layout}>"
            given = np.asfortranarray(given) if layout else given
        self.place, self.name = len(c.arguments), c.parameter(given, self.type)

    def at(self, start):
        return f"{self.name}[{', '.join(map(self.c.index, start))}]"

    def expect_after(self, op, array):
        if not self.is_tensor:
            self.c.lines.append(op)
            self.c.expected[self.place] = array
            return
        c, zeros = self.c, ", ".join(["%c0"] * array.ndim)
        padding, tensor = c.give(c.data((), array.dtype), True), c.emit(op)
        read = f"vector.transfer_read {tensor}[{zeros}], {padding} : {self.type}, {vector(array)}"
        c.expect(c.emit(read), array)
