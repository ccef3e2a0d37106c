import numpy as np
import pytest
from scipy.sparse import csr_array

from gistmill.methods.topics.fitting import fit_topics
from gistmill.methods.topics.settings import TopicSettings
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.analysis import analyse
from gistmill.text.settings import TextSettings

THEMES = {
    "sport": "football goalkeeper stadium referee league tournament athlete trophy umpire striker",
    "cooking": "recipe oven garlic onion flour sauce kitchen butter soup dough",
    "astronomy": "galaxy telescope planet comet nebula spacecraft quasar meteor pulsar astronomer",
    "law": "lawyer verdict jury statute plaintiff defendant tribunal lawsuit attorney testimony",
    "music": "violin piano melody orchestra guitar symphony trumpet composer flute opera",
}


def corpus_of(texts):
    return analyse([""] * len(texts), texts, TextSettings(language="en"))


@pytest.fixture(name="corpus_of")
def _corpus_of():
    return corpus_of


@pytest.fixture
def themes():
    return {name: words.split() for name, words in THEMES.items()}


@pytest.fixture
def write(themes):
    """Return a function that writes `each` documents on each of the named themes."""

    def write(names, each, length=25, seed=0):
        random = np.random.default_rng(seed)
        return [" ".join(random.choice(themes[n], length)) for n in names for _ in range(each)]

    return write


@pytest.fixture
def fit():
    def fit(texts, seed=0, **settings):
        corpus = corpus_of(texts)
        return fit_topics(corpus, Vocabulary.of(corpus), TopicSettings(**settings), seed)

    return fit


@pytest.fixture
def planted():
    """Return a function that draws (counts, word probabilities) from the LDA model itself."""

    def planted(documents, length, topics=5, terms=300):
        random = np.random.default_rng(0)
        words = random.dirichlet(np.full(terms, 0.05), topics)
        mixtures = random.dirichlet(np.full(topics, 0.2), documents)
        return csr_array(random.multinomial(length, mixtures @ words).astype(np.int32)), words

    return planted
