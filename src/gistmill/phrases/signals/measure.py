"""All the signals of a batch's candidates."""

import numpy as np

from gistmill.arrays import Floats
from gistmill.phrases.candidates import Candidates
from gistmill.phrases.chains import Chains
from gistmill.phrases.model import PhraseModel
from gistmill.phrases.signals import chain, collection, form, frequency, position, topic
from gistmill.topics.inference import Mixtures
from gistmill.topics.model import TopicModel


def measure(
    candidates: Candidates,
    chains: Chains,
    topics: TopicModel,
    mixtures: Mixtures,
    model: PhraseModel,
) -> dict[str, Floats]:
    """Return each signal's (candidates,) float32 values, under the name `group.signal`."""
    groups = {
        "frequency": frequency.signals(candidates),
        "position": position.signals(candidates),
        "form": form.signals(candidates),
        "collection": collection.signals(candidates, model),
        "topic": topic.signals(candidates, topics, mixtures),
        "chain": chain.signals(candidates, chains),
    }
    return {
        f"{group}.{name}": np.asarray(values, np.float32)
        for group, signals in groups.items()
        for name, values in signals
    }
