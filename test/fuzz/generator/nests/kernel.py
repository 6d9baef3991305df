"""The text of a kernel being written, and what it asks of its arguments."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import NamedTuple, TypeVar

from ...program import MAIN

T = TypeVar("T")

_DTYPES = {"float32": 8, "float64": 2, "float16": 2, "bfloat16": 1, "int32": 4, "int64": 2}
_DTYPES |= {"int8": 1, "uint8": 1, "int16": 1, "uint32": 1, "uint64": 1}

_HELPER = "@T.kernel\ndef blend(a, b):\n    return a if a > b else b - a\n"


class Array(NamedTuple):
    name: str
    dtype: str
    shape: tuple[str, ...]
    """In terms of the kernel's sizes."""
    below: str | None = None
    """If it holds indices, their limit."""

    def at(self, *indices: str) -> str:
        return f"{self.name}[{', '.join(indices)}]"


class Kernel:
    def __init__(self, seed: int):
        self.rng = Random(seed)
        self.dtype = self.rng.choices(list(_DTYPES), list(_DTYPES.values()))[0]
        self.sizes: dict[str, int] = {}
        """Those of the first call."""
        self.arrays: list[Array] = []
        self.results: list[str] = []

        self.is_exact = self.chance(0.5)
        """Whether floats hold small whole numbers, so that they may be summed in any order."""
        self.is_static = self.chance(0.25)
        """Whether the sizes and the shapes are constants."""
        self.promises = self.chance(0.2)
        """Whether independent loops say so. The arguments then never overlap."""
        self.may_overlap = not self.promises
        self.may_be_short = not self.is_static
        """Whether an array may be too short, which then is the only thing that can raise."""

        self._lines: list[str] = []
        self._depth, self._numbers = 1, itertools.count()

    @property
    def is_float(self) -> bool:
        return "float" in self.dtype

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *choices: T) -> T:
        return self.rng.choice(choices)

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def size(self, least: int, most: int) -> str:
        name = self.name("n")
        self.sizes[name] = self.rng.randint(least, most)
        return name

    def space(self, rank: int) -> list[str]:
        """Sizes that can fill a few vectors, and are quick to interpret."""
        limits = {1: [(9, 300)], 2: [(8, 19), (9, 40)], 3: [(2, 3), (8, 10), (9, 20)]}[rank]
        return [self.size(*both) for both in limits]

    def array(self, *shape: str, dtype: str | None = None, below: str | None = None) -> Array:
        self.arrays.append(Array(self.name("a"), dtype or self.dtype, shape, below))
        return self.arrays[-1]

    def constant(self, number: int) -> str:
        return f'T.const({number}, "{self.dtype}")'

    def cast(self, value: str) -> str:
        return f'T.cast({value}, "{self.dtype}")'

    def line(self, text: str) -> None:
        self._lines.append("    " * self._depth + text)

    def let(self, value: str) -> str:
        self.line(f"{(name := self.name('v'))} = {value}")
        return name

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.line(f"{head}:")
        self._depth += 1
        yield
        self._depth -= 1

    @contextmanager
    def loop(self, bounds: str, independent: bool = False, counter: str = "") -> Iterator[str]:
        kinds = ["range"] * 8 + ["T.unrolled"]
        if independent and self.promises:
            kinds += ["T.parallel"] * 6 + ["T.vectorized"] * 3
        counter = counter or self.name("i")
        with self.block(f"for {counter} in {self.pick(*kinds)}({bounds})"):
            yield counter

    @contextmanager
    def loops(self, sizes: Sequence[str], independent: bool = False) -> Iterator[list[str]]:
        """Gives the counters in the order of `sizes`. The loops mostly nest in that order too."""
        if not sizes:
            yield []
            return
        outer = self.rng.randrange(len(sizes)) if self.chance(0.2) else 0
        with (
            self.loop(sizes[outer], independent) as i,
            self.loops([*sizes[:outer], *sizes[outer + 1 :]], independent) as others,
        ):
            yield [*others[:outer], i, *others[outer:]]

    def known_size(self, name: str) -> str | None:
        """The size as a constant or an extent, unless it must be an argument."""
        if self.is_static:
            return str(self.sizes[name])
        extents = (f"{a.name}.shape[{a.shape.index(name)}]" for a in self.arrays if name in a.shape)
        return next(extents, None) if self.sizes[name] % 3 else None

    def source(self) -> str:
        known = {name: size for name in self.sizes if (size := self.known_size(name))}
        parameters = [a.name for a in self.arrays] + [x for x in self.sizes if x not in known]
        lines = [_HELPER, "@T.kernel", f"def {MAIN}({', '.join(parameters)}):"]
        lines += [f"    {name} = {size}" for name, size in known.items()]
        return "\n".join([*lines, *self._lines, f"    return {', '.join(self.results)}\n"])
