"""The math ops under test: their bounds, their usual operands, and a compiled loop over each."""

from collections.abc import Callable
from functools import cache

import numpy as np

from xdsl_tir.dialects.tir.math import WithinUlp
from xdsl_tir.passes.rules.formulas import FORMULAS
from xdsl_tir.runtime import build

OPS = {op.name.removeprefix("tir."): op for op in FORMULAS}

BOUNDS: dict[str, float] = {name: op.get_trait(WithinUlp).bound for name, op in OPS.items()}

DTYPES = {"f32": np.float32, "f64": np.float64}

USUAL = {
    **dict.fromkeys(OPS, (-10, 10)),
    **dict.fromkeys(("log", "log2", "log10"), (0.01, 100)),
    **dict.fromkeys(("sin", "cos", "tan", "cbrt"), (-100, 100)),
    **dict.fromkeys(("asin", "acos", "atanh"), (-1, 1)),
    "log1p": (-0.9, 100),
    "acosh": (1, 100),
    "erf": (-4, 4),
    "pow": (0.1, 10),
}
"""For each function, an interval in which a program's operands might lie."""

_LOOP = """
func.func @f(%out: {buffer}, {parameters}) {{
  %c0 = tir.constant 0 : index
  %n = memref.dim %out, %c0 : {buffer}
  tir.for %i = %c0 to %n {{
    {loads}
    %r = tir.{name} {operands} : {element}
    memref.store %r, %out[%i] : {buffer}
  }}
  func.return
}}
"""


def arity(name: str) -> int:
    return len(OPS[name].get_irdl_definition().operands)


@cache
def kernel(
    name: str, element: str, target: str = "llvm", fuse_fma: bool = True
) -> Callable[..., None]:
    """`tir.<name>` as a function of an array for the results, and one for each operand."""
    buffer, names = f"memref<?x{element}>", "xy"[: arity(name)]
    text = _LOOP.format(
        name=name,
        element=element,
        buffer=buffer,
        parameters=", ".join(f"%{x}s: {buffer}" for x in names),
        loads="\n".join(f"%{x} = memref.load %{x}s[%i] : {buffer}" for x in names),
        operands=", ".join(f"%{x}" for x in names),
    )
    return build(text, target=target, fuse_fma=fuse_fma)["f"]


def evaluate(function: Callable[..., None], operands: np.ndarray) -> np.ndarray:
    """Runs a `kernel`. Here and elsewhere, `operands` has a row for each operand."""
    function(results := np.empty_like(operands[0]), *operands)
    return results
