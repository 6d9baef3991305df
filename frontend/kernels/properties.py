"""Properties of outside objects, which Python evaluates once for each call of a kernel.

That is right only if the getter would give the same value wherever the kernel reads it.
"""

import inspect
from typing import Any

import numpy as np

from ...runtime.calling.guards import value_key
from ..values.errors import Unsupported
from .contents import is_value

_ABOUT_SHAPES = frozenset({"len", "shape", "ndim", "size", "dtype"})


def is_property(owner: Any, name: str) -> bool:
    """Returns whether an attribute is a `property`, without running its getter."""
    return isinstance(inspect.getattr_static(type(owner), name, None), property)


def require_stable(owner: Any, name: str, value: Any) -> None:
    """Refuses a getter, such as a counter, that does not return `value` a second time."""
    if is_value(value) and value_key(getattr(owner, name)) != value_key(value):
        raise Unsupported(
            f"the property {name}, which changes each time that it is read; pass in its values"
        )


def arrays_behind(owner: Any, name: str) -> list[str]:
    """Returns the names of the owner's arrays whose elements the getter may read."""
    code = getattr(inspect.getattr_static(type(owner), name).fget, "__code__", None)
    named = {x: inspect.getattr_static(owner, x, None) for x in code.co_names} if code else {}
    others = {x for x, attribute in named.items() if attribute is None}
    if others and others <= _ABOUT_SHAPES:
        return []
    return [x for x, attribute in named.items() if isinstance(attribute, np.ndarray)]
