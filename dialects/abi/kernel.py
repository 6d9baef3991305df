"""What the host needs to know in order to launch a kernel, as plain data."""

from dataclasses import dataclass
from typing import Any, Self

from xdsl.dialects.builtin import (
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    DictionaryAttr,
    StringAttr,
    i32,
)

ADDRESS = "address"
"""The type of a word that points into the device's memory."""


@dataclass(frozen=True)
class KernelInfo:
    """The description of one kernel. It outlives the kernel's IR, which a back end may replace."""

    where: str
    """The source position with which the message of an error at its launch starts."""
    threads: tuple[int, ...]
    """The three extents of a block."""
    words: tuple[str, ...]
    """The type of each 64-bit word that a launch passes: `ADDRESS`, or a dtype such as `int32`."""
    has_grid_barrier: bool

    def to_attribute(self) -> DictionaryAttr:
        fields = {
            "where": StringAttr(self.where),
            "threads": DenseArrayBase.from_list(i32, self.threads),
            "words": ArrayAttr(map(StringAttr, self.words)),
            "has_grid_barrier": BoolAttr.from_bool(self.has_grid_barrier),
        }
        return DictionaryAttr(fields)

    @classmethod
    def from_attribute(cls, attribute: Any) -> Self:
        fields = attribute.data
        return cls(
            where=fields["where"].data,
            threads=tuple(fields["threads"].get_values()),
            words=tuple(word.data for word in fields["words"]),
            has_grid_barrier=bool(fields["has_grid_barrier"]),
        )
