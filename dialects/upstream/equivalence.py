"""Structural equivalence that compares types too.

xDSL compares the ops of two regions without their result types. Its `cse` would therefore merge two
`tir.if_then_else`s whose arms cast through i8 and through i16. Tir's ops inherit from the classes
here, so they are safe under the stock pass as well as under ours.
"""

from abc import ABC
from typing import Any

from xdsl.ir import IRNode, Operation, SSAValue
from xdsl.irdl import IRDLOperation

_Pairs = dict[IRNode | SSAValue, Any]
"""Maps each value and block that has been compared so far to its counterpart."""


class ComparesResultTypes(IRDLOperation, ABC):
    """An op that is equivalent only to one with the same result types."""

    def is_structurally_equivalent(self, other: IRNode, context: _Pairs | None = None) -> bool:
        return (
            isinstance(other, Operation)
            and self.result_types == other.result_types
            and super().is_structurally_equivalent(other, context)
        )


class ComparesRegionTypes(IRDLOperation, ABC):
    """A terminator that compares the types of all the values before it.

    It comes last in its region, when every value has been paired with its counterpart. So it can
    make the comparison on behalf of the ops of other dialects.
    """

    def is_structurally_equivalent(self, other: IRNode, context: _Pairs | None = None) -> bool:
        pairs = (context or {}).items()
        same_types = all(a.type == b.type for a, b in pairs if isinstance(a, SSAValue))
        return same_types and super().is_structurally_equivalent(other, context)
