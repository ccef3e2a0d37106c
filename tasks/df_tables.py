"""Counts in how many documents each term stands: by partition, then for the collection."""

from gistmill.storage.objects import Ref
from gistmill.tasks.stem import Analysed
from gistmill.tasks.step import Workspace
from gistmill.text.vocabulary import Vocabulary


def df_table(work: Workspace, analysed: Analysed) -> Ref:
    return work.save(Vocabulary.of(analysed.load(work)))


def vocabulary(work: Workspace, tables: list[Ref]) -> Ref:
    return work.save(Vocabulary.merge([work.record(table, Vocabulary) for table in tables]))
