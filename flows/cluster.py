"""The Dask cluster of a run: the user's, or one that is started for it."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from gistmill.errors import SettingsError
from gistmill.flows.services import Service
from gistmill.settings import RunSettings
from gistmill.storage.locations import is_local, shown
from gistmill.storage.store import Store

if TYPE_CHECKING:
    from distributed import Client

    from gistmill.tasks.step import Call

Report = Callable[[int, str, float | None], None]
"""Takes a log record's level, its message, and the progress that it states."""

_MOST_WORKERS = 8
_PATIENCE_SECONDS = 20


class Cluster:
    """Connects on first use, so that starting the workers overlaps other work."""

    def __init__(self, settings: RunSettings) -> None:
        self._settings = settings
        self._exits = ExitStack()
        self._service: Service | None = None
        self._connected: Client | None = None
        self._lock = threading.Lock()
        self._topic = f"gistmill-{uuid4().hex}"
        self._inboxes: dict[str, SimpleQueue[Any]] = {}
        self._free = threading.Semaphore(0)
        self._closed = False
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.slots = settings.workers or min(cores or 1, _MOST_WORKERS)

    def start(self) -> None:
        if not self._settings.scheduler and not self._service:
            service = Service("The Dask cluster", "gistmill.flows.dask_service", self.slots)
            self._service = self._exits.enter_context(service)

    def require_access(self, store: Store, name: str) -> None:
        """Refuse a cluster whose workers cannot read this file of the store."""
        if not self._settings.scheduler:
            return
        try:
            sizes = self._client().run(_size, store.url, name)
        except (OSError, ImportError) as error:
            raise SettingsError(
                f"The workers cannot open {store} ({error}). Give them gistmill and its credentials."
            ) from None
        if None in sizes.values():
            raise SettingsError(
                f"The workers of {self._settings.scheduler} cannot see the store {store}. "
                "Use a store that they share, such as --store s3://bucket/prefix."
            )

    def sees(self, url: str) -> bool:
        """Return whether every worker can open this file."""
        if not self._settings.scheduler or not is_local(url):
            return True
        return all(self._client().run(os.path.exists, shown(url)).values())

    def compute(self, call: "Call", store: Store, task: str, report: Report) -> Any:
        """Run a step on a worker, and report its log records in this thread."""
        from gistmill.flows.worker import compute

        client, key = self._client(), f"{task}-{uuid4().hex}"
        inbox = self._inboxes[key] = SimpleQueue()
        # With one task for each worker thread, a worker's death is blamed on the right one.
        with self._free:
            future = client.submit(_Bound(compute, call, store.url, self._topic, key), key=key)
            future.add_done_callback(lambda _: inbox.put(None))
            try:
                for event in iter(inbox.get, None):
                    report(*event)
                return future.result()
            finally:
                del self._inboxes[key]

    def close(self) -> None:
        self._closed = True
        for inbox in list(self._inboxes.values()):
            inbox.put(None)
        self._exits.close()

    def _client(self) -> "Client":
        with self._lock:
            if self._closed:
                raise InterruptedError("The run was stopped.")
            if self._connected is None:
                self._connected = self._connect()
            return self._connected

    def _connect(self) -> "Client":
        from distributed import Client

        logging.getLogger("distributed").setLevel(logging.ERROR)
        self.start()
        address = self._service.address() if self._service else self._settings.scheduler
        try:
            client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
            self._exits.callback(client.close)
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except (OSError, ValueError) as error:
            raise SettingsError(
                f"No Dask workers answer at {address} ({error}). Start them, or use --workers N."
            ) from None
        self.slots = sum(client.nthreads().values())
        self._free.release(self.slots)
        client.subscribe_topic(self._topic, self._receive)
        return client

    def _receive(self, event: tuple[float, Any]) -> None:
        key, *record = event[1]
        if inbox := self._inboxes.get(key):
            inbox.put(record)


class _Bound:
    """A call that Dask takes as it is: it would look inside plain arguments for its own keys."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._function, self._arguments = function, arguments

    def __call__(self) -> Any:
        return self._function(*self._arguments)


@contextmanager
def open_cluster(settings: RunSettings) -> Iterator[Cluster]:
    cluster = Cluster(settings)
    try:
        yield cluster
    finally:
        cluster.close()


def _size(store: str, name: str) -> int | None:
    return Store(store).size(name)
