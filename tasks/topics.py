"""Gives topics their ids, phrases and names."""

import pyarrow as pa

from gistmill.phrases.model import PhraseModel
from gistmill.phrases.naming import topic_names, topic_phrases
from gistmill.storage.manifest import NumberedTopics
from gistmill.storage.objects import Model, Ref, damaged_paths
from gistmill.storage.schemas import TOPICS
from gistmill.tasks.phrases import Ranker
from gistmill.tasks.step import Workspace
from gistmill.text.corpus import Corpus
from gistmill.topics.identity import stable_ids
from gistmill.topics.inference import fold_in
from gistmill.topics.model import TopicModel


class Numbering(Model):
    ids: list[int]
    next_id: int


def topic_ids(
    work: Workspace, topics: Ref, previous: NumberedTopics | None, next_id: int
) -> Numbering:
    """A topic that the previous model had too keeps its id."""
    if previous and (previous.model.size, previous.model.checksum) == (
        topics.size,
        topics.checksum,
    ):
        return Numbering(ids=previous.ids, next_id=next_id)
    is_whole = previous and not damaged_paths(work.store, previous)
    before = work.record(previous.model, TopicModel) if previous and is_whole else None
    ids = stable_ids(
        work.record(topics, TopicModel), before, previous.ids if previous else [], next_id
    )
    return Numbering(ids=ids, next_id=max([next_id, *(own + 1 for own in ids)]))


def describe_topics(work: Workspace, sample: Ref, ranker: Ranker) -> Ref:
    """Return a table with a row for each topic, in the model's order."""
    corpus, topics = work.record(sample, Corpus), work.record(ranker.topics, TopicModel)
    model = work.record(ranker.model, PhraseModel)
    phrases = topic_phrases(corpus, topics, fold_in(topics, corpus), model, ranker.settings)
    columns = {
        "name": topic_names(topics, phrases),
        "words": topics.top_words(),
        "phrases": phrases,
        "coherence": topics.coherence,
    }
    return work.save(pa.table(columns))


def publish_topics(
    work: Workspace,
    descriptions: Ref,
    ids: list[int],
    weights: dict[int, float],
    names: dict[int, str],
) -> Ref:
    """Return the `topics` table, with each topic's share of the collection as it is now."""
    total = sum(weights.values()) or 1
    rows = [
        row
        | {"topic": own, "name": names.get(own, row["name"]), "share": weights.get(own, 0) / total}
        for own, row in zip(ids, work.table(descriptions).to_pylist(), strict=True)
    ]
    return work.save(pa.Table.from_pylist(rows, TOPICS).sort_by("topic"))
