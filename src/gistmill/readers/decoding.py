"""Bytes to text."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

import chardet

from gistmill.readers.document import Unreadable

# These spell other scripts in ASCII, so that plain text could pass for one of them.
_SEVEN_BIT = ("utf-7", "hz", "iso2022_jp_2", "iso2022_jp_2004", "iso2022_jp_ext", "iso2022_kr")
_SAMPLE_BYTES = 1 << 20
_NOT_TEXT = re.compile("[\x00-\x07\x0e-\x1a\ud800-\udfff\ufffd]")


def encoding_of(content: bytes, among: Sequence[str] | None = None) -> str:
    """Return the name of the likeliest encoding."""
    found = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        include_encodings=among,
        exclude_encodings=_SEVEN_BIT,
    )
    return found["encoding"] or "utf-8"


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
    encoding = encoding or encoding_of(_telling_lines(open_file))

    def lines() -> Iterator[str]:
        with io.TextIOWrapper(open_file(), encoding, "surrogateescape", newline="") as stream:
            line = stream.readline(longest).removeprefix("\ufeff")
            while line:
                yield line
                line = stream.readline(longest)

    return lines


def _telling_lines(open_file: Callable[[], BinaryIO]) -> bytes:
    """Return the leading lines that are not ASCII: the others would outvote a few Russian rows."""
    with open_file() as file:
        sample = file.read(_SAMPLE_BYTES)
    if b"\0" in sample:  # in UTF-16, lines do not end at single bytes
        return sample
    return b"".join(line for line in sample.splitlines(keepends=True) if not line.isascii())
