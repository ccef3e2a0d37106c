"""Finds the files in an input: a file, folder, glob or URL."""

import glob
import mimetypes
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from uuid import uuid4

from fsspec.utils import glob_translate

from gistmill.errors import InputError
from gistmill.readers.formats import is_ignored, suffix_of
from gistmill.runs.ledger.moves import parents
from gistmill.storage.locations import (
    canonical,
    file_system,
    file_url,
    inode_of,
    is_beneath,
    is_local,
    shown,
)
from gistmill.storage.store import MARKER

_VERSION_FIELDS = ("ETag", "etag", "generation", "LastModified", "Last-Modified", "mtime", "modify")


@dataclass(frozen=True, slots=True)
class Found:
    url: str
    name: str  # its path under the input
    size: int
    version: str  # changes when the file does
    listed: bool = True  # false for a folder that may not be opened
    is_broken_link: bool = False


def list_inputs(
    inputs: Sequence[str], excluded: list[str], may_be_empty: Iterable[str] = ()
) -> list[Found]:
    """Return the inputs' files, each once. One with none is refused unless it `may_be_empty`."""
    found: dict[str, Found] = {}
    places, may_be_empty = {other: canonical(other) for other in excluded}, frozenset(may_be_empty)
    for url in inputs:
        others = [other for other, place in places.items() if not is_beneath(canonical(url), place)]
        files = list_input(url, others)
        if url not in may_be_empty and all(file.is_broken_link for file in files):
            raise InputError(
                f"{shown(url)} leads to no file. Give a file, or a folder with documents."
            )
        for file in files:
            found.setdefault(file.url, file)
    return list(found.values())


def list_input(url: str, excluded: list[str]) -> list[Found]:
    """Return an input's files in natural order, without hidden files, stores and `excluded`."""
    found = _local(shown(url), excluded) if is_local(url) else _remote(url)
    files = [
        file
        for file in found
        if file.url == url
        or not (is_ignored(file.name) or any(is_beneath(file.url, other) for other in excluded))
    ]
    return sorted(files, key=lambda file: (_natural(file.name), file.url))


def covering(inputs: Iterable[str]) -> Callable[[str], list[str]]:
    """Return what gives the inputs that a file, which need not exist, lies beneath or matches."""
    plain = {url.rstrip("/"): url for url in inputs}
    globs = [url for url in plain if glob.has_magic(url) and not inode_of(url)]
    patterns = {url: re.compile(glob_translate(url)) for url in globs}

    def inputs_of(file: str) -> list[str]:
        places = [file, *parents(file)]
        matched = [url for url, own in patterns.items() if any(map(own.match, places))]
        return [plain[own] for own in places if own in plain] + matched

    return inputs_of


def _local(path: str, excluded: list[str]) -> Iterator[Found]:
    if Path(path).exists():
        matches, base = [path], Path(path) if Path(path).is_dir() else Path(path).parent
    else:
        matches, base = glob.glob(path, recursive=True), Path(_base(path))  # noqa: PTH207
    if not matches and not (glob.has_magic(path) and base.is_dir()):
        raise InputError(f"{path} does not exist. Give the path of a file or folder.")
    # What is excluded is known by its inode, whichever link leads to it.
    barred = {inode for url in excluded if (inode := inode_of(url))}
    entered = set(barred)
    for match in dict.fromkeys(matches):
        folders = () if match == path else Path(match).parents
        if not any((own / MARKER).exists() or inode_of(str(own)) in barred for own in folders):
            yield from _walk(match, len(str(base).rstrip("/")) + 1, entered)


def _walk(path: str, prefix: int, entered: set[tuple[int, int]]) -> Iterator[Found]:
    """Follow links, but enter no folder twice."""
    name = os.fsencode(path[prefix:]).decode(errors="backslashreplace")
    try:
        status = os.stat(path)  # noqa: PTH116  (a Path for each of a million files is slow)
        if (status.st_dev, status.st_ino) in entered:
            return
        if stat.S_ISREG(status.st_mode):
            # The change time moves even when a copy keeps the size and the modification time.
            version = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            version += "" if os.access(path, os.R_OK) else " closed"
            yield Found(file_url(path), name, status.st_size, version)
        elif stat.S_ISDIR(status.st_mode):
            entered.add((status.st_dev, status.st_ino))
            children = sorted(os.listdir(path))  # noqa: PTH208
            for child in children if MARKER not in children else ():
                if not is_ignored(f"{child}/"):
                    yield from _walk(f"{path.rstrip('/')}/{child}", prefix, entered)
    except PermissionError:
        yield Found(file_url(path), name or Path(path).name, 0, "closed", listed=False)
    except OSError:
        if Path(path).exists():
            raise
        if Path(path).is_symlink():  # otherwise it has just been deleted
            yield Found(file_url(path), name, 0, "", is_broken_link=True)


def _remote(url: str) -> Iterator[Found]:
    fs, path = file_system(url)
    if fs.isfile(path):
        name, info = PurePosixPath(path.partition("?")[0]).name, fs.info(path)
        served_as = mimetypes.guess_extension(info.get("mimetype", "text/plain")) or ""
        is_typed = suffix_of(name) or served_as in (".txt", ".bin")
        yield _found(url, name if is_typed else name + served_as, info)
        return
    base = _base(path) if glob.has_magic(path) else path
    details = fs.find(base, detail=True)
    stores = tuple(name.removesuffix(MARKER) for name in details if name.endswith(f"/{MARKER}"))
    prefix, is_covered = url.removesuffix(path.lstrip("/")), covering([url])
    for name, info in details.items():
        file = prefix + name.lstrip("/")
        if not name.endswith("/") and not name.startswith(stores) and is_covered(file):
            yield _found(file, name.removeprefix(base).lstrip("/"), info)


def _found(url: str, name: str, info: dict[str, Any]) -> Found:
    # A file with nothing to tell its versions apart is read on every run.
    marks = [str(info[field]) for field in _VERSION_FIELDS if field in info] or [uuid4().hex]
    return Found(url, name, info["size"] or 0, " ".join([str(info["size"]), *marks]))


def _base(pattern: str) -> str:
    """Return the folder before a glob's first wildcard."""
    return re.split(r"[*?\[]", pattern)[0].rpartition("/")[0] or "/"


def _natural(name: str) -> list[str | int]:
    """Sort `day-9` before `day-10`."""
    return [int(part) if n % 2 else part for n, part in enumerate(re.split("([0-9]+)", name))]
