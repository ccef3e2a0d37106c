"""Prefect's home, and in it the SQLite files of the servers that gistmill starts.

Each version of Prefect has its own file: an older one cannot open what a newer one has migrated,
and two installations may share a home.
"""

import fcntl
import os
import re
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from gistmill.private_folder import private_folder

_BUSY_SECONDS = 60


def ensure_prefect_home() -> None:
    """Move Prefect's home to a temporary folder if it cannot be written.

    Call this before importing Prefect, which reads the variables then.
    """
    try:
        Path.home()
    except RuntimeError:  # a user id with no account, for whom Prefect cannot even be imported
        os.environ["HOME"] = str(private_folder())
    home = Path(os.environ.get("PREFECT_HOME") or "~/.prefect").expanduser().absolute()
    if _is_writable(home):
        return
    profiles = home / "profiles.toml"
    if os.access(profiles, os.R_OK):  # they may name the user's server
        os.environ.setdefault("PREFECT_PROFILES_PATH", str(profiles))
    folder = private_folder() / "prefect"
    folder.mkdir(exist_ok=True)
    os.environ["PREFECT_HOME"] = str(folder)


def _is_writable(folder: Path) -> bool:
    """Try it, but leave no folder: Dask workers come here too, and never use Prefect."""
    try:
        nearest = next(own for own in (folder, *folder.parents) if os.path.lexists(own))
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError:
        return False
    return True


def own_folder() -> Path:
    """Return gistmill's folder in Prefect's home. It may not exist yet."""
    from prefect.settings import get_current_settings

    return get_current_settings().home / "gistmill"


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


def is_migrated(path: Path) -> bool:
    """Return whether the version in the file's name has migrated it."""
    with suppress(sqlite3.Error), connect(path) as database:
        return bool(database.execute("PRAGMA user_version").fetchone()[0] == _mark(path))
    return False


def mark_migrated(path: Path) -> None:
    with suppress(sqlite3.Error), connect(path) as database:
        database.execute(f"PRAGMA user_version = {_mark(path)}")


def _mark(path: Path) -> int:
    return zlib.crc32(path.name.encode()) >> 1  # SQLite's field is signed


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
    opened = sqlite3.connect(address, timeout=_BUSY_SECONDS, isolation_level=None, uri=True)
    with closing(opened) as database:
        database.execute("PRAGMA foreign_keys = ON")  # a run takes its tasks and states with it
        yield database


def _version(path: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", path.stem)]


def _lock(path: Path) -> Path:
    return path.with_suffix(".lock")


@contextmanager
def using(lock: Path) -> Iterator[None]:
    """Count as one of the lock's users until the block, or the process, ends."""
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
