"""The partitions as the models read them. A step runs when a model first needs its result."""

from dataclasses import dataclass, replace

from gistmill.runs.runner import Runner, part_name
from gistmill.settings import Settings
from gistmill.storage.manifest import Collection, Partition
from gistmill.storage.objects import Ref
from gistmill.tasks.analysis import Analysed, PartitionTexts, df_table, preprocess, stem, vocabulary
from gistmill.tasks.picking import Picks, collocations, draw_sample, excerpt, gather, new_words
from gistmill.text.settings import TextSettings

STEPS = (
    preprocess,
    stem,
    df_table,
    vocabulary,
    draw_sample,
    excerpt,
    gather,
    new_words,
    collocations,
)
_MERGED_AT_ONCE = 32


def analyse_partition(run: Runner, partition: Partition, settings: TextSettings) -> Analysed:
    texts = PartitionTexts.of(partition)
    segments = run(preprocess, texts, settings)
    return Analysed(**dict(texts), segments=segments, stems=run(stem, segments, settings))


@dataclass(frozen=True)
class Corpora:
    """The documents and the examples, with the settings to learn from them by."""

    documents: Collection
    examples: Collection
    settings: Settings
    tokenised: bool = True  # a model that reads only characters can do without

    def read_as(self, text: TextSettings) -> Corpora:
        return replace(self, settings=self.settings.model_copy(update={"text": text}))

    def learn_words(self, run: Runner) -> Corpora:
        """Return the corpora, read with the collection's new Chinese words and collocations."""
        corpora = self
        if texts := [PartitionTexts.of(own) for own in self.documents.partitions if own.chinese]:
            corpora = self.read_as(run(new_words, texts, self.settings.text))
        if self.settings.text.collocations:
            plain = corpora.take_sample(run.part("plain"))
            corpora = self.read_as(run(collocations, plain, corpora.settings.text))
        return corpora

    def count_terms(self, run: Runner) -> Ref:
        """Return the documents' vocabulary, from a DF table for each partition."""

        def count(partition: Partition) -> Ref:
            own = run.part(part_name(partition.number))
            return own(df_table, analyse_partition(own, partition, self.settings.text))

        return _merged(run, run.each("Analysing text", count, self.documents.partitions))

    def take_sample(self, run: Runner) -> Ref:
        """Return a bounded sample of the documents. It copies their text, so it is never kept."""
        picks = run(draw_sample, self.members(), self.settings.run.sample_characters)
        return self.gather_picks(run, "sample", picks)

    def gather_picks(self, run: Runner, purpose: str, picks: Picks) -> Ref:
        """Return the picked documents as one corpus."""
        partitions = self._parts()

        def take(part: str) -> Ref:
            partition, _ = partitions[part]
            texts = PartitionTexts.of(partition)
            if self.tokenised:
                texts = analyse_partition(run.part(part), partition, self.settings.text)
            return run.part(f"{purpose}-{part}")(excerpt, texts, picks.table, part)

        return run.part(purpose)(gather, run.each(None, take, picks.parts), picks)

    def members(self) -> dict[str, Ref]:
        """Return those of each partition of the documents, by its name."""
        return {part_name(own.number): own.members for own in self.documents.partitions}

    def labelled_members(self) -> dict[str, Ref]:
        """Return those of the partitions in which there may be examples."""
        parts = self._parts().items()
        return {name: own.members for name, (own, examples) in parts if own.labelled or examples}

    def _parts(self) -> dict[str, tuple[Partition, bool]]:
        return {
            part_name(partition.number, examples): (partition, examples)
            for collection, examples in ((self.documents, False), (self.examples, True))
            for partition in collection.partitions
        }


def _merged(run: Runner, tables: list[Ref]) -> Ref:
    """Merge DF tables as a tree, so that no task holds them all."""
    if len(tables) <= _MERGED_AT_ONCE:
        return run(vocabulary, tables)

    def merge(start: int) -> Ref:
        group = tables[start : start + _MERGED_AT_ONCE]
        return run.part(f"{start}-of-{len(tables)}")(vocabulary, group)

    return _merged(run, run.each(None, merge, range(0, len(tables), _MERGED_AT_ONCE)))
