"""Brings the ledger's files up to date: which were read, have moved, are gone or are pruned."""

from dataclasses import asdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.errors import InputError
from gistmill.runs.ledger.files import (
    EVENTS,
    FILES,
    KnownFile,
    known_files,
)
from gistmill.runs.ledger.holdings import HOLDINGS, as_table, from_table
from gistmill.runs.ledger.keys import among, column, flags, keys_of, table_of, with_columns, within
from gistmill.runs.ledger.moves import renamed_holdings
from gistmill.runs.ledger.tracking import Tracker
from gistmill.runs.listing import covering
from gistmill.runs.step import Workspace
from gistmill.storage.objects import Ref, Value
from gistmill.storage.plan import File, Intake
from gistmill.storage.shards import Shard, Span, read_shard, split, write_shard


class Tracked(Value):
    files: list[Shard]
    next_reading: int
    events: Ref
    renamed: Ref | None  # holdings under their new ids, each with its `old_key`
    touched: list[int]  # the `low` of each shard whose stored holdings the events change
    notes: list[str]


class Shards(Value):
    files: list[Shard]
    holdings: list[Shard]
    next_reading: int
    whole: bool  # write each shard anew


def track(work: Workspace, stored: Shards, intake: Intake, read: list[Ref], moves: bool) -> Tracked:
    tables = [work.table(ref) for ref in read]
    files = [file for table in tables for file in known_files(table.select(FILES.names))]
    replacing = {url for own in tables for url in own["url"].filter(own["replaces"]).to_pylist()}
    had_documents = intake.dropped or any(own.last and own.last.documents for own in intake.files)
    is_blank = 0 < intake.listed == len(files) and not any(file.sketch for file in files)
    if intake.pruned and is_blank and had_documents:
        raise InputError(
            f"{files[0].name} is now empty or unreadable, and no other file has any text. "
            "Mend it, or run without --prune."
        )
    known = _concerned(work, stored.files, intake, files)
    tracker = Tracker(known, stored.next_reading)
    tracker.read(files)
    tracker.lose(intake.gone)
    if moves:
        tracker.move(intake.linked, intake.gone_folders, intake.dropped, bool(intake.pruned))
        tracker.join_tables()
    # A new file that has vanished may be a dropped one, in the middle of being moved.
    if not moves or {own.url for own in intake.files if not own.last} <= {own.url for own in files}:
        tracker.prune(intake.dropped, covering(intake.pruned))
    events = tracker.events(replacing)
    renamed = _renamed(work, stored.holdings, tracker)
    touching = [own for own in events if own.touches_stored and own.low <= own.high]
    spans = [Span(low=own.low, high=own.high) for own in touching]
    keys = [] if renamed is None else renamed["key"].to_pylist()
    spans += [Span(low=key, high=key) for key in keys]
    return Tracked(
        files=_written(work, stored, tracker),
        next_reading=tracker.next_reading,
        events=work.save(table_of(events, EVENTS)),
        renamed=None if renamed is None else work.save(renamed),
        touched=[own.low for own in stored.holdings if any(map(own.meets, spans))],
        notes=tracker.notes() if moves else [],
    )


def look_up(work: Workspace, shards: list[Shard], urls: list[str]) -> list[File]:
    """Return these known files, unless they are gone, to be read again."""
    files = []
    for shard in shards:
        table = read_shard(work.store, shard, FILES)
        found = known_files(table.filter(among(table, "url", urls) & ~flags(table, "gone")))
        files += [File(**asdict(own), last=own) for own in found if own.name]
    return files


def _concerned(
    work: Workspace, shards: list[Shard], intake: Intake, read: list[KnownFile]
) -> list[KnownFile]:
    """Return the known files that the run names, and those that may be the same as one of them."""
    urls = [*(file.url for file in read), *intake.gone, *intake.dropped, *intake.linked.values()]
    hashes = pa.array([hashed for file in read for hashed in file.sketch], pa.int64())
    names: list[str] = []
    for shard in shards if intake.gone else ():
        table = read_shard(work.store, shard, FILES)
        names += table["name"].filter(among(table, "url", intake.gone)).to_pylist()
    found = []
    for shard in shards:
        table = read_shard(work.store, shard, FILES).combine_chunks()
        sketches, gone = table["sketch"], flags(table, "gone")
        alike = pc.list_parent_indices(sketches).filter(pc.is_in(pc.list_flatten(sketches), hashes))
        wanted = np.isin(np.arange(len(table)), alike) & (gone | (column(table, "documents") > 1))
        wanted |= among(table, "url", urls) | among(table, "name", names)
        wanted |= (flags(table, "shrunk") | flags(table, "unreadable")) & bool(intake.pruned)
        wanted |= gone & bool(intake.gone_folders)
        found += known_files(table.filter(wanted))
    return found


def _renamed(work: Workspace, shards: list[Shard], tracker: Tracker) -> pa.Table | None:
    names, parts = tracker.new_names(), []
    for shard in shards if names else ():
        table = read_shard(work.store, shard, HOLDINGS)
        keys = column(table, "key")[among(table, "url", list(names))]
        pairs = renamed_holdings(from_table(table.filter(among(table, "key", keys))), names)
        old_keys = pa.array([old_key for old_key, _ in pairs], pa.int64())
        parts.append(with_columns(as_table([own for _, own in pairs]), old_key=old_keys))
    return pa.concat_tables(parts) if parts else None


def _written(work: Workspace, stored: Shards, tracker: Tracker) -> list[Shard]:
    records, removed = tracker.changes()
    new = table_of(records, FILES)
    changed = np.concatenate([column(new, "key"), keys_of(removed)])
    shards = []
    for whole in stored.files:
        for shard in split(whole, int(within(new, "key", whole.low, whole.high).sum())):
            keys = changed[(changed >= shard.low) & (changed <= shard.high)]
            if len(keys) or shard.is_shared or stored.whole:
                old = read_shard(work.store, shard, FILES)
                parts = [old.filter(~among(old, "key", keys)), new.filter(among(new, "key", keys))]
                table = pa.concat_tables(parts)
                shard = write_shard(work.store, work.save, shard, table, keys, stored.whole)
            shards.append(shard)
    return shards
