import random
from types import SimpleNamespace

import pytest

from gistmill.methods.phrases.chains import build_chains
from gistmill.methods.phrases.model import fit_phrase_model
from gistmill.methods.phrases.ranking import rank_phrases
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.topics.fitting import fit_topics
from gistmill.methods.topics.inference import fold_in
from gistmill.methods.topics.settings import TopicSettings
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.analysis import analyse
from gistmill.text.settings import TextSettings

SUBJECTS = [
    "football match, goal, penalty kick, referee, stadium, league table, striker, corner flag",
    "olive oil, garlic, tomato sauce, oven, bread dough, butter, pastry chef, onion soup",
    "space telescope, galaxy, black hole, orbit, comet tail, planet, solar wind, star cluster",
]


def _run(texts, titles=None, text=None, **options):
    text, settings = text or TextSettings(), PhraseSettings(**options)
    corpus = analyse(titles or [""] * len(texts), texts, text)
    vocabulary = Vocabulary.of(corpus)
    topics = fit_topics(corpus, vocabulary, TopicSettings(count=3), 0)
    mixtures = fold_in(topics, corpus)
    model = fit_phrase_model(corpus, vocabulary, text)
    chains = build_chains(corpus, topics, mixtures, settings)
    table = rank_phrases(corpus, chains, topics, mixtures, model, settings)
    rows = table.to_pylist()
    phrases = [[row["phrase"] for row in rows if row["document"] == d] for d in range(len(texts))]
    return SimpleNamespace(
        corpus=corpus,
        topics=topics,
        mixtures=mixtures,
        model=model,
        settings=settings,
        chains=chains,
        table=table,
        rows=rows,
        phrases=phrases,
    )


@pytest.fixture(scope="session")
def run():
    """Take texts through every step, with any phrase settings as keywords."""
    return _run


@pytest.fixture(scope="session")
def subjects():
    return [subject.split(", ") for subject in SUBJECTS]


@pytest.fixture(scope="session")
def articles(subjects):
    """Sixty texts, which take the three subjects in turn."""
    draw = random.Random(0)
    links = ["was near", "is like", "came with", "is behind", "came before"]

    def sentence(nouns):
        one, other = draw.sample(nouns, 2)
        return f"The {one} {draw.choice(links)} the {other}."

    chosen = [draw.sample(subjects[index % 3], 5) for index in range(60)]
    return [" ".join(sentence(nouns) for _ in range(8)) for nouns in chosen]
