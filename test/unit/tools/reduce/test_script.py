"""`tir-reduce` runs a script safely, and says what is wrong with one that it cannot use."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
from warm import INSTALLED

PROGRAM = """\
func.func @f(%a: i32) -> i32 {
  %b = tir.add %a, %a : i32
  %c = tir.mul %b, %a : i32
  func.return %c : i32
}
func.func private @g()
"""

HANG = "timeout 60 sh -c 'echo $$ >> pids; exec sleep 60' & wait"
"""Hangs in a grandchild, which `timeout` has put in another process group."""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Makes the current folder one with `k.mlir`, and checks that the tool leaves all as it was."""
    monkeypatch.chdir(tmp_path)
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    Path("k.mlir").write_text(PROGRAM)
    yield tmp_path
    assert Path("k.mlir").read_text() == PROGRAM
    assert not list(temporary.iterdir())


def write_script(text, first_line="#!/bin/sh\n", mode=0o755):
    Path("test.sh").write_text(f"{first_line}{text}\n")
    Path("test.sh").chmod(mode)


@pytest.fixture
def reduce(warm, folder, tool):
    return lambda *flags: tool("tir-reduce", "k.mlir", "--test", "test.sh", *flags)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def all_have_ended():
    def is_alive(pid):
        with suppress(OSError):
            return "(sleep) Z" not in Path("/proc", pid, "stat").read_text()

    return not any(map(is_alive, Path("pids").read_text().split()))


def test_the_script_is_silent_and_may_change_its_file(reduce):
    write_script('echo out; echo err >&2; cksum < "$1" >> sums; grep -q mul "$1" && rm "$1"')
    done = reduce("-o", "small.mlir")
    sums = Path("sums").read_text().splitlines()
    assert len(set(sums)) == len(sums)
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr == f"reduced 6 lines to 6 lines after {len(sums)} runs\n"
    assert "tir.mul %a, %a" in Path("small.mlir").read_text()


def test_the_work_is_kept_if_the_script_goes_missing(reduce):
    write_script('grep -q mul "$1" || exit 1; grep -q @g "$1" || rm test.sh')
    done = reduce()
    assert done.returncode == 1
    assert "tir.mul" in done.stdout and "@g" not in done.stdout
    assert "test.sh: error: cannot run it" in done.stderr


def test_a_run_that_hangs_is_killed_with_its_children(reduce):
    write_script(f'grep -q mul "$1" && exit 0; [ -e pids ] && exit 1; {HANG}')
    done = reduce("--timeout", "0.7")
    assert "tir.mul" in done.stdout and "tir.add" not in done.stdout
    assert done.stderr.endswith("of which 1 timed out at 0.7 s\n")
    wait_until(all_have_ended)


@pytest.mark.slow
def test_the_time_limit_has_a_default(reduce):
    write_script(f'grep -q mul "$1" && exit 0; [ -e pids ] && exit 1; {HANG}')
    assert "of which 1 timed out" in reduce().stderr


@pytest.mark.parametrize(
    "number", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.slow)]
)
def test_a_signal_prints_the_best_so_far(folder, number):
    write_script(f"""
        grep -q mul "$1" || exit 1
        grep -q add "$1" && exit 0
        {HANG}
    """)
    command = [INSTALLED / "tir-reduce", "k.mlir", "--test", "test.sh", "--timeout", "60"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A job that a shell starts in the background inherits SIGINT ignored.
    options["preexec_fn"] = lambda: signal.signal(number, signal.SIG_DFL)
    with subprocess.Popen(command, **options) as process:
        wait_until(lambda: os.path.exists("pids") and os.path.getsize("pids"))
        process.send_signal(number)
        output, errors = process.communicate(timeout=30)
    assert process.returncode == -number
    assert "tir.mul" in output and "@g" not in output
    assert errors.startswith("interrupted; so far reduced 6 lines to ")
    wait_until(all_have_ended)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ({"text": "true", "mode": 0o644}, "it is not executable"),
        ({"text": "true", "first_line": ""}, "start it with a line such as `#!/bin/sh`"),
        ({"text": "true", "first_line": "#!/bin/sh\r\n"}, r"first line, '#!/bin/sh\r', does not"),
        ({"text": "echo no bug >&2; exit 3"}, "it exits 3 on k.mlir; it must exit 0"),
        ({"text": "echo no bug >&2; exit 3"}, "it printed:\nno bug\n"),
        ({"text": "kill -9 $$"}, "it dies of signal 9 on k.mlir"),
        ({"text": 'cmp -s k.mlir "$1"'}, "as tir-opt prints it, but 0 on the original text"),
        (None, "there is no such script"),
    ],
)
def test_a_script_that_cannot_be_used_is_refused(reduce, script, message):
    if script:
        write_script(**script)
    done = reduce()
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("test.sh: error: ")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-o", "./k.mlir"], "./k.mlir: error: this is the input"),
        (["-o", "none/small.mlir"], "none/small.mlir: error: cannot write a file there"),
        (["--timeout", "0"], "expected a positive number of seconds, got '0'"),
    ],
)
def test_bad_flags_are_refused_before_the_search(reduce, flags, message):
    write_script("touch ran")
    done = reduce(*flags)
    assert done.returncode != 0
    assert message in done.stderr
    assert not os.path.exists("ran")


@pytest.mark.slow
def test_a_plugins_ops_are_reduced(folder, tool, monkeypatch):
    example = Path(__file__).parents[4] / "examples" / "embedding"
    (info := folder / "xdsl_shader-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: xdsl_shader\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[xdsl.universe]\nxdsl_shader = xdsl_shader:UNIVERSE\n")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(folder), str(example)]))
    write_script('grep -q "= shader.smoothstep" "$1"')
    done = tool("tir-reduce", example / "lit" / "fade.mlir", "--test", "test.sh")
    assert done.stdout.splitlines()[2:4] == [
        "    %t = shader.smoothstep %m, %m, %m : f32",
        "    func.return",
    ]
