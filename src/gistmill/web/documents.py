"""The documents that the report carries: all of a small collection, a sample of a large one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from markupsafe import Markup
from pydantic_core import to_json

from gistmill.arrays import Floats, Ints
from gistmill.results.snapshot import Snapshot
from gistmill.runs.ledger.keys import column, document_keys, is_first, with_columns
from gistmill.storage.objects import read_table
from gistmill.text.sampling import content_hashes, hash_order, length_limit

MOST_DOCUMENTS = 4000
MOST_BYTES = 10_000_000  # of the documents and their results, as JSON
TEXT_BYTES = 6_000_000
READ_BYTES = 24_000_000  # of stored text, beyond which only some partitions are read
_NEWEST_PARTITIONS = 3  # are always read, for what the last runs added
_LEADERS = 8  # of each topic and each label, which every sample holds
_LONGEST_TEXT = 100_000
_LONGEST_NAME = 300
_LEAST_WEIGHT = 0.05
_HALF_TRUSTED_WORDS = 30  # a text of a few words can be all of one topic by chance

_COLUMNS = {
    "documents": ["id", "source", "title", "language", "date", "words", "snapshot", "text"],
    "phrases": ["phrase", "field", "start", "end"],
    "chains": ["centre", "words"],
    "document_topics": ["topic", "weight"],
    "predictions": ["label", "score", "method"],
    "matches": ["profile", "score"],
}


@dataclass(frozen=True)
class Featured:
    """The documents that other sections list, best first."""

    typical: dict[int, Ints]  # by topic
    matched: dict[str, Ints]  # by profile
    new: Ints


@dataclass(frozen=True)
class ShownDocuments:
    """Documents and their results. A `document` is a number from 0; the low ones matter most."""

    tables: dict[str, pa.Table]
    featured: Featured

    def __len__(self) -> int:
        return len(self.tables["documents"])

    def head(self, count: int) -> ShownDocuments:
        kept = pc.field("document") < count
        tables = {name: table.filter(kept) for name, table in self.tables.items()}
        return ShownDocuments(tables, self.featured)

    def rows(self, documents: Sequence[int], count: int) -> list[dict[str, Any]]:
        """Return the first few of these documents, without copies."""
        held = [document for document in documents[: 2 * count] if document < len(self)]
        rows = self.tables["documents"].take(pa.array(held, pa.int64())).to_pylist()
        return list({(row["title"], row["text"]): row for row in rows}.values())[:count]

    @property
    def has_excerpts(self) -> bool:
        return bool(pc.any(self.tables["documents"]["excerpt"]).as_py())

    @cached_property
    def json(self) -> bytes:
        """The tables by column. With `<` escaped, no text can end the element that holds them."""
        columns = {name: table.to_pydict() for name, table in self.tables.items()}
        return to_json(columns).replace(b"<", rb"\u003c")

    @property
    def markup(self) -> Markup:
        return Markup(self.json.decode())


@dataclass(frozen=True)
class _Part:
    """Some documents of one partition."""

    partition: int
    keys: pa.Array  # (documents,) id and source
    numbers: Ints  # (documents,)


def shown_documents(snapshot: Snapshot) -> ShownDocuments | None:
    if not (parts := _analysed_parts(snapshot)):
        return None
    places, featured = _rank(snapshot, parts)
    chosen = [_renumbered(part, places) for part in parts]
    tables = {name: _read(snapshot, chosen, name) for name in _COLUMNS}
    tables["documents"] = _shortened(tables["documents"])
    tables["document_topics"] = tables["document_topics"].filter(
        pc.field("weight") >= _LEAST_WEIGHT
    )
    shown = ShownDocuments(tables, featured)
    while len(shown.json) > MOST_BYTES:
        shown = shown.head(int(0.9 * len(shown) * MOST_BYTES / len(shown.json)))
    return shown


def _rank(snapshot: Snapshot, parts: list[_Part]) -> tuple[Ints, Featured]:
    """Return each document's place: featured ones first, then the rest by their ids' hashes."""
    documents = _read(snapshot, parts, "documents", ["id", "words", "snapshot"])
    words = column(documents, "words")
    trust = words / (words + _HALF_TRUSTED_WORDS)
    typical = _leaders(_read(snapshot, parts, "document_topics"), trust, _LEADERS)
    labelled = _leaders(_read(snapshot, parts, "predictions"), trust, _LEADERS)

    is_new = column(documents, "snapshot") == snapshot.manifest.snapshot
    matches_each = MOST_DOCUMENTS // 4 // max(len(snapshot.manifest.tally.matches), 1)
    matched = _leaders(_read(snapshot, parts, "matches"), np.where(is_new, 1e6, 1), matches_each)
    shuffled = hash_order(content_hashes(documents["id"].to_pylist()))
    new = shuffled[is_new[shuffled]][: MOST_DOCUMENTS // 2]

    wanted = np.concatenate(
        [*typical.values(), *labelled.values(), *matched.values(), new, shuffled]
    )
    places = np.argsort(wanted[is_first(wanted)])
    return places, Featured(
        typical={topic: places[own] for topic, own in typical.items()},
        matched={profile: places[own] for profile, own in matched.items()},
        new=places[np.sort(new)],
    )


def _analysed_parts(snapshot: Snapshot) -> list[_Part]:
    """Number the analysed documents of the newest partitions and of evenly spaced others."""
    refs = snapshot.manifest.tables["documents"]
    stride = math.ceil(sum(ref.size for ref in refs) / READ_BYTES) or 1
    partitions = range(len(refs))
    parts, count = [], 0
    for partition in sorted({*partitions[::stride], *partitions[-_NEWEST_PARTITIONS:]}):
        table = read_table(snapshot.store, refs[partition], ["id", "source", "status"])
        keys = document_keys(table.filter(pc.field("status") == "ok"))
        if len(keys):
            parts.append(_Part(partition, keys, count + np.arange(len(keys))))
            count += len(keys)
    return parts


def _renumbered(part: _Part, places: Ints) -> _Part:
    kept = places[part.numbers] < MOST_DOCUMENTS
    return _Part(part.partition, part.keys.filter(kept), places[part.numbers][kept])


def _read(
    snapshot: Snapshot, parts: list[_Part], name: str, columns: list[str] | None = None
) -> pa.Table:
    """Return a table's rows for these documents, with their numbers as `document`."""
    columns, pieces = columns or _COLUMNS[name], []
    for part in parts:
        ref = snapshot.manifest.tables[name][part.partition]
        table = read_table(snapshot.store, ref, sorted({"id", "source", *columns}))
        found = pc.index_in(document_keys(table), part.keys)
        piece = table.select(columns).filter(found.is_valid())
        pieces.append(with_columns(piece, document=part.numbers[found.drop_null().to_numpy()]))
    return pa.concat_tables(pieces)


