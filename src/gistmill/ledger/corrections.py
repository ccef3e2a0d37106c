"""The user's corrections, as labels that a document has and has not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.errors import InputError
from gistmill.ledger.keys import first, take, with_columns

_VERDICTS = pa.schema({"accepted": pa.list_(pa.string()), "rejected": pa.list_(pa.string())})


@dataclass(frozen=True)
class Correction:
    id: str
    source: str | None  # any ending of the source's URL will do, such as the file's name
    label: str
    applies: bool


def correct(entries: pa.Table, corrections: Sequence[Correction]) -> tuple[pa.Table, list[str]]:
    """Fill in `accepted` and `rejected`. Also return the ids that name no document."""
    wanted = pa.array([correction.id for correction in corrections], pa.string())
    rows = np.flatnonzero(np.asarray(pc.is_in(entries["id"], wanted)))
    named = defaultdict(list)
    for row, key in zip(rows, entries.select(["id", "source"]).take(rows).to_pylist(), strict=True):
        named[key["id"]].append((int(row), key["source"]))

    verdicts: dict[int, dict[str, bool]] = defaultdict(dict)
    unknown = []
    for correction in corrections:
        ending = f"/{correction.source}"
        found = [
            row
            for row, source in named[correction.id]
            if correction.source is None or f"/{source}".endswith(ending)
        ]
        # A file that later brings the id again does not take the correction, or stop the runs.
        found = [row for row in found if entries["accepted"][row].is_valid] or found
        if len(found) > 1:
            raise InputError(
                f'The correction for id "{correction.id}" fits documents of {len(found)} sources. '
                "Add a source column to the corrections, with the name of each document's file."
            )
        if found:
            verdicts[found[0]][correction.label] = correction.applies
        else:
            unknown.append(correction.id)

    lists = {
        name: [[label for label, yes in own.items() if yes is side] for own in verdicts.values()]
        for name, side in (("accepted", True), ("rejected", False))
    }
    corrected = first(np.arange(len(entries)), np.array(list(verdicts), np.int64))
    table = take(pa.table(lists, _VERDICTS), corrected)
    return with_columns(entries, accepted=table["accepted"], rejected=table["rejected"]), unknown
