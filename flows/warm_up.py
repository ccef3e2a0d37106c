"""Loads the kernels and tables that every run needs, before the local workers are forked."""

import gistmill.flows.stages
import gistmill.flows.worker
import gistmill.tasks.report  # noqa: F401
from gistmill.phrases.chains import build_chains
from gistmill.phrases.model import fit_phrase_model
from gistmill.phrases.ranking import rank_phrases
from gistmill.settings import Settings
from gistmill.text.analysis import analyse
from gistmill.text.vocabulary import Vocabulary
from gistmill.topics.fitting import fit_topics
from gistmill.topics.inference import fold_in

_TEXTS = ["The mill grinds the grain. The grain of the mill is flour.", "The baker buys the flour."]


def warm_up() -> None:
    settings = Settings()
    corpus = analyse([""] * len(_TEXTS), _TEXTS, settings.text)
    vocabulary = Vocabulary.of(corpus)
    topics = fit_topics(corpus, vocabulary, settings.topics.fitting, seed=0)
    mixtures = fold_in(topics, corpus)
    model = fit_phrase_model(corpus, vocabulary, settings.text)
    chains = build_chains(corpus, topics, mixtures, settings.phrases)
    rank_phrases(corpus, chains, topics, mixtures, model, settings.phrases)
