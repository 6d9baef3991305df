"""The table of cases: each loop, the same in NumPy, and the arguments that both take."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from . import kernels, linear_algebra

_rng = np.random.default_rng(0)


class Case(NamedTuple):
    """Two functions that return the same, and leave the same in their arguments."""

    loop: Callable[..., Any]
    numpy: Callable[..., Any]
    arguments: Callable[[], list[Any]]
    tolerance: float = 0


def floats(*shape: int, dtype: type = np.float32) -> np.ndarray:
    return _rng.uniform(0.5, 2, shape).astype(dtype)


def ints(*shape: int, dtype: type = np.int32) -> np.ndarray:
    return _rng.integers(np.iinfo(dtype).max, size=shape, dtype=dtype, endpoint=True)


def doubles(*shape: int) -> np.ndarray:
    return floats(*shape, dtype=np.float64)


def pixels(*shape: int) -> np.ndarray:
    return ints(*shape, dtype=np.uint8)


def into_last(function: Callable[..., Any]) -> Callable[..., None]:
    """Returns a function that stores what `function` makes of its other arguments in the last."""
    return lambda *arrays: np.copyto(arrays[-1], function(*arrays[:-1]), casting="unsafe")


def _nearest_centre(points, centres):
    return ((points[:, None] - centres) ** 2).sum(2).argmin(1)


def _box_blur(x):
    wide = x.astype(np.uint16)
    across = wide[:, :-2] + wide[:, 1:-1] + wide[:, 2:]
    return (across[:-2] + across[1:-1] + across[2:]) // 9


def _sobel(x):
    wide = x.astype(np.int16)
    down = wide[:-2] + 2 * wide[1:-1] + wide[2:]
    return np.minimum(abs(down[:, 2:] - down[:, :-2]), 255)


def _blend(a, b, alpha):
    share = alpha.astype(np.uint16)
    return (a * share + b * (255 - share) + 127) // 255


def _grey(image):
    r, g, b = (image[..., c].astype(np.uint16) for c in range(3))
    return (77 * r + 150 * g + 29 * b) >> 8


def _normalise(points, out):
    np.divide(points, np.sqrt(np.einsum("id,id->i", points, points))[:, None], out=out)


def _positive_definite(n: int = 300) -> list[np.ndarray]:
    root = doubles(n, n)
    return [root @ root.T + n * np.eye(n), np.zeros((n, n))]


def _lu(a, lu):
    """Doolittle's method, a row and a column at a time. NumPy has no LU of its own."""
    for k in range(len(a)):
        lu[k, k:] = a[k, k:] - lu[k, :k] @ lu[:k, k:]
        lu[k + 1 :, k] = (a[k + 1 :, k] - lu[k + 1 :, :k] @ lu[:k, k]) / lu[k, k]


def _polynomial(x, c, out):
    np.divide(c[0] + x * (c[1] + x * c[2]), np.sqrt(c[3]), out=out)


def _transpose(x, out):
    np.copyto(out, x.T)


