"""Builds a partition's search index, with a row for each row of its roll."""

from gistmill.search.index import Index
from gistmill.storage.objects import Ref
from gistmill.tasks.stem import Analysed
from gistmill.tasks.step import Workspace, step


@step(version=2)
def index(work: Workspace, analysed: Analysed, roll: Ref) -> Ref:
    return work.save(Index.of(analysed.load_live(work, roll)))
