"""What each named linalg op computes: the subscripts of its operands, and its hidden body.

    linalg.matvec   is   out[m] += a[m, k] * b[k]   and its subscripts are   "m k, k, m"

The subscript `h+r` stands for h * stride + r * dilation.
"""

from collections.abc import Callable, Sequence
from functools import partial

from xdsl.dialects.builtin import (
    AnyFloat,
    ComplexType,
    FloatAttr,
    IndexType,
    IntegerAttr,
    f64,
    i1,
    i32,
    i64,
)
from xdsl.dialects.linalg.ops import YieldOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap

from ..types import scalar_of

_CONTRACTIONS = {
    "dot": "k, k, ",
    "matvec": "m k, k, m",
    "vecmat": "k, k n, n",
    "matmul": "m k, k n, m n",
    "mmt4d": "m k m0 k0, n k n0 k0, m n m0 n0",
    "batch_matvec": "b m k, b k, b m",
    "batch_vecmat": "b k, b k n, b n",
    "batch_matmul": "b m k, b k n, b m n",
    "batch_mmt4d": "b m k m0 k0, b n k n0 k0, b m n m0 n0",
    "batch_reduce_matmul": "b m k, b k n, m n",
    "conv_1d": "w+s, s, w",
    "conv_2d": "h+r w+s, r s, h w",
    "conv_3d": "d+q h+r w+s, q r s, d h w",
    "conv_1d_ncw_fcw": "n c w+s, f c s, n f w",
    "conv_1d_nwc_wcf": "n w+s c, s c f, n w f",
    "conv_2d_nchw_fchw": "n c h+r w+s, f c r s, n f h w",
    "conv_2d_ngchw_fgchw": "n g c h+r w+s, f g c r s, n g f h w",
    "conv_2d_ngchw_gfchw": "n g c h+r w+s, g f c r s, n g f h w",
    "conv_2d_nhwc_fhwc": "n h+r w+s c, f r s c, n h w f",
    "conv_2d_nhwc_hwcf": "n h+r w+s c, r s c f, n h w f",
    "conv_2d_nhwgc_gfhwc": "n h+r w+s g c, g f r s c, n h w g f",
    "conv_3d_ncdhw_fcdhw": "n c d+q h+r w+s, f c q r s, n f d h w",
    "conv_3d_ndhwc_dhwcf": "n d+q h+r w+s c, q r s c f, n d h w f",
    "depthwise_conv_1d_ncw_cw": "n c w+s, c s, n c w",
    "depthwise_conv_1d_nwc_wc": "n w+s c, s c, n w c",
    "depthwise_conv_1d_nwc_wcm": "n w+s c, s c m, n w c m",
    "depthwise_conv_2d_nchw_chw": "n c h+r w+s, c r s, n c h w",
    "depthwise_conv_2d_nhwc_hwc": "n h+r w+s c, r s c, n h w c",
    "depthwise_conv_2d_nhwc_hwcm": "n h+r w+s c, r s c m, n h w c m",
    "depthwise_conv_3d_ncdhw_cdhw": "n c d+q h+r w+s, c q r s, n c d h w",
    "depthwise_conv_3d_ndhwc_dhwc": "n d+q h+r w+s c, q r s c, n d h w c",
    "depthwise_conv_3d_ndhwc_dhwcm": "n d+q h+r w+s c, q r s c m, n d h w c m",
}
"""Maps each contraction to the subscripts of its two inputs and its output."""

_QUANTIZED = {
    "quantized_matmul": "matmul",
    "quantized_batch_matmul": "batch_matmul",
    **{
        f"{name}_q": name
        for name in (
            "conv_2d_nchw_fchw",
            "conv_2d_ngchw_gfchw",
            "conv_2d_nhwc_fhwc",
            "conv_2d_nhwc_hwcf",
            "conv_2d_nhwgc_gfhwc",
            "conv_3d_ndhwc_dhwcf",
            "depthwise_conv_2d_nhwc_hwc",
            "depthwise_conv_2d_nhwc_hwcm",
        )
    },
}
"""Maps each op that first subtracts a zero point from both inputs to the plain contraction."""

