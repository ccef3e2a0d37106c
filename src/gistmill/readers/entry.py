"""A file or an archive's member as a reader meets it, and the limits on its size."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

from gistmill.readers.decoding import decode, require_text
from gistmill.readers.document import Encrypted, Unreadable
from gistmill.readers.formats import suffix_of
from gistmill.readers.settings import InputSettings

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    suffix: str
    """The key of its format in the registry, such as `.csv`."""
    size: int
    """In bytes; 0 if only unpacking would tell."""
    allowance: int
    """How many bytes it may unpack to."""
    open: Callable[[], BinaryIO]
    """Returns a new seekable stream at the start of the content."""
    note: Callable[[str], None]
    """Takes a sentence for the run's summary, on a choice that was made in reading."""

    def part(self, path: str, size: int, allowance: int, open: Callable[[], BinaryIO]) -> Entry:
        """Return a file that this one holds."""
        return Entry(f"{self.name}/{path}", suffix_of(path), size, allowance, open, self.note)

    def content(self, settings: InputSettings) -> bytes:
        """Return all the bytes, for formats that cannot be streamed."""
        limit = settings.max_file_bytes
        blocks: list[bytes] = []
        length = 0
        with self.open() as file:
            while max(length, self.size) <= limit:
                if not (block := file.read(1 << 20)):
                    return b"".join(blocks)
                blocks.append(block)
                length += len(block)
        raise Unreadable(f"is larger than {limit:,} bytes. Raise input.max_file_bytes.")

    def text(self, settings: InputSettings) -> str:
        """Return the whole file as text, with `\\n` for every kind of line end."""
        text = decode(self.content(settings), settings.encoding)
        require_text(text)
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def require_room(self, unpacked: int) -> None:
        """Refuse an archive that unpacks to more than its allowance."""
        if unpacked > self.allowance:
            raise Unreadable(
                f"unpacks to more than {self.allowance:,} bytes. Raise input.max_expansion."
            )

    def office_content(self, settings: InputSettings) -> io.BytesIO:
        """Return an Office file, once it is known to be unencrypted and to unpack within limits."""
        content = self.content(settings)
        if content.startswith(_OLE_SIGNATURE) and "EncryptedPackage".encode("utf-16-le") in content:
            raise Encrypted()
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                self.require_room(sum(member.file_size for member in archive.infolist()))
        return io.BytesIO(content)
