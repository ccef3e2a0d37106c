"""Zip archives and gzip-compressed files, as the entries that they hold."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from copy import copy
from dataclasses import replace
from functools import cache
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, BinaryIO, cast

import inflate64

from gistmill.readers.decoding import encoding_of
from gistmill.readers.document import Unreadable
from gistmill.readers.entry import Entry
from gistmill.readers.formats import is_ignored, suffix_of
from gistmill.readers.streams import SeekableStream, WatchedFile

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DEFLATE64 = 9  # Windows packs large folders with it, and zipfile lacks it
# Windows writes members' names in the console's code page.
_NAME_ENCODINGS = ("utf-8", "gb18030", "cp866", "cp437")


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
                with ExitStack() as scratch:
                    opener = _opener(archive, member, scratch)
                    yield entry.part(path, member.file_size, allowance, opener)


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


def _opener(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, scratch: ExitStack
) -> Callable[[], BinaryIO]:
    @cache
    def inflated() -> WatchedFile:
        file = scratch.enter_context(TemporaryFile())  # noqa: SIM115
        _inflate64(archive, member, file)
        return WatchedFile(file, member.file_size)

    def open_member() -> BinaryIO:
        if member.flag_bits & _ENCRYPTED:
            raise Unreadable("is encrypted. Unpack the archive with its password.")
        is_deflate64 = member.compress_type == _DEFLATE64
        return inflated().open() if is_deflate64 else cast(BinaryIO, archive.open(member))

    return open_member


def _inflate64(archive: zipfile.ZipFile, member: zipfile.ZipInfo, file: BinaryIO) -> None:
    packed, inflater, checksum = copy(member), inflate64.Inflater(), 0
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC  # it is that of the unpacked bytes
    with archive.open(packed) as stream:
        while file.tell() <= member.file_size and (block := stream.read(1 << 12)):
            file.write(content := inflater.inflate(block))
            checksum = zlib.crc32(content, checksum)
    if checksum != member.CRC:
        raise zipfile.BadZipFile("its checksum is wrong")


class _Unpacking(SeekableStream):
    """A gzip stream that stops at the entry's allowance, since gzip states no size to trust."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._stream = gzip.GzipFile(fileobj=entry.open())

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: WriteableBuffer) -> int:
        count = self._stream.readinto1(buffer)
        self._entry.require_room(self._stream.tell())
        return count
