"""From files to partitions: ingest, track the files, reconcile the ledger, then revise and pack."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate

from gistmill.errors import StoreError
from gistmill.flows.faults import WorkerCrash
from gistmill.flows.restoring import restored
from gistmill.runs.ledger.corrections import Correction, by_key
from gistmill.runs.ledger.layout import ROW_COST, crowded_partitions
from gistmill.runs.runner import EXAMPLES, Runner, part_name
from gistmill.storage.manifest import Changes, Collection, Partition
from gistmill.storage.objects import Ref
from gistmill.storage.plan import File, Plan
from gistmill.storage.shards import Piece, Shard, Span, meeting, rows_in, split
from gistmill.tasks.ingest import Ingested, Ledger, group_files, ingest, quarantine
from gistmill.tasks.pack import lay_out, merge, pack
from gistmill.tasks.reconcile import Arrivals, News, Reconciled, reconcile
from gistmill.tasks.revise import revise
from gistmill.tasks.track import Shards, Tracked, look_up, track

_WAYS = 8  # in which a group of files is split to find the one that kills its worker
_SHOWN_NOTES = 8


@dataclass(frozen=True)
class Collected:
    collection: Collection
    changes: Changes = field(default_factory=Changes)
    notes: list[str] = field(default_factory=list)


def collect(run: Runner, plan: Plan, stored: Collection, examples: bool) -> Collected:
    """Bring the documents, or the examples, up to date with their files."""
    run = run.part(EXAMPLES) if examples else run
    damaged = [own.documents.path for own in stored.partitions if plan.finds_damaged(own.documents)]
    stored, lost = restored(run, plan, stored, examples)
    if examples and not (plan.examples.urgent or plan.erase or lost):
        return Collected(stored)
    update = _Update(run, plan, stored, lost, examples)
    ingested = update.read((plan.examples if examples else plan.documents).files)
    tracked, shards = update.reconcile(ingested)
    if wanted := sorted({url for shard in shards for url in shard.wanted}):
        # A text counts again that only its file has, as when a table's last version is pruned.
        ingested += update.read(update.unread(wanted), first=len(ingested))
        tracked, shards = update.reconcile(ingested)

    counts = sum((Counter(shard.counts) for shard in shards), Counter[str]())
    if counts["lost"] and not (plan.prune or examples):
        raise StoreError(
            f"The store's {damaged[0]} is damaged, and no file holds {counts['lost']:,} of its "
            "documents any more. Restore it or the files, or drop those documents with --prune."
        )
    members = [piece for shard in shards for piece in shard.members]
    texts, capacity = update.texts(ingested), plan.settings.run.partition_characters
    partitions, next_partition = update_partitions(run, stored, members, texts, capacity)
    collection = Collection(
        files=tracked.files,
        holdings=[shard.shard for shard in shards],
        partitions=partitions,
        next_partition=next_partition,
        next_address=stored.next_address + _texts(ingested),
        next_reading=tracked.next_reading,
    )
    unchanged = collection.count - counts["added"] - counts["updated"]
    notes = _notes(ingested) + tracked.notes + update.unused_corrections(shards)
    return Collected(collection, Changes(**counts, unchanged=unchanged), notes)


class _Update:
    """The stages of one collection's update."""

    def __init__(
        self, run: Runner, plan: Plan, stored: Collection, lost: list[Ref], examples: bool
    ) -> None:
        self._run, self._plan, self._stored, self._examples = run, plan, stored, examples
        self._intake = plan.examples if examples else plan.documents
        self._corrections = [] if examples else plan.corrections
        self._ledger = Ledger(holdings=stored.holdings, lost=lost)

    def read(self, files: list[File], first: int = 0) -> list[Ingested]:
        def read_group(group: tuple[int, list[File]]) -> list[Ingested]:
            number, files = group
            return self._ingest(self._run.part(part_name(number)).near(files[0].url), files)

        title = "Reading examples" if self._examples else "Reading documents"
        groups = self._run.each(title, read_group, list(enumerate(group_files(files), first)))
        return [own for group in groups for own in group]

    def unread(self, urls: list[str]) -> list[File]:
        read = {file.url for file in self._intake.files}
        return self._run(look_up, self._stored.files, [url for url in urls if url not in read])

    def reconcile(self, ingested: list[Ingested]) -> tuple[Tracked, list[Reconciled]]:
        """Only the shards that the run touches cost a task."""
        plan, stored = self._plan, self._stored
        ledger = Shards(**dict(stored), whole=plan.erase)
        read = [own.files for own in ingested]
        tracked = self._run(track, ledger, self._intake, read, not self._examples)
        news = News(
            **dict(tracked), lost=self._ledger.lost, snapshot=plan.base + 1, whole=plan.erase
        )
        groups = list(zip(ingested, self._first_addresses(ingested), strict=True))
        pieces = [piece for own in ingested for piece in own.arrivals]
        keyed = by_key(self._corrections)

        def reconcile_shard(item: tuple[int, tuple[Shard, bool]]) -> Reconciled:
            number, (shard, is_touched) = item
            met = [
                Arrivals(pieces=meeting(own.arrivals, shard), first_address=at)
                for own, at in groups
            ]
            met = [own for own in met if own.pieces]
            keys = (key for key in keyed if shard.low <= key <= shard.high)
            corrections = list(dict.fromkeys(own for key in keys for own in keyed[key]))
            reasons = is_touched, met, corrections, shard.corrected, shard.is_shared
            if not (any(reasons) or news.lost or news.whole):
                return Reconciled(shard=shard, members=[], counts={}, wanted=[], corrected=[])
            return self._run.part(part_name(number))(reconcile, shard, met, corrections, news)

        shards = [
            (part, shard.low in tracked.touched)
            for shard in stored.holdings
            for part in split(shard, rows_in(shard, pieces))
        ]
        return tracked, self._run.each(None, reconcile_shard, list(enumerate(shards)))

    def texts(self, ingested: list[Ingested]) -> list[Piece]:
        """Return the new texts, under their addresses in the collection."""
        return [
            piece.model_copy(update={"low": piece.low + address, "high": piece.high + address})
            for own, address in zip(ingested, self._first_addresses(ingested), strict=True)
            for piece in own.texts
        ]

    def unused_corrections(self, shards: list[Reconciled]) -> list[str]:
        used: set[Correction] = {own for shard in shards for own in shard.corrected}
        unknown = [own.id for own in self._corrections if own not in used]
        if not unknown or self._plan.erase:  # the id may be that of what is being erased
            return []
        return [f'Corrections that name no document: {len(unknown):,}, such as "{unknown[0]}".']

    def _ingest(self, run: Runner, files: list[File]) -> list[Ingested]:
        try:
            return [run(ingest, files, self._ledger, self._intake.settings, self._examples)]
        except WorkerCrash:
            if len(files) == 1:
                return [run(quarantine, files[0], self._ledger)]
        size = -(-len(files) // _WAYS)
        return [
            ingested
            for way, start in enumerate(range(0, len(files), size))
            for ingested in self._ingest(run.part(str(way)), files[start : start + size])
        ]

    def _first_addresses(self, ingested: list[Ingested]) -> list[int]:
        counts = (_texts([own]) for own in ingested)
        return list(accumulate(counts, initial=self._stored.next_address))[:-1]


def _texts(ingested: list[Ingested]) -> int:
    return sum(piece.rows for own in ingested for piece in own.texts)


def _notes(ingested: list[Ingested]) -> list[str]:
    counts = sum((Counter(own.counts) for own in ingested), Counter[str]())
    notes = [
        f"{name} is an export of this store, so its rows were not read. Give changed labels to "
        "--corrections."
        for own in ingested
        for name in own.exports
    ][:3]
    of_files = [note for own in ingested for note in own.notes]
    notes += of_files[:_SHOWN_NOTES]
    if len(of_files) > _SHOWN_NOTES:
        notes.append(
            f"More notes like these on how files were read: {len(of_files[_SHOWN_NOTES:]):,}."
        )
    if repeats := counts["repeat"]:
        notes.append(f"Rows that repeat another row's id and text count once: {repeats:,}.")
    if reused := counts["reuse"]:
        notes.append(f"Rows that reuse an id for another text got a suffix after #: {reused:,}.")
    return notes


def update_partitions(
    run: Runner, stored: Collection, members: list[Piece], texts: list[Piece], capacity: int
) -> tuple[list[Partition], int]:
    """Return the partitions in the order of their addresses, and the next free number."""
    if not members:
        return stored.partitions, stored.next_partition
    spans = [Span(low=own.low, high=own.high) for own in stored.partitions]
    layout = run(lay_out, members, spans, stored.next_address, capacity)

    def revised(item: tuple[Partition, bool]) -> Partition | None:
        own, is_touched = item
        if not is_touched:
            return own
        return run.part(part_name(own.number))(revise, own, meeting(members, own)).partition

    def packed(item: tuple[int, Span]) -> Partition:
        number, span = item
        own = run.part(part_name(number))
        return own(pack, number, span, meeting(members, span), meeting(texts, span))

    old = list(zip(stored.partitions, layout.revised, strict=True))
    new = list(enumerate(layout.new, stored.next_partition))
    kept, added = run.both(
        lambda: run.each(None, revised, old), lambda: run.each(None, packed, new)
    )
    partitions, number = [own for own in kept if own] + added, stored.next_partition + len(added)

    costs = {own.number: own.characters + ROW_COST * own.rows for own in partitions}
    if crowded := crowded_partitions(costs, capacity):
        small = [own for own in partitions if own.number in crowded]
        merged = run.part(part_name(number))(merge, number, small)
        partitions = [own for own in partitions if own.number not in crowded] + [merged]
        number += 1
    return sorted(partitions, key=lambda own: own.low), number
