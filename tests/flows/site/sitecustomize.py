"""Python runs this at the start of every process that the flow tests start.

It blocks and records any use of the network beyond loopback, ends a process that opens a file named
`poison.txt`, and springs the traps that a test has set on writes to a store.
"""

import errno
import json
import os
import signal
import sys
import time
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from gistmill.storage.store import Store

FOLDER = Path(os.environ["RIG_FOLDER"])
LOOPBACK = ("127.0.0.1", "::1", "localhost")


def check_host(event, host):
    if host is None:
        return
    host = os.fsdecode(host)
    allowed = host in LOOPBACK
    with (FOLDER / "network.log").open("a") as log:
        log.write(f"{'allowed' if allowed else 'blocked'} {os.getpid()} {event} {host}\n")
    if not allowed:
        raise OSError(f"The tests allow no {event} to {host!r}.")


def audit(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.sendto"):
        if isinstance(arguments[1], tuple):  # and no Unix socket's path
            check_host(event, arguments[1][0])
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        check_host(event, arguments[0])
    elif event == "open" and str(arguments[0]).endswith("poison.txt"):
        os.kill(os.getpid(), signal.SIGKILL)


def traps(action, path):
    for name in os.listdir(FOLDER):  # noqa: PTH208  (`glob` would call `os.stat`)
        with suppress(FileNotFoundError):
            if name.endswith(f".{action}") and fnmatch(str(path), (FOLDER / name).read_text()):
                yield FOLDER / name


def claim(trap, path):
    """Return whether this write is the first in the trap: only one process can make the link."""
    draft = FOLDER / f"{os.urandom(8).hex()}.draft"
    draft.write_text(json.dumps({"pid": os.getpid(), "path": path}))
    with suppress(FileExistsError):
        os.link(draft, trap.with_suffix(".claim"))
        return True
    return False


def spring_traps(path):
    for trap in traps("pause", path):
        if claim(trap, path):
            while trap.exists():
                time.sleep(0.02)
    for trap in traps("fail", path):
        claim(trap, path)
        if json.loads(trap.with_suffix(".claim").read_text())["path"] == path:
            raise OSError("the disk is failing")


def stat_unless_hidden(path, *arguments, stat=os.stat, **options):
    if str(path).startswith(str(FOLDER.parent)) and any(traps("hide", path)):
        raise FileNotFoundError(errno.ENOENT, "No such file", path)
    return stat(path, *arguments, **options)


def trapped(write):
    def spring_and_write(store, name, content):
        spring_traps(store.path(name))
        return write(store, name, content)

    return spring_and_write


signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
sys.addaudithook(audit)
Store.write, Store.create = trapped(Store.write), trapped(Store.create)
if "RIG_REMOTE" in os.environ:
    os.stat = stat_unless_hidden
