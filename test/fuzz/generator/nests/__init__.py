"""Makes a nest of loops for the loop passes, from a seed.

It is written as a Python kernel, so that the passes meet the IR that users' kernels give them.
"""

import linecache
from collections.abc import Callable

from xdsl.dialects.builtin import MemRefType, ModuleOp, i64
from xdsl.rewriter import Rewriter

from xdsl_tir import frontend as T
from xdsl_tir.dialects.types import element_type, index
from xdsl_tir.passes.analysis.signatures import functions

from ...outcome import call
from ...program import MAIN, Inputs, Program, View, locate
from . import contractions, hazards, maps, reductions, shapes, spellings, stages, triangles
from .inputs import calls_of
from .kernel import Kernel

FAMILIES = {
    maps.guarded_map: 3,
    maps.stencil: 3,
    maps.divergent_loop: 2,
    maps.gather_or_scatter: 1,
    maps.reshape: 2,
    maps.whole_rows: 2,
    reductions.whole: 2,
    reductions.rows_or_columns: 3,
    reductions.ordered_rows: 2,
    hazards.near_miss: 5,
    spellings.counters: 3,
    spellings.flat_counter: 2,
    spellings.views: 3,
    triangles.factorisation: 3,
    triangles.elimination: 2,
    stages.through_a_buffer: 2,
    stages.neighbours: 3,
    shapes.search: 2,
    shapes.all_pairs: 1,
    shapes.transpose: 1,
    shapes.channels: 2,
    shapes.widened_ints: 2,
    shapes.invariant_load: 1,
    contractions.contraction: 3,
    contractions.narrow_contraction: 2,
    contractions.triangular_contraction: 2,
}
"""Each, and how often it is written. Contractions are slow to interpret."""


def family_of(seed: int) -> Callable[[Kernel], None]:
    """They take turns, so that a few dozen seeds try them all."""
    rounds = range(max(FAMILIES.values()))
    turns = [family for n in rounds for family, weight in FAMILIES.items() if weight > n]
    return turns[seed % len(turns)]


def write_kernel(seed: int) -> Kernel:
    family_of(seed)(k := Kernel(seed))
    return k


def generate_nest(seed: int) -> Program:
    k = write_kernel(seed)
    calls = calls_of(k)
    module = _translate(k.source(), calls[0])
    if k.is_static:
        _make_shapes_static(module, calls[0])
    for number, op in enumerate(module.walk(), 1):
        # With other indices, the iterations of a parallel loop might not be independent.
        locate(op, number, pinned=k.promises and bool({index, i64} & set(op.result_types)))
    return Program(seed, module, calls, fuse_fma=False, ulps={}, is_nest=True)


def _translate(source: str, inputs: Inputs) -> ModuleOp:
    file, names = "<nest>", {"T": T}
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), names)
    return names[MAIN].ir(*call(lambda *_: None, inputs).arguments)


def _make_shapes_static(module: ModuleOp, inputs: Inputs) -> None:
    main = functions(module)[MAIN]
    for parameter, argument in zip(main.args, inputs.arguments, strict=True):
        if isinstance(argument, View):
            static = MemRefType(element_type(parameter.type), argument.shape)
            Rewriter.replace_value_with_new_type(parameter, static)
    main.update_function_type()
