"""Starts real processes, watches what they leave behind, and sets traps for them."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import psutil

PATIENCE = 240  # seconds: a busy machine may have to compile every kernel first


def until(condition, what="a condition"):
    """Wait for a function to give a true value, and return that."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.1)
    return value


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [own.getsockname()[1] for own in sockets]
    for own in sockets:
        own.close()
    return ports


class Process:
    """A command. It and all its descendants carry a mark in their environment."""

    def __init__(self, arguments, environment, folder, cwd):
        self._mark = uuid4().hex
        self._log = folder / f"{self._mark}.log"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                list(map(str, arguments)),
                env=environment | {"RIG_MARK": self._mark},
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.pid = self._process.pid

    @property
    def output(self):
        return self._log.read_text()

    def expect(self, pattern):
        """Wait for the output to match, and return the first group."""
        return self.await_that(lambda: re.search(pattern, self.output))[1]

    def await_that(self, condition):
        """Wait for a condition, but not after the process has ended."""

        def met():
            running = self._process.poll() is None
            value = condition()
            assert value or running, self.output
            return value

        return until(met, self._log)

    def finish(self, status=0):
        assert self._process.wait(PATIENCE) == status, self.output
        return self.output

    def send(self, number):
        """Signal the process's group, as a terminal does."""
        os.killpg(self.pid, number)

    def family(self):
        processes = psutil.process_iter(["environ"])
        return [own for own in processes if self._mark in (own.info["environ"] or {}).values()]

    def has_open(self, name):
        return any(file.path.endswith(name) for file in psutil.Process(self.pid).open_files())

    def leaves_nothing(self):
        return until(lambda: not self.family(), "the descendants to end")

    def stop(self):
        while family := self.family():
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self._process.wait()


class Trap:
    """Catches the first write to a path that matches. See `site/sitecustomize.py`.

    `pause` holds that write until the trap is removed, and `fail` fails every write to its path.
    `hide` is for no write: it keeps the path from the shared workers, as another machine would.
    """

    def __init__(self, folder, pattern, action):
        self._file = folder / f"{uuid4().hex}.{action}"
        draft = self._file.with_suffix(".draft")
        draft.write_text(pattern)
        draft.rename(self._file)

    def catch(self, process):
        """Wait for the write, and return the id of the process that makes it."""
        claim = self._file.with_suffix(".claim")
        process.await_that(claim.exists)
        return json.loads(claim.read_text())["pid"]

    def remove(self):
        self._file.unlink(missing_ok=True)


class Rig:
    """Ends what it has started when it is closed."""

    def __init__(self, folder, cwd, **environment):
        self._folder, self._cwd = folder, cwd
        paths = [Path(__file__).with_name("site"), *os.environ.get("PYTHONPATH", "").split(":")]
        self._environment = os.environ | {
            "PYTHONPATH": ":".join(str(path) for path in paths if path),
            "PREFECT_HOME": str(folder / "prefect"),
            "RIG_FOLDER": str(folder),
            **environment,
        }
        self._processes, self._traps = [], []

    def start(self, *arguments, **environment):
        """A variable that is given as None is unset."""
        merged = (self._environment | environment).items()
        environment = {name: str(value) for name, value in merged if value is not None}
        self._processes.append(Process(arguments, environment, self._folder, self._cwd))
        return self._processes[-1]

    def python(self, *arguments, **environment):
        return self.start(sys.executable, *arguments, **environment)

    def gistmill(self, *arguments, **environment):
        return self.python("-m", "gistmill", *arguments, **environment)

    def trap(self, pattern, action="pause"):
        self._traps.append(Trap(self._folder, f"*{pattern}", action))
        return self._traps[-1]

    def network(self, verdict):
        """Return the lines of the guard's log that say `allowed`, or `blocked`."""
        lines = (self._folder / "network.log").read_text().splitlines()
        return [line for line in lines if line.startswith(verdict)]

    def close(self):
        for trap in self._traps:
            trap.remove()
        for process in reversed(self._processes):
            process.stop()
