"""Fits the topic model on the sample, and folds each partition into it."""

from dataclasses import dataclass

from gistmill.records import from_parquet, to_parquet
from gistmill.storage.objects import Ref
from gistmill.storage.store import Store
from gistmill.tasks.stem import Analysed
from gistmill.tasks.step import Workspace
from gistmill.text.corpus import Corpus
from gistmill.text.vocabulary import Vocabulary
from gistmill.topics import inference
from gistmill.topics.fitting import fit_topics
from gistmill.topics.model import TopicModel
from gistmill.topics.rounds import Checkpoint
from gistmill.topics.settings import TopicSettings


@dataclass(frozen=True)
class StoredCheckpoints:
    store: Store
    name: str

    def load(self) -> Checkpoint | None:
        try:
            return from_parquet(self.store.read(self.name), Checkpoint)
        except (FileNotFoundError, ValueError):  # a truncated file is no Parquet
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


def knows_only_present_words(work: Workspace, topics: Ref, vocabulary: Ref) -> bool:
    terms = work.record(topics, TopicModel).terms
    return bool((work.record(vocabulary, Vocabulary).lookup(terms) >= 0).all())


def fold_in(work: Workspace, analysed: Analysed, topics: Ref) -> Ref:
    return work.save(inference.fold_in(work.record(topics, TopicModel), analysed.load(work)))
