"""Finds a snapshot's documents by id, label, topic or saved search, and their results."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools, Ints, numpy_of
from gistmill.errors import InputError
from gistmill.readers.document import as_unicode
from gistmill.results.formats import as_dicts
from gistmill.results.snapshot import KEY, Snapshot
from gistmill.runs.ledger.identity import named_sources
from gistmill.runs.ledger.keys import among, document_keys
from gistmill.storage.ledger import all_members
from gistmill.storage.locations import canonical, is_local, shown
from gistmill.storage.objects import read_table
from gistmill.storage.searches import SEARCHES, read_set, save_set

_HELD_TABLES = 32
_LISTED = 20
_SEARCH_NAME = re.compile(r"\w[\w .-]{0,59}")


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
                f"Did you mean {first_few(alike[:3].to_pylist())}?"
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
        fitting = sources if source is None else named_sources(_resolved(source, sources), sources)
        if len(fitting) == 1:
            return numbers[sources.index(fitting[0])]
        raise InputError(
            f'The id "{self.keys["id"][numbers[0]]}" is in {first_few(list(map(shown, sources)))}. '
            "Choose one with --source; the end of its path will do."
        )

    def document(self, number: int) -> dict[str, Any]:
        """Return a document's row in the `documents` table."""
        partition = self._partition(number)
        row = self._part("documents", partition).slice(number - self._starts[partition], 1)
        return dict(row.to_pylist()[0])

    def rows(self, table: str, number: int) -> list[dict[str, Any]]:
        """Return a document's rows in another table, without its id and source."""
        part = self._part(table, self._partition(number))
        own = pc.is_in(document_keys(part), document_keys(self.keys.slice(number, 1)))
        return as_dicts(part.filter(own).drop_columns(KEY.names))

    def with_label(self, label: str) -> Bools:
        """Return which documents have a label, or match the filter of that name."""
        manifest = self.snapshot.manifest
        known = sorted({*manifest.tally.labels, *manifest.settings.filter.labels})
        if label not in known:
            remedy = (
                f"Use one of: {first_few(known)}."
                if known
                else "Run with --examples to get labels."
            )
            raise InputError(f'No document has the label "{label}". {remedy}')
        chosen = np.zeros(len(self), bool)
        for table, column in (("predictions", "label"), ("matches", "profile")):
            rows = self.snapshot.table(table)
            chosen |= self._owning(rows.filter(pc.equal(rows[column], label)))
        return chosen

    def with_topic(self, topic: int | str) -> Bools:
        """Return which documents have a topic, given by its id or name, as their leading one."""
        topics = self.snapshot.table("topics").to_pylist()
        ids = {row["name"].casefold(): row["topic"] for row in topics}
        ids |= {str(row["topic"]): row["topic"] for row in topics}
        if (wanted := ids.get(str(topic).casefold())) is None:
            names = [f"{row['topic']} ({row['name']})" for row in topics]
            raise InputError(
                f'There is no topic "{topic}". The topics are: {first_few(names) or "none"}.'
            )
        weights = self.snapshot.table("document_topics")
        keys = document_keys(weights)
        heaviest = weights.take(pc.index_in(pc.unique(keys), keys))
        return self._owning(heaviest.filter(pc.equal(heaviest["topic"], wanted)))

    def saved_as(self, name: str) -> Bools:
        store = self.snapshot.store
        if name not in (names := store.names(SEARCHES)):
            remedy = f"Use one of: {first_few(names)}." if names else "Make one with --save NAME."
            raise InputError(f'No search is saved as "{name}". {remedy}')
        return among(self.keys, "serial", read_set(store, name, self.keys))

    def save_as(self, name: str, numbers: Ints) -> None:
        """Keep these documents under a name, in place of any that had it."""
        if not _SEARCH_NAME.fullmatch(name):
            raise InputError(
                f'"{name}" cannot name a search. Use up to 60 letters, digits and hyphens.'
            )
        save_set(self.snapshot.store, name, self.keys["serial"].take(numbers).to_pylist())

    def _owning(self, rows: pa.Table) -> Bools:
        """Return which documents have one of these rows."""
        return np.asarray(pc.is_in(document_keys(self.keys), document_keys(rows)), bool)

    def _partition(self, number: int) -> int:
        return int(np.searchsorted(self._starts, number, side="right")) - 1

    def _read_part(self, table: str, partition: int) -> pa.Table:
        return read_table(self.snapshot.store, self.snapshot.manifest.tables[table][partition])


def first_few(names: Sequence[str]) -> str:
    """Return the first few names, for a message."""
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


def _resolved(name: str, sources: list[str]) -> str:
    """Return the source that a path leads to from here, or else the name as it is."""
    if name in sources or not is_local(name):
        return name
    return next((own for own in sources if canonical(own) == canonical(name)), name)
