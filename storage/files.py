"""Opens the user's files, wherever they are."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast

from gistmill.storage.locations import file_system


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
