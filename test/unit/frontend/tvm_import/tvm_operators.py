"""Operators of `tvm.topi` at small sizes, for the importer's tests."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from tvm import te, topi

nn = topi.nn


class Operator(NamedTuple):
    make: Callable
    """Takes a placeholder for each input."""
    inputs: list[np.ndarray]
    in_numpy: Callable | None = None
    """The right answer, where TVM's own is wrong."""


_random = np.random.default_rng(0)


def floats(*shape: int, dtype: str = "float32") -> np.ndarray:
    return _random.standard_normal(shape).astype(dtype)


def ints(*shape: int, low: int = -100, high: int = 100, dtype: str = "int32") -> np.ndarray:
    return _random.integers(low, high, shape).astype(dtype)


def _bytes(*shape: int) -> np.ndarray:
    return ints(*shape, low=-128, high=128, dtype="int8")


def _pool(kind: str, **options: bool) -> Callable:
    return lambda x: nn.pool2d(x, (3, 3), (2, 2), (1, 1), (1, 1, 1, 1), kind, **options)


def _quantise(x):
    return topi.cast(topi.clip(topi.round(x / 0.02) + 3.0, -128.0, 127.0), "int8")


def _requantise(x):
    return topi.fixed_point_multiply(x, 1518500250, -3)


ROWS, IMAGE = floats(5, 37), floats(1, 8, 9, 10)
_PAIR, _CHANNELS = [floats(37), floats(37)], [floats(8), floats(8)]
_BITS = [ints(n, 64, low=0, high=4, dtype="uint32") for n in (3, 5)]
_WORDS = [ints(n, 4, low=0, high=2**32, dtype="uint32") for n in (3, 5)]

