"""Brings the ledger up to date with what was read, and lays out the partitions."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from gistmill.errors import StoreError
from gistmill.ledger.corrections import Correction, correct
from gistmill.ledger.entries import ENTRIES, UNPLACED, compare, merge
from gistmill.ledger.identity import ARRIVALS
from gistmill.ledger.keys import column, first, rows_by_value, with_columns
from gistmill.ledger.layout import divide, worn_partitions
from gistmill.ledger.remarks import remarks
from gistmill.ledger.sightings import FILES, SIGHTINGS, Sightings, observe, prune
from gistmill.storage.manifest import Changes, Collection, Partition
from gistmill.storage.objects import Model, Ref, is_intact
from gistmill.storage.plan import Intake
from gistmill.storage.schemas import ROLL
from gistmill.tasks.ingest import Ingested
from gistmill.tasks.pack import Packing
from gistmill.tasks.step import Workspace, step


class Reconciled(Model):
    collection: Collection  # without the partitions that are still to be packed
    packings: list[Packing]
    changes: Changes
    notes: list[str]


class Layout(Model):
    snapshot: int  # the number that changed documents get
    capacity: int  # of a partition, in characters
    damaged: list[int] = []
    purge: bool = False  # pack again every partition that has lost a row


@dataclass
class _Origins:
    """The objects that unplaced documents are copied from, numbered as `origin` counts them."""

    refs: list[Ref]

    def add(self, refs: list[Ref]) -> int:
        self.refs += refs
        return len(self.refs) - len(refs)


@step(version=1)
def reconcile(
    work: Workspace,
    stored: Collection,
    intake: Intake,
    ingested: list[Ingested],
    corrections: list[Correction],
    layout: Layout,
) -> Reconciled:
    def load(ref: Ref | None, schema: pa.Schema) -> pa.Table:
        return (work.table(ref) if ref else schema.empty_table()).cast(schema)

    origins, batches = _Origins([]), [ARRIVALS.empty_table()]
    for group in ingested:
        batch = load(group.arrivals, ARRIVALS)
        origin = column(batch, "origin") + origins.add(group.chunks)
        batches.append(with_columns(batch, origin=origin))
    arrivals = pa.concat_tables(batches)
    read = pa.Table.from_pylist([dict(file) for file in intake.files], FILES)

    seen = Sightings(load(stored.files, FILES), load(stored.sightings, SIGHTINGS))
    seen, arrivals = observe(seen, read, arrivals)
    seen = prune(seen, intake.pruned, intake.gone)
    old = _rescued(work, load(stored.entries, ENTRIES), stored, layout.damaged, origins)
    entries, unknown = correct(merge(old, arrivals, seen), corrections)
    revision = compare(old, entries, layout.snapshot)

    entries, packings = _place(work, revision.entries, stored, layout, origins)
    collection = Collection(
        files=work.save(seen.files),
        sightings=work.save(seen.rows),
        entries=work.save(entries),
        partitions=_kept_partitions(work, old, entries, stored, layout.snapshot),
        next_partition=stored.next_partition + len(packings),
        count=len(entries),
    )
    changes = Changes(
        added=revision.added,
        updated=revision.updated,
        removed=revision.removed,
        unchanged=len(entries) - revision.added - revision.updated,
        drift=revision.drift,
    )
    notes = remarks(seen, arrivals)
    if unknown:
        notes.append(
            f'Corrections that name no document: {len(unknown):,}, such as "{unknown[0]}".'
        )
    return Reconciled(collection=collection, packings=packings, changes=changes, notes=notes)


def _rescued(
    work: Workspace, entries: pa.Table, stored: Collection, damaged: list[int], origins: _Origins
) -> pa.Table:
    """Take the documents of damaged partitions from their published tables."""
    for partition in stored.partitions:
        if partition.number in damaged:
            published = partition.published and partition.published.tables["documents"]
            if not published or not is_intact(work.store, published):
                raise StoreError(
                    f"{work.store}/{partition.documents.path} and its published copy are both "
                    "damaged. Restore them, or use a new --store."
                )
            # That table holds only the live rows, in their order.
            own, row = (
                column(entries, "partition") == partition.number,
                column(entries, "row").copy(),
            )
            row[own] = row[own].argsort().argsort()
            entries = with_columns(entries, row=row)
            entries = _unplace(entries, [partition.number], origins.add([published]))
    return entries


def _place(
    work: Workspace, entries: pa.Table, stored: Collection, layout: Layout, origins: _Origins
) -> tuple[pa.Table, list[Packing]]:
    """Give new partitions to new documents, and to those of worn partitions."""
    known = {partition.number: partition for partition in stored.partitions}
    capacity, written = layout.capacity, {number: own.rows for number, own in known.items()}
    worn = worn_partitions(entries, written, capacity, layout.purge)
    entries = _unplace(entries, worn, origins.add([known[number].documents for number in worn]))
    partition, row = column(entries, "partition").copy(), column(entries, "row").copy()
    unplaced = np.flatnonzero(partition == UNPLACED)
    packings = []
    for number, part in enumerate(divide(column(entries, "size")[unplaced], capacity)):
        rows, number = unplaced[part], stored.next_partition + number
        own = entries.take(rows)
        used, origin = np.unique(column(own, "origin"), return_inverse=True)
        partition[rows], row[rows] = number, np.arange(len(rows))
        packings.append(
            Packing(
                number=number,
                origins=[origins.refs[index] for index in used],
                picks=work.save(pa.table({"origin": origin, "row": own["row"]})),
                roll=work.save(_roll(with_columns(own, row=row[rows]))),
            )
        )
    return with_columns(entries, partition=partition, row=row), packings


def _unplace(entries: pa.Table, numbers: list[int], first_origin: int) -> pa.Table:
    """Have these partitions' documents copied from consecutive origins."""
    position = first(column(entries, "partition"), np.array(numbers, np.int64))
    return with_columns(
        entries,
        partition=np.where(position >= 0, UNPLACED, column(entries, "partition")),
        origin=np.where(position >= 0, first_origin + position, column(entries, "origin")),
    )


def _kept_partitions(
    work: Workspace, old: pa.Table, entries: pa.Table, stored: Collection, snapshot: int
) -> list[Partition]:
    """Return the stored partitions that still hold documents, with a new roll where one changed."""
    before, now = (rows_by_value(column(table, "partition")) for table in (old, entries))
    changed = column(entries, "snapshot") == snapshot
    kept = []
    for partition in stored.partitions:
        if (rows := now.get(partition.number)) is None:
            continue
        if len(rows) != len(before[partition.number]) or changed[rows].any():
            partition = partition.model_copy(update={"roll": work.save(_roll(entries.take(rows)))})
        kept.append(partition)
    return kept


def _roll(entries: pa.Table) -> pa.Table:
    return entries.select(ROLL.names).sort_by("row").cast(ROLL)