CASES: dict[str, Case] = {
    "argmax, f32": Case(kernels.argmax, np.argmax, lambda: [floats(100_000)]),
    "argmax, i32": Case(kernels.argmax, np.argmax, lambda: [ints(100_000)]),
    "argmin by index, f64": Case(kernels.argmin_by_index, np.argmin, lambda: [doubles(50_000)]),
    "last argmax of magnitudes": Case(
        kernels.last_argmax,
        lambda x: len(x) - 1 - np.argmax(abs(x[::-1])),
        lambda: [floats(100_000)],
    ),
    "argmax of each row": Case(
        kernels.row_argmax,
        lambda x, out: np.argmax(x, 1, out=out),
        lambda: [floats(200, 1000), np.zeros(200, np.int64)],
    ),
    "nearest centre, 3-D": Case(
        kernels.nearest_centre,
        into_last(_nearest_centre),
        lambda: [doubles(5000, 3), doubles(16, 3), np.zeros(5000, np.int64)],
    ),
    "nearest centre, 32 features": Case(
        kernels.nearest_centre,
        into_last(_nearest_centre),
        lambda: [doubles(1000, 32), doubles(16, 32), np.zeros(1000, np.int64)],
    ),
    "transpose, f32": Case(
        kernels.transpose, _transpose, lambda: [floats(500, 700), floats(700, 500)]
    ),
    "transpose, f64": Case(
        kernels.transpose, _transpose, lambda: [doubles(512, 512), doubles(512, 512)]
    ),
    "transpose, uint8": Case(
        kernels.transpose, _transpose, lambda: [pixels(480, 640), pixels(640, 480)]
    ),
    "a + bᵀ": Case(
        kernels.add_transposed,
        lambda a, b, out: np.add(a, b.T, out=out),
        lambda: [floats(500, 700), floats(700, 500), floats(500, 700)],
    ),
    "NHWC to NCHW": Case(
        kernels.channels_first,
        into_last(lambda x: x.transpose(0, 3, 1, 2)),
        lambda: [floats(2, 56, 56, 64), floats(2, 64, 56, 56)],
    ),
    "box blur, uint8": Case(
        kernels.box_blur, into_last(_box_blur), lambda: [pixels(482, 642), pixels(480, 640)]
    ),
    "Sobel, uint8": Case(
        kernels.sobel, into_last(_sobel), lambda: [pixels(482, 642), pixels(480, 640)]
    ),
    "alpha blend, uint8": Case(
        kernels.blend, into_last(_blend), lambda: [pixels(100_000) for _ in range(4)]
    ),
    "sum of differences, uint8": Case(
        kernels.absolute_differences,
        lambda a, b: abs(a.astype(np.int16) - b).sum(),
        lambda: [pixels(100_000), pixels(100_000)],
    ),
    "RGB to grey, uint8": Case(
        kernels.grey, into_last(_grey), lambda: [pixels(240, 320, 3), pixels(240, 320)]
    ),
    "RGB to grey, f32": Case(
        kernels.weigh_channels,
        lambda image, weights, out: np.matmul(image, weights, out=out),
        lambda: [floats(240, 320, 3), floats(3), floats(240, 320)],
        1e-6,
    ),
    "scale each channel": Case(
        kernels.scale_channels,
        lambda image, mean, scale, out: np.multiply(image - mean, scale, out=out),
        lambda: [pixels(240, 320, 3), floats(3), floats(3), floats(240, 320, 3)],
        1e-6,
    ),
    "normalise 3-D points": Case(
        kernels.normalise, _normalise, lambda: [floats(20_000, 3), floats(20_000, 3)], 1e-5
    ),
    "rotate 3-D points": Case(
        kernels.rotate,
        lambda points, matrix, out: np.matmul(points, matrix.T, out=out),
        lambda: [doubles(10_000, 3), doubles(3, 3), doubles(10_000, 3)],
        1e-12,
    ),
    "coefficients in an array": Case(
        kernels.polynomial, _polynomial, lambda: [floats(50_000), floats(4), floats(50_000)], 1e-5
    ),
    "rows by index": Case(
        kernels.copy_rows,
        lambda table, rows, out: np.take(table, rows, 0, out, mode="clip"),
        lambda: [floats(500, 128), ints(500) % 500, floats(500, 128)],
    ),
    "clamp rows to their first": Case(
        kernels.relative_to_first,
        lambda x: np.maximum(x, x[:, :1].copy(), out=x),
        lambda: [floats(200, 500)],
    ),
    "matrix times vector": Case(
        linear_algebra.matrix_times_vector,
        np.matmul,
        lambda: [doubles(500, 500), doubles(500), doubles(500)],
        1e-12,
    ),
    "vector times matrix": Case(
        linear_algebra.vector_times_matrix,
        np.matmul,
        lambda: [doubles(500), doubles(500, 500), doubles(500)],
        1e-12,
    ),
    "syrk": Case(
        linear_algebra.syrk,
        into_last(lambda a: np.tril(a @ a.T)),
        lambda: [doubles(300, 300), np.zeros((300, 300))],
        1e-12,
    ),
    "Cholesky": Case(
        linear_algebra.cholesky, into_last(np.linalg.cholesky), _positive_definite, 1e-8
    ),
    "LU by rows": Case(linear_algebra.lu_by_rows, _lu, _positive_definite, 1e-8),
    "LU by elimination": Case(linear_algebra.lu_by_elimination, _lu, _positive_definite, 1e-8),
}
