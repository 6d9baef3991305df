"""gdb and perf, on code that was built with `debug=True`."""

import ctypes
import gc
import os
import re
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from xdsl_tir.lowering.llvm import native
from xdsl_tir.lowering.llvm.cpu import host_cpu
from xdsl_tir.runtime import build
from xdsl_tir.runtime.calling import gdb, perf
from xdsl_tir.runtime.calling.jit import Library

SQUARE = """func.func @"NAME"(%a: i32) -> i32 {
  %r = tir.mul %a, %a : i32
  func.return %r : i32
}"""


def debugged(name):
    return build(SQUARE.replace("NAME", name), debug=True)


@pytest.fixture(autouse=True)
def perf_map(tmp_path, monkeypatch):
    """Returns the path of this process's map, which is moved to the test's own folder."""
    monkeypatch.setattr(perf, "_PATH", str(tmp_path / "perf-{}.map"))
    return tmp_path / f"perf-{os.getpid()}.map"


def ranges_in(path):
    rows = (line.split(" ", 2) for line in path.read_text().splitlines())
    return {name: range(int(at, 16), int(at, 16) + int(size, 16)) for at, size, name in rows}


def registered_files():
    """The files in the debugger's list, whose links are checked on the way."""
    gc.collect()
    files, previous, address = [], None, gdb._interface()._descriptor.first
    while address:
        entry = gdb._Entry.from_address(address)
        assert entry.previous == previous
        files.append(ctypes.string_at(entry.file, entry.size))
        previous, address = address, entry.next
    return b"".join(files)


def test_code_is_registered_for_as_long_as_it_lives():
    modules = {name: debugged(name) for name in ("first_one", "second_one", "third_one")}
    for name in ("second_one", "third_one", "first_one"):
        assert all(x.encode() in registered_files() for x in modules)
        del modules[name]
        assert name.encode() not in registered_files()


def test_a_finalizer_may_interrupt_a_registration(monkeypatch):
    modules, interface = [debugged("dropped_meanwhile")], gdb._interface()
    join = interface._join

    def collect_and_join(*entries):
        modules.clear()
        gc.collect()
        join(*entries)

    monkeypatch.setattr(interface, "_join", collect_and_join)
    kept = debugged("kept")
    assert b"kept" in registered_files() and b"dropped_meanwhile" not in registered_files()
    assert kept["kept"](3) == 9


def test_code_without_debug_is_not_shown(perf_map):
    module = build(SQUARE.replace("NAME", "unseen"))
    assert b"unseen" not in registered_files()
    assert "unseen" not in (perf_map.read_text() if perf_map.exists() else "")
    assert module["unseen"](3) == 9


def test_the_map_is_private_and_has_a_line_for_each_name(perf_map):
    module = debugged(r"two\0Alines")
    assert stat.S_IMODE(perf_map.stat().st_mode) == 0o600
    address = module._entries["two\nlines"].address.value
    assert ranges_in(perf_map)["__tvm_ffi_two?lines"].start == address


def test_a_short_name_is_padded_since_perf_would_skip_it(perf_map):
    perf._append([perf.Function(16, 1, "f")])
    assert "f  " in ranges_in(perf_map)


def test_the_map_keeps_the_lines_of_others(perf_map):
    perf_map.write_text("10 20 py::main\n")
    debugged("ours")
    assert {"py::main", "__tvm_ffi_ours"} <= ranges_in(perf_map).keys()


@pytest.mark.parametrize("plant", [os.symlink, os.link, lambda _, path: os.mkfifo(path)])
def test_a_planted_map_is_left_alone(plant, perf_map, tmp_path):
    (victim := tmp_path / "victim").write_text("")
    plant(victim, perf_map)
    assert debugged("f")["f"](3) == 9
    assert victim.read_text() == ""


def test_no_two_names_in_the_map_share_an_address(perf_map):
    for number in range(4):
        debugged(f"short_lived{number}")
        gc.collect()
    assert len({x.start for name, x in ranges_in(perf_map).items() if "short_lived" in name}) == 4


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_child_of_a_fork_has_its_own_map(perf_map):
    module = debugged("inherited")
    if not (child := os.fork()):
        os._exit(0)
    os.waitpid(child, 0)
    ours, its = ranges_in(perf_map), ranges_in(perf_map.with_name(f"perf-{child}.map"))
    assert its["__tvm_ffi_inherited"] == ours["__tvm_ffi_inherited"]
    assert "trampoline" in its and module["inherited"](3) == 9


