"""Bytes to text."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

from gistmill.readers.document import Unreadable

# Those of the web. The code pages of old Macs and mainframes would win on Western text by chance.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{page}" for page in (866, 874, 932, 949, *range(1250, 1259))),
    *("koi8-r", "koi8-u", "iso8859-2", "iso8859-5", "iso8859-7", "gb18030", "big5", "euc-jp"),
)
_SAMPLE_BYTES = 1 << 20
_OTHER_SCRIPT = re.compile(rb"[\xa1-\xff]{4}")  # Western accents come singly
_ASCII_RUN = re.compile(rb"[\t-~]{9,}")
_NOT_TEXT = re.compile("[\x00-\x07\x0e-\x1a\ud800-\udfff\ufffd]")


def encoding_of(content: bytes, among: Sequence[str] = _ENCODINGS) -> str:
    """Return the name of the likeliest encoding."""
    if is_utf_8(content):
        return "utf-8"
    if _OTHER_SCRIPT.search(content):  # pages of English would outvote a few Russian words
        content = _ASCII_RUN.sub(_shortened, content)
    import chardet

    found = chardet.detect(content, max_bytes=len(content), include_encodings=among)
    return found["encoding"] or "utf-8"


def is_utf_8(content: bytes) -> bool:
    """Return whether it is, but for a few stray bytes. For chardet, one rules it out."""
    text = content.decode(errors="ignore")
    stray = len(content) - len(text.encode())
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    is_wide = 10 * content.count(0, 0, 1000) > len(content[:1000])  # as UTF-16 is
    return 4 * stray <= foreign and not is_wide


def _shortened(run: re.Match[bytes]) -> bytes:
    is_declaration = b"charset=" in run[0] or b"encoding=" in run[0]
    kept = 4 + len(run[0]) % 2  # so that UTF-16 stays in step
    return run[0] if is_declaration else run[0][:kept] + run[0][-4:]


def decode(content: bytes, encoding: str | None = None) -> str:
    """Return a file's text, without a byte-order mark."""
    return content.decode(encoding or encoding_of(content), "replace").removeprefix("\ufeff")


def require_text(text: str) -> None:
    """Refuse a binary file, whose beginning is full of control codes and undecodable bytes."""
    sample = text[:4096]
    if len(_NOT_TEXT.findall(sample)) > 1 + len(sample) / 20:
        raise Unreadable("is not text. Give it its format's suffix, or check input.encoding.")


def decode_lines(
    open_file: Callable[[], BinaryIO], encoding: str | None, longest: int
) -> Callable[[], Iterator[str]]:
    """Return a function that streams a file's lines, in the encoding of its beginning.

    Lines keep their ends, and come in pieces if longer than `longest`. A byte that the encoding
    lacks arrives as a lone surrogate, so that its row can be named.
    """
    with open_file() as file:
        encoding = encoding or encoding_of(file.read(_SAMPLE_BYTES))

    def lines() -> Iterator[str]:
        with io.TextIOWrapper(open_file(), encoding, "surrogateescape", newline="") as stream:
            line = stream.readline(longest).removeprefix("\ufeff")
            while line:
                yield line
                line = stream.readline(longest)

    return lines
