"""Calls that treat their process as readers can. Dask workers import this module."""

import os
import resource
import signal
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Call:
    """Takes the place of a step's call."""

    function: object

    def compute(self, store, pool):
        return self.function()


def abort():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.abort()


def hold(size):
    held = b"x" * size
    time.sleep(10)
    return len(held)


def end_only_a_worker():
    """Stand for a good file, on workers that something else has brought to their limit."""
    from distributed import Worker

    if Worker._instances:
        os.kill(os.getpid(), signal.SIGKILL)
    return "read"


def await_file(path):
    while not Path(path).exists():
        time.sleep(0.02)


def pause_above(share, dask_worker):
    dask_worker.memory_manager.memory_pause_fraction = share
