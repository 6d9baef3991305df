"""A context that finds the dialects of plug-ins. xDSL's must be told of each dialect beforehand."""

from collections.abc import Sequence
from typing import Self

from xdsl.context import Context
from xdsl.ir import Attribute, Dialect, Operation, TypeAttribute

from ..plugins import load_dialect


class ContextWithPlugins(Context):
    """Looks among the plug-ins when it is first asked about a dialect that it lacks."""

    def _find_dialect(self, name: str) -> None:
        if name not in self.registered_dialect_names and (dialect := load_dialect(name)):
            self.load_dialect(dialect)

    def _find_dialect_of(self, name: str) -> None:
        dialect, dot, _ = name.partition(".")
        if dot:
            self._find_dialect(dialect)

    def get_optional_dialect(self, name: str) -> Dialect | None:
        self._find_dialect(name)
        return super().get_optional_dialect(name)

    def get_optional_op(
        self, name: str, *, dialect_stack: Sequence[str] = ()
    ) -> type[Operation] | None:
        self._find_dialect_of(name)
        return super().get_optional_op(name, dialect_stack=dialect_stack)

    def get_optional_type(self, name: str) -> type[TypeAttribute] | None:
        self._find_dialect_of(name)
        return super().get_optional_type(name)

    def get_optional_attr(self, name: str) -> type[Attribute] | None:
        self._find_dialect_of(name)
        return super().get_optional_attr(name)

    def clone(self) -> Self:
        return type(self)(**vars(super().clone()))
