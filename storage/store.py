"""A folder of files, local or remote, in which a file appears whole or not at all."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from uuid import uuid4

import locket

from gistmill.errors import StoreError
from gistmill.storage.locations import canonical, file_system, is_local, reaching, shown

MARKER = ".gistmill-store"
REPORT = "report.html"
_NO_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS)
_REQUESTS = 10  # at a time, which is the size of botocore's pool


class FileInfo(NamedTuple):
    size: int
    modified: float  # in seconds since 1970


class Store:
    def __init__(self, location: str | Path) -> None:
        self.url = canonical(location)
        self.fs, self._root = file_system(self.url)

    def __str__(self) -> str:
        return shown(self.url)

    def path(self, name: str) -> str:
        """Return the path in `fs` of a file in the store."""
        return f"{self._root}/{name}"

    def read(self, name: str, start: int | None = None, end: int | None = None) -> bytes:
        with reaching(self.url):
            return bytes(self.fs.cat_file(self.path(name), start, end))

    def write(self, name: str, content: bytes) -> None:
        if is_local(self.url):
            self._draft(name, content).replace(self.path(name))
            return
        with self._writing():
            self.fs.pipe_file(self.path(name), content)

    def create(self, name: str, content: bytes) -> bool:
        """Write a file unless it exists. Of writers that race, exactly one gets True."""
        try:
            if is_local(self.url):
                self._link(name, content)
            else:
                self.fs.pipe_file(self.path(name), content, mode="create")
        except OSError:
            # S3 has no one error for a lost race, and the reply to a won race can be lost.
            if self.size(name) is None:
                raise
            return self.read(name) == content
        return True

    def size(self, name: str) -> int | None:
        """Return a file's size in bytes, or None if it is missing."""
        try:
            with reaching(self.url):
                return int(self.fs.size(self.path(name)))
        except FileNotFoundError, NotADirectoryError:
            return None

    def names(self, folder: str) -> list[str]:
        """Return the sorted names of the JSON files in a folder, without their suffix."""
        try:
            with reaching(self.url):
                paths = [Path(path) for path in self.fs.ls(self.path(folder), detail=False)]
        except FileNotFoundError, NotADirectoryError:
            return []
        return sorted(path.stem for path in paths if path.suffix == ".json")

    def files(self, folder: str, depth: int | None = None) -> dict[str, FileInfo]:
        """Return the files beneath a folder, by their names in the store."""
        with reaching(self.url):
            found = self.fs.find(self.path(folder), depth, detail=True)
        return {
            path.removeprefix(self.path("")): FileInfo(info["size"], self._modified(path, info))
            for path, info in found.items()
        }

    def each[Item, Result](
        self, work: Callable[[Item], Result], items: Iterable[Item]
    ) -> list[Result]:
        """Make a request for each item: to a remote store, several at a time."""
        if is_local(self.url):
            return list(map(work, items))
        with ThreadPoolExecutor(_REQUESTS) as threads:
            return list(threads.map(work, items))

    def delete(self, names: Iterable[str]) -> None:
        def remove(name: str) -> None:
            with suppress(FileNotFoundError), reaching(self.url):
                self.fs.rm_file(self.path(name))

        self.each(remove, names)

    @contextmanager
    def probe(self) -> Iterator[str]:
        """Give the name of a new hidden file, which lasts as long as the block."""
        name = f".{uuid4().hex}.probe"
        self.write(name, b"")
        try:
            yield name
        finally:
            self.delete([name])

    def require_writable(self) -> None:
        """Try to write, and leave nothing behind, even on S3 without the right to delete."""
        if "s3" not in self.fs.protocol:
            with self.probe():
                return
        bucket, key, _ = self.fs.split_path(self.path(".probe"))
        with self._writing():
            upload = self.fs.call_s3("create_multipart_upload", Bucket=bucket, Key=key)["UploadId"]
        with suppress(PermissionError):
            self.fs.call_s3("abort_multipart_upload", Bucket=bucket, Key=key, UploadId=upload)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with reaching(self.url):
                yield
        except FileNotFoundError:
            raise StoreError(
                f"The bucket of {self} does not exist. Create it, or name another."
            ) from None

    def _modified(self, path: str, info: dict[str, Any]) -> float:
        if is_local(self.url):
            return float(info["mtime"])
        return float((info.get("LastModified") or self.fs.modified(path)).timestamp())

    def _draft(self, name: str, content: bytes) -> Path:
        folder = Path(self.path(name)).parent
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f".{uuid4().hex}.draft"
        try:
            with draft.open("wb") as file:
                file.write(content)
                sync(file)
        except OSError:
            draft.unlink(missing_ok=True)  # the disk may be full
            raise
        return draft

    def _link(self, name: str, content: bytes) -> None:
        draft = self._draft(name, content)
        try:
            os.link(draft, self.path(name))
        except OSError as error:
            if error.errno not in _NO_LINKS:
                raise
            with locket.lock_file(self.path(".lock")):
                if self.size(name) is not None:
                    raise FileExistsError(name) from None
                draft.replace(self.path(name))
        finally:
            draft.unlink(missing_ok=True)


def sync(file: BinaryIO) -> None:
    """Put a file on the disk, so that a power cut cannot leave its new name over zeros."""
    file.flush()
    os.fsync(file.fileno())
