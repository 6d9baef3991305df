"""A fork at any moment leaves a child that can build and call, and a parent that goes on."""

import subprocess
import sys

import pytest

PRELUDE = """
import faulthandler, os, random, sys, threading, time
import numpy as np
from xdsl_tir import frontend as T
from xdsl_tir.runtime import build, interpret

faulthandler.enable()

TEXT = '''func.func @f(%x: i32) -> i32 {
  %c = arith.constant N : i32
  %y = arith.addi %x, %c : i32
  func.return %y : i32
}'''

def make(n):
    @T.kernel
    def f(x):
        for i in T.parallel(len(x)):
            x[i] += n
    return f

shared = make(1)

def work(n):
    make(n)(x := np.zeros(3))
    shared(x)
    assert list(x) == [n + 1] * 3
    assert interpret(TEXT.replace("N", str(n)))["f"](1) == n + 1

def fork(task):
    if child := os.fork():
        return child
    try:
        import signal
        faulthandler.register(signal.SIGALRM, chain=True)
        signal.alarm(100)
        task()
        os._exit(0)
    finally:
        sys.excepthook(*sys.exc_info())
        os._exit(1)

def succeeds(child):
    return os.waitpid(child, 0)[1] == 0
"""


@pytest.fixture
def run(tmp_path):
    def run(script, *arguments):
        (file := tmp_path / "script.py").write_text(PRELUDE + script)
        command = [sys.executable, file, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=900)
        assert (done.returncode, done.stdout) == (0, "done\n"), done.stderr

    return run


AT_RANDOM = """
random.seed(sys.argv[1])
stop = threading.Event()

def keep_working():
    T.register_func("test.forks.nothing", lambda: None, override=True)
    while not stop.is_set():
        work(random.randrange(1000))

def in_child():
    T.register_func("test.forks.nothing", lambda: None, override=True)
    work(7)

threads = [threading.Thread(target=keep_working) for _ in range(2)]
for thread in threads:
    thread.start()
children = []
for _ in range(int(sys.argv[2])):
    time.sleep(random.random() * 0.15)
    children.append(fork(in_child))
assert all(thread.is_alive() for thread in threads)
stop.set()
assert all([succeeds(child) for child in children])
print("done")
"""


@pytest.mark.parametrize(
    ("seed", "forks"), [(0, 4), *(pytest.param(n, 10, marks=pytest.mark.slow) for n in range(1, 5))]
)
def test_forks_at_random_moments_from_the_first_build_on(run, seed, forks):
    run(AT_RANDOM, seed, forks)


def test_a_fork_while_another_thread_is_in_each_lock(run):
    run("""
from llvmlite.binding import ffi
from xdsl_tir.dialects import source
from xdsl_tir.support import settings
from xdsl_tir.frontend.kernels import definitions
from xdsl_tir.lowering.llvm import native
import functools

work(1)
properties = [x for x in vars(source.Source).values() if type(x) is functools.cached_property]
class_wide = [x.lock for x in properties if hasattr(x, "lock")]
for lock in [native.LOCK, ffi.lib._lock, settings._lock, definitions._lock, *class_wide]:
    inside = threading.Event()

    def hold():
        with lock:
            inside.set()
            time.sleep(0.2)

    (thread := threading.Thread(target=hold)).start()
    inside.wait()
    assert succeeds(fork(lambda: work(2)))
    thread.join()
print("done")
""")


def test_a_fork_waits_for_an_import_that_needs_the_locks(run, tmp_path):
    (tmp_path / "slow.py").write_text(
        "import __main__, logging, time\n"
        "__main__.inside.set()\n"
        "time.sleep(0.3)\n"
        "logging.getLogger('slow'), __main__.work(3)\n"
        "finished = True\n"
    )
    run("""
import importlib, logging
T.__path__.append(os.path.dirname(__file__))
load, inside = lambda: importlib.import_module("xdsl_tir.frontend.slow").finished, threading.Event()
threading.Thread(target=load).start()
inside.wait()
assert succeeds(fork(load))
print("done")
""")


def test_a_fork_does_not_wait_for_a_user_whose_code_waits_for_it(run, tmp_path):
    (tmp_path / "waits.py").write_text("import __main__\n__main__.wait_for_fork()\n")
    run("""
inside, forked = threading.Semaphore(0), threading.Event()

def wait_for_fork():
    if not forked.is_set():
        inside.release()
        forked.wait()

class Settings:
    n = property(lambda self: wait_for_fork() or 5)

settings = Settings()

@T.kernel
def f():
    return settings.n

for target in (f, lambda: __import__("waits")):
    threading.Thread(target=target).start()
    inside.acquire()

def in_child():
    forked.set()
    assert f() == 5

child = fork(in_child)
forked.set()
assert succeeds(child)
print("done")
""")


def test_a_fork_inside_a_build_or_a_call_back(run):
    run("""
parent, children = os.getpid(), []

def fork_here():
    if os.getpid() == parent:
        children.append(os.fork())
    return 1

class Settings:
    n = property(lambda self: fork_here())

settings = Settings()
T.register_func("test.forks.fork", fork_here)

@T.kernel
def f(x):
    for i in T.parallel(len(x)):
        x[i] += settings.n
    x[0] += T.call_packed("test.forks.fork")
    for i in T.parallel(len(x)):
        x[i] += 1

f(x := np.zeros(1000))
assert x.sum() == 2001
work(4)
if os.getpid() != parent:
    os._exit(0)
# Compiling reads the property twice, and the call-back forks once.
assert len(children) == 3 and all(map(succeeds, children))
print("done")
""")
