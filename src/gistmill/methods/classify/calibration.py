"""Turning any method's scores into probabilities, and probabilities into labels.

A label's logit is a weighted sum of a few signals plus its own offset. The weights are shared by
all labels and the offsets are shrunk to 0, so a label with three examples borrows from the rest.
"""

from dataclasses import dataclass, replace

import numpy as np

from gistmill.arrays import Bools, Floats
from gistmill.records import Record

_DECIMALS = 6
_CONTEXT_PENALTY, _OFFSET_PENALTY = 0.1, 10.0
_LEAST_SLOPE = 0.5  # the order of the scores holds, however unlucky a small validation set is
_PRIOR_F1, _PRIOR_WEIGHT = 0.6, 10.0  # what a label's F1 is taken to be before validation
_PRIOR_DOCUMENTS = 100  # how many validated documents the default shares of a blend are worth


@dataclass(frozen=True)
class Calibration(Record, name="Calibration"):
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
        standard = (scores[known] - self.centre) / self.spread
        signals = [standard, *_context(standard, self.priors, self.multilabel)]
        logits = _logits(signals, self.slopes, self.offsets)
        probabilities[known] = np.exp(logits - _log_normaliser(logits, self.multilabel))
        return probabilities.round(_DECIMALS)

    def decide(self, scores: Floats) -> tuple[Bools, Floats]:
        """Return which labels apply, and the probabilities. None applies without evidence."""
        probabilities = self.probabilities(scores)
        if self.multilabel:
            chosen = probabilities >= self.thresholds
        else:
            chosen = probabilities.argmax(axis=1)[:, None] == np.arange(len(self.priors))
        return chosen & has_evidence(scores)[:, None], probabilities

    def widened(self, labels: int) -> Calibration:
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


def blend_shares(opinions: Floats, targets: Bools, priors: Floats, multilabel: bool) -> Floats:
    """Return the likeliest multiples of (opinions, documents, labels) out-of-fold scores.

    With few documents to go by, the first opinion counts twice as much as the second.
    """
    known = has_evidence(opinions[0])
    if len(opinions) == 1 or not known.any():
        return np.ones(len(opinions))
    spreads = opinions[:, known].std(axis=(1, 2)) + 1e-9
    standard = list(opinions[:, known] / spreads[:, None, None])
    context = _context(standard[0], priors, multilabel)
    slopes, _ = _maximise_likelihood(standard, context, targets[known], multilabel, 0.01)
    learned, default = slopes[: len(opinions)], 1 / np.arange(1, len(opinions) + 1)
    shares = known.sum() * learned / learned.sum() + _PRIOR_DOCUMENTS * default / default.sum()
    return np.asarray(shares / shares.sum() / spreads)


def calibrate(
    scores: Floats, targets: Bools, priors: Floats, multilabel: bool, threshold: float | None = None
) -> Calibration:
    """Fit a calibration to (documents, labels) scores of examples that the scorer has not seen."""
    known = has_evidence(scores)
    scores, targets = scores[known].astype(float), targets[known]
    centre, spread = (scores.mean(), scores.std() or 1.0) if len(scores) else (0.0, 1.0)
    standard = (scores - centre) / spread
    context = _context(standard, priors, multilabel)
    slopes, offsets = _maximise_likelihood([standard], context, targets, multilabel, _LEAST_SLOPE)
    thresholds = np.full(len(priors), threshold or 0.5)
    calibration = Calibration(
        multilabel, priors, float(centre), float(spread), slopes, offsets, thresholds
    )
    if multilabel and threshold is None:
        return replace(calibration, thresholds=_thresholds(calibration.decide(scores)[0], targets))
    return calibration


def _context(scores: Floats, priors: Floats, multilabel: bool) -> list[Floats]:
    """Return the signals beside a label's own score."""
    rarity = np.broadcast_to(np.log(priors), scores.shape)
    if not multilabel:
        return [rarity]
    return [rarity, scores - scores.max(axis=1, keepdims=True), np.ones(scores.shape)]


def _logits(signals: list[Floats], slopes: Floats, offsets: Floats) -> Floats:
    terms = (slope * signal for slope, signal in zip(slopes, signals, strict=True))
    return np.asarray(sum(terms, offsets))


def _log_normaliser(logits: Floats, multilabel: bool) -> Floats:
    """Return the log of the denominator of the sigmoid, or with one label of the softmax."""
    if multilabel:
        return np.asarray(np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits))))
    top = logits.max(axis=1, keepdims=True)
    return np.asarray(top + np.log(np.exp(logits - top).sum(axis=1, keepdims=True)))


def _maximise_likelihood(
    scores: list[Floats], context: list[Floats], targets: Bools, multilabel: bool, least: float
) -> tuple[Floats, Floats]:
    """Return the signals' slopes, at least `least` for the scores, and the labels' offsets."""
    from scipy.optimize import minimize

    signals, wanted = scores + context, _smoothed(targets, multilabel)
    shared = len(signals)
    penalties = np.repeat(
        [0, _CONTEXT_PENALTY, _OFFSET_PENALTY], [len(scores), len(context), targets.shape[1]]
    )

    def loss(parameters: Floats) -> tuple[float, Floats]:
        logits = _logits(signals, parameters[:shared], parameters[shared:])
        normaliser = _log_normaliser(logits, multilabel)
        errors = np.exp(logits - normaliser) - wanted
        gradient = np.concatenate([[(errors * one).sum() for one in signals], errors.sum(axis=0)])
        penalty = (penalties * parameters**2).sum() / 2
        value = normaliser.sum() - (wanted * logits).sum() + penalty
        return value, gradient + penalties * parameters

    initial = (penalties == 0).astype(float)
    bounds = [(least if is_score else None, None) for is_score in initial]
    best = minimize(loss, initial, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6).x
    return best[:shared], best[shared:]


def _smoothed(targets: Bools, multilabel: bool) -> Floats:
    """Platt's targets: even flawless validation on n examples leaves a doubt of 1 / (n + 2)."""
    positives = targets.sum()
    doubt = 1 / (positives + 2)
    if multilabel:
        elsewhere = 1 / (targets.size - positives + 2)
    else:
        elsewhere = doubt / max(targets.shape[1] - 1, 1)
    return np.asarray(np.where(targets, 1 - doubt, elsewhere))


def _thresholds(chosen: Bools, targets: Bools) -> Floats:
    """Calibrated scores give the best F1 when cut at half of that F1 (Lipton et al. 2014)."""
    hits, attempts = (chosen & targets).sum(axis=0), chosen.sum(axis=0) + targets.sum(axis=0)
    return np.asarray((2 * hits + _PRIOR_F1 * _PRIOR_WEIGHT) / (attempts + _PRIOR_WEIGHT) / 2)
