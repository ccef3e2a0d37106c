"""Runs the `gistmill` command as a user does, and measures it from outside."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_bytes: int  # of the largest process
    output: str

    @property
    def memory(self) -> str:
        return f"largest process {self.peak_bytes / 1e9:.2f} GB"


@contextmanager
def workspace() -> Iterator[Path]:
    """Give an empty folder, which also holds the Prefect database of the commands run in it."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def gistmill(folder: Path, *arguments: object, **environment: str) -> Measured:
    return python(folder, "gistmill", *arguments, **environment)


def python(folder: Path, module: str, *arguments: object, **environment: str) -> Measured:
    """Run a module in `folder`, and watch the memory of every process that it starts."""
    own = {"PREFECT_HOME": str(folder / "prefect"), "PYTHONPATH": str(Path(__file__).parents[1])}
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | own | environment, stdout=output, stderr=output
        )
        root = psutil.Process(process.pid)
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
                break
            with suppress(psutil.NoSuchProcess):
                family = [root, *root.children(recursive=True)]
                peak = max(peak, *(member.memory_info().rss for member in family))
        seconds = time.perf_counter() - start
        output.seek(0)
        text = output.read()
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{text}")
    return Measured(seconds, peak, text)
