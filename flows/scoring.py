"""From partitions and models to result tables."""

from gistmill.flows.modelling import Corpora
from gistmill.flows.runner import Runner
from gistmill.storage.manifest import Models, Partition, Published
from gistmill.storage.objects import digest, refs_in
from gistmill.storage.plan import Plan
from gistmill.tasks.chains import chains
from gistmill.tasks.index import index
from gistmill.tasks.lda import fold_in
from gistmill.tasks.phrases import Ranker, phrases
from gistmill.tasks.predict import match, predict
from gistmill.tasks.publish import Names, Scored, publish
from gistmill.tasks.survey import part_name


def score_partitions(
    run: Runner, plan: Plan, corpora: Corpora, models: Models, spellings: dict[str, str]
) -> list[Partition]:
    """Return the partitions with their results. Those that are up to date cost no task."""
    ranker = Ranker.of(models.topics, plan.settings.phrases)
    classifier = models.labels and models.labels.classifier
    filters = models.labels and models.labels.filters
    profiles = plan.settings.filter.labels
    names = Names(topic_ids=models.topics.ids, profiles=profiles, spellings=spellings)
    basis = models.generation.basis, corpora.settings, plan.reruns
    shared = digest(basis, ranker, classifier, filters, names)

    def is_current(partition: Partition) -> bool:
        published, damaged = partition.published, partition.number in plan.damage.results
        return not damaged and bool(published and published.basis == digest(shared, partition.roll))

    def score(partition: Partition) -> Partition:
        own, analysed = run.part(part_name(partition.number)), corpora.analysed(run, partition)
        searchable = own(index, analysed, partition.roll)
        predictions = own(predict, analysed, classifier) if classifier else None
        matches = own(match, analysed, filters) if filters else None
        mixtures = own(fold_in, analysed, ranker.topics)
        chained = own(chains, analysed, ranker.topics, mixtures, ranker.settings)
        scored = Scored(
            analysed=analysed,
            mixtures=mixtures,
            chains=chained.strong,
            phrases=own(phrases, analysed, mixtures, chained.chains, ranker),
            predictions=predictions,
            matches=matches,
        )
        result = own(publish, scored, partition.roll, names)
        published = Published(
            basis=digest(shared, partition.roll),
            index=searchable,
            intermediates=[*refs_in(scored), chained.chains],
            **dict(result),
        )
        return partition.model_copy(update={"published": published})

    partitions = corpora.documents.partitions
    stale = [partition for partition in partitions if not is_current(partition)]
    scored = {own.number: own for own in run.each("Scoring documents", score, stale)}
    return [scored.get(partition.number, partition) for partition in partitions]
