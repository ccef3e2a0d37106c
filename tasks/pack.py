"""Copies documents into a new partition."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.ledger.keys import column, rows_by_value, with_columns
from gistmill.storage.manifest import Partition
from gistmill.storage.objects import Model, Ref
from gistmill.storage.schemas import CONTENT
from gistmill.tasks.step import Workspace, step


class Packing(Model):
    number: int
    origins: list[Ref]
    picks: Ref  # the origin and the row of each document
    roll: Ref


@step(version=1)
def pack(work: Workspace, packing: Packing) -> Partition:
    picks = work.table(packing.picks)
    rows, groups = column(picks, "row"), rows_by_value(column(picks, "origin"))
    parts = [
        _content(work.table(packing.origins[origin]).take(rows[positions]))
        for origin, positions in groups.items()
    ]
    documents = pa.concat_tables(parts).take(np.argsort(np.concatenate(list(groups.values()))))
    return Partition(
        number=packing.number, documents=work.save(documents), rows=len(rows), roll=packing.roll
    )


def _content(table: pa.Table) -> pa.Table:
    """A published table, which mends a lost partition, gives reasons for empty documents too."""
    if "status" in table.column_names:
        reason = pc.if_else(pc.equal(table["status"], "failed"), table["reason"], None)
        table = with_columns(table, reason=reason)
    return table.select(CONTENT.names)
