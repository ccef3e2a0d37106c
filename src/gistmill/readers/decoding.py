"""Bytes to text."""

import io
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

from charset_normalizer import from_bytes

ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1251", "cp1252")
_SAMPLE_BYTES = 1 << 20


def encoding_of(content: bytes, shortlist: Sequence[str] = ENCODINGS) -> str:
    """Return the name of the likeliest encoding."""
    match = from_bytes(content, cp_isolation=list(shortlist), preemptive_behaviour=False).best()
    return match.encoding if match else "utf_8"


def decode(content: bytes, encoding: str | None = None) -> str:
    """Return a file's text, without a byte-order mark."""
    return content.decode(encoding or encoding_of(content), "replace").removeprefix("\ufeff")


def decode_lines(
    open_file: Callable[[], BinaryIO], encoding: str | None, longest: int
) -> Callable[[], Iterator[str]]:
    """Return a function that streams a file's lines, in the encoding of its beginning.

    Lines end in `\\n`, and come in pieces if longer than `longest`. A byte that the encoding lacks
    arrives as a lone surrogate, so that its row can be named.
    """
    encoding = encoding or encoding_of(_leading_lines(open_file))

    def lines() -> Iterator[str]:
        with io.TextIOWrapper(open_file(), encoding, errors="surrogateescape") as stream:
            line = stream.readline(longest).removeprefix("\ufeff")
            while line:
                yield line
                line = stream.readline(longest)

    return lines


def _leading_lines(open_file: Callable[[], BinaryIO]) -> bytes:
    with open_file() as file:
        sample = file.read(_SAMPLE_BYTES)
    if len(sample) < _SAMPLE_BYTES:
        return sample
    # Half a character fits no encoding, so end at a separator, and at a whole UTF-16 unit.
    sample = sample[: max(map(sample.rfind, b'\n\r,"'))]
    return sample + b"\n" * (len(sample) % 2)
