"""Enhanced hybrid feature selection, stage by stage, for groups of labels."""

from gistmill.classify.examples import Examples
from gistmill.features import ehfs
from gistmill.features.counts import ClassCounts, count_classes
from gistmill.features.selection import combine
from gistmill.features.settings import FeatureSettings
from gistmill.features.vectors import WordVectors
from gistmill.storage.objects import Model, Ref
from gistmill.tasks.step import Workspace

_LABELS_IN_GROUP = 10


class Selected(Model):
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
