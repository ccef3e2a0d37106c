"""The Dask cluster of a run: the user's, or one that is started for it."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from gistmill.cores import usable_cores
from gistmill.errors import SettingsError
from gistmill.fingerprint import code_version
from gistmill.flows.faults import MORE_MEMORY, WorkerLost, other_code
from gistmill.flows.servers import Service
from gistmill.flows.servers.dask_cluster import call_pickled
from gistmill.settings import RunSettings
from gistmill.storage.locations import Unreachable, is_local, shown
from gistmill.storage.store import Store

if TYPE_CHECKING:
    from distributed import Client

    from gistmill.runs.step import Call

Report = Callable[[int, str, float | None], None]
"""Takes a log record's level, its message, and the progress that it states."""

_MOST_WORKERS = 8
_SCHEDULER_SECONDS = 10
_WORKER_SECONDS = 60
_WATCH_SECONDS = 3
_PAUSED = (
    "Every Dask worker is paused for lack of memory. "
    "Restart them with a higher --memory-limit, or with --memory-limit 0."
)


class _Stranded(Exception):
    """A task waits on a paused worker. Dask would leave it there, even if others are idle."""


class Cluster:
    """Connects on first use, so that starting the workers overlaps other work."""

    def __init__(self, settings: RunSettings) -> None:
        self._settings = settings
        self._exits = ExitStack()
        self._service: Service | None = None
        self._connected: Client | None = None
        self._connecting = threading.Lock()
        self._topic = f"gistmill-{uuid4().hex}"
        self._inboxes: dict[str, SimpleQueue[Any]] = {}
        self._free = threading.Semaphore(0)
        self._queue = threading.Lock()
        self._closed = False
        self._stalled_since: float | None = None
        self.slots = settings.workers or min(usable_cores(), _MOST_WORKERS)

    def start(self) -> None:
        if not self._settings.scheduler and not self._service:
            service = Service("The Dask cluster", "gistmill.flows.servers.dask_cluster", self.slots)
            self._service = self._exits.enter_context(service)

    def require_access(self, store: Store) -> None:
        """Refuse a cluster whose workers have other code, or cannot read the store."""
        if not self._settings.scheduler:
            return
        client, workers = self._client(), f"The workers of {self._settings.scheduler}"
        with store.probe() as name:
            try:
                views = client.run(_view, store.url, name).values()
            except Exception as error:
                raise SettingsError(
                    f"{workers} cannot open {store}. Give them gistmill and the store's "
                    f"credentials. They report: {error}"
                ) from None
        for version, sees_store in views:
            if version != code_version():
                raise SettingsError(other_code(f"{workers} have"))
            if not sees_store:
                raise SettingsError(
                    f"{workers} cannot see the store {store}. "
                    "Use a store that they share, such as --store s3://bucket/prefix."
                )

    def sees(self, url: str) -> bool:
        """Return whether every worker can open this file."""
        if not self._settings.scheduler or not is_local(url):
            return True
        return all(self._client().run(os.path.exists, shown(url)).values())

    def compute(
        self, call: Call, store: Store, task: str, report: Report, reads_files: bool = False
    ) -> Any:
        """Run a step on a worker, and report its log records in this thread.

        A step that `reads_files` raises `WorkerCrash` if they are what ends its workers. To find
        that out, its second try runs in a child process, which the worker outlives.
        """
        from distributed import KilledWorker
        from distributed.protocol.pickle import dumps

        from gistmill.flows.worker import compute

        version = code_version() if self._settings.scheduler else None

        def attempt(alone: bool) -> Any:
            while True:
                key, isolated = f"{task}-{uuid4().hex}", alone and reads_files
                work = partial(compute, call, store.url, self._topic, key, version, isolated)
                try:
                    return self._submit(dumps(work), key, report, alone)
                except _Stranded:
                    report(logging.WARNING, "Its worker is paused. Sending it to another.", None)

        try:
            return attempt(alone=False)
        except KilledWorker:
            # Dask blames every task that a dead worker had been given, started or not.
            report(logging.WARNING, "Its worker died. Trying again with no task beside it.", None)
        try:
            return attempt(alone=True)
        except KilledWorker as error:
            raise WorkerLost(f"Its workers keep dying. {MORE_MEMORY}") from error

    def close(self) -> None:
        self._closed = True
        for inbox in list(self._inboxes.values()):
            inbox.put(None)
        self._exits.close()

    def _submit(self, work: bytes, key: str, report: Report, alone: bool) -> Any:
        inbox = SimpleQueue[Any]()
        with self._turn(alone):
            self._inboxes[key] = inbox
            future = self._client().submit(call_pickled, work, key=key)
            future.add_done_callback(lambda _: inbox.put(None))
            try:
                for event in iter(lambda: self._next(inbox, key), None):
                    report(*event)
                self._require_open()
                return future.result()
            finally:
                del self._inboxes[key]
                future.release()

    @contextmanager
    def _turn(self, alone: bool) -> Iterator[None]:
        """Wait for a free worker thread, or for all of them."""
        self._client()  # which counts them
        count = self.slots if alone else 1
        with self._queue:
            for _ in range(count):
                self._free.acquire()
        try:
            yield
        finally:
            self._free.release(count)

    def _next(self, inbox: SimpleQueue[Any], key: str) -> Any:
        """Wait for a task's next event."""
        while True:
            with suppress(Empty):
                return inbox.get(timeout=_WATCH_SECONDS)
            self._require_progress(key)

    def _require_progress(self, key: str) -> None:
        """Dask itself would wait for ever for a worker that is lost, or that stays paused."""
        client = self._client()
        if client.status != "running":  # it ends its tasks if the scheduler stays away
            return
        workers = _workers(client)
        stuck = [address for address, worker in workers.items() if _is_stuck(worker)]
        if len(stuck) < len(workers):
            self._stalled_since = None
            if stuck and any(key in keys for keys in client.processing(stuck).values()):
                raise _Stranded
            return
        since = self._stalled_since = self._stalled_since or time.monotonic()
        if time.monotonic() - since > _WORKER_SECONDS:
            raise (
                WorkerLost(_PAUSED)
                if stuck
                else Unreachable("The Dask cluster has no workers left.")
            )

    def _require_open(self) -> None:
        if self._closed:
            raise InterruptedError("The run was stopped.")

    def _client(self) -> Client:
        with self._connecting:
            self._require_open()
            if self._connected is None:
                self._connected = self._connect()
                self.slots = sum(self._connected.nthreads().values()) or 1
                self._free.release(self.slots)
            elif self._connected.status == "closed":
                self._connected = self._reconnect()
            return self._connected

    def _reconnect(self) -> Client:
        """The scheduler has died. Start a new cluster, or see if the user's is back."""
        self._exits.close()
        self._service = None
        try:
            return self._connect()
        except SettingsError as error:
            raise Unreachable(str(error)) from None

    def _connect(self) -> Client:
        from distributed import Client

        logging.getLogger("distributed").setLevel(logging.ERROR)
        self.start()
        address = self._service.address() if self._service else self._settings.scheduler
        try:
            client = Client(address, timeout=_SCHEDULER_SECONDS, set_as_default=False)
        except OSError, ValueError:
            raise SettingsError(
                f"No Dask scheduler answers at {address}. Start it, or use --workers N."
            ) from None
        self._exits.callback(client.close)
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            absent = f"The Dask scheduler has no workers. Start some: dask worker {address}"
            raise SettingsError(_PAUSED if _workers(client) else absent) from None
        client.subscribe_topic(self._topic, self._receive)
        return client

    def _receive(self, event: tuple[float, Any]) -> None:
        self._stalled_since = None
        key, *record = event[1]
        if inbox := self._inboxes.get(key):
            inbox.put(record)


def _workers(client: Client) -> dict[str, Any]:
    return dict(client.scheduler_info(n_workers=-1).get("workers", {}))


def _is_stuck(worker: dict[str, Any]) -> bool:
    """A paused worker finishes what it has begun, which may free its memory."""
    tasks = worker["metrics"].get("task_counts", {})
    return worker["status"] == "paused" and not any(map(tasks.get, ("executing", "long-running")))


def _view(store: str, name: str) -> tuple[str, bool]:
    return code_version(), Store(store).size(name) is not None
