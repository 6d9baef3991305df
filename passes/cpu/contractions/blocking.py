"""The cost model: the sizes of a contraction's blocks, and whether to pack its right factor.

The rows are cut into *strips* and the columns into *panels*, and a strip and a panel make a *tile*.
Each choice is emitted as arithmetic on the extents, which folds if those are constants. Only the
blocks of k can affect a result, and they depend on nothing but the length of k.
"""

import math

from ....dialects.builder import Index
from ....dialects.expr import Expr, const, maximum, minimum, select
from ....dialects.types import index, scalar_of
from ...analysis.nests import Axis, kind_of
from ...utils.buffers import CACHE_LINE
from .in_place import Source, Sources
from .matching import Contraction
from .microkernel import Microkernel
from .spans import Span, count_points, count_units, known_points, quotient

MAX_PANELS = 32
"""The most panels in one block."""

_MAX_DEPTH = 512
"""The most values of k in one block, and so the most terms that one running float sum takes."""
_MAX_ROWS = 1056
"""The most rows in one block."""
_PACKED_BYTES = 256 << 10
"""The most that a packed block of the right factor takes. It should stay in the L2 cache."""

_STREAMED_BYTES, STREAMED_ROWS = 64 << 10, 240
"""The same two bounds for a prepacked factor. Its blocks can be small, as no packing has to be paid
for. That leaves room in the cache for the next one, and for the sums.
"""

_PACKING_COST = 5
"""The cost of packing a panel, where multiplying it by one row costs 1."""
_NEAR_PENALTY, _FAR_PENALTY = 1 / 32, 1 / 4
"""What reading a panel in place adds to the cost of a row, if it lies on few pages or on many."""
_PAGE_BYTES, _FEW_PAGES = 4096, 32
"""The size of a page, and how many of them count as few."""

_TASKS, _TASK_TERMS = 8, 1 << 21
"""How many blocks to aim for so that threads can share them, and the fewest terms in each."""
_TASK_PANELS = 6
"""The fewest panels in such a block. It needs twice as many to pay for packing the left factor."""
_TASK_ROWS, _PARALLEL_TASK_ROWS = 240, 96
"""The fewest rows in such a block, which pay for packing the right factor."""


class Blocks:
    """A division of the numbers below `total` into `count` blocks that are about equal.

    Each begins at a multiple of `unit`.
    """

    def __init__(self, total: Expr, count: Expr, unit: int = 1):
        self._total, self.count, self._unit = total, count, unit
        units = count_units(total, unit)
        self._least = quotient(units, count)
        self._longer = units - self._least * count
        """How many blocks have one more unit than the least."""
        self.size = (self._least + minimum(self._longer, 1)) * unit
        """The size of the largest block, rounded up to whole units."""

    def span(self, number: Expr) -> Span:
        # Constant bounds spare the loops inside their ragged ends, and so are quicker to compile.
        ends = Span.at(select(self.count == 1, 0, number))
        begin, end = ((n * self._least + minimum(n, self._longer)) * self._unit for n in ends)
        return Span(begin, end if self._unit == 1 else minimum(end, self._total))


