"""A warm command behaves as a fresh process does, so that the tests that use one can fail."""

import os
import signal
import subprocess

import pytest
from warm import INSTALLED

SCRIPTS = {
    "streams": "print(sys.stdin.read().upper()); print('é', file=sys.stderr)",
    "surroundings": "print(__name__, sys.argv, sys.path[0], os.getcwd(), os.getenv('GREETING'))",
    "status": "print('before'); sys.exit(7)",
    "message": "sys.exit('why')",
    "exception": "1 / 0",
    "crash": "os.kill(os.getpid(), signal.SIGTERM)",
    "shutdown": "atexit.register(print, 'last'); threading.Timer(0.1, print, ['late']).start()",
}


def outcome(command, **options):
    """Returns the status, the output and the last line of the errors."""
    done = subprocess.run(command, input="given", capture_output=True, text=True, **options)
    return done.returncode, done.stdout, done.stderr.splitlines()[-1:]


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_ends_as_in_a_fresh_interpreter(name, warm, tmp_path):
    script = f"import atexit, os, signal, sys, threading; {SCRIPTS[name]}"
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    options = {"cwd": tmp_path, "env": os.environ | {"GREETING": "hello"}}
    for arguments in (["-c", script, "two words"], ["script.py", "-x"]):
        fresh = outcome([INSTALLED / "python", *arguments], **options)
        assert outcome([warm / "python", *arguments], **options) == fresh


def test_options_and_variables_that_act_at_start_up_are_heeded(warm):
    script, optimised = "print(__debug__)", os.environ | {"PYTHONOPTIMIZE": "1"}
    assert outcome([warm / "python", "-O", "-c", script]) == (0, "False\n", [])
    assert outcome([warm / "python", "-c", script], env=optimised) == (0, "False\n", [])


@pytest.mark.parametrize(("given", "status"), [("given", 0), ("other", 1)])
def test_a_tool_passes_its_status_on(warm, tmp_path, given, status):
    (checks := tmp_path / "checks").write_text(f"CHECK: {given}\n")
    assert outcome([warm / "filecheck", checks])[0] == status


def test_a_command_dies_with_its_client(warm):
    script = "import time; print('started', flush=True); time.sleep(600)"
    with subprocess.Popen([warm / "python", "-c", script], stdout=subprocess.PIPE) as client:
        assert client.stdout.readline() == b"started\n"
        client.kill()
        client.communicate(timeout=60)  # The pipe closes only when the command has ended.
    assert client.returncode == -signal.SIGKILL
