"""Chooses between a function and its copy for disjoint buffers, as its entry point would."""

import itertools
from collections.abc import Sequence
from typing import Any

from xdsl.dialects.func import FuncOp

from ...dialects.abi.signature import Signature
from ...dialects.types import is_buffer
from ...passes.analysis.aliasing import in_place_positions
from ...passes.safety.disjoint import specialization_of
from ..calling.layouts import may_overlap_itself, overlap, view_key


def version_to_run(signature: Signature, values: Sequence[Any], defined: dict[str, FuncOp]) -> str:
    """Returns the name of the disjoint copy if the arguments allow it, or else the function's."""
    if (copy := specialization_of(defined[signature.name], defined)) is None:
        return signature.name
    in_place = set(in_place_positions(copy))
    buffers = [p for p in signature.parameters if is_buffer(p.type)]
    if any(p.written and may_overlap_itself(values[p.position]) for p in buffers):
        return signature.name
    for p, q in itertools.combinations(buffers, 2):
        a, b = values[p.position], values[q.position]
        if (p.written or q.written) and overlap(a, b):
            same = view_key(a) == view_key(b)
            if not (same and {p.position, q.position} <= in_place):
                return signature.name
    return copy.sym_name.data
