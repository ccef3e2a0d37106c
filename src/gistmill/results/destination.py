"""A file that the user asked for: it appears whole or not at all, and never replaces an input."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gistmill.errors import InputError
from gistmill.results.snapshot import Snapshot
from gistmill.storage.job import Job
from gistmill.storage.locations import canonical, file_system, is_local, shown
from gistmill.storage.objects import read_bytes, read_table


@contextmanager
def destination(snapshot: Snapshot, location: str | Path) -> Iterator[BinaryIO]:
    """Open a draft, which takes its place at a path or URL if the block ends without an error."""
    url = canonical(location)
    fs, path = file_system(url)
    if fs.isdir(path):
        raise InputError(f"{shown(url)} is a folder. Give --output a file's name.")
    if fs.exists(path) and any(_is_same(url, own) for own in _inputs(snapshot)):
        raise InputError(f"{shown(url)} is an input of this store. Give --output another name.")
    # A rename is atomic only within one file system.
    folder = Path(path).parent if is_local(url) else Path(tempfile.gettempdir())
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as scratch:
        draft = Path(scratch, "draft")
        with draft.open("wb") as file:
            yield file
        if is_local(url):
            draft.replace(path)
        else:
            fs.put_file(str(draft), path)


def _inputs(snapshot: Snapshot) -> Iterator[str]:
    manifest = snapshot.manifest
    for collection in (manifest.documents, manifest.examples):
        if collection.files:
            yield from read_table(snapshot.store, collection.files, ["url"])["url"].to_pylist()
    job = Job.model_validate(json.loads(read_bytes(snapshot.store, manifest.plan))["job"])
    yield from filter(None, [job.corrections, job.gold_phrases, job.config])


def _is_same(one: str, other: str) -> bool:
    """A local file can have several names, through links or letter case."""
    if is_local(one) and is_local(other):
        with suppress(OSError):
            return Path(shown(one)).samefile(shown(other))
    return one == other
