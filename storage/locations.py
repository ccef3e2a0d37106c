"""Paths and URLs: their canonical form, their file systems, and opening the user's files."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast
from urllib.parse import unquote

from fsspec import AbstractFileSystem, url_to_fs
from fsspec.implementations.local import LocalFileSystem

from gistmill.errors import GistmillError, InputError

_LOCAL = "file://"
_SECRET = re.compile(
    r"://[^/]*:[^/]*@|[?&][\w-]*(signature|sig|token|key|password)=", re.IGNORECASE
)
# Bytes of a file name that are not UTF-8, which no JSON or Parquet string can hold.
_ESCAPED = re.compile("[%\udc80-\udcff]")
_CHAINED = re.compile(r"::\w+://")
_NETWORK_LIBRARIES = ("aiobotocore", "aiohttp", "botocore")


class Unreachable(GistmillError, ConnectionError):
    """A server does not answer, or refuses the credentials. It may pass."""


def canonical(location: str | Path) -> str:
    """Return the one URL of a path or URL, which is the same from any working directory."""
    location = str(location)
    if is_local(location):
        # A link keeps its own name, which has the suffix and may point elsewhere tomorrow.
        path = Path(shown(location)).expanduser().absolute()
        return file_url(
            str(path.parent.resolve() / path.name if path.is_symlink() else path.resolve())
        )
    if _SECRET.search(location):
        raise InputError(
            "A URL holds a password or token, which would be stored with the results. "
            "Give credentials through the environment or fsspec's configuration."
        )
    return location.rstrip("/")


def input_url(location: str) -> str:
    """Like `canonical`, but every link on the way keeps its name, to be followed at each run."""
    path = Path(shown(location))
    if not is_local(location) or ".." in path.parts:
        return canonical(location)
    return file_url(str(path.expanduser().absolute()))


def file_url(path: str) -> str:
    """Return the URL of an absolute local path."""
    return _LOCAL + _ESCAPED.sub(lambda match: f"%{ord(match[0]) & 0xFF:02X}", path)


def is_local(url: str) -> bool:
    return url.startswith(_LOCAL) or "://" not in url


def shown(url: str) -> str:
    """Return a local URL as a path, and any other as it is."""
    if url.startswith(_LOCAL):
        return unquote(url.removeprefix(_LOCAL), errors="surrogateescape")
    return url


def is_beneath(url: str, folder: str) -> bool:
    return f"{url}/".startswith(f"{folder.rstrip('/')}/")


def inode_of(url: str) -> tuple[int, int] | None:
    """Return what is the same for every name of a local file or folder."""
    if is_local(url):
        with suppress(OSError):
            status = Path(shown(url)).stat()
            return status.st_dev, status.st_ino
    return None


def file_system(url: str) -> tuple[AbstractFileSystem, str]:
    """Return the file system of a canonical URL, and the path in it."""
    if is_local(url):
        return LocalFileSystem(), shown(url)
    try:
        # fsspec takes every :: for a chain of file systems, but a key may hold one too.
        head, mark, tail = (url, "", "") if _CHAINED.search(url) else url.partition("::")
        fs, path = url_to_fs(f"{head}_" if mark else url)
        path = path.removesuffix("_") + mark + tail if mark else path
    except (ImportError, ValueError) as error:
        raise InputError(f"Cannot open {url}: {error}.") from None
    # With the cache, a listing can miss what another process has written or deleted.
    fs.dircache.use_listings_cache = False
    return fs, path


@contextmanager
def reaching(url: str) -> Iterator[None]:
    """Turn a remote file system's refusal or silence into an error that names the URL."""
    try:
        yield
    except Exception as error:
        if is_local(url) or not (isinstance(error, PermissionError) or is_network_error(error)):
            raise
        raise Unreachable(
            f"Cannot reach {url}: {str(error).rstrip('.')}. Check the endpoint and the "
            "credentials, such as AWS_ENDPOINT_URL and AWS_PROFILE."
        ) from error


def is_network_error(error: BaseException) -> bool:
    return type(error).__module__.startswith(_NETWORK_LIBRARIES)


@contextmanager
def open_file(url: str) -> Iterator[BinaryIO]:
    """Give a seekable file. A web server need not serve ranges, so its reply is copied first."""
    fs, path = file_system(url)
    if not url.startswith(("http://", "https://")):
        with fs.open(path, "rb") as file:
            yield file
        return
    with tempfile.TemporaryFile() as copy, fs.open(path, "rb", block_size=0) as reply:
        shutil.copyfileobj(reply, copy)
        copy.seek(0)
        yield cast(BinaryIO, copy)


def size_of(file: BinaryIO) -> int:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    return size


def may_be_read(url: str) -> bool:
    try:
        with open_file(url) as file:
            file.read(1)
    except OSError:
        return False
    return True
