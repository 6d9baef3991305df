"""Drops the modules inside a program that hold nothing, as those of a skipped schedule do."""

from typing import Any

from xdsl.dialects.builtin import ModuleOp

from .table import lowers


@lowers("builtin.module")
def _empty_module(op: ModuleOp) -> Any:
    return None if op.body.block.first_op is None else NotImplemented
