"""Texts in memory, as the partitions that the models' recipes read. An id is a row's number."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from gistmill.readers.document import as_unicode
from gistmill.runs.ledger.holdings import MEMBERS
from gistmill.runs.ledger.keys import blank_rows, key_of
from gistmill.runs.ledger.layout import divide
from gistmill.runs.runner import Memory
from gistmill.settings import RunSettings
from gistmill.storage.manifest import Partition
from gistmill.storage.schemas import TEXTS
from gistmill.tasks.pack import new_partition

PARTITION_CHARACTERS = RunSettings().partition_characters


def partitions(
    titles: list[str], texts: list[str], shared: Memory | None = None, **known: Sequence[object]
) -> Iterator[tuple[Memory, Partition]]:
    """Unless they are to share one, each has a memory of its own, and can be dropped with it.

    `known` are further columns of the members, such as `labels`.
    """
    titles, texts = list(map(as_unicode, titles)), list(map(as_unicode, texts))
    sizes = np.fromiter(map(len, titles), int) + np.fromiter(map(len, texts), int)
    for number, rows in enumerate(divide(sizes, PARTITION_CHARACTERS)):
        own, memory = slice(rows[0], rows[-1] + 1), shared or Memory()
        ids = list(map(str, rows.tolist()))
        members = blank_rows(
            MEMBERS,
            **dict.fromkeys(("key", "address", "snapshot"), rows),
            id=ids,
            source=ids,
            **{name: values[own] for name, values in known.items()},
            content=list(map(key_of, titles[own], texts[own])),
            size=sizes[own],
        )
        content = pa.table([titles[own], texts[own]], schema=TEXTS)
        yield memory, new_partition(memory, number, members, content)
