"""Training any method: validate in folds, calibrate, measure on held-out examples, deliver."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from gistmill.arrays import Bools, Floats, Ints
from gistmill.classify.calibration import blend_shares, calibrate, has_evidence
from gistmill.classify.catalogue import METHODS
from gistmill.classify.classifier import Classifier
from gistmill.classify.evaluation import Outcomes, averaged_f1
from gistmill.classify.examples import FOLDS, Examples
from gistmill.classify.gram_space import untokenised
from gistmill.classify.method import Lesson, Scorer
from gistmill.classify.registry import FITS
from gistmill.classify.settings import ClassifySettings
from gistmill.features.pretrained import word_vectors
from gistmill.features.selection import Selection, select_features
from gistmill.features.settings import FeatureSettings
from gistmill.features.signatures import SignatureSpace, fit_space

_ENOUGH_VALIDATED = 2000  # examples, after which no further fold is run
_MOST_VALIDATED = 5000  # examples of one fold


def train(
    method: str,
    examples: Examples,
    settings: ClassifySettings,
    features: FeatureSettings,
    seed: int,
    space: SignatureSpace | None = None,
    selection: Selection | None = None,
) -> Classifier:
    """Train, calibrate and measure one method.

    The metrics are those of a model and a calibration that never saw the held-out examples. The
    delivered model then learns from every example.
    """
    traits = METHODS[method]
    languages = examples.corpus.languages
    if traits.needs == "characters":
        examples = replace(
            examples, corpus=untokenised(examples.corpus.titles, examples.corpus.texts)
        )
    usable = np.asarray(examples.known.any(axis=1) if traits.partial else examples.complete)
    training = usable & ~examples.held_out
    multilabel = examples.multilabel or settings.threshold is not None

    def learn(mask: Bools) -> Scorer:
        rows = examples.rows(mask)
        lesson = Lesson(
            corpus=examples.corpus.take(rows),
            names=[examples.names[row] for row in rows],
            targets=examples.targets[rows],
            multilabel=multilabel,
            settings=settings,
            features=features,
            seed=seed,
            space=space,
            selection=selection,
            known=examples.known[rows] if traits.partial else None,
        )
        return FITS[method](lesson)

    scorer, validated, opinions = _validate(learn, examples, training, 1 if traits.dear else FOLDS)
    held_out = examples.rows(examples.held_out)
    if scorer is None or not (traits.dear and len(held_out)):
        scorer = learn(training)
    rows = validated
    if not has_evidence(opinions[0]).any():
        # With an example or two of each label, there are only the training scores to go by.
        rows = examples.training_rows
        opinions = scorer.opinions(examples.corpus.take(rows))
    targets = examples.targets[rows]
    priors = np.maximum(examples.targets[training].sum(axis=0), 1) / len(examples.training_rows)
    shares = blend_shares(opinions, targets, priors, multilabel)
    scores = np.einsum("odl,o->dl", opinions, shares)
    calibration = calibrate(scores, targets, priors, multilabel, settings.threshold)
    validation = sum(averaged_f1(targets, calibration.decide(scores)[0])) / 2

    scorer = scorer.blended(shares)
    predicted, _ = calibration.decide(scorer.scores(examples.corpus.take(held_out)))
    if len(held_out):
        scorer = learn(usable).blended(shares)
    return Classifier(
        method=method,
        labels=examples.label_names,
        scorer=scorer,
        calibration=calibration,
        validation=round(validation, 6) if rows is validated else 0.0,
        held_out=Outcomes(
            examples.label_names,
            examples.targets[held_out],
            predicted,
            [languages[row] for row in held_out],
        ),
        languages=dict(sorted(Counter(languages).items())),
    )


def train_alone(
    method: str,
    examples: Examples,
    settings: ClassifySettings,
    features: FeatureSettings,
    seed: int,
) -> Classifier:
    """Train a method, after the word vectors and features that it needs, on the examples alone."""
    needs, corpus, rows = METHODS[method].needs, examples.corpus, examples.training_rows
    budget, space, selection = features.embedding.budget, None, None
    if needs == "space":
        space = fit_space(word_vectors(corpus, "word2vec", features, seed, budget), features, seed)
    if needs == "selection":
        vectors = word_vectors(corpus, "fasttext", features, seed, budget)
        labelled = corpus.take(rows), examples.targets[rows], examples.label_names
        selection = select_features(*labelled, vectors, features)
    return train(method, examples, settings, features, seed, space, selection)


def best(classifiers: Iterable[Classifier]) -> Classifier:
    """Return the best in validation; of equals, the one that comes first in the catalogue."""
    order = list(METHODS)
    return min(classifiers, key=lambda one: (-one.validation, order.index(one.method)))


def _validate(
    learn: Callable[[Bools], Scorer], examples: Examples, training: Bools, folds: int
) -> tuple[Scorer | None, Ints, Floats]:
    """Return the last fold's scorer, the validated rows and their out-of-fold opinions."""
    scorer, rows, opinions = None, np.empty(0, np.int64), []
    for fold in range(folds):
        own = examples.rows(examples.fold == fold)[:_MOST_VALIDATED]
        if len(own) and len(rows) < _ENOUGH_VALIDATED:
            scorer = learn(training & (examples.fold != fold))
            rows = np.concatenate([rows, own])
            opinions.append(scorer.opinions(examples.corpus.take(own)))
    return scorer, rows, np.concatenate(opinions or [np.empty((1, 0, 0))], axis=1)
