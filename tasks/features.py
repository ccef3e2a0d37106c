"""Word vectors, the clusters of signatures, and the stages of feature selection."""

from gistmill.methods.classify.examples import Examples
from gistmill.methods.features import ehfs
from gistmill.methods.features.counts import ClassCounts, count_classes
from gistmill.methods.features.selection import combine
from gistmill.runs.step import Workspace
from gistmill.spaces.pretrained import word_vectors
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.signatures import fit_space
from gistmill.spaces.vectors import Kind, WordVectors
from gistmill.storage.objects import Ref, Value
from gistmill.text.corpus import Corpus

_LABELS_IN_GROUP = 10


class Embedding(Value):
    kind: Kind
    budget: int
    seed: int
    stamp: str  # of the user's file


def vectors(
    work: Workspace,
    examples: Ref | None,
    sample: Ref | None,
    embedding: Embedding,
    settings: FeatureSettings,
) -> Ref:
    parts = [work.record(examples, Examples).corpus] if examples else []
    parts += [work.record(sample, Corpus)] if sample else []
    corpus = Corpus.concat(parts) if parts[1:] else parts[0]
    kind, seed, budget = embedding.kind, embedding.seed, embedding.budget
    return work.save(word_vectors(corpus, kind, settings, seed, budget))


def kmeans(work: Workspace, vectors: Ref, settings: FeatureSettings, seed: int) -> Ref:
    return work.save(fit_space(work.record(vectors, WordVectors), settings, seed))


class Selected(Value):
    selection: Ref
    table: Ref


def label_groups(labels: int) -> list[list[int]]:
    groups = min(labels, max(2, -(-labels // _LABELS_IN_GROUP)))
    return [list(range(first, labels, groups)) for first in range(groups)]


def class_tables(work: Workspace, examples: Ref) -> Ref:
    """Count terms by label, without the held-out examples."""
    known = work.record(examples, Examples)
    rows = known.training_rows
    return work.save(count_classes(known.corpus.take(rows), known.targets[rows], known.label_names))


def ac_deduplication(
    work: Workspace, counts: Ref, vectors: Ref, labels: list[int], settings: FeatureSettings
) -> Ref:
    tables, words = work.record(counts, ClassCounts), work.record(vectors, WordVectors)
    return work.save(ehfs.deduplicate(tables, words, labels, settings))


def mad_selection(work: Workspace, counts: Ref, stage: Ref, settings: FeatureSettings) -> Ref:
    tables, kept = work.record(counts, ClassCounts), work.record(stage, ehfs.Stage)
    return work.save(ehfs.select_by_deviation(tables, kept, settings))


def enhancement(
    work: Workspace, counts: Ref, stage: Ref, vectors: Ref, settings: FeatureSettings
) -> Ref:
    tables, kept = work.record(counts, ClassCounts), work.record(stage, ehfs.Stage)
    return work.save(ehfs.enhance(tables, kept, work.record(vectors, WordVectors), settings))


def features(work: Workspace, counts: Ref, stages: list[Ref], vectors: Ref) -> Selected:
    selection = combine(
        work.record(counts, ClassCounts),
        [work.record(stage, ehfs.Stage) for stage in stages],
        work.record(vectors, WordVectors),
    )
    return Selected(selection=work.save(selection), table=work.save(selection.table()))
