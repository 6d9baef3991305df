"""The registry of rules, by target and by the name of the intrinsic that they lower."""

import dataclasses
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, overload

from xdsl.ir import Operation

from ...dialects.diagnostics import CompileError
from ...dialects.target import Target
from ...dialects.tir import Tir
from ...dialects.tir.base import TirOp
from .expansion import Call, Lookup, Rule, intrinsic_name

RuleFunction = TypeVar("RuleFunction", bound=Callable[[Call], object])
Formula = TypeVar("Formula", bound=Callable[..., Any])

DEFAULT = "default"

_OPEN_NAMES = frozenset((
    *("expm1", "log10", "log1p", "cbrt", "hypot", "tan", "asin", "acos", "atan", "atan2"),
    *("sinh", "cosh", "asinh", "acosh", "atanh"),
    *("llvm.exp2", "llvm.log2", "llvm.pow", "llvm.sin", "llvm.cos"),
))  # fmt: skip
"""The intrinsics and rules that users' programs may take to be free, and define themselves."""

Rules = dict[str, dict[str, Rule]]
"""Rules by their target, and then by the name of their intrinsic."""

_rules: Rules = {}
_built_in: Rules = {}
_chosen: ContextVar[Rules | None] = ContextVar("chosen", default=None)


@overload
def register_intrin_rule(
    target: str, name: str, f: RuleFunction, override: bool = False
) -> RuleFunction: ...
@overload
def register_intrin_rule(
    target: str, name: str, f: None = None, override: bool = False
) -> Callable[[RuleFunction], RuleFunction]: ...
def register_intrin_rule(target: str, name: str, f: Any = None, override: bool = False) -> Any:
    """Makes `f` the rule for the intrinsic `name` on `target`, which may be a new target.

    `f` receives the call, with its `name`, `dtype` and `args`. It returns an `Expr` of the call's
    type, or the call itself to decline. Without `f`, this is a decorator.
    """
    if f is None:
        return lambda function: register_intrin_rule(target, name, function, override)
    target, name = Target.parse(target).name, name.removeprefix("tir.")
    if not callable(f):
        raise TypeError(f"the rule {target}.{name} must be a function, got {f!r}")
    if has_rule(target, name) and not (override or _in_force()[target][name].gives_way):
        raise ValueError(f"the rule {target}.{name} exists; pass override=True to replace it")
    _rules.setdefault(target, {})[name] = Rule(f"{target}.{name}", f)
    return f


def as_rule_function(formula: Callable[..., Any]) -> Callable[[Call], object]:
    """Wraps a formula, which takes a call's operands and declines with `NotImplemented`."""

    def function(call: Call) -> object:
        result = formula(*call.args)
        return call if result is NotImplemented else result

    return function


def rule(target: str, *ops: type[Operation]) -> Callable[[Formula], Formula]:
    """Registers a formula as the rule for `ops`."""

    def register(formula: Formula) -> Formula:
        for op in ops:
            register_intrin_rule(target, op.name, as_rule_function(formula))
        return formula

    return register


def mark_built_in() -> None:
    """Marks the rules that are registered so far as built in, and so any later one as a user's."""
    for rules in _rules.values():
        for name, r in rules.items():
            gives_way = name in _OPEN_NAMES or r.name in _OPEN_NAMES
            rules[name] = dataclasses.replace(r, built_in=True, gives_way=gives_way)
    _built_in.update({target: dict(rules) for target, rules in _rules.items()})


def rules_in_force() -> Rules:
    """Returns a snapshot of the rules, which later registrations do not change."""
    return {target: dict(rules) for target, rules in _in_force().items()}


@contextmanager
def only_rules(rules: Rules) -> Iterator[None]:
    """Puts a snapshot of rules in force in this thread, in place of the registered ones."""
    token = _chosen.set(rules)
    try:
        yield
    finally:
        _chosen.reset(token)


def only_built_in_rules() -> AbstractContextManager[None]:
    """Sets users' rules aside in this thread."""
    return only_rules(_built_in)


def _in_force() -> Rules:
    return _rules if (chosen := _chosen.get()) is None else chosen


def has_rule(target: str, name: str) -> bool:
    """Returns whether a rule for the intrinsic `name` is in force on the target itself."""
    return name in _in_force().get(target, ())


def has_users_rules() -> bool:
    """Returns whether any rule that is in force is a user's."""
    return any(not rule.built_in for rules in _in_force().values() for rule in rules.values())


def has_users_rules_for_ops() -> bool:
    """Returns whether a user's rule is for one of tir's own ops, and not for a user's intrinsic."""
    ops = {op.name.removeprefix("tir.") for op in Tir.operations}
    tables = _in_force().values()
    return any(not rules[name].built_in for rules in tables for name in ops & rules.keys())


def rules_for(target: str) -> Lookup:
    """Returns the function that lists an op's rules: the target's first, and then the default."""
    if target not in _rules:
        known = ", ".join(sorted(_rules))
        raise CompileError(f"there are no rules for the target {target!r}; there are for {known}")
    tables = [_in_force()[name] for name in dict.fromkeys((target, DEFAULT))]

    def lookup(op: Operation) -> list[Rule]:
        if not isinstance(op, TirOp) or op.regions:
            return []
        name = intrinsic_name(op)
        rules = [table[name] for table in tables if name in table]
        return rules[::-1] if rules and rules[0].gives_way and not rules[-1].built_in else rules

    return lookup
