"""Bytes to text."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

from charset_normalizer import from_bytes

from gistmill.readers.document import Unreadable

ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1251", "cp1252")
_SAMPLE_BYTES = 1 << 20
_NOT_TEXT = re.compile("[\x00-\x07\x0e-\x1a\ud800-\udfff\ufffd]")


def encoding_of(content: bytes, shortlist: Sequence[str] = ENCODINGS, probes: int = 5) -> str:
    """Return the name of the likeliest encoding, judged at `probes` places."""
    matches = from_bytes(content, probes, cp_isolation=list(shortlist), preemptive_behaviour=False)
    best = matches.best()
    return best.encoding if best else "utf_8"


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
    # A few probes would miss the few Russian or Chinese rows of an English table.
    encoding = encoding or encoding_of(_leading_lines(open_file), probes=64)

    def lines() -> Iterator[str]:
        with io.TextIOWrapper(open_file(), encoding, "surrogateescape", newline="") as stream:
            line = stream.readline(longest).removeprefix("\ufeff")
            while line:
                yield line
                line = stream.readline(longest)

    return lines


def _leading_lines(open_file: Callable[[], BinaryIO]) -> bytes:
    with open_file() as file:
        sample = file.read(_SAMPLE_BYTES)
    # Half a character fits no encoding, and a file that is being copied can end in one too. So
    # end at a separator, and at a whole UTF-16 unit, unless the rest is all there is to go by.
    head = sample[: max(map(sample.rfind, b'\n\r," ')) + 1]
    if len(sample) < _SAMPLE_BYTES and (head.isascii() or len(sample.rstrip(b"\0")) <= len(head)):
        return sample
    return head + b"\0" * (len(head) % 2)
