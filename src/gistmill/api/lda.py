"""The sampler behind scikit-learn's interface."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from scipy.sparse import csr_array
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from gistmill.api.estimator import Estimator
from gistmill.arrays import Floats
from gistmill.errors import InputError, SettingsError
from gistmill.methods.topics.inference import mix
from gistmill.methods.topics.rounds import run_chain
from gistmill.methods.topics.settings import TopicSettings

MAX_TOKENS = np.iinfo(np.int32).max
_PARAMETERS = {
    "count": "n_components",
    "alpha": "doc_topic_prior",
    "beta": "topic_word_prior",
    "iterations": "max_iter",
    "tolerance": "tol",
}


@dataclass(eq=False, repr=False)
class GibbsLDA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator):  # type: ignore[misc]
    """Latent Dirichlet allocation of a (documents, terms) count matrix by collapsed Gibbs sampling.

    A drop-in for `LatentDirichletAllocation`. The sampler needs whole tokens, so `fit` rounds a
    positive value to the nearest count of at least 1.

    Parameters
    ----------
    n_components : the number of topics.
    doc_topic_prior : alpha; None learns one for each topic.
    topic_word_prior : beta; None learns it.
    max_iter : the most sweeps over the tokens.
    tol : stop when ten sweeps raise the log-likelihood by less than this share; 0 never stops.
    n_jobs : threads, used from 200,000 tokens. They do not change the result.
    random_state : a seed, for the same result on every run.

    Attributes
    ----------
    components_ : (topics, terms) token counts, averaged over the draws, plus beta.
    doc_topic_prior_ : (topics,) alpha.
    topic_word_prior_ : beta.
    log_likelihood_ : log p(words, topics) per token after the last sweep.
    n_iter_ : the sweeps that were run.

    Examples
    --------
    >>> counts = [[9, 8, 0, 0], [7, 9, 0, 0], [0, 0, 8, 9], [0, 0, 9, 7]]
    >>> GibbsLDA(2, random_state=0).fit_transform(counts).shape
    (4, 2)
    """

    n_components: int = 10
    _: KW_ONLY
    doc_topic_prior: float | None = None
    topic_word_prior: float | None = None
    max_iter: int = 500
    tol: float = 2e-4
    n_jobs: int | None = None
    random_state: int | np.random.RandomState | None = None

    def fit(self, X: Any, y: object = None) -> Self:
        """Learn the topics of (documents, terms) counts."""
        settings = self._settings()
        if settings.count == "auto":
            raise SettingsError(f"n_components={self.n_components!r} cannot work: give a number.")
        counts = _whole(self._counts(X, reset=True))
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        threads = effective_n_jobs(self.n_jobs)
        chain = run_chain(counts, settings.count, settings, seed, threads=threads).chain
        self.components_ = chain.topic_word() + chain.priors.beta
        self.doc_topic_prior_ = chain.priors.alpha
        self.topic_word_prior_ = chain.priors.beta
        self.log_likelihood_ = chain.likelihoods[-1]
        self.n_iter_ = chain.sweeps[-1]
        return self

    def transform(self, X: Any) -> Floats:
        """Return (documents, topics) weights. A row sums to 1 and depends on no other."""
        check_is_fitted(self)
        return self._mix(self._counts(X, reset=False))

    def score(self, X: Any, y: object = None) -> float:
        """Return the log-likelihood of every second token, given the topics of the others.

        Scoring the tokens that chose a document's topics would always favour more topics.
        """
        return self._completion(X)[0]

    def perplexity(self, X: Any) -> float:
        """Return exp(-score per scored token): the lower, the better."""
        score, tokens = self._completion(X)
        return float(np.exp(-score / tokens))

    def _completion(self, X: Any) -> tuple[float, int]:
        check_is_fitted(self)
        counts = _whole(self._counts(X, reset=False))
        scored = counts.copy()
        scored.data = np.diff((counts.data.cumsum() + 1) // 2, prepend=0)
        weights = self._mix(counts - scored)
        documents, terms = scored.tocoo().coords
        pairs = zip(weights.T, self._word_probabilities(), strict=True)
        chances = sum(weight[documents] * topic[terms] for weight, topic in pairs)
        return float(scored.data @ np.log(chances)), int(scored.sum())

    def _settings(self) -> TopicSettings:
        given = {name: getattr(self, parameter) for name, parameter in _PARAMETERS.items()}
        values = {name: "auto" if value is None else value for name, value in given.items()}
        return TopicSettings.checked(values, **_PARAMETERS)

    def _counts(self, X: Any, *, reset: bool) -> csr_array:
        X = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float64)
        check_non_negative(X, type(self).__name__)
        return csr_array(X)

    def _word_probabilities(self) -> Floats:
        probabilities: Floats = self.components_ / self.components_.sum(axis=1, keepdims=True)
        return probabilities

    def _mix(self, counts: csr_array) -> Floats:
        weights = mix(counts, self._word_probabilities(), self.doc_topic_prior_).astype(np.float64)
        normalised: Floats = weights / weights.sum(axis=1, keepdims=True)
        return normalised

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.input_tags.sparse = True
        return tags


def _whole(counts: csr_array) -> csr_array:
    """Return int32 counts in one canonical form, so that dense and sparse input sample alike."""
    counts = counts.copy()
    counts.sum_duplicates()
    counts.eliminate_zeros()
    counts.data = counts.data.round().clip(1)
    if not 0 < counts.sum() <= MAX_TOKENS:
        raise InputError(
            f"X holds {counts.sum():,.0f} tokens. Pass counts that add up to 1 to {MAX_TOKENS:,}."
        )
    return counts.astype(np.int32)
