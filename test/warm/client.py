"""`client.py SOCKET COMMAND ARGUMENT...`: has the server run a command, and ends as that ends.

It imports only built-in modules, since `socket` and `signal` would triple its time.
"""

import _signal
import _socket
import marshal
import os
import sys

STREAMS = b"".join(number.to_bytes(4, sys.byteorder) for number in (0, 1, 2))

connection = _socket.socket(_socket.AF_UNIX)
connection.connect(sys.argv[1])
connection.sendmsg([b"\0"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, STREAMS)])
connection.sendall(marshal.dumps((sys.argv[2:], os.getcwd(), dict(os.environ))))

status = int(connection.recv(16))
if status < 0:  # A signal ended the command.
    if -status != _signal.SIGKILL:
        _signal.signal(-status, _signal.SIG_DFL)
    _signal.raise_signal(-status)
os._exit(status)
