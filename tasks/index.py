"""Builds a partition's search index."""

from gistmill.runs.step import Workspace
from gistmill.search.index import Index
from gistmill.storage.objects import Ref
from gistmill.tasks.analysis import Analysed
from gistmill.text.analysis import analyse
from gistmill.text.fences import code_of
from gistmill.text.settings import TextSettings
from gistmill.text.word_parts import with_parts


def index(work: Workspace, analysed: Analysed, settings: TextSettings) -> Ref:
    """Code is no part of the corpus, but is searched too."""
    corpus = analysed.load(work)
    code = [code_of(text) for text in corpus.texts]
    found = Index.of(with_parts(corpus, settings))
    if any(code):
        found = found.plus(
            Index.of(with_parts(analyse([""] * len(code), code, settings), settings))
        )
    return work.save(found)
