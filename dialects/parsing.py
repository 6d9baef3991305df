"""Reads MLIR text into verified IR, and reports every mistake at its line and column."""

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.exceptions import ParseError

from ..support.recursion import raised_recursion_limit
from .diagnostics import CompileError, Diagnostic, Position
from .source import Source
from .tir import Tir
from .types import constraints_deferred
from .upstream.context import ContextWithPlugins
from .upstream.recovery import GiveUp, RecoveringParser
from .verifier import find_mistakes, find_mistakes_in_fragment

__all__ = ["make_context", "parse"]

OWN_DIALECTS = {"tir": lambda: Tir}
"""The dialects to register beside xDSL's. The parser itself finds our additions to those."""


def make_context(allow_unregistered: bool = False) -> Context:
    """Returns a context with tir, xDSL's dialects and plug-ins', which load when first used."""
    context = ContextWithPlugins(allow_unregistered=allow_unregistered)
    for name, factory in (get_all_dialects() | OWN_DIALECTS).items():
        context.register_dialect(name, factory)
    return context


def parse(
    source: Source | str,
    context: Context | None = None,
    *,
    verify: bool = True,
    implicit_module: bool = True,
) -> ModuleOp:
    """Returns the module that `source` spells, or raises a `CompileError` with all its mistakes."""
    source = source if isinstance(source, Source) else Source(source)
    errors: list[Diagnostic] = []
    with source.quoted_in_errors(), raised_recursion_limit():
        try:
            with constraints_deferred():
                parser = RecoveringParser(context or make_context(), source, errors)
                module = parser.parse_file(implicit_module)
        except ParseError as error:  # The lexer raised it, at a place with nothing to resume from.
            errors.append(Diagnostic(source.position(error.span.start), error.msg))
        except GiveUp:
            pass
        else:
            if verify:
                errors += find_mistakes_in_fragment(module) if errors else find_mistakes(module)
            if not errors:
                return module
        in_order = sorted(errors, key=lambda e: e.where if isinstance(e.where, Position) else ())
        raise CompileError(*dict.fromkeys(in_order))