def test_a_section_with_only_local_functions_is_found(perf_map):
    text = """define internal void @rare() noinline section ".text.rare" { unreachable }
    define ptr @where() { ret ptr @rare }"""
    image = native.generate([text], "obj", *host_cpu().for_llvm, level=0)
    debugged("f")
    library = Library(image, ["where"], lambda _: None, is_runtime=True)
    assert (
        ranges_in(perf_map)["rare"].start == ctypes.CFUNCTYPE(ctypes.c_void_p)(library["where"])()
    )


# The rest run the tools themselves.

HELPERS = """from xdsl_tir import frontend as T

@T.kernel
def square(a):
    return a * a
"""

KERNEL = """import os, sys, time
import numpy as np
from helpers import T, square

@T.kernel(debug=True)
def norms(x, out):
    for i in T.parallel(x.shape[0]):
        total = 0.0
        for j in range(x.shape[1]):
            total += square(x[i, j])
        out[i] = total

x, out = np.ones((64, 5000)), np.zeros(64)
"""

CALLS = """func.func private @inner(%n: i32) -> i32 {
  %r = tir.call_extern "getpgid"(%n) : (i32) -> i32
  %s = tir.tvm_call_packed "back"(%r) : (i32) -> i32
  func.return %s : i32
}
func.func @outer(%n: i32) -> i32 {
  %r = func.call @inner(%n) : (i32) -> i32
  func.return %r : i32
}
"""


@pytest.fixture(scope="module")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def run(tmp_path, shared_cache):
    """Runs a tool in the test's folder, and removes the maps that its processes name."""
    (tmp_path / "helpers.py").write_text(HELPERS)
    (tmp_path / "calls.mlir").write_text(CALLS)
    environment = os.environ | {"TIR_CACHE_DIR": str(shared_cache), "TIR_NUM_THREADS": "2"}

    def run(tool, *arguments):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
        options = {"cwd": tmp_path, "env": environment, "stdin": subprocess.DEVNULL, "timeout": 120}
        done = subprocess.run([tool, *arguments], capture_output=True, text=True, **options)
        return done.stdout + done.stderr

    yield run
    for process in tmp_path.glob("*.pid"):
        Path(f"/tmp/perf-{process.stem}.map").unlink(missing_ok=True)


NOTE_PROCESS = "import os; open(f'{os.getpid()}.pid', 'w').close(); "


@pytest.fixture
def debug(run, tmp_path):
    """Runs a script under gdb. Returns the frames of each `bt`, as `name file:line` or `name`."""

    def debug(script, *commands):
        (tmp_path / "kernel.py").write_text(NOTE_PROCESS + script)
        commands = ("set breakpoint pending on", "set print frame-arguments none", *commands)
        options = [word for command in commands for word in ("-ex", command)]
        output = run("gdb", "-nx", "-batch", *options, "--args", sys.executable, "kernel.py")
        if re.search(r"ptrace.*(not permitted|denied|not implemented)", output):
            pytest.skip("ptrace is refused")
        traces = []
        frame = r"^#(\d+) +(?:0x\w+ in )?(\S+) \(.*?\)(?: at (?:.*/)?(.*))?"
        for number, name, place in re.findall(frame, output, re.MULTILINE):
            if number == "0":
                traces.append([])
            traces[-1].append(f"{name} {place}".strip())
        assert traces, output
        return traces

    return debug


def assert_passes_through(trace, *frames):
    """Asserts that the frames come in this order, and that all frames between them are known."""
    names = iter(trace)
    for frame in frames:
        assert any(re.match(rf"{frame}( |$)", name) for name in names), (frame, trace)
    last = len(trace) - len(list(names))
    assert not any(name.startswith("??") for name in trace[: last - 1]), trace


def assert_reaches_python(trace, *frames):
    assert_passes_through(trace, *frames)
    assert any(name.startswith("_PyEval_EvalFrame") for name in trace), trace


@pytest.mark.slow
@pytest.mark.parametrize("is_cached", [False, True])
def test_gdb_stops_in_an_inlined_helper_on_each_thread(is_cached, debug, run, tmp_path):
    if is_cached:
        (tmp_path / "kernel.py").write_text(f"{NOTE_PROCESS}{KERNEL}norms(x, out)")
        run(sys.executable, "kernel.py")
    script = f"""norms(x[:0], out)
assert ("xdsl_tir.compiler.driver" not in sys.modules) == {is_cached}
norms(x, out)
norms(x, out)"""
    caller, worker = debug(
        KERNEL + script,
        *("break helpers.py:5 if $_thread == 1", "run", "bt", "delete"),
        *("break helpers.py:5 if $_thread != 1", "continue", "bt"),
    )
    inner = ["square helpers.py:5", "norms.parallel kernel.py:10"]
    assert caller[:2] == worker[:2] == inner
    outer = ["norms kernel.py:7", "__tvm_ffi_norms kernel.py:6", "trampoline"]
    assert_reaches_python(caller, "__xdsl_tir_parallel_for", *outer)
    assert_passes_through(worker, "serve")