OPERATORS = {
    "softmax": Operator(nn.softmax, [ROWS]),
    "softmax down columns": Operator(lambda x: nn.softmax(x, 0), [ROWS]),
    "log_softmax": Operator(nn.log_softmax, [ROWS]),
    "layer_norm": Operator(lambda *xs: nn.layer_norm(*xs, [1]), [ROWS, *_PAIR]),
    "rms_norm": Operator(lambda *xs: nn.rms_norm(*xs, [1]), [ROWS, _PAIR[0]]),
    "group_norm": Operator(lambda *xs: nn.group_norm(*xs, 2, 1, [2, 3]), [IMAGE, *_CHANNELS]),
    "instance_norm": Operator(lambda *xs: nn.instance_norm(*xs, 1, [2, 3]), [IMAGE, *_CHANNELS]),
    "batch_norm": Operator(
        lambda *xs: nn.batch_norm(*xs)[0], [IMAGE, *_CHANNELS, floats(8), floats(8) ** 2]
    ),
    "lrn": Operator(lambda x: nn.lrn(x, 3), [IMAGE]),
    "dense": Operator(nn.dense, [floats(20, 37), floats(18, 37), floats(18)]),
    "dense f16": Operator(
        lambda a, b: nn.dense(a, b, out_dtype="float32"),
        [floats(n, 37, dtype="float16") for n in (20, 18)],
    ),
    "dense int8": Operator(
        lambda a, b: nn.dense(a, b, out_dtype="int32"), [_bytes(20, 37), _bytes(18, 37)]
    ),
    "matmul": Operator(lambda a, b: topi.matmul(a, b, True), [floats(37, 20), floats(37, 18)]),
    "batch_matmul": Operator(nn.batch_matmul, [floats(3, 20, 17), floats(3, 18, 17)]),
    "batch_matmul f16": Operator(
        nn.batch_matmul, [ints(3, n, 17, low=-5, high=6, dtype="float16") for n in (20, 18)]
    ),
    "batch_matmul int8": Operator(
        lambda a, b: nn.batch_matmul(a, b, out_dtype="int32"),
        [_bytes(3, 20, 17), _bytes(3, 18, 17)],
    ),
    "einsum": Operator(
        lambda a, b: topi.einsum("ijk,kj->ik", a, b), [floats(3, 4, 5), floats(5, 4)]
    ),
    "conv1d": Operator(lambda x, w: nn.conv1d_ncw(x, w, 2, 1), [floats(2, 4, 30), floats(6, 4, 3)]),
    "conv2d": Operator(lambda x, w: nn.conv2d_nchw(x, w, 1, 1, 1), [IMAGE, floats(7, 8, 3, 3)]),
    "conv2d, channels last": Operator(
        lambda x, w: nn.conv2d_nhwc(x, w, 2, 1, 1), [IMAGE, floats(3, 3, 10, 12)]
    ),
    "conv2d int8, dilated": Operator(
        lambda x, w: nn.conv2d_nchw(x, w, 1, 2, 2, "int32"),
        [_bytes(1, 8, 9, 10), _bytes(7, 8, 3, 3)],
    ),
    "group_conv2d": Operator(
        lambda x, w: nn.group_conv2d_nchw(x, w, 1, 1, 1, 2), [IMAGE, floats(6, 4, 3, 3)]
    ),
    "depthwise_conv2d": Operator(
        lambda x, w: nn.depthwise_conv2d_nchw(x, w, 1, 1, 1), [IMAGE, floats(8, 1, 3, 3)]
    ),
    "conv2d_transpose": Operator(
        lambda x, w: nn.conv2d_transpose_nchw(x, w, (2, 2), 1, "float32", (0, 0)),
        [IMAGE, floats(8, 3, 3, 3)],
    ),
    "max_pool": Operator(_pool("max"), [IMAGE]),
    "avg_pool": Operator(_pool("avg", count_include_pad=False), [IMAGE]),
    "adaptive_pool": Operator(lambda x: nn.adaptive_pool(x, (4, 3), "avg"), [IMAGE]),
    "global_pool": Operator(lambda x: nn.global_pool(x, "avg"), [IMAGE]),
    "relu": Operator(nn.relu, [ROWS]),
    "leaky_relu": Operator(lambda x: nn.leaky_relu(x, 0.1), [ROWS]),
    "prelu": Operator(nn.prelu, [IMAGE, floats(8)]),
    "sigmoid": Operator(
        topi.sigmoid, [np.float32([-89, -3, 0, 7])], lambda x: np.exp(x) / (1 + np.exp(x))
    ),
    "tanh": Operator(topi.tanh, [np.float32([1e-10, -2, 0.5])], np.tanh),
    "erf": Operator(topi.erf, [ROWS]),
    "atan and cosh": Operator(lambda x: topi.atan(x) * topi.cosh(x), [ROWS]),
    "power": Operator(lambda x: topi.power(topi.abs(x), x), [ROWS]),
    "floor_divide": Operator(topi.floor_divide, [ints(40), ints(40) * 2 + 1]),
    "quantise": Operator(_quantise, [ROWS]),
    "requantise": Operator(_requantise, [ints(40, low=-(2**20), high=2**20)]),
    "bitserial_dense": Operator(lambda a, b: nn.bitserial_dense(a, b, 2, 2), _BITS),
    "binarize_pack": Operator(nn.binarize_pack, [floats(3, 64)]),
    "binary_dense": Operator(nn.binary_dense, _WORDS),
    "sum": Operator(lambda x: topi.sum(x, (1, 3)), [IMAGE]),
    "prod": Operator(lambda x: topi.prod(x, 0), [ROWS]),
    "min": Operator(topi.min, [ints(5, 37)]),
    "max of -inf": Operator(
        lambda x: topi.max(x, 1), [np.float32([[-np.inf] * 2, [1, 2]])], lambda x: x.max(1)
    ),
    "any": Operator(lambda x: topi.any(x, 1), [ROWS > 2]),
    "argmax": Operator(lambda x: topi.argmax(x, 1), [ROWS]),
    "argmin": Operator(
        lambda x: topi.argmin(x, 0, select_last_index=True), [ints(9, 4, low=0, high=3)]
    ),
    "cumsum": Operator(lambda x: topi.cumsum(x, 1), [ROWS]),
    "cumprod": Operator(lambda x: topi.cumprod(x, 0, exclusive=True), [ROWS]),
    "take": Operator(lambda x, i: topi.take(x, i, 1, mode="wrap"), [ROWS, ints(6)]),
    "gather": Operator(lambda x, i: topi.gather(x, 0, i), [ROWS, ints(3, 37, low=0, high=5)]),
    "gather_nd": Operator(topi.gather_nd, [IMAGE[0], ints(2, 6, low=0, high=8)]),
    "scatter_elements": Operator(
        lambda *xs: topi.scatter_elements(*xs, 1, "add"),
        [ROWS, ints(5, 4, low=0, high=37), floats(5, 4)],
    ),
    "searchsorted": Operator(topi.searchsorted, [np.sort(floats(20)), floats(9)]),
    "one_hot": Operator(
        lambda i: topi.one_hot(i, 1.0, 0.0, 5, -1, "float32"), [ints(7, low=0, high=5)]
    ),
    "where": Operator(topi.where, [ROWS > 0, ROWS, floats(37)]),
    "transpose": Operator(lambda x: topi.transpose(x, (0, 3, 1, 2)), [IMAGE]),
    "reshape": Operator(lambda x: topi.reshape(x, (6, 120)), [IMAGE]),
    "concatenate": Operator(lambda *xs: topi.concatenate(xs, 1), [ROWS, floats(5, 3)]),
    "resize, linear": Operator(lambda x: topi.image.resize2d(x, [0.0] * 4, (13, 7)), [IMAGE]),
    "resize, cubic": Operator(
        lambda x: topi.image.resize2d(x, [0.0] * 4, (5, 12), method="cubic"), [IMAGE]
    ),
    "upsampling": Operator(lambda x: nn.upsampling(x, 2, 2), [IMAGE]),
    "sort": Operator(lambda x: topi.sort(x, 1), [ROWS]),
    "argsort": Operator(lambda x: topi.argsort(x, axis=0, dtype="int32"), [ROWS]),
}


def prim_func(make: Callable, inputs: list[np.ndarray]):
    """The function, and an array for its result."""
    given = [te.placeholder(x.shape, str(x.dtype), f"x{i}") for i, x in enumerate(inputs)]
    result = make(*given)
    out = np.zeros([int(n) for n in result.shape], str(result.dtype))
    return te.create_prim_func([*given, result]), out
