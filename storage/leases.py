"""A *lease* is a file that says who is at work. Runs may overlap, but never with a clean-up."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from gistmill.storage.objects import Value
from gistmill.storage.store import Store

GC = "gc"  # a clean-up's name starts with this
_RENEWAL_SECONDS = 10
_EXPIRY_SECONDS = 120


class Lease(Value):
    host: str
    process: int
    started: float  # of the process, since its id can be used again
    renewed: float

    def is_live(self) -> bool:
        if self.host != _host():
            return time.time() - self.renewed < _EXPIRY_SECONDS
        try:
            process = psutil.Process(self.process)
            # The start time shifts a little when the clock is set.
            same = abs(process.create_time() - self.started) < 60
            return bool(same and process.status() != psutil.STATUS_ZOMBIE)
        except psutil.NoSuchProcess:
            return False


@contextmanager
def lease(store: Store, holder: str) -> Iterator[None]:
    """Hold a lease. Take it before looking at the others', so that one of two sees the other."""
    released = threading.Event()

    def renew() -> None:
        process = psutil.Process()
        held = Lease(
            host=_host(),
            process=process.pid,
            started=process.create_time(),
            renewed=time.time(),
        )
        store.write(lease_name(holder), held.model_dump_json().encode())

    def keep_renewing() -> None:
        while not released.wait(_RENEWAL_SECONDS):
            with suppress(Exception):  # the next renewal makes up for an outage
                renew()

    renew()
    thread = threading.Thread(target=keep_renewing, daemon=True)
    thread.start()
    try:
        yield
    finally:
        released.set()
        thread.join()
        with suppress(Exception):  # a lease that is left behind expires
            store.delete([lease_name(holder)])


def live_holders(store: Store) -> list[str]:
    holders = []
    for holder in store.names("leases"):
        with suppress(FileNotFoundError, ValueError):  # a power cut can leave an empty file
            if Lease.model_validate_json(store.read(lease_name(holder))).is_live():
                holders.append(holder)
    return holders


def await_clean_ups(store: Store) -> None:
    while any(holder.startswith(GC) for holder in live_holders(store)):
        time.sleep(0.2)


def lease_name(holder: str) -> str:
    return f"leases/{holder}.json"


def _host() -> str:
    """Name the place in which a process id means one process. Containers can share a host name."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {Path('/proc/self/ns/pid').readlink()}"
    except OSError:
        return socket.gethostname()
