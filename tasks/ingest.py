"""Reads a group of files, and writes what differs from the ledger: holdings, and new texts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

import pyarrow as pa

from gistmill.readers import registry
from gistmill.readers.document import Document
from gistmill.readers.settings import InputSettings
from gistmill.runs.ledger.differences import Differences
from gistmill.runs.ledger.files import FILES, KnownFile, sketch_of
from gistmill.runs.ledger.holdings import HOLDINGS, Holding, as_table, from_table
from gistmill.runs.ledger.identity import holding_of, keys_behind
from gistmill.runs.ledger.keys import among, table_of, with_columns
from gistmill.runs.ledger.layout import ROW_COST
from gistmill.runs.reading import OpenedFile, opened
from gistmill.runs.step import Workspace
from gistmill.storage.objects import Ref, Value
from gistmill.storage.plan import File
from gistmill.storage.schemas import TEXTS
from gistmill.storage.shards import Piece, Shard, read_shard, write_pieces

_CHUNK_CHARACTERS = 4_000_000
_GROUP_BYTES = 4_000_000
_FILE_COST = 2_000  # in bytes: opening a file takes time, however small it is
_COMPARED = (
    *("key", "own_id", "url", "content", "failure"),
    *("cells", "held", "position", "address", "problem"),
)
_SOURCES = pa.schema([HOLDINGS.field(name) for name in ("key", "url", "source")])


class Ingested(Value):
    texts: list[Piece]  # by address, which here counts from 0
    arrivals: list[Piece]  # by key
    files: Ref  # those that were there to read, and whether each `replaces` its last reading
    exports: list[str]  # names of those that export this collection
    notes: list[str]  # on how files were read
    counts: dict[str, int]  # of rows that "repeat" another's id and text, or "reuse" its id


class Ledger(Value):
    """What a reading is compared with."""

    holdings: list[Shard]
    lost: list[Ref] = []  # the members of partitions whose texts are lost


def group_files(files: Sequence[File]) -> list[list[File]]:
    """Return runs of files that are worth a task each."""
    groups: list[list[File]] = []
    room = 0
    for file in files:
        if not groups or file.size > room:
            groups.append([])
            room = _GROUP_BYTES
        groups[-1].append(file)
        room -= file.size + _FILE_COST
    return groups


def ingest(
    work: Workspace, files: list[File], ledger: Ledger, settings: InputSettings, examples: bool
) -> Ingested:
    output = _Output(work, files, ledger)
    for file in files:
        with opened(file, settings, examples, partial(_is_known, work, ledger)) as content:
            if content:
                output.add(file, content)
    return output.finish()


def quarantine(work: Workspace, file: File, ledger: Ledger) -> Ingested:
    """Record a file whose reading ends the worker's process."""
    reason = f"{file.name} crashes its reader every time. Save or export it again."
    output = _Output(work, [file], ledger)
    output.add(file, OpenedFile([Document(file.name, reason=reason)]))
    return output.finish()


def addresses_in(work: Workspace, members: list[Ref]) -> list[int]:
    return [own for ref in members for own in work.table(ref, ["address"])[0].to_pylist()]


