"""All the signals of a batch's candidates."""

import numpy as np

from gistmill.arrays import Floats
from gistmill.methods.phrases.candidates import Candidates
from gistmill.methods.phrases.chains import Chains
from gistmill.methods.phrases.degree import GENRE, NEWS
from gistmill.methods.phrases.model import PhraseModel
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.phrases.signals import (
    chain,
    collection,
    form,
    frequency,
    position,
    russian,
    topic,
)
from gistmill.methods.topics.inference import Mixtures
from gistmill.methods.topics.model import TopicModel


def measure(
    candidates: Candidates,
    chains: Chains,
    topics: TopicModel,
    mixtures: Mixtures,
    model: PhraseModel,
    settings: PhraseSettings,
    for_news: bool = False,
) -> dict[str, Floats]:
    """Return each signal's (candidates,) float32 values, under the name `group.signal`.

    Those of the trees for Russian news come last, if there is any such news or `for_news` is set.
    """
    groups = {
        "frequency": frequency.signals(candidates),
        "position": position.signals(candidates),
        "form": form.signals(candidates, model),
        "collection": collection.signals(candidates, model),
        "topic": topic.signals(candidates, topics, mixtures, settings.leading_topics),
        "chain": chain.signals(candidates, chains),
    }
    measured = {
        f"{group}.{name}": np.asarray(values, np.float32)
        for group, signals in groups.items()
        for name, values in signals
    }
    if for_news or (measured[GENRE] == NEWS).any():
        measured |= {name: np.asarray(own, np.float32) for name, own in russian.signals(candidates)}
    return measured
