"""Filters: a profile and a threshold for each label, which select the documents that match."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from gistmill.arrays import Bools, Floats, Ints
from gistmill.errors import ExamplesError
from gistmill.methods.classify.auto import KINDS
from gistmill.methods.classify.evaluation import GoldAndPredicted, with_method
from gistmill.methods.classify.examples import (
    Examples,
    check_labels,
    labels_of_copies,
    normalised_hashes,
)
from gistmill.methods.classify.gram_scorer import GramScorer
from gistmill.methods.classify.lsa_svm import fit_in_semantic_space
from gistmill.methods.classify.method import Evidence, Scorer, index_of
from gistmill.methods.classify.profiles import Group, fit_profile, sigmoid
from gistmill.methods.classify.settings import FilterSettings
from gistmill.methods.classify.svm import label_costs
from gistmill.records import Record
from gistmill.spaces.gram_space import fit_gram_space, whole_texts
from gistmill.text.corpus import Corpus
from gistmill.text.sampling import sample_rows

BACKGROUND = 8000  # the most documents of the collection that a filter learns from
_NO_EVIDENCE = -100.0  # a logit below every threshold


@dataclass(frozen=True)
class Selector(Record, name="Selector"):
    scorer: Scorer
    least_logits: Floats  # (profiles,) the thresholds

    def logits(self, corpus: Corpus) -> Floats:
        """Return (documents, profiles) log-odds of relevance."""
        scores = self.scorer.scores(corpus).astype(float)
        return np.where(np.isnan(scores), _NO_EVIDENCE, scores)


@dataclass(frozen=True)
class Filters(Record, name="Filters"):
    labels: list[str]
    selector: Selector
    held_out: GoldAndPredicted

    def metrics(self) -> pa.Table:
        """Return a row for each profile whose held-out examples are both relevant and not."""
        scores = self.held_out.scores()
        return with_method(scores.filter(scores["label"].is_valid()), "filter")


def train_filters(
    examples: Examples,
    background: Corpus,
    settings: FilterSettings,
    seed: int,
    measure: bool = True,
) -> Filters:
    """Learn a profile for each of `settings.labels`.

    `background` is a sample of the collection, which may hold any share of relevant documents. The
    metrics are those of profiles that never saw the held-out examples; the delivered ones see all.
    """
    labels = list(dict.fromkeys(settings.labels))
    check_labels(dict.fromkeys(examples.label_names, 1), labels)
    columns = [examples.label_names.index(label) for label in labels]
    targets, known = (
        labels_of_copies(own[:, columns], examples.digest)
        for own in (examples.targets, examples.known)
    )
    groups = np.select([targets, known], [Group.RELEVANT, Group.IRRELEVANT], Group.BACKGROUND)
    others = background.take(_sample_background(background, examples, seed))

    def learn(mask: Bools) -> Selector:
        rows = np.flatnonzero(mask)
        # A copy in another fold would make its text look easy, and the threshold too high.
        rows = rows[sample_rows(examples.digest[rows])]
        own = np.pad(groups[rows], ((0, len(others)), (0, 0)), constant_values=Group.BACKGROUND)
        for label in np.compress((own == Group.RELEVANT).all(axis=0), labels):
            raise ExamplesError(
                f'There is nothing to tell the examples of "{label}" from. '
                "Add documents that are not among them, or examples of another label."
            )
        fit = _fit_as_in_paper if settings.preset == "paper" else _fit
        return fit(Corpus.concat([examples.corpus.take(rows), others]), own, settings, seed)

    held_out = examples.rows(examples.held_out & measure)
    gold = targets[held_out]
    measurable = gold.any(axis=0) & ~gold.all(axis=0)
    selected = np.zeros_like(gold)
    if measurable.any():
        selector = learn(~examples.held_out)
        selected = selector.logits(examples.corpus.take(held_out)) > selector.least_logits
    compared = GoldAndPredicted(labels, gold & measurable, selected & measurable, [])
    return Filters(labels, learn(np.ones(len(targets), bool)), compared)


def match(filters: Filters, corpus: Corpus) -> pa.Table:
    """Return a row for each document and each profile that selects it."""
    logits = filters.selector.logits(corpus)
    documents, columns = np.nonzero(logits > filters.selector.least_logits)
    scores = sigmoid(logits[documents, columns]).round(6)
    profiles = pa.array(filters.labels, pa.string()).take(columns)
    return pa.table({"document": documents, "profile": profiles, "score": scores})


def explain_match(filters: Filters, document: Corpus, profile: str) -> list[Evidence]:
    """Return the strongest reasons for which a profile selects a corpus of one document."""
    return filters.selector.scorer.explain(document, index_of(profile, filters.labels))


def _sample_background(background: Corpus, examples: Examples, seed: int) -> Ints:
    """Return the rows of a sample of distinct documents that are not examples."""
    hashes = normalised_hashes(background, seed)
    rows = np.flatnonzero(~np.isin(hashes, normalised_hashes(examples.corpus, seed)))
    return rows[sample_rows(hashes[rows], budget=BACKGROUND)]


def _fit(corpus: Corpus, groups: Ints, settings: FilterSettings, seed: int) -> Selector:
    space, vectors = fit_gram_space(whole_texts(corpus), KINDS, groups.shape[1])
    profiles = [fit_profile(vectors, own, settings, seed) for own in groups.T]
    weights = np.column_stack([profile.weights for profile in profiles]).astype(np.float32)
    bias = np.array([profile.bias for profile in profiles], np.float32)
    cuts = np.array([profile.cut for profile in profiles])
    return Selector(GramScorer(space, weights[:, None], bias[None]), np.log(cuts / (1 - cuts)))


def _fit_as_in_paper(corpus: Corpus, groups: Ints, settings: FilterSettings, seed: int) -> Selector:
    """Select where w·d > b. The background stands in only where no example is irrelevant."""
    targets, labelled = groups == Group.RELEVANT, groups != Group.BACKGROUND
    used = labelled | ~(groups == Group.IRRELEVANT).any(axis=0)
    rows = np.flatnonzero(used.any(axis=1))
    costs = label_costs(targets, used, 1.0)
    costs *= np.where(targets, (used & ~targets).sum(axis=0) / targets.sum(axis=0), 1)
    scorer = fit_in_semantic_space(
        corpus.take(rows), targets[rows], costs[rows], settings.dimensions, seed, whiten=True
    )
    return Selector(scorer, np.zeros(groups.shape[1]))
