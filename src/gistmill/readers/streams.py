"""Views of the caller's file that tell its I/O errors from faults in its content."""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class WatchedFile:
    """Remembers a failure of the file itself, which a format library may wrap or swallow."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file = file
        self._size = size
        self._failure: Exception | None = None

    def open(self) -> BinaryIO:
        """Return a stream with a position of its own. Closing it leaves the file open."""
        return io.BufferedReader(_Cursor(self._read_at, self._size), 1 << 16)

    def raise_failure(self) -> None:
        """Raise the error that the file has raised, if any."""
        if self._failure is not None:
            raise self._failure

    def _read_at(self, position: int, count: int) -> bytes:
        try:
            self._file.seek(position)
            return self._file.read(count)
        except Exception as error:
            self._failure = error
            raise


class SeekableStream(io.RawIOBase):
    """A subclass has `seek` and `readinto`."""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True


class _Cursor(SeekableStream):
    """Keeps reads within the file, so that a damaged offset cannot pass for an I/O error."""

    def __init__(self, read_at: Callable[[int, int], bytes], size: int) -> None:
        self._read_at = read_at
        self._size = size
        self._position = 0

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("an offset lies before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: WriteableBuffer) -> int:
        view = memoryview(buffer)
        count = min(len(view), self._size - self._position)
        if count <= 0:
            return 0
        content = self._read_at(self._position, count)
        view[: len(content)] = content
        self._position += len(content)
        return len(content)
