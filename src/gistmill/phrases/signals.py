"""The signals of a candidate's topic degree, in groups that a reader can follow."""

import numpy as np

from gistmill.arrays import Floats
from gistmill.phrases.candidates import Candidates
from gistmill.phrases.chains import Chains
from gistmill.phrases.collection_signals import chain_signals, collection_signals, topic_signals
from gistmill.phrases.degree import GROUPS
from gistmill.phrases.document_signals import form_signals, frequency_signals, position_signals
from gistmill.phrases.model import PhraseModel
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
    groups = (
        frequency_signals(candidates),
        position_signals(candidates),
        form_signals(candidates),
        collection_signals(candidates, model),
        topic_signals(candidates, topics, mixtures),
        chain_signals(candidates, chains),
    )
    return {
        f"{group}.{name}": np.asarray(values, np.float32)
        for group, signals in zip(GROUPS, groups, strict=True)
        for name, values in signals
    }
