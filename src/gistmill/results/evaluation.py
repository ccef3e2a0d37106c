"""Scores a snapshot's labels, matches and phrases against a gold table."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools
from gistmill.errors import InputError
from gistmill.methods.classify.evaluation import score_labels
from gistmill.methods.phrases.evaluation import PhraseScores, score_phrases
from gistmill.readers.tables.cells import split_list
from gistmill.readers.tables.columns import column_key
from gistmill.readers.tables.table import label_separators
from gistmill.results.catalogue import Catalogue, first_few
from gistmill.results.gold import PHRASE_COLUMNS, first_header, phrases_in, read_rows
from gistmill.results.snapshot import KEY
from gistmill.runs.ledger.keys import column, document_keys
from gistmill.runs.ledger.labels import has_labels, respellings
from gistmill.storage.ledger import all_members
from gistmill.storage.locations import canonical, shown

Scores = list[dict[str, Any]]
"""Rows with the columns of the `metrics` table."""


@dataclass(frozen=True)
class LabelScores:
    documents: int  # that were scored
    given: int  # left out, since the models were told their labels
    copies: int  # scored, although an example has the same text under another id
    predictions: Scores
    matches: Scores


@dataclass(frozen=True)
class Evaluation:
    rows: int  # of the gold table, in the split
    missing: int  # rows whose id is not in the store; they are left out
    labels: LabelScores | None
    phrases: PhraseScores | None


@dataclass
class _Gold:
    """What is right, by the documents' numbers."""

    rows: int = 0
    missing: int = 0
    labels: dict[int, list[str]] = field(default_factory=dict)
    phrases: dict[int, list[str]] = field(default_factory=dict)


def evaluate(
    catalogue: Catalogue, location: str, split: str | None = None, source: str | None = None
) -> Evaluation:
    """`source` chooses among the documents that share an id."""
    url, store = canonical(location), catalogue.snapshot.store
    gold = _read_gold(catalogue, url, split, source)
    if gold.missing == gold.rows:
        raise InputError(
            f"None of the {gold.rows:,} rows of {shown(url)} has the id of a document in {store}. "
            "Use the ids that `gistmill export documents` gives."
        )
    if not gold.phrases and not gold.labels:
        raise InputError(f"{shown(url)} has only blanks for the store's documents. Fill some in.")
    has_models = catalogue.snapshot.manifest.models.labels is not None
    labels = _score_labels(catalogue, gold.labels) if gold.labels and has_models else None
    if not gold.phrases and labels is None:
        raise InputError(f"{store} has no predicted labels to score. Run with --examples.")
    if not gold.phrases and labels and not labels.documents:
        raise InputError(
            f"All {labels.given:,} of these documents were examples, so no label of theirs is a "
            "prediction. `gistmill export metrics` gives held-out scores; or run them in a new "
            'store with other --examples and --label-column "".'
        )
    phrases = _score_phrases(catalogue, gold.phrases) if gold.phrases else None
    return Evaluation(gold.rows, gold.missing, labels, phrases)


def _read_gold(catalogue: Catalogue, url: str, split: str | None, source: str | None) -> _Gold:
    """The columns may have their usual names, or those that they have in the store's input."""
    named = catalogue.snapshot.manifest.settings.input
    ids = [column_key(named.id_column or "id"), "id"]
    labels = [column_key(named.label_column or "labels"), "labels", "label"]
    wanted = [ids, [*labels, *PHRASE_COLUMNS], *([["split"]] if split is not None else [])]
    rows, splits = [], set()
    for row in read_rows(url, *wanted, remedy="Give a table of ids with labels or keyphrases."):
        splits.add(row.get("split", ""))
        if split in (None, row.get("split")):
            id, header = row.get(first_header(row, ids), "").strip(), first_header(row, labels)
            cell = row.get(header, "").strip()
            own = split_list(cell, *label_separators(header)) if cell else None
            rows.append((id, source or row.get("source") or url, own, phrases_in(row)))
    if splits and not rows:
        raise InputError(
            f'{shown(url)} has no split "{split}". It has: {first_few(sorted(splits))}.'
        )

    gold, found = _Gold(len(rows)), catalogue.with_ids([id for id, *_ in rows])
    for id, origin, own, phrases in rows:
        if id not in found:
            gold.missing += 1
            continue
        number = found[id][0] if len(found[id]) == 1 else catalogue.choose(found[id], origin)
        if own is not None:
            gold.labels.setdefault(number, []).extend(own)
        if phrases:
            gold.phrases.setdefault(number, []).extend(phrases)
    return gold


def _score_phrases(catalogue: Catalogue, gold: dict[int, list[str]]) -> PhraseScores:
    numbers = list(gold)
    predicted = _values(catalogue, "phrases", "phrase", numbers)
    return score_phrases(list(gold.values()), predicted, _languages(catalogue, numbers))


def _score_labels(catalogue: Catalogue, gold: dict[int, list[str]]) -> LabelScores:
    manifest = catalogue.snapshot.manifest
    is_given, copied = _known_to_models(catalogue)
    numbers = [number for number in gold if not is_given[number]]
    usual = [*manifest.settings.filter.labels, *manifest.tally.labels]
    spellings = respellings((label for own in gold.values() for label in own), usual)
    right = [[spellings.get(label, label) for label in gold[number]] for number in numbers]
    predictions: Scores = []
    if manifest.models.labels and manifest.models.labels.chosen:
        languages = _languages(catalogue, numbers)
        predicted = _values(catalogue, "predictions", "label", numbers)
        several = len(set(languages)) > 1
        predictions = score_labels(right, predicted, languages if several else ()).to_pylist()
    profiles = manifest.settings.filter.labels
    relevant = [[label for label in own if label in profiles] for own in right]
    matches = score_labels(relevant, _values(catalogue, "matches", "profile", numbers)).to_pylist()
    return LabelScores(
        documents=len(numbers),
        given=len(gold) - len(numbers),
        copies=int(copied[numbers].sum()),
        predictions=predictions,
        matches=[row for row in matches if row["label"]],
    )


def _known_to_models(catalogue: Catalogue) -> tuple[Bools, Bools]:
    """Return which documents are examples or were corrected, and which have the text of such."""
    store, manifest = catalogue.snapshot.store, catalogue.snapshot.manifest
    columns = ["key", "content", "labels", "accepted", "rejected"]
    documents, examples = (
        all_members(store, own, columns) for own in (manifest.documents, manifest.examples)
    )
    texts, example_texts = column(documents, "content"), column(examples, "content")
    is_given = np.isin(column(documents, "key") ^ texts, column(examples, "key") ^ example_texts)
    is_given |= has_labels(documents)
    return is_given, np.isin(texts, np.concatenate([texts[is_given], example_texts]))


def _languages(catalogue: Catalogue, numbers: list[int]) -> list[str]:
    """A document that could not be read has no language."""
    return [
        own[0] if own else "und" for own in _values(catalogue, "documents", "language", numbers)
    ]


def _values(catalogue: Catalogue, table: str, name: str, numbers: list[int]) -> list[list[str]]:
    """Return each of these documents' values in a column, without nulls."""
    keys = document_keys(catalogue.keys.take(pa.array(numbers, pa.int64())))
    values = defaultdict(list)
    for part in catalogue.snapshot.parts(table, [*KEY.names, name]):
        owned = pa.table([pc.index_in(document_keys(part), keys), part[name]], ["owner", "value"])
        for owner, value in zip(*owned.drop_null().to_pydict().values(), strict=True):
            values[owner].append(value)
    return [values[owner] for owner in range(len(numbers))]
