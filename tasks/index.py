"""Builds a partition's search index."""

import pyarrow as pa

from gistmill.search.index import Index
from gistmill.storage.objects import Ref
from gistmill.tasks.stem import Analysed
from gistmill.tasks.step import Workspace, step


@step(version=1)
def index(work: Workspace, analysed: Analysed, roll: Ref) -> Ref:
    corpus = analysed.load_live(work, roll)
    return work.save(Index(pa.array(corpus.lexicon.terms, pa.large_string()), corpus.counts()))
