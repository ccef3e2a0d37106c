"""Fits the topic model on the sample, and folds each partition into it."""

from dataclasses import dataclass

import numpy as np

from gistmill.records import from_parquet, to_parquet
from gistmill.storage.objects import Ref
from gistmill.storage.store import Store
from gistmill.tasks.stem import Analysed
from gistmill.tasks.step import Workspace
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings
from gistmill.text.vocabulary import Vocabulary
from gistmill.topics import inference
from gistmill.topics.fitting import fit_topics
from gistmill.topics.model import TopicModel
from gistmill.topics.rounds import Checkpoint
from gistmill.topics.settings import TopicSettings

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
    checkpoints = StoredCheckpoints(work.store, f"{work.key}-checkpoint.parquet")
    model = fit_topics(
        work.record(sample, Corpus),
        work.record(vocabulary, Vocabulary),
        settings,
        seed,
        pool=work.pool,
        checkpoint=checkpoints,
    )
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
