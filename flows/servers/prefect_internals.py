"""All that rests on what Prefect does not promise: inner modules, raw requests and its schema.

So pyproject.toml admits only the minor version that the tests run on. Prefect is imported late,
since it reads its settings from the environment then.
"""

import json
import os
import sqlite3
import time
from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

PAGE = 200  # the most rows that a server gives at once
_CLOUD_PAUSE_SECONDS = 0.3  # Prefect Cloud allows 250 requests a minute
_RECORDING_SECONDS = 30
_CHECKPOINT_SECONDS = 120
_BATCH = 500  # rows, so that a server's own writes never wait long

_OLD_ROWS = {
    # A run can be scheduled long before its time.
    "flow_run": "updated < :cutoff AND coalesce(next_scheduled_start_time, '') < :cutoff",
    "task_run": "updated < :cutoff",
    "artifact_collection": "updated < :cutoff",
    "artifact": "updated < :cutoff",
    "log": "timestamp < :cutoff",
    "event_resources": "occurred < :cutoff",
    "events": "occurred < :cutoff",
}
_UNDER_WAY = "state_type IN ('PENDING', 'RUNNING', 'CANCELLING')"
_TAGGED = "EXISTS (SELECT 1 FROM json_each(tags) WHERE value = :tag)"
_DEPLOYMENTS = f"SELECT id FROM deployment WHERE {_TAGGED}"
_OF_STORE = f"({_TAGGED} OR deployment_id IN ({_DEPLOYMENTS}))"
_LOST = "flow_run_id NOT IN (SELECT id FROM flow_run) AND flow_run_id IS NOT NULL"
_ARTIFACT_COLUMNS = "created, updated, flow_run_id, task_run_id, type, data, description, metadata_"

_SCRUBBING = [
    # The events of a deployment hold the parameters that it has had.
    f"""DELETE FROM events
        WHERE resource_id IN (SELECT 'prefect.deployment.' || id FROM ({_DEPLOYMENTS}))""",
    f"""DELETE FROM flow_run WHERE {_OF_STORE}
        AND NOT coalesce({_UNDER_WAY} AND id NOT IN (SELECT value FROM json_each(:dead)), 0)
        AND NOT coalesce(:served AND state_type = 'SCHEDULED' AND start_time IS NULL, 0)""",
    f"""DELETE FROM concurrency_limit_v2 WHERE NOT :served
        AND id IN (SELECT concurrency_limit_id FROM deployment WHERE {_TAGGED})""",
    f"DELETE FROM deployment WHERE NOT :served AND {_TAGGED}",
    # All that has lost its run goes: one that was deleted in the UI has left no tag to go by.
    f"DELETE FROM log WHERE {_LOST}",
    f"DELETE FROM artifact WHERE {_LOST}",
    """DELETE FROM artifact_collection
       WHERE key NOT IN (SELECT key FROM artifact WHERE key IS NOT NULL)""",
    # A collection is a copy of the latest artifact with its key, which all stores share.
    f"""UPDATE artifact_collection SET (latest_id, {_ARTIFACT_COLUMNS}) = (
            SELECT id, {_ARTIFACT_COLUMNS} FROM artifact
            WHERE key = artifact_collection.key ORDER BY created DESC LIMIT 1)
        WHERE latest_id NOT IN (SELECT id FROM artifact)""",
    # An event's own columns count: a server that is stopped may not have written its resources.
    *(
        f"""DELETE FROM events WHERE EXISTS (
                SELECT 1 FROM json_each(json_insert(related_resource_ids, '$[#]', resource_id))
                WHERE value LIKE 'prefect.{kind}.%'
                AND value NOT IN (SELECT 'prefect.{kind}.' || {table}.id FROM {table}))"""
        for kind, table in [
            ("flow-run", "flow_run"),
            ("artifact", "artifact"),
            ("deployment", "deployment"),
        ]
    ),
    "DELETE FROM event_resources WHERE event_id NOT IN (SELECT id FROM events)",
]


def server_app(with_ui: bool) -> Any:
    from prefect.server.api.server import create_app

    return create_app(ephemeral=not with_ui)


