"""Which faults pass by themselves, and how long to wait for that."""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import TypeVar

from gistmill.errors import GistmillError

Result = TypeVar("Result")

_NETWORK_LIBRARIES = ("aiobotocore", "aiohttp", "botocore", "distributed")


class TaskFailed(GistmillError):
    """A task has used up its tries. Its cause is the error that it raised."""


class WorkerCrash(TaskFailed):
    """Reading a group of files keeps killing the worker."""


def is_transient(error: BaseException) -> bool:
    if isinstance(error, FileNotFoundError | InterruptedError):
        return False
    return isinstance(error, OSError | CancelledError) or is_network_error(error)


def is_network_error(error: BaseException) -> bool:
    return type(error).__module__.startswith(_NETWORK_LIBRARIES)


def delays(retries: int) -> list[float]:
    return [1.5 * 2**attempt for attempt in range(retries)]


def patiently(retries: int, action: Callable[[], Result]) -> Result:
    """Try again as a task would, for the few things that a run does outside its tasks."""
    for delay in delays(retries):
        try:
            return action()
        except Exception as error:
            if not is_transient(error):
                raise
            time.sleep(delay)
    return action()
