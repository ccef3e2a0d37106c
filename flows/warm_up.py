"""Loads the kernels and tables that every run needs, when it is imported."""

import gistmill.flows.stages
import gistmill.flows.worker
import gistmill.tasks.report  # noqa: F401
from gistmill.methods.phrases.chains import build_chains
from gistmill.methods.phrases.model import fit_phrase_model
from gistmill.methods.phrases.ranking import rank_phrases
from gistmill.methods.topics.fitting import fit_topics
from gistmill.methods.topics.inference import fold_in
from gistmill.settings import Settings
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.analysis import analyse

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


warm_up()
