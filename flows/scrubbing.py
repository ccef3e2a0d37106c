"""Removes a store's runs from one of gistmill's own Prefect databases, down to the bytes.

Prefect's API deletes no events, and SQLite keeps deleted rows in free pages and in its WAL file.
"""

import json
import sqlite3
import time
from collections.abc import Collection

_UNDER_WAY = "state_type IN ('PENDING', 'RUNNING', 'CANCELLING')"
_TAGGED = "EXISTS (SELECT 1 FROM json_each(tags) WHERE value = :tag)"
_DEPLOYMENTS = f"SELECT id FROM deployment WHERE {_TAGGED}"
_OF_STORE = f"({_TAGGED} OR deployment_id IN ({_DEPLOYMENTS}))"
_LOST = "flow_run_id NOT IN (SELECT id FROM flow_run) AND flow_run_id IS NOT NULL"
_ARTIFACT_COLUMNS = "created, updated, flow_run_id, task_run_id, type, data, description, metadata_"

_STATEMENTS = [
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
_CHECKPOINT_SECONDS = 120


def runs_under_way(database: sqlite3.Connection, tag: str) -> set[str]:
    query = f"SELECT id FROM flow_run WHERE {_UNDER_WAY} AND {_OF_STORE}"
    return {run for (run,) in database.execute(query, {"tag": tag})}


def scrub(database: sqlite3.Connection, tag: str, dead: Collection[str], served: bool) -> None:
    """Runs under way stay unless `dead`. If `served`, so do the deployment and its future runs."""
    values = {"tag": tag, "dead": json.dumps(list(dead)), "served": served}
    with database:
        database.execute("BEGIN IMMEDIATE")
        for statement in _STATEMENTS:
            database.execute(statement, values)
    database.execute("VACUUM")
    deadline = time.monotonic() + _CHECKPOINT_SECONDS
    while database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        if time.monotonic() > deadline:
            raise sqlite3.OperationalError("another process keeps reading it")
        time.sleep(0.1)
