"""From partitions and models to result tables. Each group of tables is published by itself."""

from collections.abc import Callable
from dataclasses import dataclass

from gistmill.models.corpora import Corpora
from gistmill.runs.runner import Runner
from gistmill.storage.manifest import Collection, Models, Partition, Published
from gistmill.storage.objects import digest
from gistmill.storage.plan import Plan
from gistmill.tasks.index import index
from gistmill.tasks.labels import match, predict
from gistmill.tasks.phrases import Ranker, chains, phrases
from gistmill.tasks.picking import part_name
from gistmill.tasks.publish import Predicted, Scored, publish, publish_documents, publish_labels
from gistmill.tasks.topics import fold_in


@dataclass(frozen=True)
class _Group:
    compute: Callable[[Runner, Partition], Published]
    steps: tuple[str, ...]
    fingerprint: Callable[[Partition], object]  # what it depends on, beside the code and the texts


def score_partitions(
    run: Runner, plan: Plan, corpora: Corpora, models: Models, spellings: dict[str, str]
) -> Collection:
    """Return the collection with its results. Tables that are up to date cost no task."""
    generation, text = models.generation, digest(plan.code, corpora.settings)
    ranker = Ranker.of(generation, plan.settings.phrases, models.ranking.degree)
    classifier = models.labels and models.labels.classifier
    filters = models.labels and models.labels.filters
    names = {"profiles": plan.settings.filter.labels, "spellings": spellings}

    def documents(own: Runner, partition: Partition) -> Published:
        analysed = corpora.analysed(run, partition)
        return own(publish_documents, analysed, partition.documents, partition.members)

    def searchable(own: Runner, partition: Partition) -> Published:
        return Published(
            tables={"index": own(index, corpora.analysed(run, partition), corpora.settings)}
        )

    def topics(own: Runner, partition: Partition) -> Published:
        analysed = corpora.analysed(run, partition)
        mixtures = own(fold_in, analysed, ranker.topics)
        chained = own(chains, analysed, ranker.topics, mixtures, ranker.settings)
        ranked = own(phrases, analysed, mixtures, chained.chains, ranker)
        scored = Scored(mixtures=mixtures, chains=chained.strong, phrases=ranked)
        return own(publish, scored, partition.members, generation.ids)

    def labels(own: Runner, partition: Partition) -> Published:
        predictions = classifier and own(predict, corpora.analysed(run, partition), classifier)
        matches = filters and own(match, corpora.analysed(run, partition), filters)
        predicted = Predicted.model_validate(
            {"predictions": predictions, "matches": matches, **names}
        )
        return own(publish_labels, predicted, partition.members)

    of_topics, of_labels = digest(ranker, generation.ids), digest(classifier, filters, names)
    groups = {
        "documents": _Group(documents, ("publish-documents",), lambda _: None),
        # A refit also clears the index of the words of documents that have left.
        "index": _Group(searchable, ("index",), lambda _: generation.phrase_model),
        "labels": _Group(
            labels,
            ("predict", "match", "publish-labels"),
            lambda own: (of_labels, own.label_digest),
        ),
        "topics": _Group(topics, ("fold-in", "chains", "phrases", "publish"), lambda _: of_topics),
    }

    def outdated(partition: Partition) -> dict[str, str]:
        """Return the new fingerprint of each group that needs computing."""
        fingerprints = {
            name: digest(text, own.fingerprint(partition)) for name, own in groups.items()
        }
        return {
            name: fingerprint
            for name, fingerprint in fingerprints.items()
            if plan.erase
            or name not in partition.published
            or partition.published[name].fingerprint != fingerprint
            or plan.redoes(groups[name].steps, part_name(partition.number))
        }

    def score(partition: Partition) -> Partition:
        own, published = run.part(part_name(partition.number)), dict(partition.published)
        for name, fingerprint in outdated(partition).items():
            computed = groups[name].compute(own, partition)
            published[name] = computed.model_copy(update={"fingerprint": fingerprint})
        texts = published["documents"].tables["documents"]
        return partition.model_copy(update={"published": published, "documents": texts})

    partitions = corpora.documents.partitions
    stale = list(filter(outdated, partitions))
    scored = {own.number: own for own in run.each("Scoring documents", score, stale)}
    partitions = [scored.get(partition.number, partition) for partition in partitions]
    return corpora.documents.model_copy(update={"partitions": partitions})
