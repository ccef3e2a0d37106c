"""Keeps gistmill's own Prefect databases within an age.

Prefect's vacuum of flow runs does not run in the short-lived server of `gistmill run`, and passes
over runs that were killed and files of other versions.
"""

import sqlite3
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from gistmill.flows.databases import connect, databases, remove_if_unused

KEPT = timedelta(days=30)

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
_BATCH = 500  # rows, so that a server's own writes never wait long
_HEAD_START_SECONDS = 1
_INTERVAL_SECONDS = 3600


def keep_tidy(own: Path) -> None:
    """Delete what is too old, now and every hour. A large backlog goes on in the background."""
    tidied = threading.Event()

    def repeat() -> None:
        while True:
            delete_old_history(own)
            tidied.set()
            time.sleep(_INTERVAL_SECONDS)

    threading.Thread(target=repeat, daemon=True).start()
    tidied.wait(_HEAD_START_SECONDS)


def delete_old_history(own: Path) -> None:
    """What fails here is left to the next time: it is no reason to stop a run."""
    cutoff = datetime.now(UTC) - KEPT
    for path in databases(own.parent):
        with suppress(sqlite3.Error, OSError):
            with connect(path) as database:
                _delete_rows(database, cutoff)
                empty = not database.execute("SELECT 1 FROM flow_run LIMIT 1").fetchall()
            if empty and path != own:
                remove_if_unused(path)
    for file in own.parent.glob("errors/*/*"):
        with suppress(OSError):
            if file.stat().st_mtime < cutoff.timestamp():
                file.unlink()


def _delete_rows(database: sqlite3.Connection, cutoff: datetime) -> None:
    values = {"cutoff": f"{cutoff:%Y-%m-%d %H:%M:%S}"}
    for table, condition in _OLD_ROWS.items():
        batch = f"SELECT rowid FROM {table} WHERE {condition} LIMIT {_BATCH}"
        # Looking first takes no write lock, which would send a server's clients into retries.
        while database.execute(batch, values).fetchall():
            database.execute(f"DELETE FROM {table} WHERE rowid IN ({batch})", values)
            time.sleep(0.005)