@pytest.mark.slow
def test_gdb_stops_in_whichever_copy_of_a_loop_runs(debug):
    script = """import numpy as np
from xdsl_tir import frontend as T
@T.kernel(debug=True)
def fill(x, y, n):
    for i in range(n):
        y[i] = x[i] * 3
x, y = np.ones(1000), np.ones(1000)
for n in (1000, 1, 1001):  # Whole vectors, a remainder, and the copy that checks its bounds.
    fill(x, y, n)
    os.getppid()"""
    stop = "tbreak kernel.py:6", "continue", "bt"
    skip = "continue", *stop
    traces = debug(script, "break getppid", stop[0], "run", "bt", *skip, *skip)
    assert [trace[0] for trace in traces] == [
        "fill.parallel kernel.py:6",
        *["fill kernel.py:6"] * 2,
    ]


@pytest.mark.slow
def test_gdb_unwinds_from_c_and_from_python(debug):
    script = """from pathlib import Path
from xdsl_tir.runtime import build, register_func
register_func("back", lambda n: os.getsid(0))
build(Path("calls.mlir"))["outer"](0)  # This loads the runtime library before any debugging.
module = build(Path("calls.mlir"), debug=True)
os.chdir("/")
os.getppid()
module["outer"](0)"""
    stops = ("break getpgid", "break getsid", "continue", "bt", "continue", "bt")
    from_c, from_python = debug(script, "break getppid", "run", *stops)
    outer = "outer calls.mlir:7", "__tvm_ffi_outer calls.mlir:6"
    assert_reaches_python(from_c, "inner calls.mlir:2", *outer)
    assert_passes_through(from_python, "__xdsl_tir_call_packed", "inner calls.mlir:3", *outer)


@pytest.mark.slow
def test_gdb_stops_at_a_name_and_at_ctrl_c(debug):
    script = """import signal, threading
from xdsl_tir import frontend as T
@T.kernel(debug=True)
def collatz(n):
    while n != 0:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
collatz(0)
threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
collatz(27)"""
    by_name, trace = debug(script, "break collatz", "run", "bt", "delete", "continue", "bt")
    assert by_name[0].startswith("collatz kernel.py:")
    assert_reaches_python(trace, r"collatz( kernel.py:[4-6])?", "trampoline")


@pytest.mark.slow
def test_gdb_unwinds_an_exported_library(debug):
    script = """from xdsl_tir.runtime import build
import tvm_ffi
build(norms.ir(x, out), debug=True).export("norms.so")
tvm_ffi.load_module("./norms.so")["norms"](x, out)"""
    (trace,) = debug(KERNEL + script, "break helpers.py:5 if $_thread == 1", "run", "bt")
    inner = "square helpers.py:5", "norms.parallel kernel.py:10"
    assert_reaches_python(trace, *inner, "norms kernel.py:7", "__tvm_ffi_norms kernel.py:6")


@pytest.mark.slow
def test_perf_names_a_parallel_body_in_a_parent_and_its_child(run, tmp_path):
    record = "record", "--quiet", "--event=cpu-clock:u", "--no-buildid-cache"
    run("perf", *record, "--output=probe.data", "true")
    if not (tmp_path / "probe.data").exists() or not (tmp_path / "probe.data").stat().st_size:
        pytest.skip("perf events are refused")
    script = f"""norms(x, out)
child = os.fork()
{NOTE_PROCESS}end = time.process_time() + 0.3
while time.process_time() < end:
    norms(x, out)
if child:
    os.wait()"""
    (tmp_path / "kernel.py").write_text(KERNEL + script)
    run("perf", *record, "--output=perf.data", sys.executable, "kernel.py")
    samples = run("perf", "script", "--input=perf.data", "--fields=pid,ip,sym")
    named = set(re.findall(r"^ *(\d+) +\w+ norms\.parallel$", samples, re.MULTILINE))
    assert len(named) == 2 and named == {path.stem for path in tmp_path.glob("*.pid")}
