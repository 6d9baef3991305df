"""TVM's own unscheduled operators, built here and by TVM, and a transformer block against NumPy.

python -m benchmarks.imported [NAME ...]
"""

# ruff: noqa: E402  (BLAS and TVM read their settings when they load.)
from . import host

host.pin_to_one_thread()

import multiprocessing
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import tvm
from tvm import te, topi

from examples.models import networks, run
from xdsl_tir import frontend as T
from xdsl_tir.runtime import build

from . import report
from .timing import race, seconds_per_call

TARGET = tvm.target.Target({"kind": "llvm", "mcpu": tvm.target.codegen.llvm_get_system_cpu()})
SECONDS = 1.0
BUILDS = 5
TOKENS, WIDTH, HEADS = 128, 512, 8
ROWS, WIDE, MAP = (TOKENS, WIDTH), (TOKENS, 4 * WIDTH), (1, 64, 56, 56)

nn = topi.nn
Operator = tuple[Callable, list[tuple[int, ...]], str]


def _convolution(channels: int, side: int, filters: int, size: int, stride: int) -> Operator:
    shapes = [(1, channels, side, side), (filters, channels, size, size)]
    return lambda x, w: nn.conv2d_nchw(x, w, stride, size // 2, 1), shapes, "float32"


def _on_floats(make: Callable, *shapes: tuple[int, ...]) -> Operator:
    return make, list(shapes), "float32"


PRODUCTS = {
    "conv 7×7 / 2, 3 → 64, 224²": _convolution(3, 224, 64, 7, 2),
    "conv 3×3, 64, 56²": _convolution(64, 56, 64, 3, 1),
    "conv 3×3 / 2, 64 → 128, 56²": _convolution(64, 56, 128, 3, 2),
    "conv 1×1 / 2, 64 → 128, 56²": _convolution(64, 56, 128, 1, 2),
    "conv 3×3, 128, 28²": _convolution(128, 28, 128, 3, 1),
    "conv 3×3, 256, 14²": _convolution(256, 14, 256, 3, 1),
    "conv 3×3, 512, 7²": _convolution(512, 7, 512, 3, 1),
    "dense": _on_floats(nn.dense, ROWS, (4 * WIDTH, WIDTH)),
    "dense int8": (partial(nn.dense, out_dtype="int32"), [ROWS, (WIDTH, WIDTH)], "int8"),
    "matmul": _on_floats(topi.matmul, ROWS, (WIDTH, WIDTH)),
    "batch_matmul": _on_floats(nn.batch_matmul, *[(HEADS, TOKENS, WIDTH // HEADS)] * 2),
}

OTHERS = {
    "softmax": _on_floats(nn.softmax, (HEADS, TOKENS, TOKENS)),
    "layer_norm": _on_floats(lambda *xs: nn.layer_norm(*xs, [1]), ROWS, (WIDTH,), (WIDTH,)),
    "rms_norm": _on_floats(lambda *xs: nn.rms_norm(*xs, [1]), ROWS, (WIDTH,)),
    "batch_norm": _on_floats(
        lambda x, *xs: nn.batch_norm(x, *xs, topi.abs(xs[0]))[0], MAP, *[(64,)] * 3
    ),
    "gelu": _on_floats(lambda x: x * (topi.erf(x * 0.5**0.5) * 0.5 + 0.5), WIDE),
    "sigmoid": _on_floats(topi.sigmoid, WIDE),
    "relu": _on_floats(nn.relu, MAP),
    "add": _on_floats(topi.add, MAP, MAP),
    "max_pool": _on_floats(
        lambda x: nn.pool2d(x, (3, 3), (2, 2), (1, 1), (1, 1, 1, 1), "max"), (1, 64, 112, 112)
    ),
    "global_pool": _on_floats(lambda x: nn.global_pool(x, "avg"), (1, 512, 7, 7)),
    "argmax": _on_floats(lambda x: topi.argmax(x, 1), (TOKENS, 1000)),
    "transpose": _on_floats(
        lambda x: topi.transpose(x, (1, 2, 0)), (TOKENS, HEADS, WIDTH // HEADS)
    ),
    "resize": _on_floats(lambda x: topi.image.resize2d(x, [0.0] * 4, (56, 56)), (1, 64, 28, 28)),
}


def compare(name: str, make: Callable, shapes: list[tuple[int, ...]], dtype: str) -> float:
    """TVM's time over ours."""
    given = [te.placeholder(shape, dtype) for shape in shapes]
    function, random = (
        te.create_prim_func([*given, result := make(*given)]),
        np.random.default_rng(0),
    )
    spread = 100 if dtype == "int8" else 1
    arrays = [random.uniform(-spread, spread, shape).astype(dtype) for shape in shapes]
    out = np.zeros([int(n) for n in result.shape], str(result.dtype))
    # Both work on the very same memory.
    tensors = [tvm.runtime.tensor(x) for x in (*arrays, out)]
    views = list(map(np.from_dlpack, tensors))
    calls = {
        "tvm": partial(tvm.compile(function, TARGET).mod.main, *tensors),
        "ours": partial(build(T.from_tvm(function))["main"], *views),
    }
    calls["tvm"]()
    wanted, views[-1][...] = views[-1].copy(), 0
    calls["ours"]()
    np.testing.assert_allclose(views[-1], wanted, rtol=1e-3, atol=1e-3)
    times = race(calls, SECONDS)
    report.row(name, times["ours"], times["tvm"], times["tvm"] / times["ours"])
    return times["tvm"] / times["ours"]


def _block_in_numpy(x, gain1, bias1, wq, wk, wv, wo, gain2, bias2, w1, b1, w2, b2):
    def normalised(x, gain, bias):
        centred = x - x.mean(1, keepdims=True)
        return centred / np.sqrt((centred * centred).mean(1, keepdims=True) + 1e-5) * gain + bias

    y = normalised(x, gain1, bias1)
    q, k, v = ((y @ w).reshape(TOKENS, HEADS, -1).swapaxes(0, 1) for w in (wq, wk, wv))
    scores = q @ k.swapaxes(1, 2) * (WIDTH // HEADS) ** -0.5
    weights = np.exp(scores - scores.max(2, keepdims=True))
    x = x + (weights / weights.sum(2, keepdims=True) @ v).swapaxes(0, 1).reshape(ROWS) @ wo
    h = normalised(x, gain2, bias2) @ w1 + b1
    return x + (0.5 * h * (1 + np.tanh(0.7978845608 * (h + 0.044715 * h * h * h))) @ w2 + b2)


def _seconds_to_build() -> float:
    kernels = run.to_kernels(networks.transformer(TOKENS, WIDTH, HEADS)[0])
    return seconds_per_call(partial(run.Model, kernels))


def transformer() -> None:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as new_processes:
        seconds = [new_processes.apply(_seconds_to_build) for _ in range(BUILDS)]
    network, arrays = networks.transformer(TOKENS, WIDTH, HEADS)
    model = run.Model(run.to_kernels(network))
    np.testing.assert_allclose(model(*arrays), _block_in_numpy(*arrays), rtol=1e-3, atol=1e-4)
    times = race({"ours": partial(model, *arrays), "numpy": partial(_block_in_numpy, *arrays)}, 3)
    report.header("Transformer block (µs)", "NumPy (µs)", "NumPy / ours")
    report.row(times["ours"], times["numpy"], times["numpy"] / times["ours"])
    print()
    report.header(f"Its import and build in {BUILDS} new processes: fastest (s)", "Slowest (s)")
    report.row(min(seconds), max(seconds))


def main() -> None:
    print(host.describe(), end="\n\n")
    wanted = sys.argv[1:] or [""]
    for operators in (PRODUCTS, OTHERS):
        if names := [name for name in operators if name.startswith(tuple(wanted))]:
            report.header("Operator", "Ours (µs)", "TVM (µs)", "TVM / ours")
            ratios = {name: compare(name, *operators[name]) for name in names}
            report.geometric_mean(list(ratios.values()))
            report.worst(ratios, min)
            print()
    if "transformer".startswith(tuple(wanted)):
        transformer()


if __name__ == "__main__":
    main()
