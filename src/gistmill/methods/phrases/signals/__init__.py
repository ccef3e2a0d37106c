"""The signals of a candidate's topic degree, in the groups that a reader is shown.

A fitted degree knows signals by name. After changing one, run `scripts/fit_degree.py`.
"""

import numpy as np

from gistmill.arrays import Floats
from gistmill.methods.phrases.candidates import Candidates
from gistmill.methods.phrases.chains import Chains
from gistmill.methods.phrases.degree import GENRE, NEWS
from gistmill.methods.phrases.model import PhraseModel
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.phrases.signals.collection import collection_signals, topic_signals
from gistmill.methods.phrases.signals.document import (
    chain_signals,
    frequency_signals,
    position_signals,
)
from gistmill.methods.phrases.signals.form import form_signals
from gistmill.methods.phrases.signals.russian import russian_signals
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
        "frequency": frequency_signals(candidates),
        "position": position_signals(candidates),
        "form": form_signals(candidates, model),
        "collection": collection_signals(candidates, model),
        "topic": topic_signals(candidates, topics, mixtures, settings.leading_topics),
        "chain": chain_signals(candidates, chains),
    }
    measured = {
        f"{group}.{name}": np.asarray(values, np.float32)
        for group, signals in groups.items()
        for name, values in signals
    }
    if for_news or (measured[GENRE] == NEWS).any():
        measured |= {name: np.asarray(own, np.float32) for name, own in russian_signals(candidates)}
    return measured
