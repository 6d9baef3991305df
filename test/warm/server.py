"""`server.py SOCKET`: imports the compiler, and then forks to run the command of each client.

The child takes over the client's streams, folder and environment, and the client gets its exit
status. If the client goes away first, the child is killed. The server ends when its input closes.
"""

import gc
import importlib
import marshal
import os
import pkgutil
import select
import signal
import socket
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import NoReturn

READ_AT_START = ("PYTHON", "MALLOC_", "GLIBC_", "LD_", "LC_", "LANG")
"""The prefixes of the variables that a running process can no longer heed."""

PACKAGES = ("dialects", "passes", "lowering", "compiler", "tools")
"""The packages that are imported whole. The others have parts that need TVM or CUDA."""

TWO_RESULTS = "func.func @f(%x: i32) -> (i32, i32) { func.return %x, %x : i32, i32 }"


def warm_up() -> None:
    """Imports what the commands need, and compiles the runtime library."""
    gc.disable()
    for package in PACKAGES:
        path = importlib.import_module(f"xdsl_tir.{package}").__path__
        for module in pkgutil.walk_packages(path, f"xdsl_tir.{package}."):
            importlib.import_module(module.name)
    for name in ("filecheck.main", "xdsl_tir.frontend"):
        importlib.import_module(name)

    from xdsl.universe import Universe

    from xdsl_tir.runtime import build, interpret

    # Each call would read the entry points of every installed package.
    multiverse = Universe.get_multiverse()
    Universe.get_multiverse = lambda: multiverse
    for engine in (build, interpret):
        engine(TWO_RESULTS)["f"](1)
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()


def accept(address: str) -> socket.socket:
    """Forks for each client. It returns only in a child, with the connection to that client."""
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        print("ready", flush=True)
        while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
            connection, _ = listener.accept()
            if os.fork() == 0:
                return connection
            connection.close()
            while os.waitpid(-1, os.WNOHANG)[0]:  # Reaps the children that have ended.
                pass
    sys.exit()


def supervise(child: int, connection: socket.socket) -> NoReturn:
    """Tells the client how the child ends, or kills the child if the client goes away first."""
    status = None

    def kill_if_abandoned() -> None:
        connection.recv(1)
        if status is None:
            os.kill(child, signal.SIGKILL)

    threading.Thread(target=kill_if_abandoned).start()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with suppress(BrokenPipeError):
        connection.sendall(str(status).encode())
    os._exit(0)


def start_up_variables(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if name.startswith(READ_AT_START)}


def run(command: list[str], environment: dict[str, str]) -> None:
    """Runs a command in this process, or else execs it if only a new one would behave the same."""
    name, *arguments = command
    program = str(Path(sys.executable).with_name(name))
    if name != "python":
        arguments.insert(0, program)
    is_plain = arguments and (arguments[0] == "-c" or not arguments[0].startswith("-"))
    if not is_plain or start_up_variables(environment) != start_up_variables(os.environ):
        os.execve(sys.executable, [sys.executable, *arguments], environment)
    os.environ.clear()
    os.environ.update(environment)

    main = sys.modules["__main__"] = ModuleType("__main__")
    if arguments[0] == "-c":
        file, text = "<string>", arguments.pop(1)
        sys.path[0] = ""
    else:
        file = main.__file__ = os.path.abspath(arguments[0])
        text = Path(file).read_bytes()
        sys.path[0] = os.path.dirname(file)
    sys.argv = arguments
    exec(compile(text, file, "exec"), vars(main))


def main() -> None:
    warm_up()
    with accept(sys.argv[1]) as connection, connection.makefile("rb") as request:
        _, streams, _, _ = socket.recv_fds(connection, 1, 3)
        command, folder, environment = marshal.load(request)
        if child := os.fork():
            for stream in streams:
                os.close(stream)
            supervise(child, connection)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    # The old object remembers whether the server's stream could seek. The other two were pipes.
    sys.stderr = open(2, "w", buffering=1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    os.chdir(folder)
    try:
        run(command, environment)
    except SystemExit as request:
        if command[0] == "python" or not isinstance(request.code, int | None):
            raise
        # Freeing all the modules would take longer than the tool did.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(request.code or 0)


main()
