"""Tells whether any process on this machine is using something. A killed one counts as gone."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def using(lock: Path) -> Iterator[None]:
    """Count as a user while the block lasts. There can be many."""
    with lock.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        yield


@contextmanager
def if_unused(lock: Path) -> Iterator[bool]:
    """Give whether there is no user. If so, a new one waits until the block has ended."""
    with lock.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            unused = True
        except BlockingIOError:
            unused = False
        yield unused
