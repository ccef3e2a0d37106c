"""The rules of identity and removal, for the holdings of one id. No rule looks at another id."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from gistmill.runs.ledger.files import FileEvent
from gistmill.runs.ledger.holdings import MEMBER_ONLY, Holding, Identity
from gistmill.runs.ledger.identity import suffixed_id


@dataclass(frozen=True, slots=True)
class Outcome:
    holdings: list[Holding]
    documents: list[tuple[Holding, Holding | None]]  # each member, and what it was before
    left: list[Holding]  # documents that have no successor
    wanted: list[str]  # files that hold a text which would count, but is not stored


def apply_rules(
    stored: Sequence[Holding], arrivals: Sequence[Holding], events: Mapping[str, FileEvent]
) -> Outcome:
    """Return an id's holdings and documents after a run. `stored` is left as it is."""
    earlier = [_moved(holding, events.get(holding.url)) for holding in stored]
    before = {own.identity: replace(own) for own in earlier if own.id is not None}
    origins: dict[Identity, set[str]] = defaultdict(set)
    addresses = {own.identity: own.address for own in arrivals if own.address is not None}
    for holding in earlier:
        if holding.address is not None or holding.id is not None:
            origins[holding.identity].add(holding.origin)
        if holding.address is not None:
            addresses[holding.identity] = holding.address
        for name in MEMBER_ONLY:
            setattr(holding, name, None)

    files: dict[str, tuple[list[Holding], list[Holding]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate((earlier, arrivals)):
        for holding in rows:
            files[holding.url][side].append(holding)
    holdings = []
    for url, (old, new) in files.items():
        holdings += _of_file(old, new, events[url]) if url in events else old
    wanted = [own.url for own in _in_force(holdings) if own.identity not in addresses]
    documents = _documents(
        _in_force([own for own in holdings if own.identity in addresses]), before
    )
    current = {own.identity for own in documents}
    for holding in holdings:
        holding.address = addresses[holding.identity] if holding.identity in current else None
        if holding.address is None:
            # The cells of a text that has left go with it.
            holding.original = holding.sender = holding.spans = holding.types = None

    return Outcome(holdings, *_paired(documents, holdings, before, origins), wanted)


def _paired(
    documents: list[Holding],
    holdings: list[Holding],
    before: Mapping[Identity, Holding],
    origins: Mapping[Identity, set[str]],
) -> tuple[list[tuple[Holding, Holding | None]], list[Holding]]:
    """Return each document with what it was before, and those that have left.

    A new text succeeds one that has left if it comes from the same place.
    """
    pairs = {own.identity: before.get(own.identity) for own in documents}
    left = {identity: own for identity, own in before.items() if identity not in pairs}
    vacant: dict[str, list[Identity]] = defaultdict(list)
    for identity in reversed(left):
        for origin in origins[identity]:
            vacant[origin].append(identity)
    for holding in holdings:
        while vacant[holding.origin] and pairs.get(holding.identity, holding) is None:
            pairs[holding.identity] = left.pop(vacant[holding.origin].pop(), None)
    return [(own, pairs[own.identity]) for own in documents], list(left.values())


def is_update(now: Holding, before: Holding) -> bool:
    """A new name, source or place in the input is none, nor is a failure's new wording."""

    def state(own: Holding) -> tuple[object, ...]:
        cells = None if own.failure else own.version
        return own.content, cells, own.labels or [], own.accepted or [], own.rejected or []

    return state(now) != state(before)


def _moved(holding: Holding, event: FileEvent | None) -> Holding:
    """What a moved file held counts as what the file in its new place held before."""
    if event is None:
        return replace(holding)
    held = holding.held and (event.now == holding.url or event.gone)
    return replace(holding, url=event.now, table=event.table, rank=event.rank, held=held)


def _of_file(stored: list[Holding], arrivals: list[Holding], event: FileEvent) -> list[Holding]:
    """Return what one file holds and held under the id."""
    rows = {own.identity: own for own in sorted(stored, key=lambda own: own.held)}
    departed = {own.identity for own in arrivals if not own.held} & rows.keys()
    for identity in departed:
        rows[identity].held, rows[identity].problem = False, None
    for row in sorted(arrivals, key=lambda own: own.position is None):
        if row.held:
            rows[row.identity] = _read_again(row, rows.get(row.identity), event)

    failed = [own for own in rows.values() if own.failure and own.held and not event.gone]
    texts = [own for own in rows.values() if not own.failure]
    if any(own.held for own in texts):
        texts = [own for own in texts if own.held]  # they take the place of what the id was
    elif texts and failed:
        return [replace(own, held=True, problem=failed[0].failure) for own in texts]
    elif event.pruned:
        texts = []
    elif event.replaces:
        texts = [own for own in texts if own.identity not in departed]
    if event.gone:
        texts = [] if event.dropped else [replace(own, problem=None) for own in texts]
    return texts + failed


def _read_again(row: Holding, old: Holding | None, event: FileEvent) -> Holding:
    row = replace(row, table=event.table, rank=event.rank, reading=event.reading)
    if old is None:
        return row
    if row.position is None:  # it repeats an earlier row of the file, whose labels it adds to
        row.position = old.position
        row.stated = row.stated and list(dict.fromkeys([*(old.stated or ()), *row.stated]))
        row.stated = row.stated or old.stated
    elif row.stated is None:
        row.stated = old.stated
    if old.cells is None or old.version == row.version:
        row.reading = old.reading  # so touching an old export does not bring it back
    return row


def _in_force(holdings: list[Holding]) -> list[Holding]:
    """Of the files of one named table, the one that changed the id last says what it is."""
    texts = [own for own in holdings if own.table and not own.failure]
    newest = {own.table: own for own in sorted(texts, key=_age)}
    current = {(own.table, own.identity) for own in texts if own.url == newest[own.table].url}
    return [
        own
        for own in holdings
        if own.table not in newest
        or (own.table, own.identity) in current
        or _age(own) >= _age(newest[own.table])
        or own.url == newest[own.table].url
    ]


def _documents(holdings: list[Holding], before: Mapping[Identity, Holding]) -> list[Holding]:
    """Fill in and return the newest holding of each text."""
    groups: dict[Identity, list[Holding]] = defaultdict(list)
    for holding in sorted(holdings, key=_age):
        groups[holding.identity].append(holding)
    for identity, group in groups.items():
        member, source = group[-1], identity in before and before[identity].source
        first = min(group, key=lambda own: (own.origin != source, own.rank))
        member.source = first.origin
        member.labels = next((own.stated for own in group[::-1] if own.stated is not None), None)
    documents = [group[-1] for group in groups.values()]
    owners = {identity for identity, own in before.items() if own.id == own.own_id}
    documents.sort(
        key=lambda own: (bool(own.failure), own.identity not in owners, own.rank, own.position)
    )
    named = set()
    for document in documents:
        document.id = suffixed_id(document) if document.source in named else document.own_id
        named.add(document.source)
    return documents


def _age(holding: Holding) -> tuple[int, int]:
    return holding.reading, holding.rank
