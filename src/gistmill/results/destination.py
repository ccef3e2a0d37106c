"""A file that the user asked for: it appears whole or not at all, and never replaces an input."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO, cast
from uuid import uuid4

from gistmill.errors import InputError
from gistmill.results.snapshot import Snapshot
from gistmill.storage.ledger import file_tables
from gistmill.storage.locations import canonical, file_system, inode_of, is_local, shown
from gistmill.storage.objects import digest
from gistmill.storage.store import sync


def destination(location: str | Path, inputs: Iterable[str]) -> AbstractContextManager[BinaryIO]:
    """Check a path or URL that the user gave, and return what writes it."""
    url = canonical(location)
    fs, path = file_system(url)
    if fs.isdir(path):
        raise InputError(f"{shown(url)} is a folder. Give --output a file's name.")
    # A local file can have several names, through links or letter case.
    if fs.exists(path) and (inode_of(url) or url) in (inode_of(own) or own for own in inputs):
        raise InputError(f"{shown(url)} is an input. Give --output another name.")
    return new_file(url)


@contextmanager
def new_file(url: str) -> Iterator[BinaryIO]:
    """Open a draft, which takes its place at a URL if the block ends without an error.

    The right to write is all that it needs.
    """
    fs, path = file_system(url)
    if not is_local(url):
        with tempfile.NamedTemporaryFile() as file:
            yield cast(BinaryIO, file)
            file.flush()
            fs.put_file(file.name, path)
        return
    # A rename is atomic only within one file system, so the draft lies beside its file.
    folder, prefix = Path(path).parent, f".draft-{digest(url)}-"
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f"{prefix}{uuid4().hex}"
    try:
        with draft.open("wb") as file:
            yield file
            sync(file)
        draft.replace(path)
    except FileNotFoundError:
        if draft.exists() or not Path(path).exists():
            raise  # otherwise another process has written the file, and removed this draft
    finally:
        draft.unlink(missing_ok=True)
    for killed in folder.glob(f"{prefix}*"):
        killed.unlink(missing_ok=True)


def inputs_of(snapshot: Snapshot) -> Iterator[str]:
    manifest, job = snapshot.manifest, snapshot.manifest.job
    for collection in (manifest.documents, manifest.examples):
        for table in file_tables(snapshot.store, collection):
            yield from table["url"].to_pylist()
    yield from filter(None, [job.corrections, job.gold_phrases, job.config])
