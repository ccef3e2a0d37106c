"""Builds a partition's search index."""

from gistmill.search.index import Index
from gistmill.storage.objects import Ref
from gistmill.tasks.stem import Analysed
from gistmill.tasks.step import Workspace


def index(work: Workspace, analysed: Analysed) -> Ref:
    return work.save(Index.of(analysed.load(work)))
