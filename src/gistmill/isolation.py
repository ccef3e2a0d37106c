"""Calls a function in a fresh process, to learn whether it is the call that ends a process."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast

import psutil

_GREEDY_BYTES = 2**30  # a call that takes less than this is not why memory ran out
_POLL_SECONDS = 0.05
_REQUESTS_TO_STOP = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)


class Crashed(Exception):
    """The call ended its process."""


class Ended(Exception):
    """Something other than the call ended its process. The message says what."""


class Starved(Exception):
    """Memory ran out, though the call had taken little of it."""


def call_isolated[Result](function: Callable[[], Result], memory_limit: int) -> Result:
    """Return what the function returns, or raise what it raises. Its process gets so many bytes."""
    with tempfile.TemporaryDirectory(prefix="gistmill-") as scratch:
        call, started, outcome = _files(scratch)
        call.write_bytes(pickle.dumps(function))
        kills = _memory_kills()
        command = [sys.executable, "-P", "-m", __name__, scratch]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as process:
            peak = _watch(process, memory_limit)
        if outcome.exists():
            result, error = pickle.loads(outcome.read_bytes())
            if error:
                raise error
            return cast(Result, result)
        taken = peak - int(started.read_text()) if started.exists() else None

    number = -process.returncode
    if number == signal.SIGKILL and (peak > memory_limit or _memory_kills() > kills):
        if (taken or 0) < max(memory_limit // 4, _GREEDY_BYTES):
            raise Starved
    elif number in _REQUESTS_TO_STOP:
        raise Ended(f"was stopped by {signal.Signals(number).name}")
    elif process.returncode == os.EX_IOERR:
        raise Ended(f"could not write in {tempfile.gettempdir()}")
    elif taken is None:
        raise Ended("could not start")
    raise Crashed


def _files(scratch: str) -> tuple[Path, Path, Path]:
    return Path(scratch, "call"), Path(scratch, "started"), Path(scratch, "outcome")


def _watch(process: subprocess.Popen[bytes], memory_limit: int) -> int:
    """Wait for the process's end, and return the most memory that it was seen to hold."""
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, psutil.Process(process.pid).memory_info().rss)
        if peak > memory_limit:
            process.kill()
        time.sleep(_POLL_SECONDS)
    return peak


def _memory_kills() -> int:
    """Count the processes that Linux has killed for want of memory, in any container."""
    with suppress(OSError, ValueError):
        words = Path("/proc/vmstat").read_text().split()
        return int(words[words.index("oom_kill") + 1])
    return 0


def _main(scratch: str) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    call, started, outcome = _files(scratch)
    function = pickle.loads(call.read_bytes())  # which imports the function's modules
    _publish(started, b"%d" % psutil.Process().memory_info().rss)
    try:
        _publish(outcome, pickle.dumps((function(), None)))
    except Exception as error:
        _publish(outcome, pickle.dumps((None, _portable(error))))


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)  # `sys.exit` would end this thread alone, and the call may never return


def _publish(path: Path, content: bytes) -> None:
    draft = path.with_suffix(".draft")
    try:
        draft.write_bytes(content)
    except OSError:  # a full disk is no fault of the call
        sys.exit(os.EX_IOERR)
    draft.rename(path)


def _portable(error: Exception) -> Exception:
    try:
        return cast(Exception, pickle.loads(pickle.dumps(error)))
    except Exception:
        return RuntimeError(f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    _main(sys.argv[1])
