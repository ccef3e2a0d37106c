"""Brings each partition's result tables up to date. A group that is so already costs no task."""

from gistmill.models.scoring import GROUPS, Fitted
from gistmill.runs.runner import Runner, part_name
from gistmill.storage.manifest import Collection, Partition
from gistmill.storage.objects import digest
from gistmill.storage.plan import Plan


def score_partitions(run: Runner, plan: Plan, documents: Collection, fitted: Fitted) -> Collection:
    text, of_topics = digest(plan.code, fitted.text), digest(fitted.ranker, fitted.topic_ids)
    of_labels = digest(fitted.classifier, fitted.filters, fitted.profiles, fitted.spellings)

    def outdated(partition: Partition) -> dict[str, str]:
        """Return the new fingerprint of each group that needs computing."""
        fingerprints = {
            "documents": text,
            # A refit also clears the index of the words of documents that have left.
            "index": digest(text, fitted.ranker.phrase_model),
            "labels": digest(text, of_labels, partition.label_digest),
            "topics": digest(text, of_topics),
        }
        return {
            name: fingerprint
            for name, fingerprint in fingerprints.items()
            if plan.erase
            or name not in partition.published
            or partition.published[name].fingerprint != fingerprint
            or plan.redoes(GROUPS[name][1], part_name(partition.number))
        }

    def score(partition: Partition) -> Partition:
        own, published = run.part(part_name(partition.number)), dict(partition.published)
        for name, fingerprint in outdated(partition).items():
            compute, _ = GROUPS[name]
            computed = compute(fitted, own, partition)
            published[name] = computed.model_copy(update={"fingerprint": fingerprint})
        texts = published["documents"].tables["documents"]
        return partition.model_copy(update={"published": published, "documents": texts})

    stale = list(filter(outdated, documents.partitions))
    scored = {own.number: own for own in run.each("Scoring documents", score, stale)}
    partitions = [scored.get(partition.number, partition) for partition in documents.partitions]
    return documents.model_copy(update={"partitions": partitions})
