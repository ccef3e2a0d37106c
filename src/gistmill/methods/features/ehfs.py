"""The steps of enhanced hybrid feature selection (Gao Jieyun, Zhao Fengyu and Liu Ya).

Each step works label by label, so labels can be split into groups in any way.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum

import numpy as np

from gistmill.arrays import Floats, Ints
from gistmill.methods.features.counts import ClassCounts
from gistmill.records import Record
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.vectors import WordVectors
from gistmill.spaces.vocabulary import positions

_BLOCK = 256  # terms whose cosines to all others are held at once
_MANY_EXAMPLES = 50  # with fewer, a label's best terms may well occur in one example only


class TermOutcome(IntEnum):
    """What became of a term for a label."""

    KEPT_BY_TF_AND_DF = 0
    KEPT_BY_TF = 1
    KEPT_BY_DF = 2
    ADDED_BY_ENHANCEMENT = 3
    DROPPED_BY_MAD = 4
    DROPPED_BY_AC = 5
    UNRANKED = 6  # the paper's FS1, until MAD has run


@dataclass(frozen=True)
class Stage(Record, name="Stage"):
    """A row for each (label, term) of some labels, after one of the steps.

    Terms are indices into `counts.terms + vectors.terms`. The second list serves for the words
    that enhancement finds outside the examples.
    """

    label: Ints  # (rows,) equal labels adjoin
    term: Ints  # (rows,)
    tf: Ints  # (rows,)
    df: Ints  # (rows,)
    mad_tf: Floats  # (rows,) 0 where no ranking has seen the term
    mad_df: Floats  # (rows,)
    outcome: Ints  # (rows,) uint8 TermOutcome
    related: Ints  # (rows,) the term that this one duplicates or was added for, or -1

    @staticmethod
    def of(label: int, term: Ints, tf: Ints, df: Ints) -> Stage:
        """Return one label's rows as they are before any step."""
        rows = len(term)
        return Stage(
            label=np.full(rows, label),
            term=term.astype(np.int64),
            tf=tf,
            df=df,
            mad_tf=np.zeros(rows),
            mad_df=np.zeros(rows),
            outcome=np.full(rows, TermOutcome.UNRANKED, np.uint8),
            related=np.full(rows, -1),
        )

    @staticmethod
    def concat(parts: Sequence[Stage]) -> Stage:
        nothing = np.empty(0, np.int64)
        parts = [Stage.of(0, nothing, nothing, nothing), *parts]
        names = [field.name for field in fields(Stage)]
        return Stage(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))

    def take(self, rows: Ints) -> Stage:
        """Return a copy of these rows."""
        return Stage(*(getattr(self, field.name)[rows] for field in fields(self)))

    def by_label(self) -> Iterator[Stage]:
        """Yield a copy of each label's rows."""
        if rows := len(self.label):
            edges = np.flatnonzero(np.diff(self.label)) + 1
            yield from map(self.take, np.split(np.arange(rows), edges))


def deduplicate(
    counts: ClassCounts, vectors: WordVectors, labels: list[int], settings: FeatureSettings
) -> Stage:
    """AC: of two terms with a high absolute cosine, drop the one with the lower DF."""
    vector_of = positions(counts.terms, vectors.terms)
    parts = []
    for label in labels:
        entries = counts.entries(label)
        tf, df = counts.tf.data[entries], counts.df.data[entries]
        part = Stage.of(label, counts.tf.indices[entries], tf, df)
        rows = np.lexsort((-tf, -df))
        rows = rows[vector_of[part.term[rows]] >= 0]
        twin, cosine = _nearest_earlier(vectors.values[vector_of[part.term[rows]]])
        dropped = _top(cosine, int(settings.selection.max_duplicates * len(part.term)))
        dropped = dropped[cosine[dropped] > settings.selection.duplicate_cosine]
        part.outcome[rows[dropped]] = TermOutcome.DROPPED_BY_AC
        part.related[rows[dropped]] = part.term[rows[twin[dropped]]]
        parts.append(part)
    return Stage.concat(parts)


