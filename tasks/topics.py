"""Fits the topic model, gives its topics ids and names, and folds partitions into it."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from gistmill.methods.phrases.degree import TopicDegree
from gistmill.methods.phrases.model import PhraseModel
from gistmill.methods.phrases.naming import topic_names, topic_phrases
from gistmill.methods.topics import inference
from gistmill.methods.topics.fitting import fit_topics
from gistmill.methods.topics.identity import stable_ids
from gistmill.methods.topics.model import TopicModel
from gistmill.methods.topics.rounds import Checkpoint
from gistmill.methods.topics.settings import TopicSettings
from gistmill.records import from_parquet, to_parquet
from gistmill.runs.step import Workspace
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.storage.manifest import NumberedTopics
from gistmill.storage.objects import Ref, Value, damaged_paths
from gistmill.storage.schemas import TOPICS
from gistmill.storage.store import Store
from gistmill.tasks.analysis import Analysed
from gistmill.tasks.phrases import Ranker
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings

_MISREAD = 0.005  # of the tokens: a word by itself can be read otherwise than in a sentence


@dataclass(frozen=True)
class StoredCheckpoints:
    store: Store
    name: str

    def load(self) -> Checkpoint | None:
        try:
            return from_parquet(self.store.read(self.name), Checkpoint)
        except FileNotFoundError, ValueError:  # a truncated file is no Parquet
            return None

    def save(self, checkpoint: Checkpoint) -> None:
        self.store.write(self.name, bytes(to_parquet(checkpoint)))


def lda(work: Workspace, sample: Ref, vocabulary: Ref, settings: TopicSettings, seed: int) -> Ref:
    corpus, terms = work.record(sample, Corpus), work.record(vocabulary, Vocabulary)
    if not work.is_durable:
        return work.save(fit_topics(corpus, terms, settings, seed))
    checkpoints = StoredCheckpoints(work.store, f"{work.key}-checkpoint.parquet")
    model = fit_topics(corpus, terms, settings, seed, pool=work.pool, checkpoint=checkpoints)
    saved = work.save(model)
    work.store.delete([checkpoints.name])
    return saved


def still_fits(work: Workspace, topics: Ref, vocabulary: Ref, settings: TextSettings) -> bool:
    """Return whether words are still read as they were when the topics were fitted.

    A term may also be missing because its documents have left. Then its word still gives it.
    """
    model = work.record(topics, TopicModel)
    missing = np.flatnonzero(work.record(vocabulary, Vocabulary).lookup(model.terms) < 0)
    words = [model.words[term] for term in missing]
    read = Vocabulary.of(analyse([""] * len(words), words, settings))
    misread = missing[read.lookup([model.terms[term] for term in missing]) < 0]
    is_shown = any(np.isin(misread, own).any() for own in model.top_terms())
    return not is_shown and bool(model.counts[:, misread].sum() <= _MISREAD * model.counts.sum())


def fold_in(work: Workspace, analysed: Analysed, topics: Ref) -> Ref:
    return work.save(inference.fold_in(work.record(topics, TopicModel), analysed.load(work)))


class Numbering(Value):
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
    model = work.record(ranker.phrase_model, PhraseModel)
    degree = work.record(ranker.degree, TopicDegree) if ranker.degree else None
    phrases = topic_phrases(
        corpus, topics, inference.fold_in(topics, corpus), model, ranker.settings, degree
    )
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
