"""Turning any method's scores into probabilities, and probabilities into labels.

A label's logit is a weighted sum of a few signals plus its own offset. The weights are shared by
all labels and the offsets are shrunk to 0, so a label with three examples borrows from the rest.
"""

from dataclasses import dataclass, replace

import numpy as np

from gistmill.arrays import Bools, Floats
from gistmill.records import Record

_DECIMALS = 6
_OFFSET_PENALTY = 10.0
_LEAST_SLOPE = 0.5  # the order of the scores holds, however unlucky a small validation set is
_PRIOR_F1, _PRIOR_WEIGHT = 0.6, 10.0  # what a label's F1 is taken to be before validation


@dataclass(frozen=True)
class Calibration(Record):
    multilabel: bool
    priors: Floats  # (labels,) each label's share of the examples
    centre: float
    spread: float
    slopes: Floats  # (signals,)
    offsets: Floats  # (labels,)
    thresholds: Floats  # (labels,) the probability that a label needs, if a text can have several

    def probabilities(self, scores: Floats) -> Floats:
        """Return (documents, labels) probabilities: the priors, where a row of scores is NaN."""
        known = has_evidence(scores)
        probabilities = np.tile(self.priors, (len(scores), 1))
        logits = self.logits(self.signals(scores[known]))
        probabilities[known] = np.exp(logits - self.log_normaliser(logits))
        return probabilities.round(_DECIMALS)

    def decide(self, scores: Floats) -> Bools:
        """Return (documents, labels): which labels apply. None does without evidence."""
        probabilities = self.probabilities(scores)
        if self.multilabel:
            chosen = probabilities >= self.thresholds
        else:
            chosen = probabilities.argmax(axis=1)[:, None] == np.arange(len(self.priors))
        return np.asarray(chosen & has_evidence(scores)[:, None])

    def signals(self, scores: Floats) -> list[Floats]:
        standard = (scores.astype(float) - self.centre) / self.spread
        if not self.multilabel:
            return [standard]
        leads = (standard == standard.max(axis=1, keepdims=True)).astype(float)
        rarity = np.broadcast_to(np.log(self.priors), scores.shape)
        return [standard, leads, rarity, np.ones(scores.shape)]

    def logits(self, signals: list[Floats]) -> Floats:
        terms = (slope * signal for slope, signal in zip(self.slopes, signals, strict=True))
        return np.asarray(sum(terms, self.offsets))

    def log_normaliser(self, logits: Floats) -> Floats:
        """Return the log of the denominator of the sigmoid, or with one label of the softmax."""
        if self.multilabel:
            return np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
        top = logits.max(axis=1, keepdims=True)
        return np.asarray(top + np.log(np.exp(logits - top).sum(axis=1, keepdims=True)))

    def widened(self, labels: int) -> "Calibration":
        """Return this calibration with room for new labels, each treated as the rarest old one."""
        extra = 0, labels - len(self.priors)
        priors = np.pad(self.priors, extra, "minimum")
        return replace(
            self,
            priors=priors if self.multilabel else priors / priors.sum(),
            offsets=np.pad(self.offsets, extra),
            thresholds=np.pad(self.thresholds, extra, "minimum"),
        )


def has_evidence(scores: Floats) -> Bools:
    return np.asarray(~np.isnan(scores).any(axis=1))


def calibrate(
    scores: Floats, targets: Bools, priors: Floats, multilabel: bool, threshold: float | None = None
) -> Calibration:
    """Fit a calibration to (documents, labels) scores of examples that the scorer has not seen."""
    known = has_evidence(scores)
    scores, targets = scores[known].astype(float), targets[known]
    labels = len(priors)
    calibration = Calibration(
        multilabel,
        priors,
        centre=float(scores.mean()) if len(scores) else 0.0,
        spread=(float(scores.std()) if len(scores) else 0.0) or 1.0,
        slopes=np.array([1.0, 0.0, 0.0, 0.0] if multilabel else [1.0]),
        offsets=np.zeros(labels),
        thresholds=np.full(labels, threshold or 0.5),
    )
    if len(scores):
        calibration = _maximise_likelihood(calibration, scores, targets)
    if multilabel and threshold is None:
        return replace(calibration, thresholds=_thresholds(calibration.decide(scores), targets))
    return calibration


def _maximise_likelihood(start: Calibration, scores: Floats, targets: Bools) -> Calibration:
    from scipy.optimize import minimize

    signals = start.signals(scores)
    wanted = _smoothed(targets, start.multilabel)
    shared = len(signals)

    def with_parameters(parameters: Floats) -> Calibration:
        return replace(start, slopes=parameters[:shared], offsets=parameters[shared:])

    def loss(parameters: Floats) -> tuple[float, Floats]:
        calibration = with_parameters(parameters)
        logits, offsets = calibration.logits(signals), calibration.offsets
        normaliser = calibration.log_normaliser(logits)
        errors = np.exp(logits - normaliser) - wanted
        penalty = _OFFSET_PENALTY * np.square(offsets).sum() / 2
        by_slope = [(errors * signal).sum() for signal in signals]
        gradient = np.concatenate([by_slope, errors.sum(axis=0) + _OFFSET_PENALTY * offsets])
        return normaliser.sum() - (wanted * logits).sum() + penalty, gradient

    initial = np.concatenate([start.slopes, start.offsets])
    bounds = [(_LEAST_SLOPE, None)] + [(None, None)] * (len(initial) - 1)
    result = minimize(loss, initial, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6)
    return with_parameters(result.x)


def _smoothed(targets: Bools, multilabel: bool) -> Floats:
    """Platt's targets: even flawless validation on n examples leaves a doubt of 1 / (n + 2)."""
    positives = targets.sum()
    doubt = 1 / (positives + 2)
    elsewhere = (
        1 / (targets.size - positives + 2) if multilabel else doubt / max(targets.shape[1] - 1, 1)
    )
    return np.where(targets, 1 - doubt, elsewhere)


def _thresholds(chosen: Bools, targets: Bools) -> Floats:
    """Calibrated scores give the best F1 when cut at half of that F1 (Lipton et al. 2014)."""
    hits, attempts = (chosen & targets).sum(axis=0), chosen.sum(axis=0) + targets.sum(axis=0)
    return np.asarray((2 * hits + _PRIOR_F1 * _PRIOR_WEIGHT) / (attempts + _PRIOR_WEIGHT) / 2)