def select_by_deviation(counts: ClassCounts, stage: Stage, settings: FeatureSettings) -> Stage:
    """MAD: keep the terms that rank high by the deviation of their TF, or of their DF.

    The paper measures a count against the label's other terms. The default measures a term's rate
    across the labels, and ranks it for those that use it more than the others do.
    """
    tf, df = counts.tf_rates(), counts.df_rates()
    # With one label, there is nothing to deviate from but the label's other terms.
    literal = settings.preset == "paper" or np.count_nonzero(tf.totals) < 2
    parts = []
    for part in stage.by_label():
        ranked = part.outcome == TermOutcome.UNRANKED
        part.outcome[ranked] = TermOutcome.DROPPED_BY_MAD
        if literal:
            mad_tf, mad_df = (np.abs(count - count[ranked].mean()) for count in (part.tf, part.df))
        else:
            mad_tf, mad_df = tf.deviation[part.term], df.deviation[part.term]
            tf_lift = tf.lift(part.label, part.term, part.tf)
            ranked &= np.maximum(tf_lift, df.lift(part.label, part.term, part.df)) >= 1
            if counts.sizes[part.label[0]] >= _MANY_EXAMPLES:
                ranked &= counts.total_df[part.term] >= settings.selection.min_df
        rows = np.flatnonzero(ranked)
        quota = _share(settings.selection.keep, len(rows))
        by_tf, by_df = rows[_top(mad_tf[rows], quota)], rows[_top(mad_df[rows], quota)]
        part.outcome[by_tf] = TermOutcome.KEPT_BY_TF
        part.outcome[by_df] = TermOutcome.KEPT_BY_DF
        part.outcome[np.intersect1d(by_tf, by_df)] = TermOutcome.KEPT_BY_TF_AND_DF
        parts.append(replace(part, mad_tf=mad_tf, mad_df=mad_df))
    return Stage.concat(parts)


def enhance(
    counts: ClassCounts, stage: Stage, vectors: WordVectors, settings: FeatureSettings
) -> Stage:
    """Add the nearest words of the features that have a high MAD and a low frequency."""
    vector_of = positions(counts.terms, vectors.terms)
    term_of = positions(vectors.terms, counts.terms)
    term_of = np.where(term_of >= 0, term_of, len(counts.terms) + np.arange(len(term_of)))
    parts = []
    for part in stage.by_label():
        kept = np.flatnonzero(part.outcome <= TermOutcome.KEPT_BY_DF)
        rare = kept[part.tf[kept] <= np.median(part.tf[kept])] if len(kept) else kept
        rare = rare[vector_of[part.term[rare]] >= 0]
        quota = _share(settings.selection.enhanced, len(rare))
        seeds = part.term[rare[_top(part.mad_tf[rare], quota)]]
        nearest = _nearest(vectors.values, vector_of[seeds], settings.selection.neighbours)
        found, first = np.unique(term_of[nearest], return_index=True)
        found_for = np.repeat(seeds, nearest.shape[1])[first]

        unseen = np.setdiff1d(found, part.term)
        never = np.zeros(len(unseen), np.int64)
        part = Stage.concat([part, Stage.of(int(part.label[0]), unseen, never, never)])
        part = part.take(np.argsort(part.term))
        rows = np.searchsorted(part.term, found)
        added = part.outcome[rows] > TermOutcome.KEPT_BY_DF
        part.outcome[rows[added]] = TermOutcome.ADDED_BY_ENHANCEMENT
        part.related[rows[added]] = found_for[added]
        parts.append(part)
    return Stage.concat(parts)


def _share(share: float, total: int) -> int:
    return math.ceil(round(share * total, 6))


def _top(scores: Floats, count: int) -> Ints:
    """Return the indices of the highest scores; of equal ones, the earlier."""
    return np.argsort(-scores, kind="stable")[:count]


def _nearest_earlier(values: Floats) -> tuple[Ints, Floats]:
    """Return for each row the earlier row with the highest absolute cosine, and that cosine."""
    twin, cosine = np.zeros(len(values), np.int64), np.zeros(len(values), np.float32)
    for start in range(0, len(values), _BLOCK):
        block = slice(start, start + _BLOCK)
        cosines = values[block] @ values[: block.stop].T
        np.abs(cosines, out=cosines)
        cosines[:, start:] = np.tril(cosines[:, start:], -1)
        twin[block] = cosines.argmax(axis=1)
        cosine[block] = cosines[np.arange(len(cosines)), twin[block]]
    return twin, np.minimum(cosine, 1)


def _nearest(values: Floats, rows: Ints, count: int) -> Ints:
    """Return (rows, count) indices of the other vectors with the highest cosine."""
    nearest = np.zeros((len(rows), max(min(count, len(values) - 1), 0)), np.int64)
    for start in range(0, len(rows), _BLOCK):
        block = slice(start, start + _BLOCK)
        cosines, taken = values[rows[block]] @ values.T, rows[block]
        for rank in range(nearest.shape[1]):
            cosines[np.arange(len(cosines)), taken] = -np.inf
            nearest[block, rank] = taken = cosines.argmax(axis=1)
    return nearest
