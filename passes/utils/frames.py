"""Source-level stack frames, as locations record them for a debugger.

    loc(callsite("square"("math.py":2:12) at "kernel.py":9:16))

is an op on line 2 of `square`, which was inlined on line 9. The op's own position comes first, so
`position_in` finds the same position before and after inlining.
"""

from typing import NamedTuple

from xdsl.dialects.builtin import CallSiteLoc, LocationAttr, NameLoc, StringAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Operation

from ...dialects.diagnostics import Position, position_in
from .marks import DEBUG

_MAX_FRAMES = 64
"""The most frames that are read from one location. A few aliases can describe millions."""


class SourceFrame(NamedTuple):
    """A function of the source, and a place in it. Either may be unknown."""

    function: str | None
    position: Position | None


def wants_debug_info(op: Operation) -> bool:
    """Returns whether `op`, or a module around it, has the mark `DEBUG`."""
    parent = op.parent_op()
    return DEBUG in op.attributes or (parent is not None and wants_debug_info(parent))


def named(name: str, location: LocationAttr) -> NameLoc:
    """Returns a location that says which function it lies in."""
    return NameLoc(StringAttr(name), location)


def source_name(function: FuncOp) -> str:
    """Returns the name under which a function, or the one that it is a copy of, was written."""
    location = function.location
    return location.desc.data if isinstance(location, NameLoc) else function.sym_name.data


def inlined(location: LocationAttr, callee: FuncOp, call: Operation) -> LocationAttr:
    """Returns the location of an op of `callee`, once that has been inlined at `call`."""
    if position_in(location) is None:
        return location
    return CallSiteLoc(named(source_name(callee), location), call.location)


def frames_in(location: Attribute) -> list[SourceFrame]:
    """Returns the one or more frames that a location describes, starting from the innermost."""
    frames: list[SourceFrame] = []
    pending: list[tuple[str | None, Attribute]] = [(None, location)]
    while pending and len(frames) < _MAX_FRAMES:
        name, location = pending.pop()
        if isinstance(location, CallSiteLoc):  # A name around it is that of the caller.
            pending += [(name, location.caller), (None, location.callee)]
        elif isinstance(location, NameLoc):
            pending.append((name or location.desc.data, location.location))
        else:
            frames.append(SourceFrame(name, position_in(location)))
    return frames
