import gc
import itertools
import os
import subprocess
import sys
import weakref
from functools import partial
from typing import NamedTuple

import pytest
from warm import warm_commands

from xdsl_tir.runtime import build, interpret

# For child processes too. Tests of the cache give it a folder of their own.
os.environ["TIR_CACHE_DIR"] = ""

# By default the collector runs every 700 objects, and searches a build's live IR many times over.
gc.set_threshold(100_000)

_KERNELS_BUILD = "xdsl_tir.frontend.kernels.kernel.build"

_SWEEP_STRIDE = 5
"""The step between the cases of a sweep that `make test` runs.

It shares no factor with the number of engines, so that each gets its turn.
"""


@pytest.fixture(params=[build, interpret], ids=["compiled", "interpreted"])
def engine(request):
    """Runs the test twice: with `build`, and with `interpret`."""
    return request.param


@pytest.fixture(scope="session")
def driver(request):
    """Installs and returns the simulated CUDA driver, or returns None if the GPU is real."""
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
    """Returns `build` for a GPU. Python kernels that are defined meanwhile run there too."""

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
    """Returns an engine for launches. Python kernels that are defined meanwhile run on it too."""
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
    """Marks most cases of each sweep as slow."""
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


class Build(NamedTuple):
    options: dict[str, object]
    module: weakref.ref


@pytest.fixture
def builds(monkeypatch):
    """Returns a list that gains a `Build` each time that a Python kernel is compiled."""
    made = []

    def recording_build(ir, **options):
        module = build(ir, **options)
        made.append(Build(options, weakref.ref(module)))
        return module

    monkeypatch.setattr(_KERNELS_BUILD, recording_build)
    return made


@pytest.fixture
def shared_cache(tmp_path_factory, monkeypatch):
    """Turns the disk cache on, in a folder that starts empty and that this run's tests share.

    It spares cases and child processes from compiling the same code. A test that alters the
    compiler, or that needs the compiler to run, must not use it.
    """
    monkeypatch.setenv("TIR_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "shared-cache"))


@pytest.fixture(scope="session")
def warm():
    """Returns a folder of commands that start with the compiler imported. See `test/warm/`."""
    with warm_commands(os.environ) as folder:
        yield folder


@pytest.fixture
def tool(warm):
    """Runs `tir-opt` or `tir-run`, and fails on a traceback."""

    def run(name, *arguments, **options):
        command = [warm / name, *arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


def _run_script(interpreter, script, *arguments, **options):
    command = [interpreter, "-c", script, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def python():
    """Runs a script in a fresh interpreter, and returns what it prints."""
    return partial(_run_script, sys.executable)


@pytest.fixture
def warm_python(warm):
    """Runs a script in a process that has imported the compiler, and returns what it prints."""
    return partial(_run_script, warm / "python")


def pytest_addoption(parser):
    parser.addoption("--mutations", type=int, default=400, help="texts to fuzz the parser with")
    parser.addoption("--gpu", choices=["real", "simulated"], help="run the tests that use a GPU")
    parser.addoption("--gpu-programs", type=int, default=20, help="random ones of each kind")
