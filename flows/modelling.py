"""From partitions to the topic and phrase models."""

from dataclasses import dataclass, replace

from gistmill import __version__
from gistmill.flows.runner import Runner
from gistmill.storage.manifest import Changes, Collection, Generation, Models, Partition, Topics
from gistmill.storage.objects import Ref, digest
from gistmill.storage.plan import Plan
from gistmill.tasks.df_tables import df_table, vocabulary
from gistmill.tasks.index import index
from gistmill.tasks.lda import lda
from gistmill.tasks.phrases import Ranker, phrase_model, topic_degree
from gistmill.tasks.preprocess import preprocess
from gistmill.tasks.sample import collocations, excerpt, gather
from gistmill.tasks.stem import Analysed, stem
from gistmill.tasks.survey import Picks, Survey, part_name
from gistmill.tasks.topics import Numbering, topic_ids
from gistmill.text.settings import TextSettings

_MERGED_AT_ONCE = 32


@dataclass(frozen=True)
class Corpora:
    """The partitions as analysed text. Each is analysed when a step first needs it."""

    documents: Collection
    examples: Collection
    settings: TextSettings

    def with_settings(self, settings: TextSettings) -> "Corpora":
        return replace(self, settings=settings)

    def analysed(self, run: Runner, partition: Partition, examples: bool = False) -> Analysed:
        own = run.part(part_name(partition.number, examples))
        segments = own(preprocess, partition.documents, self.settings)
        return own(stem, partition.documents, segments, self.settings)

    def gathered(self, run: Runner, purpose: str, picks: Picks) -> Ref:
        """Return the picked documents as one corpus."""
        partitions = {
            part_name(partition.number, examples): (partition, examples)
            for collection, examples in ((self.documents, False), (self.examples, True))
            for partition in collection.partitions
        }

        def take(part: str) -> Ref:
            analysed = self.analysed(run, *partitions[part])
            return run.part(f"{purpose}-{part}")(excerpt, analysed, picks.table, part)

        return run.part(purpose)(gather, run.each(None, take, picks.parts), picks)


def current_generation(
    run: Runner,
    plan: Plan,
    corpora: Corpora,
    picked: Survey,
    previous: Models | None,
    changes: Changes,
) -> Generation:
    """Keep the sample and the vocabulary that the models stand on, or renew them for a refit."""
    settings = plan.settings
    sampling = settings.run.seed, settings.run.sample_characters
    basis = digest(__version__, settings.text, settings.topics.fitting, sampling)
    if previous and previous.generation.basis == basis and not (plan.refit or plan.damage.models):
        drift = previous.generation.drift + changes.drift
        if drift <= settings.run.refit_share * previous.generation.documents:
            return previous.generation.model_copy(update={"drift": drift})

    if settings.text.collocations:
        plain = corpora.gathered(run.part("plain"), "sample", picked.sample)
        corpora = corpora.with_settings(run(collocations, plain, settings.text))

    def count(partition: Partition) -> Ref:
        own, analysed = run.part(part_name(partition.number)), corpora.analysed(run, partition)
        own(index, analysed, partition.roll)
        return own(df_table, analysed, partition.roll)

    tables = run.each("Analysing text", count, corpora.documents.partitions)
    sample, terms = run.both(
        lambda: corpora.gathered(run, "sample", picked.sample), lambda: _merged(run, tables)
    )
    return Generation(
        basis=basis,
        text=corpora.settings,
        sample=sample,
        vocabulary=terms,
        documents=picked.texts,
        intermediates=tables,
    )


def fit_topics(
    run: Runner,
    plan: Plan,
    corpora: Corpora,
    picked: Survey,
    generation: Generation,
    previous: Models | None,
) -> Topics:
    settings, sample, terms = plan.settings, generation.sample, generation.vocabulary
    gold = picked.gold and picked.gold.digest
    basis = digest(sample, terms, generation.basis, settings.phrases, gold, plan.reruns)
    last = previous.topics if previous else None
    if last and last.basis == basis and not plan.damage.models:
        return last

    model, phrases = run.both(
        lambda: run(lda, sample, terms, settings.topics.fitting, settings.run.seed),
        lambda: run(phrase_model, sample, terms, generation.text),
    )
    numbering = Numbering(ids=last.ids, next_id=last.next_id) if last else Numbering()
    if not last or last.model != model:
        numbering = run(topic_ids, model, last.model if last else None, numbering)
    degree = None
    if picked.gold:
        ranker = Ranker(topics=model, model=phrases, settings=settings.phrases)
        documents = corpora.gathered(run, "gold", picked.gold)
        degree = run(topic_degree, documents, picked.gold.table, ranker)
    return Topics(basis=basis, model=model, phrase_model=phrases, degree=degree, **dict(numbering))


def _merged(run: Runner, tables: list[Ref]) -> Ref:
    """Merge DF tables as a tree, so that no task holds them all."""
    if len(tables) <= _MERGED_AT_ONCE:
        return run(vocabulary, tables)

    def merge(start: int) -> Ref:
        group = tables[start : start + _MERGED_AT_ONCE]
        return run.part(f"{start}-of-{len(tables)}")(vocabulary, group)

    return _merged(run, run.each(None, merge, range(0, len(tables), _MERGED_AT_ONCE)))
