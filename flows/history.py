"""Erases what Prefect holds of a store's runs: their artifacts and logs quote its documents."""

import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from operator import itemgetter
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import get_client
from prefect.exceptions import ObjectNotFound
from prefect.settings import get_current_settings

from gistmill.errors import GistmillError
from gistmill.flows.databases import connect, databases, is_in_use, own_folder, user_chose_database
from gistmill.flows.locks import if_unused
from gistmill.flows.naming import deployment_name, errors_folder, serving_lock, store_tag
from gistmill.flows.recovery import UNFINISHED
from gistmill.flows.scrubbing import runs_under_way, scrub
from gistmill.flows.server import connected, start_server
from gistmill.runs.attempts import live_runs
from gistmill.storage.runs import recent_runs
from gistmill.storage.store import Store

_PATIENCE_SECONDS = 30
_LATE_WRITE_SECONDS = 5  # logs and events reach the database in batches, after their run's end
_CLOUD_PAUSE_SECONDS = 0.3  # Prefect Cloud allows 250 requests a minute
_PAGE = 200  # the most that a server gives at once


def erase_history(store: Store) -> None:
    """Wait for the store's runs that are going on, then erase them and all the earlier ones.

    A `serve` that is running keeps its deployment, whose parameters are its command line.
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
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'flow_run'").fetchall():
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
        return {run["id"]: run for query in queries for run in _read("flow_runs", query)}

    def under_way() -> set[str]:
        return set(flow_runs(**UNFINISHED))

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
    artifacts = sorted(_read("artifacts", {"artifacts": of_runs}), key=itemgetter("created"))
    with get_client(sync_client=True) as client:
        for delete, keys in [
            (client.delete_artifact, [artifact["id"] for artifact in artifacts]),
            (client.delete_flow_run, ids),
        ]:
            for key in keys:
                _pace()
                with suppress(ObjectNotFound):
                    delete(UUID(key))
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while next(_read("logs", {"logs": of_runs}, sort="TIMESTAMP_ASC"), None):
        if time.monotonic() > deadline:
            raise GistmillError(
                "The Prefect server has deleted the runs, but not their logs. "
                "Check that its background services are running."
            )
        time.sleep(0.5)


def _read(kind: str, query: dict[str, Any], sort: str = "ID_DESC") -> Iterator[dict[str, Any]]:
    with get_client(sync_client=True) as client:
        for offset in count(0, _PAGE):
            _pace()
            body = query | {"sort": sort, "offset": offset, "limit": _PAGE}
            page = client.request("POST", f"/{kind}/filter", json=body).json()  # type: ignore[arg-type]
            yield from page
            if len(page) < _PAGE:
                return


def _pages(ids: list[str]) -> list[list[str]]:
    return [ids[start : start + _PAGE] for start in range(0, len(ids), _PAGE)]


def _pace() -> None:
    if get_current_settings().connected_to_cloud:
        time.sleep(_CLOUD_PAUSE_SECONDS)
