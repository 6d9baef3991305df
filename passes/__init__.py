"""Passes from tir to tir, and the analyses that they share."""

from typing import TYPE_CHECKING

from ..support.lazy import lazy_exports

__all__ = [
    "ApplyIntrinRules",
    "FuseMultiplyAdd",
    "LowerIntrin",
    "LowerTVMBuiltin",
    "WidenAfterBroadcast",
    "register_intrin_rule",
    "rule_float_direct",
    "rule_float_suffix",
]

if TYPE_CHECKING:
    from .abi.lower_tvm_builtin import LowerTVMBuiltin
    from .rules import register_intrin_rule, rule_float_direct, rule_float_suffix
    from .rules.lower_intrin import (
        ApplyIntrinRules,
        FuseMultiplyAdd,
        LowerIntrin,
        WidenAfterBroadcast,
    )
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "rules.lower_intrin": [
                "ApplyIntrinRules",
                "FuseMultiplyAdd",
                "LowerIntrin",
                "WidenAfterBroadcast",
            ],
            "abi.lower_tvm_builtin": ["LowerTVMBuiltin"],
            "rules": ["register_intrin_rule", "rule_float_direct", "rule_float_suffix"],
        },
    )
