"""The 64-bit words in which a launch passes its arguments.

A scalar is its bits, in the low end of a word. A memref is the address of its first element and
then its dynamic extents. With a strided layout, its offset and all of its strides follow.
"""

from xdsl.ir import Attribute

from ...dialects.abi.kernel import ADDRESS
from ...dialects.builder import extent
from ...dialects.expr import Expr
from ...dialects.types import handle, index, is_buffer, is_strided, scalar_of, shape_of
from ..utils.buffers import address_as_number, layout, lent_address
from ..utils.launches import bits_of


def word_types(type: Attribute) -> list[str]:
    """Returns the type of each word that stands for a value, as `KernelInfo` spells it."""
    if type == handle:
        return [ADDRESS]
    if not is_buffer(type):
        return [scalar_of(type).dtype]
    sizes = shape_of(type).count(None)
    if is_strided(type):
        sizes += 1 + len(shape_of(type))
    return [ADDRESS, *["int64"] * sizes]


def emit_words(x: Expr) -> list[Expr]:
    """Emits the words that stand for a value, each as an `index`."""
    if x.type == handle:
        return [address_as_number(x)]
    if not is_buffer(x.type):
        return [bits_of(x).cast(index)]
    sizes = [extent(x.value, axis) for axis, n in enumerate(shape_of(x.type)) if n is None]
    if is_strided(x.type):
        offset, strides = layout(x.value)
        sizes += [offset, *strides]
    return [address_as_number(lent_address(x.value)), *sizes]
