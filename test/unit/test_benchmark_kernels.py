"""The benchmark kernels compile as they stand and compute what their references say."""

from functools import cache, partial

import pytest

from benchmarks import python_kernels
from benchmarks.cases import CASES, kernel_path
from benchmarks.further import kernels as further_kernels
from benchmarks.further.cases import FURTHER_CASES
from xdsl_tir.runtime import build

# By the number of free extents. Odd sizes fall on both sides of a vector and of a register tile,
# and differ between dimensions so that swapping two of them shows.
ODD_SIZES = {
    1: [(1,), (7,), (67,), (1031,)],
    2: [(1, 1), (1, 67), (67, 1), (5, 3), (19, 131)],
    3: [(1, 1, 1), (3, 5, 7), (1, 67, 131), (67, 1, 19), (19, 131, 1), (19, 67, 131)],
    4: [(1, 1, 1, 1), (2, 3, 5, 7), (3, 19, 1, 67), (19, 5, 7, 131)],
}
EMPTY_SIZES = {
    1: [(0,)],
    2: [(0, 0), (0, 67), (67, 0)],
    3: [(0, 0, 0), (0, 19, 67), (19, 0, 67), (19, 67, 0)],
}


def at_each(table):
    return [
        pytest.param(name, sizes, id=f"{name}-{'x'.join(map(str, sizes))}")
        for name, case in CASES.items()
        for sizes in table[len(case.sizes)]
    ]


@cache
def compiled(name, dynamic, check_bounds):
    return build(kernel_path(name, dynamic=dynamic), check_bounds=check_bounds)[name]


def check(name, sizes=None, *, dynamic, check_bounds=True):
    kernel = compiled(name, dynamic, check_bounds)
    arrays = CASES[name].arrays(sizes)
    CASES[name].check(lambda: kernel(*arrays), arrays)


@pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])
def test_every_kernel_file_has_a_case(dynamic):
    folder = kernel_path("saxpy", dynamic=dynamic).parent
    assert {path.stem for path in folder.glob("*.mlir")} == set(CASES)


@pytest.mark.parametrize("name", CASES)
def test_static_kernel(name):
    check(name, dynamic=False)


@pytest.mark.parametrize("check_bounds", [True, False], ids=["checked", "unchecked"])
@pytest.mark.parametrize("name", CASES)
@pytest.mark.sweep
def test_dynamic_kernel(name, check_bounds):
    check(name, dynamic=True, check_bounds=check_bounds)


@pytest.mark.parametrize(("name", "sizes"), at_each(ODD_SIZES))
def test_dynamic_kernel_at_odd_sizes(name, sizes):
    check(name, sizes, dynamic=True)


@pytest.mark.parametrize(("name", "sizes"), at_each(EMPTY_SIZES))
def test_dynamic_kernel_at_empty_sizes(name, sizes):
    check(name, sizes, dynamic=True)


@pytest.mark.parametrize("name", CASES)
def test_python_kernel(name):
    for sizes in ODD_SIZES[len(CASES[name].sizes)]:
        arrays = CASES[name].arrays(sizes)
        CASES[name].check(partial(getattr(python_kernels, name), *arrays), arrays)


@pytest.mark.parametrize("name", FURTHER_CASES)
def test_further_kernel(name):
    case = FURTHER_CASES[name]
    for sizes in ODD_SIZES[len(case.sizes)]:
        arrays = case.arrays(sizes)
        case.check(partial(getattr(further_kernels, name), *arrays), arrays)