def user_chose_database() -> bool:
    """Return whether any of Prefect's sources of settings names a database."""
    from prefect.settings import get_current_settings

    settings = get_current_settings()
    database = settings.server.database
    url = database.connection_url and database.connection_url.get_secret_value()
    usual = f"sqlite+aiosqlite:///{settings.home}/prefect.db"
    return url != usual or "connection_url" in database.model_fields_set


def use_database(path: Path, migrate: bool) -> None:
    """Prefect has read its settings by now. A settings context would not reach all its threads."""
    from prefect.settings import get_current_settings
    from pydantic import SecretStr

    url = f"sqlite+aiosqlite:///{path}"
    settings = get_current_settings().server.database
    settings.connection_url, settings.migrate_on_start = SecretStr(url), migrate
    os.environ["PREFECT_SERVER_DATABASE_CONNECTION_URL"] = url


def flush(flow_run: str | None, tasks: int, wait: bool) -> None:
    """Send the pending events and logs. With `wait`, also see the server record the tasks' ends.

    Only a server that is about to be stopped needs that, and another may limit the requests.
    """
    from prefect import get_client
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    EventsWorker.drain_all(timeout=_RECORDING_SECONDS)
    APILogWorker.drain_all(timeout=_RECORDING_SECONDS)
    if not wait or flow_run is None:
        return
    ended = {"state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED", "CANCELLED"]}}}
    query = {"task_runs": {"flow_run_id": {"any_": [flow_run]}, **ended}}
    deadline = time.monotonic() + _RECORDING_SECONDS
    with get_client(sync_client=True) as client:
        while time.monotonic() < deadline:
            if client.request("POST", "/task_runs/count", json=query).json() >= tasks:
                return
            time.sleep(0.05)


def read_all(kind: str, query: dict[str, Any], sort: str = "ID_DESC") -> Iterator[dict[str, Any]]:
    """Yield the flow runs, artifacts or logs on the server that match a filter."""
    from prefect import get_client

    with get_client(sync_client=True) as client:
        for offset in count(0, PAGE):
            pace()
            body = query | {"sort": sort, "offset": offset, "limit": PAGE}
            page = client.request("POST", f"/{kind}/filter", json=body).json()  # type: ignore[arg-type]
            yield from page
            if len(page) < PAGE:
                return


def pace() -> None:
    from prefect.settings import get_current_settings

    if get_current_settings().connected_to_cloud:
        time.sleep(_CLOUD_PAUSE_SECONDS)


def has_tables(database: sqlite3.Connection) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = 'flow_run'").fetchall())


def has_runs(database: sqlite3.Connection) -> bool:
    return bool(database.execute("SELECT 1 FROM flow_run LIMIT 1").fetchall())


def delete_rows_before(database: sqlite3.Connection, cutoff: datetime) -> None:
    values = {"cutoff": f"{cutoff:%Y-%m-%d %H:%M:%S}"}
    for table, condition in _OLD_ROWS.items():
        batch = f"SELECT rowid FROM {table} WHERE {condition} LIMIT {_BATCH}"
        # Looking first takes no write lock, which would send a server's clients into retries.
        while database.execute(batch, values).fetchall():
            database.execute(f"DELETE FROM {table} WHERE rowid IN ({batch})", values)
            time.sleep(0.005)


def runs_under_way(database: sqlite3.Connection, tag: str) -> set[str]:
    query = f"SELECT id FROM flow_run WHERE {_UNDER_WAY} AND {_OF_STORE}"
    return {run for (run,) in database.execute(query, {"tag": tag})}


def scrub(database: sqlite3.Connection, tag: str, dead: Collection[str], served: bool) -> None:
    """Remove a store's runs down to the bytes.

    Prefect's API deletes no events, and SQLite keeps deleted rows in free pages and its WAL file.
    Runs under way stay unless `dead`. If `served`, so do the deployment and its future runs.
    """
    values = {"tag": tag, "dead": json.dumps(list(dead)), "served": served}
    with database:
        database.execute("BEGIN IMMEDIATE")
        for statement in _SCRUBBING:
            database.execute(statement, values)
    database.execute("VACUUM")
    deadline = time.monotonic() + _CHECKPOINT_SECONDS
    while database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        if time.monotonic() > deadline:
            raise sqlite3.OperationalError("another process keeps reading it")
        time.sleep(0.1)
