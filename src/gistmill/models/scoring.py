"""Applies the fitted models to a partition. Each method gives a group of its result tables."""

from collections.abc import Callable
from dataclasses import dataclass, field

from gistmill.models import topics
from gistmill.models.corpora import analyse_partition
from gistmill.runs.runner import Runner
from gistmill.settings import Settings
from gistmill.storage.manifest import Models, Partition, Published
from gistmill.storage.objects import Ref
from gistmill.storage.plan import Step
from gistmill.tasks.analysis import index
from gistmill.tasks.labels import match, predict
from gistmill.tasks.phrases import Ranker
from gistmill.tasks.publish import Predicted, publish, publish_documents, publish_labels
from gistmill.text.settings import TextSettings


@dataclass(frozen=True)
class Fitted:
    text: TextSettings
    ranker: Ranker
    topic_ids: list[int]
    classifier: Ref | None
    filters: Ref | None
    profiles: tuple[str, ...] = ()  # the filters' labels
    spellings: dict[str, str] = field(default_factory=dict)  # of the labels that documents bring
    lists_chains: bool = False  # for the `chains` table

    @staticmethod
    def of(models: Models, settings: Settings, spellings: dict[str, str]) -> Fitted:
        generation, learned = models.generation, models.labels
        return Fitted(
            text=generation.text,
            ranker=Ranker.of(generation, settings.phrases, models.ranking.degree),
            topic_ids=generation.ids,
            classifier=learned.classifier if learned else None,
            filters=learned.filters if learned else None,
            profiles=settings.filter.labels,
            spellings=spellings,
            lists_chains=True,
        )

    def documents(self, run: Runner, partition: Partition) -> Published:
        analysed = analyse_partition(run, partition, self.text)
        return run(publish_documents, analysed, partition.documents, partition.members)

    def index(self, run: Runner, partition: Partition) -> Published:
        return Published(
            tables={"index": run(index, analyse_partition(run, partition, self.text), self.text)}
        )

    def topics(self, run: Runner, partition: Partition) -> Published:
        scored = topics.apply(
            run, analyse_partition(run, partition, self.text), self.ranker, self.lists_chains
        )
        return run(publish, scored, partition.members, self.topic_ids)

    def labels(self, run: Runner, partition: Partition) -> Published:
        classifier, filters = self.classifier, self.filters
        predicted = Predicted(
            predictions=classifier
            and run(predict, analyse_partition(run, partition, self.text), classifier),
            matches=filters and run(match, analyse_partition(run, partition, self.text), filters),
            profiles=self.profiles,
            spellings=self.spellings,
        )
        return run(publish_labels, predicted, partition.members)


GROUPS: dict[str, tuple[Callable[[Fitted, Runner, Partition], Published], tuple[Step, ...]]] = {
    "documents": (Fitted.documents, (publish_documents,)),
    "index": (Fitted.index, (index,)),
    "labels": (Fitted.labels, (predict, match, publish_labels)),
    "topics": (Fitted.topics, (*topics.APPLY_STEPS, publish)),
}
"""What computes each group of tables, and by which steps."""