_POOLINGS = {
    f"pooling_{layout}_{kind}": subscripts
    for layout, subscripts, kinds in (
        ("ncw", "n c w+s, s, n c w", "sum max"),
        ("nwc", "n w+s c, s, n w c", "sum max min max_unsigned min_unsigned"),
        ("nchw", "n c h+r w+s, r s, n c h w", "sum max"),
        ("nhwc", "n h+r w+s c, r s, n h w c", "sum max min max_unsigned min_unsigned"),
        ("ndhwc", "n d+q h+r w+s c, q r s, n d h w c", "sum max min"),
    )
    for kind in kinds.split()
}
"""Maps each pooling to the subscripts of its input, its window and its output."""


def _with_zero_points(subscripts: str) -> str:
    inputs, _, output = subscripts.rpartition(",")
    return f"{inputs}, , ,{output}"


SUBSCRIPTS = {
    **_CONTRACTIONS,
    **{name: _with_zero_points(_CONTRACTIONS[plain]) for name, plain in _QUANTIZED.items()},
    **_POOLINGS,
}
"""Maps each op that reduces to the subscripts of its operands. A scalar has none."""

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


def input_count(name: str) -> int:
    """Returns the number of inputs that the formula `name` takes."""
    if name in SUBSCRIPTS:
        return SUBSCRIPTS[name].count(",")
    return 3 if name == "fill_rng_2d" else ELEMENTWISE.get(name, 2)


def maps_of(subscripts: str, strides: Sequence[int], dilations: Sequence[int]) -> list[AffineMap]:
    """Returns the indexing map of each operand.

    The loops are the output's axes, and then the other axes of the second input.
    """
    operands = [part.split() for part in subscripts.split(",")]
    loops = list(dict.fromkeys([*operands[-1], *operands[1]]))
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
        elif name in _POOLINGS:
            kind = name.split("_", 2)[2].replace("sum", "add")
            self._sign = "ui" if kind.endswith("unsigned") else self._sign
            result = self._binary(kind, output, self._cast(inputs[0]))
        elif name == "fill_rng_2d":
            result = self._cast(self._random(*inputs))
        else:
            factors = list(map(self._cast, inputs))
            if name in _QUANTIZED:
                factors = [self._binary("sub", factors[k], factors[k + 2]) for k in (0, 1)]
            result = self._binary("add", output, self._binary("mul", *factors))
        self._block.add_op(YieldOp(result))
        return Region(self._block)

    def _emit(
        self, name: str, *operands: SSAValue, type: Attribute | None = None, **properties: Attribute
    ) -> SSAValue:
        """Adds an op, whose result has the type of the output unless another is given."""
        kind, types = self._find_op(name), [type or self._type]
        op = kind.create(operands=operands, result_types=types, properties=properties)
        self._block.add_op(op)
        return op.results[0]

    def _random(self, low: SSAValue, high: SSAValue, seed: SSAValue) -> SSAValue:
        """Takes a step of a linear congruential generator for each index, and scales the state."""
        on_ints, on_floats = partial(self._emit, type=i32), partial(self._emit, type=f64)
        state = seed
        for axis in range(2):
            position = self._emit("linalg.index", type=IndexType(), dim=IntegerAttr(axis, i64))
            state = on_ints("arith.addi", on_ints("arith.index_cast", position), state)
            for name, number in (("arith.muli", 1103515245), ("arith.addi", 12345)):
                operand = on_ints("arith.constant", value=IntegerAttr(number, i32))
                state = on_ints(name, state, operand)
        offset = on_floats("arith.constant", value=FloatAttr(2.0**31 - 1, f64))
        per_state = on_floats("arith.constant", value=FloatAttr(2.3283064e-10, f64))  # About 2^-32.
        fraction = on_floats("arith.addf", offset, on_floats("arith.sitofp", state))
        scale = on_floats("arith.mulf", on_floats("arith.subf", high, low), per_state)
        return on_floats("arith.addf", on_floats("arith.mulf", fraction, scale), low)

    def _binary(self, name: str, *operands: SSAValue) -> SSAValue:
        if isinstance(self._type, ComplexType) and name in ("add", "sub", "mul", "div"):
            return self._emit(f"complex.{name}", *operands)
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
