"""A store's runs in Prefect: their names, ending those that were killed, and erasing them."""

import re
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from operator import itemgetter
from pathlib import Path, PurePosixPath
from typing import Any
from uuid import UUID

from prefect import get_client
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter, TaskRunFilter
from prefect.exceptions import ObjectNotFound
from prefect.settings import get_current_settings
from prefect.states import Crashed

from gistmill.errors import GistmillError
from gistmill.flows.servers.connection import connected, start_server
from gistmill.flows.servers.home import connect, databases, if_unused, is_in_use, own_folder
from gistmill.flows.servers.prefect_internals import (
    PAGE,
    has_tables,
    pace,
    read_all,
    runs_under_way,
    scrub,
    user_chose_database,
)
from gistmill.runs.attempts import killed_runs, live_runs, save_as_killed
from gistmill.storage.objects import digest
from gistmill.storage.runs import recent_runs
from gistmill.storage.store import Store

# Prefect refuses some signs in a name, and sends it in an HTTP header.
_UNFIT = re.compile(r"[/%&<>\x00-\x1f\x7f]")
_LONGEST_NAME = 60  # Prefect tries the name as a file's, which has at most 255 bytes
_UNFINISHED = {"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}}
_KILLED = "The run's process was killed."
_PATIENCE_SECONDS = 30
_LATE_WRITE_SECONDS = 5  # logs and events reach the database in batches, after their run's end


def deployment_name(store: Store) -> str:
    name = _UNFIT.sub("-", PurePosixPath(store.url).name)
    return f"{name[:_LONGEST_NAME]}-{digest(store.url)[:6]}"


def store_tag(store: Store) -> str:
    return f"store-{digest(store.url)[:16]}"


def errors_folder(store: Store) -> Path:
    """Prefect pickles every exception to a file, even where it is told to keep no result."""
    return own_folder() / "errors" / store_tag(store)


def serving_lock(store: Store) -> Path:
    """Return the lock that each `serve` of this store holds."""
    return own_folder() / f"{store_tag(store)}.lock"


def mark_dead_runs(store: Store, spared: str | None = None) -> None:
    """End the runs whose process was killed, which would stay Running for ever.

    A retry from the UI has the id of the killed flow run, and is `spared`.
    """
    for run in killed_runs(store):
        if run.flow_run and run.flow_run != spared:
            _crash(UUID(run.flow_run))
        save_as_killed(store, run)


def free_deployment(store: Store, name: str) -> None:
    """End the runs that an earlier `serve` left, which hold the deployment's one slot."""
    live = {run.flow_run for run in live_runs(store)}
    with get_client(sync_client=True) as client:
        unfinished = client.read_flow_runs(
            deployment_filter=DeploymentFilter.model_validate({"name": {"any_": [name]}}),
            flow_run_filter=FlowRunFilter.model_validate(_UNFINISHED),
        )
    for run in unfinished:
        if str(run.id) not in live:
            _crash(run.id)


def _crash(flow_run: UUID) -> None:
    """The run may be in another server's database, or have been deleted."""
    with get_client(sync_client=True) as client, suppress(ObjectNotFound):
        state = client.read_flow_run(flow_run).state
        if state and not state.is_final() and not state.is_scheduled():
            client.set_flow_run_state(flow_run, Crashed(message=_KILLED), force=True)
        own = TaskRunFilter.model_validate({"flow_run_id": {"any_": [flow_run]}, **_UNFINISHED})
        for task in client.read_task_runs(task_run_filter=own):
            client.set_task_run_state(task.id, Crashed(message=_KILLED), force=True)


def erase_history(store: Store) -> None:
    """Wait for the store's runs that are going on, then erase them and all the earlier ones.

    Their artifacts and logs quote its documents. A `serve` that is running keeps its deployment,
    whose parameters are its command line.
    """
    if get_current_settings().api.url or user_chose_database():
        with start_server() as service, connected(service):
            _erase_on_server(store)
    for path in databases(own_folder()):
        try:
            _erase_in_file(store, path)
        except sqlite3.Error as error:
            raise GistmillError(
                f"The runs in {path} cannot be erased ({error}). "
                "Try again, or stop `serve` and `ui` and delete that file."
            ) from None
    with suppress(FileNotFoundError):
        shutil.rmtree(errors_folder(store))


def _erase_in_file(store: Store, path: Path) -> None:
    tag = store_tag(store)
    with connect(path) as database, if_unused(serving_lock(store)) as unused:
        if not has_tables(database):
            return  # its first server was stopped before it had made the tables
        dead = _await_runs(store, lambda: runs_under_way(database, tag))
        if is_in_use(path):
            time.sleep(_LATE_WRITE_SECONDS)
        scrub(database, tag, dead, served=not unused)


def _await_runs(store: Store, under_way: Callable[[], set[str]]) -> set[str]:
    """Wait for the flow runs that are under way now, and return those that show no sign of life.

    A run has no lease on the store while it plans, nor in its last moments.
    """
    awaited, deadline = under_way(), time.monotonic() + _PATIENCE_SECONDS
    while awaited and time.monotonic() < deadline:
        time.sleep(1)
        awaited &= under_way()
        if any(run.flow_run in awaited for run in live_runs(store)):
            deadline = time.monotonic() + _PATIENCE_SECONDS
    return awaited


def _erase_on_server(store: Store) -> None:
    tagged = {"tags": {"all_": [store_tag(store)]}}
    deployed = {"name": {"any_": [deployment_name(store)]}}
    recorded = [run.flow_run for run in recent_runs(store) if run.flow_run]

    def flow_runs(**wanted: object) -> dict[str, dict[str, Any]]:
        # Not every run has the tag: a custom one can be without it, as are those of gistmill 0.1.
        queries: list[dict[str, Any]] = [
            {"flow_runs": tagged | wanted},
            {"flow_runs": wanted, "deployments": deployed},
            *({"flow_runs": {"id": {"any_": ids}} | wanted} for ids in _pages(recorded)),
        ]
        return {run["id"]: run for query in queries for run in read_all("flow_runs", query)}

    def under_way() -> set[str]:
        return set(flow_runs(**_UNFINISHED))

    dead = _await_runs(store, under_way)
    runs = flow_runs()
    scheduled = (run for run in runs.values() if run["state_type"] == "SCHEDULED")
    future = {run["id"] for run in scheduled if not run["start_time"]}
    for ids in _pages(sorted(runs.keys() - future - (under_way() - dead))):
        _delete_runs(ids)


def _delete_runs(ids: list[str]) -> None:
    """The artifacts go first, since only their runs lead to them. The server deletes the logs."""
    of_runs = {"flow_run_id": {"any_": ids}}
    # Deleting the latest of a key would make the server quote the one before it in an event.
    artifacts = sorted(read_all("artifacts", {"artifacts": of_runs}), key=itemgetter("created"))
    with get_client(sync_client=True) as client:
        for delete, keys in [
            (client.delete_artifact, [artifact["id"] for artifact in artifacts]),
            (client.delete_flow_run, ids),
        ]:
            for key in keys:
                pace()
                with suppress(ObjectNotFound):
                    delete(UUID(key))
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while next(read_all("logs", {"logs": of_runs}, sort="TIMESTAMP_ASC"), None):
        if time.monotonic() > deadline:
            raise GistmillError(
                "The Prefect server has deleted the runs, but not their logs. "
                "Check that its background services are running."
            )
        time.sleep(0.5)


def _pages(ids: list[str]) -> list[list[str]]:
    return [ids[start : start + PAGE] for start in range(0, len(ids), PAGE)]
