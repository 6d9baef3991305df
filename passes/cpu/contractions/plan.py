"""All that has been decided about a contraction, which each part of its tiling reads."""

from typing import NamedTuple

from ...utils.copying import Copier
from .blocking import Blocking
from .in_place import Sources
from .matching import Contraction
from .microkernel import Microkernel
from .prepacking import Packed
from .spans import Point
from .triangles import Domain


class Plan(NamedTuple):
    """A contraction at one point of its batch axes, and how it is to be tiled."""

    found: Contraction
    """Its rows, columns and depth have the bounds of the domain's box."""
    domain: Domain
    kernel: Microkernel
    sources: Sources
    packed: Packed | None
    """The right factor, if it was packed while compiling."""
    blocking: Blocking
    batch: Point
    """It lacks the axes of `blocking.groups`, until `within` adds them."""

    def within(self, group: Point) -> "Plan":
        """Returns the plan at one point of the batch axes that run inside each strip."""
        return self._replace(batch=self.batch | group)

    def at(self, point: Point) -> Copier:
        """Returns a copier that computes the nest's values at a point of the other axes."""
        return Copier(self.found.nest, self.batch | point)
