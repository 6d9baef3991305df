"""What each named linalg op computes: the subscripts of its operands, and its hidden body.

    linalg.matvec   is   out[m] += a[m, k] * b[k]   and its subscripts are   "m k, k, m"

The subscript `h+r` stands for h * stride + r * dilation.
"""

from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import AnyFloat, FloatAttr, IndexType, i1
from xdsl.dialects.linalg.ops import YieldOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap

from ..types import scalar_of

CONTRACTIONS = {
    "dot": "k, k, ",
    "matvec": "m k, k, m",
    "vecmat": "k, k n, n",
    "matmul": "m k, k n, m n",
    "batch_matvec": "b m k, b k, b m",
    "batch_vecmat": "b k, b k n, b n",
    "batch_matmul": "b m k, b k n, b m n",
    "batch_reduce_matmul": "b m k, b k n, m n",
    "conv_1d": "w+s, s, w",
    "conv_2d": "h+r w+s, r s, h w",
    "conv_3d": "d+q h+r w+s, q r s, d h w",
    "conv_1d_ncw_fcw": "n c w+s, f c s, n f w",
    "conv_1d_nwc_wcf": "n w+s c, s c f, n w f",
    "conv_2d_nchw_fchw": "n c h+r w+s, f c r s, n f h w",
    "conv_2d_nhwc_fhwc": "n h+r w+s c, f r s c, n h w f",
    "conv_2d_nhwc_hwcf": "n h+r w+s c, r s c f, n h w f",
    "depthwise_conv_2d_nchw_chw": "n c h+r w+s, c r s, n c h w",
    "depthwise_conv_2d_nhwc_hwc": "n h+r w+s c, r s c, n h w c",
}
"""Maps each contraction to the subscripts of its two inputs and its output."""

POOLINGS = {
    **dict.fromkeys(("pooling_nchw_max", "pooling_nchw_sum"), "n c h+r w+s, r s, n c h w"),
    **{f"pooling_nhwc_{kind}": "n h+r w+s c, r s, n h w c" for kind in ("max", "min", "sum")},
}
"""Maps each pooling to the subscripts of its input, its window and its output."""

_MATH = ("ceil", "erf", "exp", "floor", "log", "round", "rsqrt", "sqrt", "tanh")

_UNARY = {"abs": "math.absf", "negf": "arith.negf", **{name: f"math.{name}" for name in _MATH}}

_ON_FLOATS_AND_INTS = {
    "add": ("arith.addf", "arith.addi"),
    "sub": ("arith.subf", "arith.subi"),
    "mul": ("arith.mulf", "arith.muli"),
    "div": ("arith.divf", "arith.divsi"),
    "div_unsigned": ("arith.divui", "arith.divui"),
    "max": ("arith.maximumf", "arith.maxsi"),
    "min": ("arith.minimumf", "arith.minsi"),
    "max_unsigned": ("arith.maximumf", "arith.maxui"),
    "min_unsigned": ("arith.minimumf", "arith.minui"),
    "powf": ("math.powf", "math.powf"),
}

_ON_BOOLS = {"add": "arith.ori", "mul": "arith.andi"}

ELEMENTWISE = {
    **dict.fromkeys((*_UNARY, "copy", "fill", "reciprocal", "square"), 1),
    **dict.fromkeys(_ON_FLOATS_AND_INTS, 2),
    "select": 3,
}
"""Maps each elementwise formula to the number of inputs that it takes."""


def maps_of(subscripts: str, strides: Sequence[int], dilations: Sequence[int]) -> list[AffineMap]:
    """Returns the indexing map of each operand.

    The loops are the output's axes, and then the other axes of the second input.
    """
    operands = [part.split() for part in subscripts.split(",")]
    loops = list(dict.fromkeys([*operands[2], *operands[1]]))
    windows = [x for x in operands[0] if "+" in x]

    def expression(subscript: str) -> AffineExpr:
        first, *rest = (AffineExpr.dimension(loops.index(x)) for x in subscript.split("+"))
        if not rest:
            return first
        axis = windows.index(subscript)
        return first * strides[axis] + rest[0] * dilations[axis]

    return [AffineMap(len(loops), 0, tuple(map(expression, axes))) for axes in operands]


class BodyBuilder:
    """Builds the region that the custom form of a named op leaves out."""

    def __init__(
        self, types: Sequence[Attribute], find_op: Callable[[str], type[Operation]], signed: bool
    ):
        self._block, self._type = Block(arg_types=types), types[-1]
        self._find_op, self._sign = find_op, "si" if signed else "ui"

    def build(self, name: str) -> Region:
        """Returns the region that computes the formula `name`. A builder can be used once."""
        *inputs, output = self._block.args
        if name in ELEMENTWISE:
            result = self._elementwise(name, inputs)
        elif name in POOLINGS:
            kind = name.rpartition("_")[2].replace("sum", "add")
            result = self._binary(kind, output, self._cast(inputs[0]))
        else:
            result = self._binary("add", output, self._binary("mul", *map(self._cast, inputs)))
        self._block.add_op(YieldOp(result))
        return Region(self._block)

    def _emit(self, name: str, *operands: SSAValue, **properties: Attribute) -> SSAValue:
        kind = self._find_op(name)
        op = kind.create(operands=operands, result_types=[self._type], properties=properties)
        self._block.add_op(op)
        return op.results[0]

    def _binary(self, name: str, *operands: SSAValue) -> SSAValue:
        if self._type == i1 and name in _ON_BOOLS:
            return self._emit(_ON_BOOLS[name], *operands)
        on_floats, on_ints = _ON_FLOATS_AND_INTS[name]
        return self._emit(on_floats if isinstance(self._type, AnyFloat) else on_ints, *operands)

    def _elementwise(self, name: str, inputs: Sequence[SSAValue]) -> SSAValue:
        match name:
            case "copy" | "fill":
                return self._cast(inputs[0])
            case "reciprocal" if isinstance(self._type, AnyFloat):
                one = self._emit("arith.constant", value=FloatAttr(1.0, self._type))
                return self._binary("div", one, *inputs)
            case "reciprocal":
                raise ValueError(f"a reciprocal needs floats, got {self._type}")
            case "square":
                return self._binary("mul", *inputs, *inputs)
            case "select":
                return self._emit("arith.select", *inputs)
            case _ if name in _UNARY:
                return self._emit(_UNARY[name], *inputs)
            case _:
                return self._binary(name, *inputs)

    def _cast(self, x: SSAValue) -> SSAValue:
        """Converts an input to the element type of the output."""
        if x.type == self._type:
            return x
        source, target = scalar_of(x.type), scalar_of(self._type)
        widens = source.bits < target.bits
        if source.is_float and target.is_float:
            name = "extf" if widens else "truncf"
        elif source.is_float or target.is_float:
            name = f"fpto{self._sign}" if source.is_float else f"{self._sign}tofp"
        elif IndexType() in (x.type, self._type):
            name = "index_cast"
        else:
            name = f"ext{self._sign}" if widens else "trunci"
        return self._emit(f"arith.{name}", x)
