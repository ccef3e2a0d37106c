"""The user's corrections, as labels that a document has and has not."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gistmill.errors import InputError
from gistmill.runs.ledger.holdings import Holding
from gistmill.runs.ledger.identity import keys_behind, named_sources


@dataclass(frozen=True)
class Correction:
    id: str
    source: str | None  # as `named_sources` takes it, such as the file's name
    label: str
    applies: bool


def by_key(corrections: Iterable[Correction]) -> dict[int, list[Correction]]:
    keyed = defaultdict(list)
    for correction in corrections:
        for key in keys_behind(correction.id):
            keyed[key].append(correction)
    return keyed


def correct(
    documents: Sequence[tuple[Holding, Holding | None]], corrections: Sequence[Correction]
) -> list[Correction]:
    """Fill in `accepted` and `rejected`, given each document as it is now and as it was before.

    Return the corrections that name a document.
    """
    verdicts: dict[int, dict[str, bool]] = defaultdict(dict)
    used = []
    for correction in corrections:
        sources = [now.source or "" for now, _ in documents if now.id == correction.id]
        if correction.source is not None:
            sources = named_sources(correction.source, sources)
        found = [
            (number, before is not None and before.accepted is not None)
            for number, (now, before) in enumerate(documents)
            if now.id == correction.id and now.source in sources
        ]
        # A file that later brings the id again does not take the correction, or stop the runs.
        found = [(number, corrected) for number, corrected in found if corrected] or found
        if len(found) > 1:
            raise InputError(
                f'The correction for id "{correction.id}" fits documents of {len(found)} sources. '
                "Add a source column to the corrections, with the name of each document's file."
            )
        for number, _ in found:
            verdicts[number][correction.label] = correction.applies
            used.append(correction)
    for number, own in verdicts.items():
        document, _ = documents[number]
        document.accepted = [label for label, yes in own.items() if yes]
        document.rejected = [label for label, yes in own.items() if not yes]
    return used