def _leaders(table: pa.Table, factors: Floats, count: int) -> dict[Any, Ints]:
    """Return each group's best documents. The table's first columns are the group and a score."""
    table = table.filter(table[0].is_valid())
    groups, documents = table[0].combine_chunks().dictionary_encode(), column(table, "document")
    codes = groups.indices.to_numpy()
    order = np.lexsort((-table[1].to_numpy() * factors[documents], codes))
    ranked = np.split(documents[order], np.cumsum(np.bincount(codes)))
    return {
        group: own[:count]
        for group, own in zip(groups.dictionary.to_pylist(), ranked, strict=False)
    }


def _shortened(documents: pa.Table) -> pa.Table:
    """Cut the longest texts so that all fit, and sort the documents by their numbers."""
    lengths = pc.utf8_length(documents["text"]).to_numpy().astype(np.int64)
    room = TEXT_BYTES * lengths.sum() / max(pc.sum(pc.binary_length(documents["text"])).as_py(), 1)
    limit = min(length_limit(lengths, room), _LONGEST_TEXT)
    return with_columns(
        documents,
        id=pc.utf8_slice_codeunits(documents["id"], 0, _LONGEST_NAME),
        title=pc.utf8_slice_codeunits(documents["title"], 0, _LONGEST_NAME),
        source=pc.replace_substring_regex(documents["source"], ".*/", ""),
        date=pc.strftime(documents["date"], "%Y-%m-%d"),
        text=pc.utf8_slice_codeunits(documents["text"], 0, limit),
        excerpt=lengths > limit,
        position=np.arange(len(documents)),
    ).sort_by("document")
