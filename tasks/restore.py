"""Builds a collection's ledger and members anew: from format 1, or each from the other."""

import pyarrow as pa

from gistmill.runs.ledger.files import FILES, files_behind
from gistmill.runs.ledger.holdings import CELLS, HOLDINGS, MEMBERS
from gistmill.runs.ledger.keys import (
    among,
    column,
    conformed,
    keys_of,
    table_of,
    with_columns,
    within,
)
from gistmill.runs.step import Workspace
from gistmill.storage import format_1
from gistmill.storage.manifest import Collection, Partition
from gistmill.storage.objects import Ref
from gistmill.storage.searches import number_sets
from gistmill.storage.shards import Shard, read_shard, split, write_shard
from gistmill.tasks.ingest import addresses_in
from gistmill.tasks.pack import new_partition


def migrate(work: Workspace, old: Collection, examples: bool) -> Collection:
    """Return the collection in today's format. The old objects stay as they are."""
    files, holdings = format_1.read_ledger(work.store, old)
    members = holdings.filter(holdings["id"].is_valid()).sort_by("address")
    if not examples:
        number_sets(work.store, members)
    partitions, start = [], 0
    for partition in old.partitions:
        content = format_1.read_documents(work.store, partition)
        own, start = members.slice(start, len(content)), start + len(content)
        partitions.append(new_partition(work, partition.number, own, content))
    return Collection(
        files=_sharded(work, table_of(files, FILES)),
        holdings=_sharded(work, holdings),
        partitions=partitions,
        next_partition=old.next_partition,
        next_address=len(members),
        next_reading=max([len(files), *(file.reading + 1 for file in files)]),
    )


def restore_members(
    work: Workspace, partition: Partition, holdings: list[Shard], others: list[Ref]
) -> Ref:
    """`others` are the members of the partitions whose addresses lie among this one's."""
    taken, parts = addresses_in(work, others), []
    for shard in holdings:
        table = read_shard(work.store, shard, MEMBERS)
        table = table.filter(table["id"].is_valid())
        is_own = within(table, "address", partition.low, partition.high)
        parts.append(table.filter(is_own & ~among(table, "address", taken)))
    return work.save(pa.concat_tables(parts).sort_by("address"))


def restore_holdings(work: Workspace, shard: Shard, partitions: list[Partition]) -> Shard:
    """The members are some of the holdings. Reading the files again brings the others."""
    parts = [HOLDINGS.empty_table()]
    for partition in partitions:
        members, cells = work.table(partition.members), work.table(partition.documents, CELLS)
        table = with_columns(members, **{name: cells[name] for name in CELLS})
        table = conformed(with_columns(table, stated=table["labels"]), HOLDINGS)
        parts.append(table.filter(within(table, "key", shard.low, shard.high)))
    return _written(work, shard, pa.concat_tables(parts))


def restore_files(work: Workspace, shard: Shard, holdings: list[Shard]) -> Shard:
    parts = []
    for own in holdings:
        table = read_shard(work.store, own, HOLDINGS)
        keys = keys_of(table["url"].to_pylist())
        parts.append(table.filter((keys >= shard.low) & (keys <= shard.high)))
    return _written(work, shard, table_of(files_behind(pa.concat_tables(parts)), FILES))


def _sharded(work: Workspace, table: pa.Table) -> list[Shard]:
    return [
        _written(work, shard, table.filter(within(table, "key", shard.low, shard.high)))
        for shard in split(Shard(), len(table))
    ]


def _written(work: Workspace, shard: Shard, table: pa.Table) -> Shard:
    is_corrected = "accepted" in table.column_names and table["accepted"].null_count < len(table)
    empty = Shard(low=shard.low, high=shard.high, corrected=is_corrected)
    return write_shard(work.store, work.save, empty, table, column(table, "key"))
