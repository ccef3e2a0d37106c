"""The ledger's main table. A *holding* says that a file holds, or held, a text under an id.

A document is all the holdings of one id and one text. The newest gives the document its cells, and
is its *member*: it alone has the fields from `id` on, and a copy of it stands in the document's
partition. A text's *address* is its number among all that the collection has ever stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import repeat

import pyarrow as pa

from gistmill.runs.ledger.keys import LongText, schema_of, table_of

CELLS = ("original", "date", "label_column", "sender", "spans", "types")
MEMBER_ONLY = ("id", "source", "labels", "accepted", "rejected", "serial", "snapshot")

Identity = tuple[int, int, str | None]


@dataclass(slots=True)
class Holding:
    key: int  # a hash of `own_id`, which picks the shard
    own_id: str  # as the file gives it
    url: str
    content: int  # a hash of the title and the text
    size: int = 0  # of those, in characters
    failure: str | None = None  # why it could not be read
    version: int = 0  # a hash of the other cells, in any order: if it changes, that is an update
    cells: int | None = None  # a hash of exactly what was read; None if that is not known
    stated: list[str] | None = None  # its labels; None if the file says nothing about labels
    original: LongText | None = None
    date: datetime | None = None
    label_column: str | None = None
    sender: str | None = None
    spans: LongText | None = None
    types: str | None = None
    held: bool = True  # the file still has it
    position: int | None = None  # rises through the file
    address: int | None = None  # None if the text is not stored
    table: str | None = None  # the file's --source
    rank: int = 0  # of the file, in the order in which the files first came
    reading: int = 0  # the number of the reading that last changed this row
    problem: str | None = None  # why it cannot be read any more

    id: str | None = None
    source: str | None = None
    labels: list[str] | None = None
    accepted: list[str] | None = None  # by corrections
    rejected: list[str] | None = None
    serial: int | None = None  # stays with the document through edits and moves
    snapshot: int | None = None  # that last added or changed the document

    @property
    def identity(self) -> Identity:
        """Equal for one document in any file. A failure belongs to its own file."""
        return self.key, self.content, self.url if self.failure else None

    @property
    def origin(self) -> str:
        """Where an id stands for one document: a named table, or else the file."""
        return self.table or self.url


HOLDINGS = schema_of(Holding)
MEMBERS = pa.schema([field for field in HOLDINGS if field.name not in CELLS])


def as_table(holdings: Sequence[Holding]) -> pa.Table:
    return table_of(holdings, HOLDINGS)


def from_table(table: pa.Table, only: Sequence[str] = HOLDINGS.names) -> list[Holding]:
    """Fields that are not among the `only` ones are None."""
    columns = (table[own].to_pylist() if own in only else repeat(None) for own in HOLDINGS.names)
    return list(map(Holding, *columns))
