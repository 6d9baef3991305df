"""Makes `fuse-loops` raise, and `skip-clearing` leave a product of an i32 and an f32."""

from xdsl_tir.dialects import tir
from xdsl_tir.passes.loops.fills import SkipClearing
from xdsl_tir.passes.loops.fusion import FuseLoops


def look_up_nothing(self, module):
    return {}["missing"]


def mix_types(self, module):
    for op in module.walk():
        if isinstance(op, tir.MulOp):
            op.operands[1] = op.parent.args[1]


FuseLoops.run, SkipClearing.run = look_up_nothing, mix_types
