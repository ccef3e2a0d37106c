"""Zip archives and gzip-compressed files, as the entries that they hold."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, BinaryIO, cast

from gistmill.readers.decoding import encoding_of
from gistmill.readers.document import Unreadable
from gistmill.readers.entry import Entry
from gistmill.readers.names import is_ignored, suffix_of

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
# Windows writes members' names in the console's code page.
_NAME_ENCODINGS = ("utf_8", "gb18030", "cp866", "cp437")


def zip_members(entry: Entry) -> Iterator[Entry]:
    """Yield the files in a zip archive, in their stored order."""
    with entry.open() as file, zipfile.ZipFile(file) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        entry.require_room(sum(member.file_size for member in members))
        packed = max(sum(member.compress_size for member in members), 1)
        for member, path in zip(members, _paths(members), strict=True):
            if not is_ignored(path):
                # Members share the allowance, so that nesting archives cannot multiply it.
                allowance = entry.allowance * member.compress_size // packed
                opener = partial(_open_member, archive, member)
                name = f"{entry.name}/{path}"
                yield Entry(name, suffix_of(path), member.file_size, allowance, opener)


def gunzipped(entry: Entry) -> Entry:
    """Return the file inside `name.csv.gz`, under the same name."""
    return replace(
        entry,
        suffix=suffix_of(re.sub(r"(?i)\.gz$", "", entry.name)),
        size=0,
        open=lambda: io.BufferedReader(_Unpacking(entry), 1 << 16),
    )


def _paths(members: list[zipfile.ZipInfo]) -> Iterator[str]:
    legacy = [member for member in members if not member.flag_bits & _UTF8_NAME]
    names = "\n".join(member.filename for member in legacy).encode("cp437", "replace")
    encoding = encoding_of(names, _NAME_ENCODINGS)
    for member in members:
        path = member.filename
        if not member.flag_bits & _UTF8_NAME:
            path = path.encode("cp437", "replace").decode(encoding, "replace")
        yield path.replace("\\", "/")


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> BinaryIO:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable("is encrypted. Unpack the archive with its password.")
    return cast(BinaryIO, archive.open(member))


class _Unpacking(io.RawIOBase):
    """A gzip stream that stops at the entry's allowance, since gzip states no size to trust."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._stream = gzip.GzipFile(fileobj=entry.open())

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: "WriteableBuffer") -> int:
        count = self._stream.readinto1(buffer)
        self._entry.require_room(self._stream.tell())
        return count
