"""The classifiers and the filter as scikit-learn estimators over raw texts."""

import warnings
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from gistmill.api.estimator import TextEstimator, Words
from gistmill.api.inputs import Texts, read_labels, read_texts
from gistmill.arrays import Bools, Floats
from gistmill.errors import ExamplesError, SettingsError
from gistmill.methods.classify.catalogue import METHODS
from gistmill.methods.classify.classifier import Classifier, explain
from gistmill.methods.classify.filters import Filters, explain_match
from gistmill.methods.classify.knn import KnnScorer
from gistmill.methods.classify.method import Evidence, index_of
from gistmill.methods.classify.profiles import sigmoid
from gistmill.methods.classify.settings import ClassifySettings, FilterSettings
from gistmill.methods.classify.training import best
from gistmill.runs.ledger.labels import respellings
from gistmill.spaces.settings import FeatureSettings
from gistmill.text.settings import TextSettings

_SEVERAL = (
    "Over 5% of the texts are given under several labels, so `predict` will return lists. "
    "For one label a text, drop the repeated texts."
)


@dataclass(eq=False, repr=False)
class TextClassifier(ClassifierMixin, TextEstimator):  # type: ignore[misc]
    """Gives each text one label, or all that apply, with calibrated probabilities.

    `method` is `auto`, `knn`, `ngram`, `signature`, `lsa-svm`, `ehfs-lstm`, or `all` to use the
    best. The other parameters are the fields of `ClassifySettings`; `features` steers the word
    vectors of `signature` and `ehfs-lstm`. A text that gives no evidence gets the commonest label,
    or with `abstain` None.

    >>> texts = ["Rates rose.", "Banks cut rates.", "A late goal.", "The goal won the match."]
    >>> classifier = TextClassifier().fit(texts, ["money", "money", "sport", "sport"])
    >>> classifier.predict(["What a goal!"]).tolist()
    ['sport']
    """

    method: str = "auto"
    _: KW_ONLY
    threshold: float | None = None
    abstain: bool = False
    cost: float = 1.0
    neighbours: int = 30
    weighting: Literal["log-tfidf", "tfidf", "tf"] = "log-tfidf"
    ngram_range: tuple[int, int] = (2, 4)
    dimensions: int = 300
    features: FeatureSettings | None = None
    keep: Words = ()

    def fit(self, texts: Texts, labels: Any) -> Self:
        """Learn from a label for each text, a list of labels for each, or a matrix of 0 and 1.

        A text whose label is missing is skipped. An empty list means that no label applies.
        """
        settings, read = self._section(ClassifySettings), read_texts(texts)
        given, features = read_labels(labels, len(read[1])), self.features or FeatureSettings()
        tokenised = _needs_tokens(self._text_settings(), *settings.methods)
        memory, corpora = self._corpora(
            read, given.lists(), tokenised, classify=settings, features=features
        )
        trainer = self._trainer(memory, corpora)
        self.classifier_ = best(
            memory.record(trainer.train_classifier(method), Classifier)
            for method in settings.methods
        )
        self.text_, self.classes_ = corpora.settings.text, given.classes
        column = {name: index for index, name in enumerate(given.names)}
        self.columns_ = np.array([column[name] for name in self.classifier_.labels])  # in classes_
        several = self.classifier_.calibration.multilabel
        self.form_ = "lists" if given.form == "single" and several else given.form
        if self.form_ != given.form and not self.threshold:
            warnings.warn(_SEVERAL, stacklevel=2)
        return self

    def add_examples(self, texts: Texts, labels: Any) -> Self:
        """Give a fitted `knn` more examples, of old labels or new, with no retraining."""
        check_is_fitted(self)
        classifier, scorer = self.classifier_, self.classifier_.scorer
        if not isinstance(scorer, KnnScorer):
            raise SettingsError('Only method="knn" takes new examples as it is. Call fit again.')
        corpus = self._corpus(texts)
        new = read_labels(labels, len(corpus), self.classes_)
        old = self.classes_[self.columns_].tolist()
        every = list(dict.fromkeys(old + new.classes.tolist()))
        rows = np.flatnonzero(new.given)
        targets = np.zeros((len(rows), len(every)), bool)
        targets[:, [every.index(label) for label in new.classes.tolist()]] = new.marks[rows]
        first = max(map(int, scorer.names)) + 1
        self.classifier_ = replace(
            classifier,
            labels=list(map(str, every)),
            scorer=scorer.extended(corpus.take(rows), list(map(str, first + rows)), targets),
            calibration=classifier.calibration.widened(len(every)),
        )
        self.classes_ = np.array(sorted({*self.classes_.tolist(), *every}))
        self.columns_ = np.searchsorted(self.classes_, every)
        return self

    def predict(self, texts: Texts) -> Any:
        """Return labels in the form that `fit` was given; as lists if a text can have several.

        It can with a `threshold`, or if many texts were given twice, under different labels.
        """
        chosen, probabilities = self._decide(texts)
        if self.form_ == "matrix":
            return chosen.astype(int)
        if self.form_ == "lists":
            return [self.classes_[own].tolist() for own in chosen]
        labels = self.classes_[probabilities.argmax(axis=1)]
        return np.where(chosen.any(axis=1), labels, np.array(None)) if self.abstain else labels

    def predict_proba(self, texts: Texts) -> Floats:
        """Return (texts, classes) probabilities, in the order of `classes_`."""
        return self._decide(texts)[1]

    def score(self, texts: Texts, labels: Any, sample_weight: Floats | None = None) -> float:
        """Return the share of texts whose labels are exactly right."""
        predicted = self.predict(texts)
        gold, own = (read_labels(y, len(predicted), self.classes_) for y in (labels, predicted))
        pairs = zip(gold.marks, own.marks, strict=True)
        right = [set(gold.classes[wanted]) == set(own.classes[found]) for wanted, found in pairs]
        return float(np.average(right, weights=sample_weight))

    def explain(self, text: str, label: object = None) -> list[Evidence]:
        """Return the terms, example rows or clusters behind a label, by default the likeliest."""
        likeliest = self.predict_proba([text])[0, self.columns_].argmax()
        names = list(map(str, self.classes_[self.columns_]))
        name = respellings([str(label)], names).get(str(label), str(label))
        column = likeliest if label is None else index_of(name, names)
        return explain(self.classifier_, self._corpus([text]), self.classifier_.labels[column])

    def _decide(self, texts: Texts) -> tuple[Bools, Floats]:
        check_is_fitted(self)
        classifier = self.classifier_
        scores = classifier.scorer.scores(
            self._corpus(texts, _needs_tokens(self._reading(), classifier.method))
        )
        chosen, probabilities = np.zeros((2, len(scores), len(self.classes_)))
        chosen[:, self.columns_], probabilities[:, self.columns_] = classifier.calibration.decide(
            scores
        )
        return chosen > 0, probabilities


