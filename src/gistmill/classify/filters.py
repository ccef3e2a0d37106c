"""Profiles that select the relevant documents of a stream."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from gistmill.classify.evaluation import SCORES
from gistmill.classify.examples import Examples
from gistmill.classify.lsa_svm import fit_profiles
from gistmill.classify.method import Evidence, Scorer
from gistmill.classify.settings import FilterSettings
from gistmill.classify.svm import label_costs
from gistmill.records import Record
from gistmill.text.corpus import Corpus

BACKGROUND = 8000


@dataclass(frozen=True)
class Filters(Record):
    labels: list[str]
    scorer: Scorer

    def metrics(self) -> pa.Table:
        return SCORES.empty_table().add_column(0, "method", pa.array([], pa.string()))


def train_filters(
    examples: Examples, background: Corpus, settings: FilterSettings, seed: int
) -> Filters:
    columns = [examples.label_names.index(label) for label in settings.labels]
    targets = np.pad(examples.targets[:, columns], ((0, len(background)), (0, 0)))
    corpus = Corpus.concat([examples.corpus, background])
    costs = label_costs(targets, None, 1.0) * np.where(targets, 10, 1)
    return Filters(list(settings.labels), fit_profiles(corpus, targets, costs, 300, seed))


def match(filters: Filters, corpus: Corpus) -> pa.Table:
    scores = filters.scorer.scores(corpus)
    documents, columns = np.nonzero(scores >= 0)
    profiles = pa.array(filters.labels, pa.string()).take(columns)
    score = 1 / (1 + np.exp(-scores[documents, columns].astype(float)))
    return pa.table({"document": documents, "profile": profiles, "score": score})


def explain_match(filters: Filters, document: Corpus, profile: str) -> list[Evidence]:
    return filters.scorer.explain(document, filters.labels.index(profile))
