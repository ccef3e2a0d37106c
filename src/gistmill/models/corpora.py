"""The partitions as analysed text. Each is analysed when a step first needs it."""

from dataclasses import dataclass, field, replace

from gistmill.runs.runner import Runner
from gistmill.storage.manifest import Collection, Partition
from gistmill.storage.objects import Ref
from gistmill.tasks.analysis import Analysed, Texts, preprocess, stem
from gistmill.tasks.picking import Picks, draw_sample, part_name
from gistmill.tasks.sample import excerpt, gather
from gistmill.text.settings import TextSettings


@dataclass(frozen=True)
class Corpora:
    documents: Collection
    examples: Collection
    settings: TextSettings
    _stems: dict[tuple[TextSettings, str], Ref] = field(default_factory=dict)

    def with_settings(self, settings: TextSettings) -> Corpora:
        return replace(self, settings=settings)

    def members(self) -> dict[str, Ref]:
        """Return those of each partition of the documents, by its name."""
        return {part_name(own.number): own.members for own in self.documents.partitions}

    def labelled_members(self) -> dict[str, Ref]:
        """Return those of the partitions in which there may be examples."""
        parts = self._parts().items()
        return {name: own.members for name, (own, examples) in parts if own.labelled or examples}

    def analysed(self, run: Runner, partition: Partition, examples: bool = False) -> Analysed:
        name = part_name(partition.number, examples)
        texts = Texts(documents=partition.documents, digest=partition.text_digest)
        segments = run.part(name)(preprocess, texts, self.settings)
        stems = self._stems[self.settings, name] = run.part(name)(stem, segments, self.settings)
        return Analysed(texts=texts, segments=segments, annotations=stems)

    def sample(self, run: Runner, characters: int) -> Ref:
        """Return a bounded sample of the documents. It copies their text, so it is never kept."""
        return self.gathered(run, "sample", run(draw_sample, self.members(), characters))

    def gathered(self, run: Runner, purpose: str, picks: Picks) -> Ref:
        """Return the picked documents as one corpus."""
        partitions = self._parts()

        def take(part: str) -> Ref:
            analysed = self.analysed(run, *partitions[part])
            return run.part(f"{purpose}-{part}")(excerpt, analysed, picks.table, part)

        return run.part(purpose)(gather, run.each(None, take, picks.parts), picks)

    def with_stems(self, collection: Collection, examples: bool) -> Collection:
        """Return a collection whose partitions keep the stems that this run has used."""

        def cached(partition: Partition) -> Partition:
            stems = self._stems.get((self.settings, part_name(partition.number, examples)))
            return partition.model_copy(update={"cache": stems or partition.cache})

        return collection.model_copy(
            update={"partitions": list(map(cached, collection.partitions))}
        )

    def _parts(self) -> dict[str, tuple[Partition, bool]]:
        return {
            part_name(partition.number, examples): (partition, examples)
            for collection, examples in ((self.documents, False), (self.examples, True))
            for partition in collection.partitions
        }
