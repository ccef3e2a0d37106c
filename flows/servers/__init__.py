"""The Prefect server and Dask cluster that gistmill starts, and what Prefect keeps of its runs.

Each server is a child process that ends when its parent does, however that ends.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from gistmill.errors import GistmillError


class Service:
    """Starts `python -m MODULE`, which prints its address and stops when its input is closed."""

    def __init__(self, title: str, module: str, *arguments: object) -> None:
        self._title = title
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  (closed on exit)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,  # Ctrl-C goes to the parent alone, which stops things in order
        )
        self._address: str | None = None
        self._lock = threading.Lock()

    def address(self) -> str:
        """Wait until the server is ready."""
        assert self._process.stdout
        with self._lock:
            self._address = self._address or self._process.stdout.readline().decode().strip()
        if not self._address:
            self._log.seek(0)
            lines = self._log.read().decode(errors="replace").strip().splitlines() or ["no message"]
            raise GistmillError(f"{self._title} did not start: {lines[-1]}")
        return self._address

    def wait(self) -> None:
        self._process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=10)
        with suppress(ProcessLookupError, PermissionError):  # how Linux and macOS say "none left"
            os.killpg(self._process.pid, signal.SIGKILL)  # a killed server leaves its children
        with self._process, self._log:
            pass


def when_parent_leaves(stop: Callable[[], object]) -> None:
    """In the child: call `stop`, from another thread, once the parent has closed our input."""

    def watch() -> None:
        os.read(0, 1)
        stop()

    threading.Thread(target=watch, daemon=True).start()


def announce(address: str) -> None:
    """In the child: tell the parent where to connect. Later output goes to the log."""
    print(address, flush=True)
    os.dup2(2, 1)