@dataclass(eq=False, repr=False)
class TextFilter(ClassifierMixin, TextEstimator):  # type: ignore[misc]
    """Selects the texts that are like the relevant examples.

    It aims at the best F1, or at a target `precision` or `recall`. `preset="paper"` is an SVM in a
    semantic space of this many `dimensions`.

    >>> texts = ["A late goal.", "The goal won the match.", "Rates rose.", "Banks cut rates."]
    >>> TextFilter().fit(texts, [True, True, False, False]).predict(["What a goal!"]).tolist()
    [True]
    """

    _: KW_ONLY
    precision: float | None = None
    recall: float | None = None
    preset: Literal["default", "paper"] = "default"
    dimensions: int = 300
    keep: Words = ()

    def fit(self, texts: Texts, relevant: Any) -> Self:
        """Learn from True for relevant texts, False for irrelevant ones, and None for the rest.

        The rest are the background: a sample of the stream, which may hold relevant texts too.
        """
        settings, read = self._section(FilterSettings, labels=["relevant"]), read_texts(texts)
        given = read_labels(relevant, len(read[1]))
        classes = given.classes.tolist()
        if given.form != "single" or True not in classes or not set(classes) <= {False, True}:
            raise ExamplesError(
                "Mark at least one text as relevant with True, and each other with False or None."
            )
        names = [own and ["relevant"] * (own[0] == given.names[-1]) for own in given.lists()]
        tokenised = _needs_tokens(self._text_settings(), self._method)
        memory, corpora = self._corpora(read, names, tokenised, filter=settings)
        filters = self._trainer(memory, corpora).train_filters()
        assert filters
        self.filters_, self.text_ = memory.record(filters, Filters), corpora.settings.text
        self.classes_ = np.array([0, 1], given.classes.dtype)
        return self

    def decision_function(self, texts: Texts) -> Floats:
        """Return how far each text's log-odds are above the threshold."""
        return self._logits(texts) - float(self.filters_.selector.least_logits[0])

    def predict(self, texts: Texts) -> NDArray[Any]:
        selected = self.decision_function(texts) > 0
        return selected.astype(self.classes_.dtype)

    def predict_proba(self, texts: Texts) -> Floats:
        """Return (texts, 2) probabilities of being irrelevant and relevant."""
        return sigmoid(self._logits(texts)[:, None] * [-1, 1])

    def explain(self, text: str) -> list[Evidence]:
        """Return the terms that speak most for selecting a text."""
        check_is_fitted(self)
        return explain_match(self.filters_, self._corpus([text]), "relevant")

    def _logits(self, texts: Texts) -> Floats:
        check_is_fitted(self)
        corpus = self._corpus(texts, _needs_tokens(self._reading(), self._method))
        return self.filters_.selector.logits(corpus)[:, 0]

    @property
    def _method(self) -> str:
        """The classifier that reads texts as this filter does."""
        return "lsa-svm" if self.preset == "paper" else "auto"


def _needs_tokens(text: TextSettings, *methods: str) -> bool:
    """A method that reads characters needs words only to apply the user's lists."""
    reads_terms = any(METHODS[method].needs != "characters" for method in methods)
    return reads_terms or bool(text.stop_words or text.synonyms)
