"""Training any method: validate in folds, calibrate, measure on held-out examples, deliver."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from gistmill.arrays import Bools, Floats, Ints
from gistmill.methods.classify.calibration import blend_shares, calibrate, has_evidence
from gistmill.methods.classify.catalogue import METHODS
from gistmill.methods.classify.classifier import FITS, Classifier
from gistmill.methods.classify.evaluation import GoldAndPredicted, averaged_f1
from gistmill.methods.classify.examples import FOLDS, Examples
from gistmill.methods.classify.method import Scorer, TrainingSet
from gistmill.methods.classify.settings import ClassifySettings
from gistmill.methods.features.selection import Selection
from gistmill.spaces.gram_space import untokenised, whole_texts
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.signatures import SignatureSpace

_ENOUGH_VALIDATED = 1600  # examples, after which no further fold is run
_MOST_VALIDATED = 5000  # examples of one fold


def train(
    method: str,
    examples: Examples,
    settings: ClassifySettings,
    features: FeatureSettings,
    seed: int,
    space: SignatureSpace | None = None,
    selection: Selection | None = None,
    measure: bool = True,
) -> Classifier:
    """Train, calibrate and measure one method. Without `measure` it is the same, with no metrics.

    The metrics are those of a model and a calibration that never saw the held-out examples. The
    delivered model then learns from every example.
    """
    traits = METHODS[method]
    languages = examples.corpus.languages
    if traits.needs == "characters":
        texts = whole_texts(examples.corpus)  # once, and not again in every fold
        examples = replace(examples, corpus=untokenised([""] * len(texts), texts))
    usable = np.asarray(examples.known.any(axis=1) if traits.partial else examples.complete)
    training = usable & ~examples.held_out
    multilabel = examples.multilabel or settings.threshold is not None

    def learn(mask: Bools) -> Scorer:
        rows = examples.rows(mask)
        training_set = TrainingSet(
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
        return FITS[method](training_set)

    last, validated, opinions = _validate(learn, examples, training, 1 if traits.slow else FOLDS)
    has_held_out = examples.held_out.any()

    @cache
    def blind() -> Scorer:
        """Return a model that has not seen the held-out examples."""
        return last if last and traits.slow and has_held_out else learn(training)

    rows = validated
    if not has_evidence(opinions[0]).any():
        # With an example or two of each label, there are only the training scores to go by.
        rows = examples.training_rows
        opinions = blind().opinions(examples.corpus.take(rows))
    targets = examples.targets[rows]
    priors = np.maximum(examples.targets[training].sum(axis=0), 1) / len(examples.training_rows)
    shares = blend_shares(opinions, targets, priors, multilabel)
    scores = np.einsum("odl,o->dl", opinions, shares)
    calibration = calibrate(scores, targets, priors, multilabel, settings.threshold)
    validation = sum(averaged_f1(targets, calibration.decide(scores)[0])) / 2

    scorer = (learn(usable) if has_held_out else blind()).blended(shares)
    held_out = examples.rows(examples.held_out & measure)
    tested = blind().blended(shares) if len(held_out) else scorer
    predicted, _ = calibration.decide(tested.scores(examples.corpus.take(held_out)))
    return Classifier(
        method=method,
        labels=examples.label_names,
        scorer=scorer,
        calibration=calibration,
        validation=round(validation, 6) if rows is validated else 0.0,
        held_out=GoldAndPredicted(
            examples.label_names,
            examples.targets[held_out],
            predicted,
            [languages[row] for row in held_out],
        ),
        languages=dict(sorted(Counter(languages).items())),
    )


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
