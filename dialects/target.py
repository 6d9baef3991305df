"""Describes what code is compiled for, as plain data."""

from dataclasses import dataclass, field
from typing import Self

from .diagnostics import CompileError

__all__ = ["Target"]


@dataclass(frozen=True)
class Target:
    """A parsed target string such as `llvm -mcpu=x86-64-v3`, which has a name and then options."""

    name: str
    options: dict[str, str] = field(default_factory=dict, hash=False)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Splits a target string. Whether its name and options exist is checked elsewhere."""
        if not isinstance(text, str):
            raise TypeError(f'a target is a string such as "llvm", got {type(text).__name__}')
        name, *words = text.split() or [""]
        options: dict[str, str] = {}
        for word in words:
            key, _, value = word.lstrip("-").partition("=")
            options[key] = value
        if not name:
            raise CompileError('the target is empty; a target is a string such as "llvm"')
        return cls(name, options)

    def __str__(self) -> str:
        return " ".join([self.name, *(f"-{key}={value}" for key, value in self.options.items())])
