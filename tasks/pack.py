"""Copies documents into a new partition."""

import numpy as np
import pyarrow as pa

from gistmill.ledger.keys import column, rows_by_value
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
        work.table(packing.origins[origin], CONTENT.names).take(rows[positions])
        for origin, positions in groups.items()
    ]
    documents = pa.concat_tables(parts).take(np.argsort(np.concatenate(list(groups.values()))))
    return Partition(
        number=packing.number, documents=work.save(documents), rows=len(rows), roll=packing.roll
    )
