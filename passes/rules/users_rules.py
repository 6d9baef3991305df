"""Applies users' rules ahead of the built-in ones, so that what they emit is optimised too."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ...dialects.target import Target
from ...dialects.tir.calls import UserCallOp
from ...dialects.verifier import verify
from ..analysis.sides import device_only_ops
from ..utils.base_pass import Pass
from .expansion import ExpandByRules, Rule, rewrite_once
from .registry import has_users_rules, rules_for


@dataclass(frozen=True)
class ApplyUsersRules(Pass):
    """Lowers users' own intrinsics, and each op whose first rule is a user's.

    With a `device`, launches and the functions that only they call take its rules instead.
    """

    name = "apply-users-rules"

    target: str = "llvm"
    device: str = ""
    """The target of the kernels, if they run on a device."""
    only_calls: bool = False
    """Whether to leave alone the ops that have a meaning of their own."""

    def run(self, module: ModuleOp) -> None:
        target = Target.parse(self.target).name
        if self.device:
            rewrite_once(module, self._expanding(self.device, only=device_only_ops(module)))
            on_host = set(module.walk()) - device_only_ops(module)
            rewrite_once(module, self._expanding(target, only=on_host))
        else:
            rewrite_once(module, self._expanding(target))
        if has_users_rules():
            verify(module)

    def _expanding(self, target: str, only: set[Operation] | None = None) -> ExpandByRules:
        """Returns the pattern that applies users' rules for `target`, to all ops or to `only`."""
        every_rule = rules_for(target)

        def lookup(op: Operation) -> Sequence[Rule]:
            # What a rule has just emitted is in no block yet.
            if only is not None and op.parent is not None and op not in only:
                return ()
            rules = every_rule(op)
            overridden = rules and not rules[0].built_in and not self.only_calls
            return rules if overridden or isinstance(op, UserCallOp) else ()

        return ExpandByRules(lookup, target)
