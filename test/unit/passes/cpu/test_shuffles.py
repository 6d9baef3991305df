"""Warp shuffles and the active mask, against the formulas of the reference."""

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.dialects.literals import numpy_dtype
from xdsl_tir.dialects.scalars import SCALARS, Scalar

WIDTHS = (1, 2, 4, 8, 16, 32)
KINDS = ("shuffle", "shuffle_up", "shuffle_down")
ALL_LANES = 0xFFFFFFFF


def source_of(kind: str, thread: int, n: int, width: int) -> int:
    p, n = thread % width, n & 31
    if kind == "shuffle":
        return thread - p + n % width
    if kind == "shuffle_up":
        return thread - n if p >= n else thread
    return thread + n if p + n < width else thread


def program(element: str, lanes: int | None, cases: list[tuple[str, str, str]]) -> str:
    """Row i of %out is case i: an op, its n and its width. %n and %width are known at run time."""
    type, load, store = element, "memref.load", "memref.store"
    x, out = f"memref<64x?x{element}>", f"memref<?x64x?x{element}>"
    moved = ""
    if lanes:
        type, load, store = f"vector<{lanes}x{element}>", "vector.load", "vector.store"
        moved = f", {type}"
    constants = "\n".join(f"%k{n} = tir.constant {n} : i32" for n in range(-1, 40))
    rows = "\n".join(
        f"""%row{i} = tir.constant {i} : index
        %y{i} = tir.tvm_warp_{kind} %all, %own, {n}, {width}, %k32 : {type}
        {store} %y{i}, %out[%row{i}, %t, %c0] : {out}{moved}"""
        for i, (kind, n, width) in enumerate(cases)
    )
    return f"""
    func.func @main(%x: {x}, %ns: memref<64xi32>, %width: i32, %out: {out}) {{
      {constants}
      %c0 = tir.constant 0 : index
      %c64 = tir.constant 64 : index
      %all = tir.constant 0xFFFFFFFF : ui32
      tir.for "threadIdx.x" %t = %c0 to %c64 {{
        %own = {load} %x[%t, %c0] : {x}{moved}
        %n = memref.load %ns[%t] : memref<64xi32>
        {rows}
      }}
      func.return
    }}""".replace("%k-1", "%minus1")


def random_values(scalar: Scalar, lanes: int) -> np.ndarray:
    """Every byte of a wide type varies, and no float is a NaN."""
    random, dtype = np.random.default_rng(0), numpy_dtype(scalar)
    if scalar.is_bool:
        return random.random((64, lanes)) < 0.5
    if scalar.is_float:
        return random.standard_normal((64, lanes)).astype(dtype)
    return random.integers(0, 256, (64, lanes * scalar.size), np.uint8).view(dtype)


@pytest.mark.parametrize("lanes", [None, 3], ids=["scalar", "vector"])
@pytest.mark.parametrize("scalar", SCALARS, ids=str)
@pytest.mark.sweep
def test_every_shuffle_width_and_type(launcher, scalar: Scalar, lanes: int | None):
    """Each thread has an n of its own, which may be negative or have high bits."""
    cases = [(kind, width) for kind in KINDS for width in WIDTHS]
    text = program(str(scalar), lanes, [(kind, "%n", f"%k{width}") for kind, width in cases])
    x = random_values(scalar, lanes or 1)
    ns = np.array([(7 * t) % 5 + 32 * (t % 3 - 1) + 13 * (t % 7 == 0) for t in range(64)], np.int32)
    out = np.zeros((len(cases), *x.shape), x.dtype)
    launcher(text)["main"](x, ns, 0, out)
    for row, (kind, width) in zip(out, cases, strict=True):
        sources = [source_of(kind, t, int(ns[t]), width) for t in range(64)]
        assert row.tobytes() == x[sources].tobytes(), (kind, width)


@pytest.mark.parametrize("kind", KINDS)
def test_constant_lanes(launcher, kind: str):
    cases = [(n, width) for n in (-1, 0, 1, 3, 16, 31, 32, 37) for width in WIDTHS]
    text = program("i32", None, [(kind, f"%k{n}", f"%k{width}") for n, width in cases])
    out = np.zeros((len(cases), 64, 1), np.int32)
    launcher(text)["main"](np.arange(64, dtype=np.int32)[:, None], np.zeros(64, np.int32), 0, out)
    wanted = [[source_of(kind, t, n, width) for t in range(64)] for n, width in cases]
    assert out[..., 0].tolist() == wanted


