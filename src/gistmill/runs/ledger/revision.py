"""Applies the rules to the ids of one shard that a run has touched."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools, Ints
from gistmill.runs.ledger.corrections import Correction, by_key, correct
from gistmill.runs.ledger.files import FileEvent
from gistmill.runs.ledger.holdings import HOLDINGS, Holding, as_table, from_table
from gistmill.runs.ledger.keys import among, blank_rows, column, first, flags, with_columns
from gistmill.runs.ledger.rules import Outcome, apply_rules, is_update


@dataclass(frozen=True)
class ShardChanges:
    """What a run brings to a shard."""

    arrivals: pa.Table  # HOLDINGS that differ from the stored ones
    events: pa.Table  # EVENTS
    corrections: Sequence[Correction]
    renamed: Ints  # keys whose holdings have just been given them, or have lost them
    lost: Ints  # addresses of texts that the store no longer has
    snapshot: int


@dataclass
class Revision:
    holdings: pa.Table  # all of the shard's
    changed: Ints  # keys
    members: pa.Table  # those that differ, and a null `url` for each address that has left
    counts: Counter[str] = field(default_factory=Counter)  # added, updated, removed, drift, lost
    wanted: set[str] = field(default_factory=set)
    corrected: list[Correction] = field(default_factory=list)


def apply_changes(stored: pa.Table, run: ShardChanges) -> Revision:
    corrections = by_key(run.corrections)
    touched = _is_affected(stored, run.events) | among(stored, "address", run.lost)
    touched |= np.asarray(stored["accepted"].is_valid())
    for named in (column(run.arrivals, "key"), run.renamed, list(corrections)):
        touched |= among(stored, "key", named)
    old = stored.filter(among(stored, "key", column(stored, "key")[touched]))
    is_lone = _is_lone(
        run.arrivals, np.concatenate([column(old, "key"), np.array([*corrections], int)])
    )
    lone, others = _as_documents(run.arrivals.filter(is_lone), run), run.arrivals.filter(~is_lone)

    revision = Revision(stored, run.renamed, lone)
    revision.counts.update(added=len(lone), drift=int(np.count_nonzero(column(lone, "size"))))
    keys, holdings, members, renamed = [], [], [], set(run.renamed.tolist())
    left: list[int | None] = []
    for key, before, outcome in _outcomes(old, others, run):
        revision.corrected += correct(outcome.documents, corrections.get(key, ()))
        revision.wanted.update(outcome.wanted)
        _stamp(outcome, run.snapshot, revision.counts)
        if key in renamed or sorted(outcome.holdings, key=_place) != sorted(before, key=_place):
            keys.append(key)
            holdings += outcome.holdings
            was = {_place(own): own for own in before}
            members += [now for now, _ in outcome.documents if now != was.get(_place(now))]
            addresses = {own.address for own in before if own.id is not None} - {None}
            left += addresses - {now.address for now, _ in outcome.documents}

    revision.changed = np.unique(
        np.concatenate([np.array(keys, int), column(lone, "key"), run.renamed])
    )
    kept = stored.filter(~among(stored, "key", keys))
    revision.holdings = pa.concat_tables([kept, lone, as_table(holdings)])
    vacated = blank_rows(HOLDINGS, address=left)
    revision.members = pa.concat_tables([lone, as_table(members), vacated])
    return revision


def _is_affected(stored: pa.Table, events: pa.Table) -> Bools:
    def of_files(flag: str) -> Bools:
        return among(stored, "url", events["url"].filter(events[flag]).to_pylist())

    failing = np.asarray(pc.or_(stored["failure"].is_valid(), stored["problem"].is_valid()))
    return np.asarray(
        of_files("changed")
        | of_files("dropped")
        | (of_files("pruned") & ~flags(stored, "held"))
        | (of_files("gone") & failing)
    )


def _is_lone(arrivals: pa.Table, known: Ints) -> Bools:
    """Return which rows are the only ones of an id that is new: in a first run, nearly all."""
    keys = column(arrivals, "key")
    firsts = first(keys, keys)
    alone = np.bincount(firsts, minlength=len(keys))[firsts] == 1
    return np.asarray(alone & flags(arrivals, "held") & ~among(arrivals, "key", known))


def _as_documents(lone: pa.Table, run: ShardChanges) -> pa.Table:
    """A lone row is a new document as it stands, so it is spared the rules' loops."""
    files = run.events.take(pc.index_in(lone["url"], run.events["url"].combine_chunks()))
    return with_columns(
        lone,
        **{name: files[name] for name in ("table", "rank", "reading")},
        id=lone["own_id"],
        source=pc.coalesce(files["table"], lone["url"]),
        labels=lone["stated"],
        serial=_serial(*(column(lone, name) for name in ("address", "key", "content"))),
        snapshot=np.full(len(lone), run.snapshot),
    )


def _outcomes(
    old: pa.Table, arrivals: pa.Table, run: ShardChanges
) -> Iterator[tuple[int, list[Holding], Outcome]]:
    urls = pc.unique(pa.chunked_array([*old["url"].chunks, *arrivals["url"].chunks], pa.string()))
    moved_to = run.events["now"].filter(pc.is_in(run.events["url"], urls))
    rows = run.events.filter(among(run.events, "url", urls.to_pylist() + moved_to.to_pylist()))
    events = {row["url"]: FileEvent(**row) for row in rows.to_pylist()}
    groups: dict[int, tuple[list[Holding], list[Holding]]] = defaultdict(lambda: ([], []))
    old = with_columns(
        old, address=pc.if_else(among(old, "address", run.lost), None, old["address"])
    )
    for side, table in enumerate((old, arrivals)):
        for holding in from_table(table):
            groups[holding.key][side].append(holding)
    for key, (before, arrived) in groups.items():
        yield key, before, apply_rules(before, arrived, events)


def _stamp(outcome: Outcome, snapshot: int, counts: Counter[str]) -> None:
    """Count what differs, and mark the documents that do as changed in this snapshot."""
    for now, before in outcome.documents:
        now.serial, now.snapshot = _serial(now.address or 0, now.key, now.content), snapshot
        if before is None:
            counts["added"] += 1
        elif is_update(now, before):
            now.serial = before.serial
            counts["updated"] += 1
        else:
            now.serial, now.snapshot = before.serial, before.snapshot
        counts["drift"] += bool(now.size) and (before is None or before.content != now.content)
    for before in outcome.left:
        if not before.failure:
            counts.update(["removed", "drift", *(["lost"] if before.address is None else [])])


def _serial[Number: (int, Ints)](address: Number, key: Number, content: Number) -> Number:
    """An address alone is given out again if the last manifest is deleted."""
    return address ^ key ^ content


def _place(holding: Holding) -> tuple[str, int, bool]:
    return holding.url, holding.content, holding.failure is None