class Blocking:
    """Emits the choices for one contraction."""

    def __init__(self, found: Contraction, kernel: Microkernel, sources: Sources):
        self._found, self._kernel, self._lanes = found, kernel, kernel.lanes
        self.is_parallel = any(kind_of(x.loop) == "parallel" for x in found.rows + found.columns)
        """Whether the program asks for threads."""
        self.groups = _interleaved_groups(found, kernel)
        """The axes of the batch that run inside each strip, and not around the blocks."""
        length = math.prod(axis.trips or _MAX_DEPTH for axis in found.depth)
        unit = kernel.group * kernel.chunk
        self.max_depth = -(-min(length, _MAX_DEPTH) // unit) * unit
        """A constant bound on the size of a block of k."""
        rows, columns, depth = map(count_points, (found.rows, found.columns, found.depth))
        self.depth = Blocks(depth, count_units(depth, _MAX_DEPTH), unit)
        self.is_shallow = _is_shallow(found)
        """Whether k is known to be one block."""

        self.in_place = const(False, "bool")
        """Whether the right factor is read where it lies."""
        self._run = columns
        """The number of columns after which a new panel must start."""
        if sources.right is not None:
            self.in_place = self._is_cheaper_in_place(sources.right)
            self._run = select(self.in_place, count_points(found.columns[-1:]), columns)
        panels = self._count_panels(self._run)

        sums = count_points([*found.rows, *self.groups, *found.columns])
        terms = minimum(sums, _TASKS * _TASK_TERMS) * minimum(depth, _TASK_TERMS)
        tasks = minimum(quotient(terms, _TASK_TERMS), _TASKS)
        least_rows = _PARALLEL_TASK_ROWS if self.is_parallel else _TASK_ROWS
        most_rows, room, across = _MAX_ROWS, _PACKED_BYTES, tasks
        if found.is_prepacked:  # Rows cost nothing to divide, so they are divided first.
            least_rows, most_rows = _PARALLEL_TASK_ROWS, STREAMED_ROWS
            room = _PACKED_BYTES if sources.left is None else _STREAMED_BYTES
            across = quotient(tasks, count_units(rows, most_rows))
        least = _TASK_PANELS * (2 if sources.left is None else 1)
        self.panels = Blocks(panels, _count_blocks(panels, least, self._most_panels(room), across))
        count = _count_blocks(rows, least_rows, most_rows, quotient(tasks, self.panels.count))
        self.rows = Blocks(rows, count, kernel.rows)

    def _most_panels(self, room: int) -> Expr:
        """Emits how many panels a block may have, if packed ones must fit in `room` bytes."""
        panel_bytes = self.depth.size * (self._lanes * scalar_of(self._kernel.right).size)
        fitting = maximum(quotient(const(room, index), panel_bytes), 1)
        return select(self.in_place, MAX_PANELS, minimum(fitting, MAX_PANELS))

    def _count_panels(self, run: Expr) -> Expr:
        """Emits the number of panels, if a new one starts after every `run` columns."""
        axes, per_run = self._found.columns, count_units(run, self._lanes)
        return per_run * quotient(count_points(axes), run) if len(axes) > 1 else per_run

    def _is_cheaper_in_place(self, right: Source) -> Expr:
        """Emits whether packing the right factor would cost more than it saves.

        In place, a panel cannot go on from one run of columns into the next, and it takes longer to
        read: its vectors straddle cache lines, and may be too far apart to stay in the caches.
        """
        found, (outer, *window) = self._found, self._found.depth
        run, rows = count_points(found.columns[-1:]), minimum(count_points(found.rows), _MAX_ROWS)
        places = count_units(self.depth.size, count_points(window)) if window else self.depth.size
        gap = abs(right.stride(outer)) * scalar_of(right.buffer.type).size
        is_near = places * minimum(gap, _PAGE_BYTES) <= _FEW_PAGES * _PAGE_BYTES
        per_row = select(is_near, const(1 + _NEAR_PENALTY, "float32"), 1 + _FAR_PENALTY)
        in_place = (self._count_panels(run) * rows).cast("float32") * per_row
        packed = count_units(count_points(found.columns), self._lanes) * (rows + _PACKING_COST)
        return (run >= self._lanes) & (in_place <= packed.cast("float32"))

    def columns_of(self, panel: Expr) -> Span:
        """Emits the columns of a panel."""
        if self._kernel.has_whole_panels:
            return Span(panel * self._lanes, (panel + 1) * self._lanes)
        per_run = count_units(self._run, self._lanes)
        run = quotient(panel, per_run) if len(self._found.columns) > 1 else const(0, index)
        start = run * self._run
        begin = start + (panel - run * per_run) * self._lanes
        return Span(begin, minimum(begin + self._lanes, start + self._run))


def _is_shallow(found: Contraction) -> bool:
    return found.triangle is None and 0 < (known_points(found.depth) or 0) <= _MAX_DEPTH


def _interleaved_groups(found: Contraction, kernel: Microkernel) -> list[Axis]:
    """Returns the batch axes that the program has inside the rows, if their points share lines.

    Those are the groups of a convolution with a few channels in each, and its channels last. One
    group at a time would bring each line of the image into the cache several times.
    """
    if not (found.is_prepacked and found.rows):
        return []
    loop = found.rows[-1].loop
    groups = [x for x in found.batch if loop.is_ancestor(x.loop) and kind_of(x.loop) is None]
    count, columns, depth = (known_points(x) or 0 for x in (groups, found.columns, found.depth))
    row_bytes = columns * scalar_of(kernel.right).size
    # All groups share one tile of sums, and their weights must stay in the cache.
    fits = _is_shallow(found) and 0 < count * depth * row_bytes <= _PACKED_BYTES
    return groups if row_bytes < CACHE_LINE and fits else []


def _count_blocks(total: Expr, least: int, most: Index, wanted: Expr) -> Expr:
    """Emits a number of blocks of at most `most`. It is nearer `wanted` if each still has `least`.

    Beyond 1 it is even where it can be, so that two threads finish together.
    """
    count = maximum(count_units(total, most), minimum(wanted, quotient(total, least)) & -2)
    return select(count == 1, 1, minimum((count + 1) & -2, total))


def count_strips(kernel: Microkernel, rows: Span) -> Expr:
    """Emits the number of strips in a block."""
    return count_units(rows.length, kernel.rows)


def rows_of_tile(kernel: Microkernel, strip: Span) -> list[Expr]:
    """Emits the row that each row of a tile reads. The last stands in for any that are missing."""
    last = strip.end - 1
    return [strip.begin, *(minimum(strip.begin + r, last) for r in range(1, kernel.rows))]


def strip_of(kernel: Microkernel, rows: Span, number: Expr) -> Span:
    """Emits the rows of a strip. The last few are shorter, so that at most one row is wasted."""
    saved, count = kernel.rows - kernel.fewer_rows, count_strips(kernel, rows)
    begin = rows.begin + number * kernel.rows
    if not saved:
        return Span(begin, begin + kernel.rows)
    tall = count - minimum(quotient(count * kernel.rows - rows.length, saved), count)
    begin -= maximum(number - tall, 0) * saved
    height = select(number < tall, const(kernel.rows, index), kernel.fewer_rows)
    return Span(begin, minimum(begin + height, rows.end))