def test_a_width_that_is_known_at_run_time(launcher):
    main = launcher(program("i32", None, [(kind, "%n", "%width") for kind in KINDS]))["main"]
    threads, out = np.arange(64, dtype=np.int32), np.zeros((3, 64, 1), np.int32)
    for width in WIDTHS:
        main(threads[:, None], threads % 6, width, out)
        wanted = [[source_of(kind, t, t % 6, width) for t in range(64)] for kind in KINDS]
        assert out[..., 0].tolist() == wanted


def test_two_halves_shuffle_under_masks_of_their_own(launcher):
    @T.kernel
    def f(out):
        for t in T.thread_binding(32, "threadIdx.x"):
            if t < 16:
                out[t] = T.tvm_warp_shuffle(0x0000FFFF, 10 * t, 3, 32, 32)
            else:
                out[t] = T.tvm_warp_shuffle(0xFFFF0000, 10 * t, 20, 32, 32)

    f(out := np.zeros(32, np.int64))
    assert out.tolist() == [30] * 16 + [200] * 16


def test_a_full_mask_means_the_lanes_that_exist(launcher):
    @T.kernel
    def f(out):
        for t in T.thread_binding(43, "threadIdx.x"):
            out[t] = T.tvm_warp_shuffle_up(ALL_LANES, t, 2, 32, 32)

    f(out := np.zeros(43, np.int64))
    assert out.tolist() == [source_of("shuffle_up", t, 2, 32) for t in range(43)]


def test_warps_are_numbered_x_first_whatever_the_nesting(launcher):
    @T.kernel
    def f(out):
        for x in T.thread_binding(5, "threadIdx.x"):
            for z in T.thread_binding(3, "threadIdx.z"):
                for y in T.thread_binding(4, "threadIdx.y"):
                    out[z, y, x] = T.tvm_warp_shuffle_up(ALL_LANES, 100 * z + 10 * y + x, 1, 32, 32)

    f(out := np.zeros((3, 4, 5), np.int64))
    own = [100 * z + 10 * y + x for z, y, x in np.ndindex(3, 4, 5)]
    assert out.ravel().tolist() == [own[source_of("shuffle_up", t, 1, 32)] for t in range(60)]


def mask_of(threads: list[int], member: int) -> int:
    """The lanes of `threads` in the warp of `member`, or 0 if it is not one of them."""
    return sum(1 << t % 32 for t in threads if t // 32 == member // 32) * (member in threads)


@pytest.mark.on_cpu
def test_the_active_mask_follows_branches_and_joins_again(launcher):
    @T.kernel
    def f(out):
        for t in T.thread_binding(40, "threadIdx.x"):
            if t % 3 == 0:
                out[0, t] = T.tvm_warp_activemask()
                if t % 2 == 0:
                    out[1, t] = T.tvm_warp_activemask()
            else:
                out[2, t] = T.tvm_warp_activemask()
            out[3, t] = T.tvm_warp_activemask()

    f(out := np.zeros((4, 40), np.uint32))
    groups = [range(0, 40, 3), range(0, 40, 6), [t for t in range(40) if t % 3], range(40)]
    assert out.tolist() == [[mask_of(list(group), t) for t in range(40)] for group in groups]


@pytest.mark.on_cpu
def test_the_active_mask_has_only_the_lanes_on_the_same_trip(launcher):
    @T.kernel
    def f(counted, open_ended):
        for t in T.thread_binding(32, "threadIdx.x"):
            for i in range(t, t + t % 4):
                if (i - t + t // 4) % 2 == 0:
                    counted[i - t, t] = T.tvm_warp_activemask()
            left = t % 4
            while left > 0:
                left -= 1
                open_ended[t % 4 - 1 - left, t] = T.tvm_warp_activemask()

    f(*(out := np.zeros((2, 3, 32), np.uint32)))
    for trip in range(3):
        running = [t for t in range(32) if trip < t % 4]
        chosen = [t for t in running if (trip + t // 4) % 2 == 0]
        assert out[:, trip].tolist() == [
            [mask_of(x, t) for t in range(32)] for x in (chosen, running)
        ]


@pytest.mark.on_cpu
def test_a_shuffle_under_the_active_mask_in_a_divergent_loop(launcher):
    @T.kernel
    def f(out):
        for t in T.thread_binding(32, "threadIdx.x"):
            for i in range(t // 8 + 1):
                out[t] += T.tvm_warp_shuffle(T.tvm_warp_activemask(), 100 * i + t, 31, 32, 32)

    f(out := np.zeros(32, np.int64))
    assert out.tolist() == [sum(100 * i + 31 for i in range(t // 8 + 1)) for t in range(32)]
