"""Reads a collection's ledger and members, in any format."""

from collections.abc import Callable, Iterator, Sequence

import pyarrow as pa

from gistmill.runs.ledger.files import FILES, KnownFile, known_files
from gistmill.runs.ledger.holdings import MEMBERS
from gistmill.runs.ledger.keys import table_of
from gistmill.storage import format_1
from gistmill.storage.manifest import Collection, Partition
from gistmill.storage.objects import read_table
from gistmill.storage.shards import read_shard
from gistmill.storage.store import Store


def file_tables(store: Store, collection: Collection) -> Iterator[pa.Table]:
    """Yield the known files, a shard at a time."""
    if collection.format_1:
        yield table_of(format_1.read_ledger(store, collection)[0], FILES)
    for shard in collection.files:
        yield read_shard(store, shard, FILES)


def read_files(store: Store, collection: Collection) -> Iterator[KnownFile]:
    """Yield the known files without their sketches, which are most of their size."""
    for table in file_tables(store, collection):
        yield from known_files(table.drop_columns("sketch"))


def members_reader(
    store: Store, collection: Collection, columns: Sequence[str]
) -> Callable[[Partition], pa.Table]:
    """Return what gives these columns of a partition's members."""
    if collection.format_1:
        members = format_1.members_reader(store, collection)
        return lambda partition: members(partition).select(columns)
    return lambda partition: read_table(store, partition.members, columns)


def all_members(store: Store, collection: Collection, columns: Sequence[str]) -> pa.Table:
    """Return some columns for every document, partition by partition."""
    parts = map(members_reader(store, collection, columns), collection.partitions)
    return pa.concat_tables([pa.Table.from_batches([], MEMBERS).select(columns), *parts])
