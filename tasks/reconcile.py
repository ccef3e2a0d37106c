"""Brings one shard of the ledger's holdings up to date with what was read."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Ints
from gistmill.runs.ledger.corrections import Correction
from gistmill.runs.ledger.holdings import HOLDINGS
from gistmill.runs.ledger.keys import column, conformed, keys_of, with_columns, within
from gistmill.runs.ledger.revision import ShardChanges, apply_changes
from gistmill.runs.step import Workspace
from gistmill.storage.objects import Ref, Value
from gistmill.storage.shards import Piece, Shard, read_pieces, read_shard, write_pieces, write_shard
from gistmill.tasks.ingest import addresses_in


class Arrivals(Value):
    pieces: list[Piece]
    first_address: int  # of their texts


class News(Value):
    """What a run has for all shards."""

    events: Ref
    renamed: Ref | None
    lost: list[Ref]  # the members of partitions whose texts are lost
    snapshot: int  # the number that changed documents get
    whole: bool  # write each shard anew


class Reconciled(Value):
    shard: Shard
    members: list[Piece]  # by address: the documents that came, changed or left
    counts: dict[str, int]
    wanted: list[str]  # files to read again, for texts that count again
    corrected: list[Correction]


def reconcile(
    work: Workspace,
    shard: Shard,
    arrivals: list[Arrivals],
    corrections: list[Correction],
    news: News,
) -> Reconciled:
    read = [HOLDINGS.empty_table()]
    for group in arrivals:
        table = read_pieces(work.store, group.pieces, HOLDINGS, "key", shard)
        address = pc.add(table["address"], group.first_address)
        read.append(with_columns(table, address=address))
    stored, renamed = _with_new_ids(work, read_shard(work.store, shard, HOLDINGS), shard, news)
    events = work.table(news.events)
    events = events.filter(
        (column(events, "low") <= shard.high) & (column(events, "high") >= shard.low)
    )
    lost = np.array(addresses_in(work, news.lost), np.int64)
    run = ShardChanges(pa.concat_tables(read), events, corrections, renamed, lost, news.snapshot)
    revision = apply_changes(stored, run)
    holdings = revision.holdings
    shard = write_shard(work.store, work.save, shard, holdings, revision.changed, news.whole)
    return Reconciled(
        shard=shard.model_copy(update={"corrected": bool(revision.corrected)}),
        members=write_pieces(work.save, revision.members, "address"),
        counts=revision.counts,
        wanted=sorted(revision.wanted),
        corrected=revision.corrected,
    )


def _with_new_ids(
    work: Workspace, stored: pa.Table, shard: Shard, news: News
) -> tuple[pa.Table, Ints]:
    """Let the documents of renamed files leave or join the shard. Also return their keys."""
    if news.renamed is None:
        return stored, np.empty(0, np.int64)
    renamed = work.table(news.renamed)
    leaving = renamed.filter(within(renamed, "old_key", shard.low, shard.high))
    joining = renamed.filter(within(renamed, "key", shard.low, shard.high))
    is_leaving = np.isin(
        column(stored, "key") ^ keys_of(stored["url"].to_pylist()),
        column(leaving, "old_key") ^ keys_of(leaving["url"].to_pylist()),
    )
    table = pa.concat_tables([stored.filter(~is_leaving), conformed(joining, HOLDINGS)])
    return table, np.concatenate([column(leaving, "old_key"), column(joining, "key")])
