"""Recognises files that have been renamed or moved, by the texts that they hold."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, islice

from gistmill.readers.registry import is_archive
from gistmill.runs.ledger.files import KnownFile
from gistmill.runs.ledger.holdings import Holding, Identity
from gistmill.runs.ledger.keys import key_of

_INDEXED = 16  # texts of a file that is gone
_TRIED = 8  # files that have a text in common with a new one


def match_files(
    gone: Sequence[KnownFile], present: Sequence[KnownFile], renames: bool
) -> dict[str, str]:
    """Return the URL of the present file, if any, that has most of each gone file's texts.

    The likest are paired first. Without `renames`, only a file of the same name will do.
    """
    namings: list[Callable[[KnownFile], object]] = [lambda file: file.name]
    if renames:
        namings += [
            lambda file: (file.url.rpartition("/")[2], hash(tuple(file.sketch))),
            lambda file: (_is_archive(file), hash(tuple(file.sketch))),
            _is_archive,
        ]
    moves: dict[str, str] = {}
    for naming in namings:
        waiting: dict[tuple[object, int], deque[KnownFile]] = defaultdict(deque)
        for old in sorted(gone, key=lambda file: -file.rank):
            name = naming(old)
            for hashed in old.sketch[:_INDEXED] if old.url not in moves else ():
                waiting[name, hashed].append(old)
        taken = set(moves.values())
        for new in (file for file in present if file.url not in taken):
            name = naming(new)
            queues = (waiting[name, hashed] for hashed in new.sketch if (name, hashed) in waiting)
            others = {old.url: old for queue in queues for old in _untaken(queue, moves)}
            if found := next((old for old in others.values() if _succeeds(new, old)), None):
                moves[found.url] = new.url
    return moves


def follow_folders(
    moves: Mapping[str, str],
    gone: Sequence[KnownFile],
    present: Iterable[str],
    gone_folders: Sequence[str],
    pruning: bool,
) -> dict[str, str]:
    """Return the new URLs of the other files of folders that have moved, edited or deleted since.

    A folder has moved if it is gone, and of the documents in files that stand at both places,
    most are in files that have. When the user is `pruning`, half of those files are enough.
    """
    there, votes = set(present), Counter(_folders(old, new) for old, new in moves.items())
    roots, targets = set(gone_folders), dict[str, str]()
    for (old, new), _ in votes.most_common():
        if roots.intersection(parents(f"{old}/")):
            targets.setdefault(old, new)

    def placed(file: KnownFile) -> tuple[str, str]:
        folder = next((own for own in parents(file.url) if own in targets), "")
        return folder, folder and targets[folder] + file.url.removeprefix(folder)

    documents, files, places = Counter[str](), Counter[str](), [placed(file) for file in gone]
    for file, (folder, url) in zip(gone, places, strict=True):
        if moves.get(file.url) == url or url in there:
            files[folder] += (vote := 1 if file.url in moves else -1)
            documents[folder] += vote * max(file.documents, 1)
    moved = {own for own in files if documents[own] > 0 or (pruning and files[own] >= 0)}
    taken = set(moves.values())
    return {
        file.url: url
        for file, (folder, url) in zip(gone, places, strict=True)
        if folder in moved and file.url not in moves and url not in taken
    }


def renamed_holdings(
    holdings: Sequence[Holding], names: Mapping[str, tuple[str, str]]
) -> list[tuple[int, Holding]]:
    """Return the holdings whose id is a file's old name under its new one, each with its old key.

    `names` has both names by URL. A document that another file still holds keeps its id.
    """
    documents: dict[Identity, list[Holding]] = defaultdict(list)
    for holding in holdings:
        documents[holding.identity].append(holding)
    renamed = []
    for group in documents.values():
        old, new = names.get(group[0].url, ("", ""))
        is_named = f"{group[0].own_id}/".startswith(f"{old}/") and group[0].original is None
        if is_named and all(names.get(own.url) == (old, new) for own in group):
            own_id = new + group[0].own_id.removeprefix(old)
            renamed += [(own.key, replace(own, own_id=own_id, key=key_of(own_id))) for own in group]
    return renamed


def _succeeds(new: KnownFile, old: KnownFile) -> bool:
    """A copy that breaks off has only the beginning of what it is a copy of."""
    return new.repeats(old) or (new.unreadable and old.repeats(new))


def _is_archive(file: KnownFile) -> bool:
    return is_archive(file.name)


def _untaken(queue: deque[KnownFile], moves: Mapping[str, str]) -> list[KnownFile]:
    while queue and queue[0].url in moves:
        queue.popleft()
    return [file for file in islice(queue, _TRIED) if file.url not in moves]


def _folders(old: str, new: str) -> tuple[str, str]:
    """Return two URLs without the ending that they share."""
    while "/" in old and "/" in new and old.rpartition("/")[2] == new.rpartition("/")[2]:
        old, new = old.rpartition("/")[0], new.rpartition("/")[0]
    return old, new


def parents(url: str) -> list[str]:
    """Return the folders above a file, the nearest first."""
    return list(accumulate(url.split("/")[:-1], "{}/{}".format))[::-1]
