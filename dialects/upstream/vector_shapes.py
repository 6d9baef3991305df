"""What the verifiers of vector ops share: ways to read shapes and to compare them."""

from collections.abc import Sequence
from typing import Any

from xdsl.dialects.builtin import VectorType
from xdsl.ir import Attribute, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineMap

from ..diagnostics import verify_that
from ..types import element_type, number

Shape = tuple[int, ...]


def shape(x: SSAValue) -> Shape:
    """Returns the extents of a vector. A scalar has none."""
    return x.type.get_shape() if isinstance(x.type, VectorType) else ()


def numbers(array: Any) -> list[int]:
    """Returns the ints of an array attribute such as `[0, 2]`."""
    return [number(x) for x in array]


def axes_named_by(map: AffineMap) -> list[int | None]:
    """Returns the dimension that each result of a map is, or None for any other expression."""
    return [x.position if isinstance(x, AffineDimExpr) else None for x in map.results]


def verify_vector(what: str, x: SSAValue, extents: Sequence[int], element: Attribute) -> None:
    """Checks the shape and the element of a value. A scalar passes for a vector of no axes."""
    if shape(x) != tuple(extents) or element_type(x.type) != element:
        wanted = VectorType(element, extents) if extents else element
        verify_that(False, "{} must be {}, got {}", what, wanted, x.type)
