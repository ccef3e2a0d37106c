"""The features of all labels together: what documents are reduced to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from gistmill.arrays import Floats
from gistmill.methods.features.counts import ClassCounts
from gistmill.methods.features.ehfs import Stage, TermOutcome
from gistmill.records import Record
from gistmill.spaces.vectors import WordVectors
from gistmill.spaces.vocabulary import positions


@dataclass(frozen=True)
class Selection(Record, name="Selection"):
    """The union of the labels' features. A document's own label's set would give its label away."""

    terms: list[str]  # (features,)
    words: list[str]  # (features,) a readable word for each
    vectors: Floats  # (features, dimensions) float32; zeros for a term that has no vector
    columns: dict[str, pa.Array]  # of the `features` table

    def table(self) -> pa.Table:
        """Return a row for each (label, term), selected ones first and the most telling on top."""
        return pa.table(self.columns)


def combine(counts: ClassCounts, stages: Sequence[Stage], vectors: WordVectors) -> Selection:
    """Join the last stages of groups of labels, given in any order."""
    rows = Stage.concat(stages)
    dropped = rows.outcome > TermOutcome.ADDED_BY_ENHANCEMENT
    order = np.lexsort((rows.term, -rows.tf, -_keyness(counts, rows), dropped, rows.label))
    rows, selected = rows.take(order), ~dropped[order]
    terms = pa.array(counts.terms + vectors.terms, pa.string())
    words = pa.array(counts.words + vectors.words, pa.string())
    columns = {
        "label": pa.array(counts.labels, pa.string()).take(rows.label),
        "term": terms.take(rows.term),
        "word": words.take(rows.term),
        "tf": pa.array(rows.tf),
        "df": pa.array(rows.df),
        "mad_tf": pa.array(rows.mad_tf),
        "mad_df": pa.array(rows.mad_df),
        "stage": pa.array([outcome.name.lower() for outcome in TermOutcome]).take(rows.outcome),
        "selected": pa.array(selected),
        "related": words.take(pa.array(rows.related, mask=rows.related < 0)),
    }
    union = np.unique(rows.term[selected])
    features = terms.take(union).to_pylist()
    # Index -1, a term without a vector, finds the row of zeros.
    values = np.pad(vectors.values, ((0, 1), (0, 0)))[positions(features, vectors.terms)]
    return Selection(features, words.take(union).to_pylist(), values, columns)


def _keyness(counts: ClassCounts, rows: Stage) -> Floats:
    """Return df · log(lift): high for a term that is both common in a label and peculiar to it."""
    keyness, seen = np.zeros(len(rows.df)), rows.take(np.flatnonzero(rows.df))
    keyness[rows.df > 0] = seen.df * np.log(counts.df_rates().lift(seen.label, seen.term, seen.df))
    return keyness
