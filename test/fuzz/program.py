"""A program under test, with the arguments that it is called on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from xdsl_tir.dialects.diagnostics import Position, position_of
from xdsl_tir.dialects.literals import Value
from xdsl_tir.dialects.scalars import Scalar
from xdsl_tir.passes.analysis.signatures import functions

MAIN = "main"

_FREE, _PINNED = "free", "pinned"


class View(NamedTuple):
    """A buffer argument. Those in the same pool may overlap."""

    pool: int
    offset: int
    shape: tuple[int, ...]


class Pool(NamedTuple):
    scalar: Scalar
    bits: tuple[int, ...]


class Inputs(NamedTuple):
    """What one call is given."""

    arguments: tuple[Value | View, ...]
    pools: tuple[Pool, ...]


@dataclass(frozen=True)
class Program:
    seed: int
    module: ModuleOp
    calls: tuple[Inputs, ...]
    fuse_fma: bool
    """If set, each product that may fuse is exact."""
    ulps: Mapping[int, int]
    """The buffer parameters that hold a function with a ULP bound, and how far engines may part."""
    is_nest: bool = False
    """Whether it is made for the loop passes, and takes too long to interpret after every pass."""
    has_tensors: bool = False
    """Whether it is made for the array passes, which may change the sign of a sum that is 0."""

    @property
    def main(self) -> FuncOp:
        return functions(self.module)[MAIN]


def locate(op: Operation, number: int, pinned: bool) -> None:
    """Gives `op` a location of its own, by which it is known in clones and in error messages."""
    op.location = Position(_PINNED if pinned else _FREE, number, 1).to_attribute()


def is_pinned(op: Operation) -> bool:
    """Whether `op` is there to give the program one meaning, so that shrinking must respect it."""
    position = position_of(op)
    return position is not None and position.file == _PINNED
