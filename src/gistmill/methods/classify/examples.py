"""Labelled documents, and their split into held-out examples and validation folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.errors import ExamplesError
from gistmill.records import Record
from gistmill.text.corpus import Corpus
from gistmill.text.sampling import assign_folds, content_hashes, hash_order

FOLDS = 5
_NEVER = -1  # the fold of an example that must always be trained on
_COPIED = 0.05  # the share of texts filed under several labels that shows it to be meant
_NAMED = 12  # labels in an error message


@dataclass(frozen=True)
class Examples(Record, name="Examples"):
    corpus: Corpus
    names: list[str]  # (documents,)
    label_names: list[str]  # (labels,) sorted
    targets: Bools  # (documents, labels)
    known: Bools  # (documents, labels): all of a row, unless it only has rejected labels
    multilabel: bool
    held_out: Bools  # (documents,) kept for the metrics
    fold: Ints  # (documents,) int8: in which fold the others are validated, or -1 for none
    digest: Ints  # (documents,) uint64 of the content and the seed

    @property
    def classifiable(self) -> bool:
        """Whether there is anything to tell apart. A lone label can only train a filter."""
        return len(self.label_names) > 1

    @property
    def complete(self) -> Bools:
        """Which examples have all their labels known."""
        return np.asarray(self.known.all(axis=1))

    @property
    def training_rows(self) -> Ints:
        return self.rows(self.complete & ~self.held_out)

    def rows(self, mask: Bools) -> Ints:
        """Return these examples' rows, in an order that depends only on what they hold."""
        rows = np.flatnonzero(mask)
        return rows[hash_order(self.digest[rows], np.hstack([self.targets, self.known])[rows])]


def check_labels(counts: Mapping[str, int], filters: Sequence[str]) -> None:
    """Refuse examples that cannot train anything, given how many carry each label."""
    labels = sorted(label for label, count in counts.items() if count > 0)
    if not labels:
        raise ExamplesError(
            "The examples have no labels. Put them in one sub-folder per label, "
            "or in a table with a label column."
        )
    for name in filters:
        if name not in labels:
            closest = sorted(get_close_matches(name, labels, _NAMED, cutoff=0))
            shown = ", ".join(closest) + (", …" if len(labels) > _NAMED else "")
            raise ExamplesError(
                f'No example has the label "{name}" (found: {shown}). Give --filter one of those.'
            )
    if len(labels) == 1 and not filters:
        raise ExamplesError(
            f'Every example has the label "{labels[0]}". Add examples of another label, '
            f"or select documents like these with --filter {labels[0]}."
        )


def make_examples(
    corpus: Corpus,
    names: list[str],
    labels: list[list[str]],
    rejected: list[list[str]],
    seed: int,
    hold_out: bool = True,
) -> Examples:
    """Return examples, with a fifth of each class held out. Equal texts stay together.

    A document with rejected labels alone is a negative for those, and unknown for the rest.
    """
    label_names = sorted({label for own in labels for label in own})
    refused = indicators(rejected, label_names)
    targets = indicators(labels, label_names)
    complete = np.array(
        [bool(yes) or not no for yes, no in zip(labels, rejected, strict=True)], bool
    )
    digest = normalised_hashes(corpus, seed)
    targets[complete] = _join_copies(targets[complete], digest[complete])
    held_out, fold = _split(digest, targets, complete, hold_out)
    multilabel = bool((targets[complete].sum(axis=1) != 1).any())
    known = complete[:, None] | refused
    return Examples(corpus, names, label_names, targets, known, multilabel, held_out, fold, digest)


def indicators(labels: Sequence[Sequence[str]], label_names: Sequence[str]) -> Bools:
    """Return (documents, labels): which of the named labels each document has."""
    column = {name: index for index, name in enumerate(label_names)}
    marks = np.zeros((len(labels), len(label_names)), bool)
    for row, own in enumerate(labels):
        marks[row, [column[label] for label in own if label in column]] = True
    return marks


def normalised_hashes(corpus: Corpus, seed: int) -> Ints:
    """Return the hash of each document in lower case and without its spacing."""
    pairs = zip(corpus.titles, corpus.texts, strict=True)
    contents = (f"{title} {text}".lower().encode(errors="replace") for title, text in pairs)
    return content_hashes((own.translate(None, b" \t\r\n") for own in contents), seed=seed)


def _join_copies(targets: Bools, digest: Ints) -> Bools:
    """With one folder per label, a text gets several labels by being copied into several folders.

    Where few texts are, they are more likely slips, which must not change the kind of task.
    """
    joined = labels_of_copies(targets, digest)
    gaining = np.unique(digest[(joined != targets).any(axis=1)])
    return joined if len(gaining) > _COPIED * len(np.unique(digest)) else targets


def labels_of_copies(targets: Bools, digest: Ints) -> Bools:
    """Return (documents, labels): the labels that any copy of each document has."""
    distinct, text = np.unique(digest, return_inverse=True)
    return _union(targets, text, len(distinct))[text]


def _union(targets: Bools, text: Ints, texts: int) -> Bools:
    """Return (texts, labels): the labels of any of each text's copies."""
    labels = np.zeros((texts, targets.shape[1]), bool)
    rows, columns = np.nonzero(targets)
    labels[text[rows], columns] = True
    return labels


def _split(digest: Ints, targets: Bools, complete: Bools, hold_out: bool) -> tuple[Bools, Ints]:
    """Return which examples are held out, and their folds. A text counts under its rarest label."""
    distinct, text = np.unique(digest, return_inverse=True)
    labels = _union(targets, text, len(distinct))
    labels = np.column_stack([labels, ~labels.any(axis=1)])
    by_rarity = np.argsort(labels.sum(axis=0), kind="stable")
    stratum = labels[:, by_rarity].argmax(axis=1)
    testable = np.ones(len(distinct), bool)
    testable[text[~complete]] = False
    held_out, fold = np.zeros(len(distinct), bool), np.full(len(distinct), _NEVER, np.int8)
    validated = np.zeros(len(distinct), bool)
    for own in np.unique(stratum):
        members = np.flatnonzero((stratum == own) & testable)
        held_out[members[FOLDS - 1 :: FOLDS]] = hold_out
        validated[members] = ~held_out[members] & (len(members) > 1)
    fold[validated] = assign_folds(stratum[validated], FOLDS)
    return held_out[text], fold[text]
