"""The ledger's table of files, and what a run does to them.

A *reading* is one pass over one file, and readings are numbered as they happen. A file's *sketch*
is a sample of its texts' hashes, by which it is recognised under another name.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from heapq import nsmallest

import pyarrow as pa

from gistmill.runs.ledger.keys import HIGHEST, LOWEST, key_of, schema_of

_SKETCH = 256
_LEAST_SAMPLE = 64  # of a larger file's texts, to judge it by


@dataclass(slots=True)
class KnownFile:
    url: str
    name: str = ""  # its path under the input; "" if that is not known
    table: str | None = None  # its --source
    stamp: str = ""  # of the last reading; "" has it read again
    version: str = ""  # as its listing gave it
    digest: str | None = None  # of its bytes
    size: int = 0
    rank: int = 0  # the number of its first reading
    reading: int = 0  # that of the first reading of its present bytes
    documents: int = 0  # at most this many texts are, or were, in it
    low: int = HIGHEST  # the range of its holdings' keys
    high: int = LOWEST
    denied: bool = False  # it could not be opened
    unreadable: bool = False  # its last reading failed, or broke off
    failing: bool = False  # any of it did
    shrunk: bool = False  # it may have brought texts that it no longer holds
    gone: bool = False
    export: bool = False  # it is an export of this collection
    sketch: list[int] = field(default_factory=list)

    @property
    def key(self) -> int:
        return key_of(self.url)

    def cover(self, low: int, high: int) -> None:
        self.low, self.high = min(self.low, low), max(self.high, high)

    def repeats(self, other: KnownFile) -> bool:
        """Return whether this file has most of another's texts, under the same ids.

        If it is a large table and several times the other's size, that is not known.
        """
        reach = self.sketch[-1] if len(self.sketch) == _SKETCH else HIGHEST
        sample = [hashed for hashed in other.sketch if hashed <= reach]
        is_enough = len(sample) >= min(len(other.sketch), _LEAST_SAMPLE)
        return is_enough and 2 * len(set(sample).intersection(self.sketch)) > len(sample)


@dataclass(frozen=True, slots=True)
class FileEvent:
    """What a run means for the holdings of one file."""

    url: str
    now: str  # its URL after a move
    table: str | None
    rank: int
    reading: int
    low: int
    high: int
    changed: bool  # it has another URL, table or rank
    replaces: bool  # it has only grown, so what it no longer gives was a misreading
    gone: bool
    failing: bool  # it had failures
    pruned: bool  # it loses what it no longer holds
    dropped: bool  # it loses everything

    @property
    def touches_stored(self) -> bool:
        return self.changed or self.pruned or self.dropped or (self.gone and self.failing)


FILES = schema_of(KnownFile).insert(0, pa.field("key", pa.int64()))
EVENTS = schema_of(FileEvent)


def sketch_of(hashes: Iterable[int]) -> list[int]:
    """Return the least hashes, so that files with the same texts have the same sample."""
    return nsmallest(_SKETCH, set(hashes))


def text_hash(key: int, content: int, is_row: bool) -> int:
    """A row is known by its id and text. A whole file's id is its name, which a move changes."""
    return key ^ content if is_row else content


def files_behind(holdings: pa.Table) -> list[KnownFile]:
    """Return what holdings alone tell of their files. Each is to be read again."""
    files: dict[str, KnownFile] = {}
    names = ("url", "table", "rank", "reading", "key", "content", "size", "held", "failure")
    rows = zip(*(holdings[name].to_pylist() for name in names), strict=True)
    for is_row, row in zip(holdings["original"].is_valid().to_pylist(), rows, strict=True):
        url, table, rank, reading, key, content, size, held, failure = row
        file = files.get(url) or files.setdefault(url, KnownFile(url, table=table, rank=rank))
        file.cover(key, key)
        file.reading, file.documents = max(file.reading, reading), file.documents + (not failure)
        file.shrunk, file.failing = file.shrunk or not held, file.failing or bool(failure)
        file.sketch += [text_hash(key, content, is_row)] if held and size and not failure else []
    for file in files.values():
        file.sketch = sketch_of(file.sketch)
    return list(files.values())


def known_files(table: pa.Table) -> list[KnownFile]:
    return [KnownFile(**row) for row in table.drop_columns("key").to_pylist()]
