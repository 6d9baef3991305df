import gc
import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

from xdsl_tir.runtime import build, interpret

# For child processes too. Tests of the cache give it a folder of their own.
os.environ["TIR_CACHE_DIR"] = ""

_KERNELS_BUILD = "xdsl_tir.frontend.kernels.kernel.build"

_SWEEP_STRIDE = 5
"""It shares no factor with the number of engines, so that each gets its turn."""


@pytest.fixture(params=[build, interpret], ids=["compiled", "interpreted"])
def engine(request):
    return request.param


@pytest.fixture(scope="session")
def driver(request):
    """The simulated driver, or None for a real one."""
    if request.config.getoption("--gpu") == "simulated":
        from simulator.driver import Driver
        from simulator.tools import assemble_for_each

        (simulated := Driver(check=assemble_for_each)).install()
        return simulated
    from xdsl_tir.runtime.cuda.driver import api

    try:
        api()
    except RuntimeError as error:
        pytest.skip(str(error))


@pytest.fixture
def gpu(driver, monkeypatch):
    """`build` for a GPU. Python kernels that are defined meanwhile run there too."""

    def build_for_gpu(source, target="cuda", **options):
        return build(source, target, **options)

    monkeypatch.setattr(_KERNELS_BUILD, build_for_gpu)
    yield build_for_gpu
    if driver is not None:
        faults, driver.faults = driver.faults, []
        driver.calls.clear()
        if faults:
            raise faults[0]


@pytest.fixture
def launcher(request, monkeypatch):
    """An engine for launches. Python kernels that are defined meanwhile run on it too."""
    if request.param == "gpu":
        return request.getfixturevalue("gpu")
    if request.param == "interpreted":
        monkeypatch.setattr(_KERNELS_BUILD, lambda ir, **_: interpret(ir))
    return interpret if request.param == "interpreted" else build


def pytest_generate_tests(metafunc):
    if "launcher" in metafunc.fixturenames:
        engines = ["gpu"] if metafunc.config.getoption("--gpu") else ["compiled", "interpreted"]
        metafunc.parametrize("launcher", engines, indirect=True)


def _thin_sweeps(items):
    sweeps = (item for item in items if item.get_closest_marker("sweep"))
    for _, cases in itertools.groupby(sweeps, lambda item: item.function):
        for number, case in enumerate(cases):
            if number % _SWEEP_STRIDE:
                case.add_marker("slow")


@pytest.hookimpl(tryfirst=True)  # Before `-m` reads the markers.
def pytest_collection_modifyitems(config, items):
    """With `--gpu` just the tests that can use a GPU run, and without it those that need none."""

    def is_chosen(item):
        if not config.getoption("--gpu"):
            return "gpu" not in item.fixturenames
        return {"gpu", "launcher"} & set(item.fixturenames) and "on_cpu" not in item.keywords

    config.hook.pytest_deselected(items=[item for item in items if not is_chosen(item)])
    items[:] = filter(is_chosen, items)
    _thin_sweeps(items)


def pytest_collection_finish():
    gc.freeze()  # The collector would search all that was imported, again and again.


@pytest.fixture
def tool():
    """Runs an installed command, and fails on a traceback."""

    def run(name, *arguments, **options):
        command = [Path(sys.executable).with_name(name), *arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def python():
    """Runs a script in a fresh process, and gives what it prints."""

    def run(script, *arguments, **options):
        command = [sys.executable, "-c", script, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def pytest_addoption(parser):
    parser.addoption("--mutations", type=int, default=400, help="texts to fuzz the parser with")
    parser.addoption("--gpu", choices=["real", "simulated"], help="run the tests that use a GPU")
    parser.addoption("--gpu-programs", type=int, default=20, help="random ones of each kind")
