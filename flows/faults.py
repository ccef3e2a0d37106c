"""Which faults pass by themselves, and how long to wait for that."""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError

from gistmill.errors import GistmillError
from gistmill.storage.locations import is_network_error

MORE_MEMORY = "Use fewer workers on a machine, or a higher `dask worker --memory-limit`."


class TaskFailed(GistmillError):
    """A task has used up its tries. Its cause is the error that it raised."""


class WorkerCrash(TaskFailed):
    """Reading a group of files ends even a fresh process that does nothing else."""


class WorkerLost(Exception):
    """A step finds no worker that lasts, and its input is not to blame."""


def other_code(subject: str) -> str:
    """Word the refusal of workers whose results would be stored under the keys of other code."""
    return (
        f"{subject} other code than this run. Install the same gistmill, library versions "
        "and minor version of Python on both sides, and restart the workers."
    )


def is_transient(error: BaseException) -> bool:
    if isinstance(error, FileNotFoundError | InterruptedError):
        return False
    from_dask = type(error).__module__.startswith("distributed")
    return isinstance(error, OSError | CancelledError) or from_dask or is_network_error(error)


def is_mendable(error: BaseException) -> bool:
    """Such an error is shown as one line. Any other is a fault in gistmill, with its traceback."""
    return isinstance(error, GistmillError | OSError) or is_network_error(error)


def delays(retries: int) -> list[float]:
    return [1.5 * 2**attempt for attempt in range(retries)]


def patiently[Result](retries: int, action: Callable[[], Result]) -> Result:
    """Try again as a task would, for the few things that a run does outside its tasks."""
    for delay in delays(retries):
        try:
            return action()
        except Exception as error:
            if not is_transient(error):
                raise
            time.sleep(delay)
    return action()
