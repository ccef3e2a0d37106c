"""Finds a snapshot's documents by their id, and their rows in the result tables."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools, Ints, numpy_of
from gistmill.errors import InputError
from gistmill.readers.document import as_unicode
from gistmill.results.formats import records
from gistmill.results.snapshot import Snapshot
from gistmill.results.tables import KEY
from gistmill.runs.ledger.keys import document_keys
from gistmill.storage.ledger import all_members
from gistmill.storage.locations import canonical, is_local, shown
from gistmill.storage.objects import read_table

_HELD_TABLES = 32
_LISTED = 20


class Catalogue:
    """Documents are numbered through the partitions, as they are in the search index."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        collection = snapshot.manifest.documents
        self.keys = all_members(snapshot.store, collection, [*KEY.names, "serial"]).combine_chunks()
        self._starts = np.cumsum([0, *(partition.rows for partition in collection.partitions)])
        self._part = lru_cache(_HELD_TABLES)(self._read_part)

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def ranks(self) -> Ints:
        """Each document's place by id and source, which is the same for any partitioning."""
        order = pc.sort_indices(self.keys, [(name, "ascending") for name in KEY.names])
        return np.argsort(numpy_of(order))

    def find(self, id: str, source: str | None = None) -> int:
        """Return a document's number."""
        id = as_unicode(id)
        numbers = self.with_ids([id]).get(id)
        if numbers is None:
            alike = self.keys["id"].filter(
                pc.match_substring(self.keys["id"], id, ignore_case=True)
            )
            remedy = (
                f"Did you mean {listing(alike[:3].to_pylist())}?"
                if len(alike)
                else "`gistmill search` and `gistmill export documents` give ids."
            )
            raise InputError(f'No document in {self.snapshot.store} has the id "{id}". {remedy}')
        return self.choose(numbers, source)

    def with_ids(self, ids: Sequence[str]) -> dict[str, list[int]]:
        """Return the numbers of the documents that have each id, if any has."""
        wanted = pc.is_in(self.keys["id"], pa.array(ids, pa.string()))
        numbers = np.flatnonzero(wanted.to_numpy())
        found: dict[str, list[int]] = {}
        for number, id in zip(numbers, self.keys["id"].take(numbers).to_pylist(), strict=True):
            found.setdefault(id, []).append(int(number))
        return found

    def choose(self, numbers: list[int], source: str | None) -> int:
        """Return the one of an id's documents whose source is `source`, or ends with it."""
        sources = [self.keys["source"][number].as_py() for number in numbers]
        fitting = sources if source is None else _fitting(source, sources)
        if len(fitting) == 1:
            return numbers[sources.index(fitting[0])]
        raise InputError(
            f'The id "{self.keys["id"][numbers[0]]}" is in {listing(list(map(shown, sources)))}. '
            "Choose one with --source; the end of its path will do."
        )

    def document(self, number: int) -> dict[str, Any]:
        """Return a document's row in the `documents` table."""
        partition = self._partition(number)
        (row,) = (
            self._part("documents", partition)
            .slice(number - self._starts[partition], 1)
            .to_pylist()
        )
        return dict(row)

    def rows(self, table: str, number: int) -> list[dict[str, Any]]:
        """Return a document's rows in another table, without its id and source."""
        part = self._part(table, self._partition(number))
        own = pc.is_in(document_keys(part), document_keys(self.keys.slice(number, 1)))
        return records(part.filter(own).drop_columns(KEY.names))

    def among(self, rows: pa.Table) -> Bools:
        """Return which documents have one of these rows."""
        return np.asarray(pc.is_in(document_keys(self.keys), document_keys(rows)), bool)

    def _partition(self, number: int) -> int:
        return int(np.searchsorted(self._starts, number, side="right")) - 1

    def _read_part(self, table: str, partition: int) -> pa.Table:
        return read_table(self.snapshot.store, self.snapshot.manifest.tables[table][partition])


def listing(names: Sequence[str]) -> str:
    """Return the first few names, for a message."""
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


def _fitting(name: str, sources: list[str]) -> list[str]:
    url = canonical(name) if is_local(name) else name
    exact = [source for source in sources if source == name] or [
        source for source in sources if url == (canonical(source) if is_local(source) else source)
    ]
    return exact or [source for source in sources if shown(source).endswith(f"/{name}")]
