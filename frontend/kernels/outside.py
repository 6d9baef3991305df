"""Everything that a kernel reads from outside itself goes through here."""

from typing import Any

from .source import FunctionSource


class Outside:
    """Reads globals, closure cells and the objects that they lead to, for one program."""

    def name(self, source: FunctionSource, name: str) -> Any:
        """The value of a name that is not one of the function's own variables."""
        return source.outer_value(name)

    def attribute(self, owner: Any, name: str) -> Any:
        """`owner.name`, where the owner is known while compiling."""
        return getattr(owner, name)

    def item(self, container: Any, index: Any) -> Any:
        """`container[index]`, where the index is known while compiling."""
        return container[index]

    def whole(self, thing: Any) -> Any:
        """Gives back `thing`, all of whose content the caller is about to use."""
        return thing
