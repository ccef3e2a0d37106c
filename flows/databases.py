"""The SQLite files of the Prefect servers that gistmill starts.

Each version of Prefect has its own: an older one cannot open what a newer one has migrated, and two
installations may share a home.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from gistmill.flows.locks import if_unused, using

_BUSY_SECONDS = 60


def own_folder() -> Path:
    """Return gistmill's folder in Prefect's home. It may not exist yet."""
    from prefect.settings import get_current_settings

    return get_current_settings().home / "gistmill"


def user_chose_database() -> bool:
    """Return whether any of Prefect's sources of settings names a database."""
    from prefect.settings import get_current_settings

    settings = get_current_settings()
    database = settings.server.database
    url = database.connection_url and database.connection_url.get_secret_value()
    usual = f"sqlite+aiosqlite:///{settings.home}/prefect.db"
    return url != usual or "connection_url" in database.model_fields_set


def databases(folder: Path) -> list[Path]:
    """Return the files of all versions, the oldest version first."""
    return sorted(folder.glob("prefect-*.db"), key=_version)


@contextmanager
def claim_database(folder: Path, version: str) -> Iterator[Path]:
    """Give this version's file. After an upgrade it is the earlier one, to be migrated."""
    own = folder / f"prefect-{version}.db"
    older = [path for path in databases(folder) if _version(path) < _version(own)]
    if older and not own.exists():
        with if_unused(_lock(older[-1])) as unused, suppress(sqlite3.Error):
            if unused:
                with connect(older[-1]) as database:
                    database.execute("PRAGMA journal_mode = DELETE")  # takes in the WAL file
                older[-1].rename(own)
    with using(_lock(own)):
        yield own


def is_in_use(path: Path) -> bool:
    with if_unused(_lock(path)) as unused:
        return not unused


def remove_if_unused(path: Path) -> None:
    with if_unused(_lock(path)) as unused:
        if unused:
            for suffix in ("-wal", "-shm", ""):
                Path(f"{path}{suffix}").unlink(missing_ok=True)


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """Open an existing file beside any server that has it open. Each statement commits itself."""
    address = f"{path.absolute().as_uri()}?mode=rw"
    opened = sqlite3.connect(address, _BUSY_SECONDS, isolation_level=None, uri=True)
    with closing(opened) as database:
        database.execute("PRAGMA foreign_keys = ON")  # a run takes its tasks and states with it
        yield database


def _version(path: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", path.stem)]


def _lock(path: Path) -> Path:
    return path.with_suffix(".lock")
