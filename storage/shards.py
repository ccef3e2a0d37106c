"""Tables that are too large for one task, split by ranges of a 64-bit column.

A *shard* holds one range of a ledger table's keys, as a list of objects, its *pieces*. Each has
all the rows of the keys that one run changed, and the newest that has a key wins. A key that lost
its rows has one with a null `url`.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Ints
from gistmill.runs.ledger.keys import HIGHEST, LOWEST, among, blank_rows, column, within
from gistmill.runs.ledger.layout import worth_merging
from gistmill.storage.objects import Ref, Value, read_table
from gistmill.storage.store import Store

SHARD_ROWS = 65_536  # a shard that would grow past this is split
_PIECE_ROWS = 8_192

Save = Callable[[pa.Table], Ref]


class Span(Value):
    """A range of a column, with both its ends."""

    low: int = LOWEST
    high: int = HIGHEST

    def meets(self, other: Span) -> bool:
        return self.low <= other.high and other.low <= self.high


class Piece(Span):
    """An object whose rows lie in the range."""

    ref: Ref
    rows: int


class Shard(Span):
    pieces: list[Piece] = []  # the oldest first
    rows: int = 0
    corrected: bool = False  # some of its documents have corrections

    @property
    def is_shared(self) -> bool:
        """Whether it has just been split off, and still reads the objects of the whole."""
        return any(own.low < self.low or own.high > self.high for own in self.pieces)


def meeting(pieces: Sequence[Piece], span: Span) -> list[Piece]:
    return [piece for piece in pieces if piece.meets(span)]


def write_pieces(save: Save, table: pa.Table, by: str) -> list[Piece]:
    """Sort a table and store it in pieces, so that a reader of one range can skip the others."""
    table = table.sort_by(by)
    starts = range(0, len(table), _PIECE_ROWS)
    return [_piece(save, table.slice(start, _PIECE_ROWS), by) for start in starts]


def read_pieces(
    store: Store, pieces: Sequence[Piece], schema: pa.Schema, by: str, span: Span
) -> pa.Table:
    """Return the columns of `schema` for the rows in a range."""
    tables = (read_table(store, own.ref, schema.names) for own in meeting(pieces, span))
    parts = (own.filter(within(own, by, span.low, span.high)) for own in tables)
    return pa.concat_tables([schema.empty_table(), *(own.cast(schema) for own in parts)])


def read_shard(store: Store, shard: Shard, schema: pa.Schema) -> pa.Table:
    """Return the columns of `schema`, which has `key` and `url`, for a shard's present rows."""
    parts, seen = [schema.empty_table()], np.empty(0, np.int64)
    for piece in reversed(shard.pieces):
        table = read_pieces(store, [piece], schema, "key", shard)
        parts.append(table.filter(~among(table, "key", seen) & np.asarray(table["url"].is_valid())))
        seen = np.concatenate([seen, column(table, "key")])
    return pa.concat_tables(parts)


def write_shard(
    store: Store, save: Save, shard: Shard, table: pa.Table, changed: Ints, whole: bool = False
) -> Shard:
    """Return the shard with `table` for its rows, of which only the `changed` keys differ.

    Those are written, together with the newest objects if these are not much larger. With `whole`
    everything is, which leaves no trace of earlier rows.
    """
    if not (len(changed) or whole or shard.is_shared):
        return shard
    merged = worth_merging([len(changed), *(own.rows for own in reversed(shard.pieces))]) - 1
    kept = [] if whole or shard.is_shared else shard.pieces[: len(shard.pieces) - merged]
    written = table
    if kept:
        newer = (read_table(store, own.ref, ["key"]) for own in shard.pieces[len(kept) :])
        keys = np.concatenate([changed, *(column(own, "key") for own in newer)])
        emptied = blank_rows(table.schema, key=np.setdiff1d(keys, column(table, "key")))
        written = pa.concat_tables([table.filter(among(table, "key", keys)), emptied])
    pieces = [*kept, _piece(save, written.sort_by("key"), "key")] if len(written) else kept
    return shard.model_copy(update={"pieces": pieces, "rows": len(table)})


def split(shard: Shard, incoming: float) -> list[Shard]:
    """Halve a shard until each part has room for its share of the incoming rows."""
    if shard.rows + incoming <= SHARD_ROWS or not incoming or shard.low == shard.high:
        return [shard]
    middle, rows = (shard.low + shard.high) // 2, shard.rows // 2
    halves = ({"high": middle, "rows": rows}, {"low": middle + 1, "rows": rows})
    return [part for own in halves for part in split(shard.model_copy(update=own), incoming / 2)]


def rows_in(span: Span, pieces: Sequence[Piece]) -> float:
    """Estimate how many rows of these pieces lie in a range, given that keys spread evenly."""
    return sum(
        own.rows
        * (min(own.high, span.high) - max(own.low, span.low) + 1)
        / (own.high - own.low + 1)
        for own in meeting(pieces, span)
    )


def _piece(save: Save, table: pa.Table, by: str) -> Piece:
    ends = pc.min_max(table[by]).as_py()
    return Piece(ref=save(table), rows=len(table), low=ends["min"], high=ends["max"])
