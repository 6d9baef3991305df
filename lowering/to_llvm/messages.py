"""The message of an error that compiled code raises: text, with run-time values in between."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.ir import SSAValue


@dataclass(frozen=True)
class Shown:
    """A run-time value in a message, with the `printf` format that shows it."""

    value: SSAValue
    format: str = "%lld"


Message = Sequence[str | Shown]


def format_of(message: Message) -> str:
    """Returns the `printf` format of a whole message."""
    return "".join(x.replace("%", "%%") if isinstance(x, str) else x.format for x in message)