class _Output:
    """Writes texts as they come, in objects of bounded size."""

    def __init__(self, work: Workspace, files: list[File], ledger: Ledger) -> None:
        self._work, self._stored = work, _stored_holdings(work, files, ledger)
        self._pieces: list[Piece] = []
        self._arrivals = [HOLDINGS.empty_table()]
        self._files: list[tuple[KnownFile, bool]] = []
        self._counts: Counter[str] = Counter()
        self._notes: list[str] = []
        self._rows: list[Holding] = []
        self._texts: list[Document] = []
        self._characters = self._address = 0

    def add(self, file: File, content: OpenedFile) -> None:
        stored = self._stored.pop(file.url, [])
        differences, unreadable = Differences(stored), content.is_export
        breaks_off = has_nameless = False
        for document in content.documents:
            row = holding_of(document, file.url)
            if differences.differs(row):
                self._write(row, document if differences.needs_text(row) else None)
            # A failure may hide texts that were read before: it is of a whole file, or has no id.
            breaks_off = bool(row.failure) and document.id is None and not document.columns
            if row.failure and document.id is None:
                has_nameless = True
            elif row.failure and not document.columns:
                unreadable |= row.own_id == file.name or registry.holds_many(row.own_id)
        unreadable |= breaks_off or (has_nameless and differences.fails_more)
        # Of bytes that were read before, any reading that gives texts is the whole truth.
        is_whole = not unreadable or (content.extends_last and bool(differences.keys))
        self._rows += differences.missing(not is_whole)

        texts, left_behind = differences.keys, differences.left_behind
        self._notes += content.notes
        self._counts.update(repeat=differences.repeats, reuse=len(texts) - len(set(texts)))
        known = KnownFile(
            *(file.url, file.name, file.table, file.stamp, file.version),
            digest=content.digest,
            size=content.size,
            documents=len(texts) + left_behind,
            denied=content.denied,
            export=content.is_export,
            unreadable=unreadable,
            failing=bool(differences.failed),
            shrunk=left_behind > 0,
            sketch=sketch_of(differences.hashes),
        )
        if keys := [*texts, *differences.failed, *(own.key for own in stored)]:
            known.cover(min(keys), max(keys))
        self._files.append((known, content.extends_last))

    def finish(self) -> Ingested:
        self._flush()
        files = table_of([known for known, _ in self._files], FILES)
        replaces = pa.array([replaces for _, replaces in self._files], pa.bool_())
        return Ingested(
            texts=self._pieces,
            arrivals=write_pieces(self._work.save, pa.concat_tables(self._arrivals), "key"),
            files=self._work.save(with_columns(files, replaces=replaces)),
            exports=[known.name for known, _ in self._files if known.export],
            notes=self._notes,
            counts=self._counts,
        )

    def _write(self, row: Holding, text: Document | None) -> None:
        self._rows.append(row)
        if text:
            row.address = self._address + len(self._texts)
            self._texts.append(text)
        self._characters += row.size + len(row.original or row.spans or "") + ROW_COST
        if self._characters >= _CHUNK_CHARACTERS:
            self._flush()

    def _flush(self) -> None:
        if rows := len(self._texts):
            columns = [own.title for own in self._texts], [own.text for own in self._texts]
            ref, low = self._work.save(pa.table(list(columns), schema=TEXTS)), self._address
            self._pieces.append(Piece(ref=ref, rows=rows, low=low, high=low + rows - 1))
        self._arrivals.append(as_table(self._rows))
        self._rows, self._texts, self._characters, self._address = [], [], 0, self._address + rows


def _stored_holdings(
    work: Workspace, files: list[File], ledger: Ledger
) -> dict[str, list[Holding]]:
    stored, lost = defaultdict(list), set(addresses_in(work, ledger.lost))
    for shard in ledger.holdings:
        if urls := [file.url for file in files if file.last and file.last.meets(shard)]:
            table = read_shard(work.store, shard, HOLDINGS)
            for holding in from_table(table.filter(among(table, "url", urls)), _COMPARED):
                holding.address = None if holding.address in lost else holding.address
                stored[holding.url].append(holding)
    return stored


def _is_known(work: Workspace, ledger: Ledger, documents: list[tuple[str, str]]) -> bool:
    """Return whether the collection has any of these ids under its source."""
    named = {(key, source) for id, source in documents for key in keys_behind(id)}
    keys = [key for key, _ in named]
    for shard in ledger.holdings:
        if any(shard.low <= key <= shard.high for key in keys):
            table = read_shard(work.store, shard, _SOURCES)
            for row in table.filter(among(table, "key", keys)).drop_null().to_pylist():
                if (row["key"], row["source"]) in named:
                    return True
    return False
