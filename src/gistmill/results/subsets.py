"""The documents that a search can be narrowed to: a label's, a topic's or a saved set."""

import re

import numpy as np
import pyarrow.compute as pc

from gistmill.arrays import Bools, Ints
from gistmill.errors import InputError
from gistmill.results.catalogue import Catalogue, listing
from gistmill.results.tables import whole
from gistmill.runs.ledger.keys import among, document_keys
from gistmill.storage.searches import SEARCHES, read_set, save_set

_NAME = re.compile(r"\w[\w .-]{0,59}")


def with_label(catalogue: Catalogue, label: str) -> Bools:
    """Return which documents have a label, or match the filter of that name."""
    snapshot = catalogue.snapshot
    manifest = snapshot.manifest
    known = sorted({*manifest.tally.labels, *manifest.settings.filter.labels})
    if label not in known:
        remedy = f"Use one of: {listing(known)}." if known else "Run with --examples to get labels."
        raise InputError(f'No document has the label "{label}". {remedy}')
    chosen = np.zeros(len(catalogue), bool)
    for table, column in (("predictions", "label"), ("matches", "profile")):
        rows = whole(snapshot, table)
        chosen |= catalogue.among(rows.filter(pc.equal(rows[column], label)))
    return chosen


def with_topic(catalogue: Catalogue, topic: int | str) -> Bools:
    """Return which documents have a topic, given by its id or name, as their leading one."""
    topics = whole(catalogue.snapshot, "topics").to_pylist()
    ids = {row["name"].casefold(): row["topic"] for row in topics}
    ids |= {str(row["topic"]): row["topic"] for row in topics}
    if (wanted := ids.get(str(topic).casefold())) is None:
        names = [f"{row['topic']} ({row['name']})" for row in topics]
        raise InputError(
            f'There is no topic "{topic}". The topics are: {listing(names) or "none"}.'
        )
    weights = whole(catalogue.snapshot, "document_topics")
    keys = document_keys(weights)
    heaviest = weights.take(pc.index_in(pc.unique(keys), keys))
    return catalogue.among(heaviest.filter(pc.equal(heaviest["topic"], wanted)))


def saved_as(catalogue: Catalogue, name: str) -> Bools:
    store = catalogue.snapshot.store
    if name not in (names := store.names(SEARCHES)):
        remedy = f"Use one of: {listing(names)}." if names else "Make one with --save NAME."
        raise InputError(f'No search is saved as "{name}". {remedy}')
    return among(catalogue.keys, "serial", read_set(store, name, catalogue.keys))


def save_as(catalogue: Catalogue, name: str, numbers: Ints) -> None:
    """Keep these documents under a name, in place of any that had it."""
    if not _NAME.fullmatch(name):
        raise InputError(
            f'"{name}" cannot name a search. Use up to 60 letters, digits and hyphens.'
        )
    save_set(catalogue.snapshot.store, name, catalogue.keys["serial"].take(numbers).to_pylist())
