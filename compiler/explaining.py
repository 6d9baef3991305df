"""Runs the pipeline on a program to hear its remarks. It makes no code, and uses no cache."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from xdsl.dialects.builtin import ModuleOp

from ..dialects.diagnostics import Position, position_in
from ..dialects.parsing import make_context
from ..dialects.printing import to_abridged
from ..dialects.source import Source
from ..lowering.pipeline import TirPipeline
from ..passes.analysis.aliasing import in_place_positions
from ..passes.analysis.signatures import functions
from ..passes.manager.running import run_passes
from ..passes.safety.disjoint import SpecializeDisjoint, specialization_of
from .explanation import Explanation, Lines
from .ir import own_copy
from .verdicts import RemarkCollector


class Overlap(NamedTuple):
    """The positions of two arguments that share memory, of which one is written."""

    first: int
    second: int
    is_in_place: bool
    """Whether they are the very same array."""


def explain(
    program: Source | ModuleOp,
    options: dict[str, Any],
    sources: Mapping[str, Lines] | None = None,
    spellings: Mapping[Position, str] | None = None,
    overlaps: Collection[Overlap] = (),
) -> Explanation:
    """Returns the remarks on a program. `options` are those of `TirPipeline`.

    A front end gives the `sources` that it has translated, and its `spellings` of accesses, and
    the `overlaps` among the arguments of one call.
    """
    if isinstance(program, ModuleOp) and _has_unplaced_loops(program):
        program = Source(to_abridged(program, locations=False), "<module>")
    known = dict(sources or {})
    # The text of an unpickled module has locations in the text that it was first built from.
    if isinstance(program, Source) and f'loc("{program.name}"' not in program.text:
        known[program.name] = dict(enumerate(program.lines, program.first_line))
    overlapping = bool(overlaps) and _is_refused_by_fast_code(program, options, overlaps)
    if overlapping:
        options = options | {"defer_fallbacks": False}
    collector = RemarkCollector(spellings, overlapping)
    with own_copy(program) as module, collector.collecting():
        TirPipeline(**options).apply(make_context(), module)
    return Explanation(collector.remarks(), known)


def _is_refused_by_fast_code(
    program: Source | ModuleOp, options: dict[str, Any], overlaps: Collection[Overlap]
) -> bool:
    """Returns whether the program's one public function has other code for such arguments."""
    steps = TirPipeline(**options).passes()
    last = next(n for n, step in enumerate(steps) if isinstance(step, SpecializeDisjoint))
    with own_copy(program) as module:
        run_passes(steps[: last + 1], make_context(), module)
    defined = functions(module)
    return any(
        not (x.is_in_place and {x.first, x.second} <= set(in_place_positions(disjoint)))
        for function in defined.values()
        if (disjoint := specialization_of(function, defined)) is not None
        for x in overlaps
    )


def _has_unplaced_loops(module: ModuleOp) -> bool:
    """Returns whether some loop has no position, as in IR that Python code has built."""
    ops = (op for op in module.walk() if op.regions or op.successors)
    ops = (op for op in ops if op.parent_op() not in (None, module))
    return any(position_in(op.location) is None for op in ops)
