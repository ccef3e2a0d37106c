"""Finds each document's language, words and sentence ends."""

from gistmill.storage.objects import Ref
from gistmill.tasks.step import Workspace, step
from gistmill.text.analysis import segment
from gistmill.text.settings import TextSettings


@step(version=1)
def preprocess(work: Workspace, documents: Ref, settings: TextSettings) -> Ref:
    return work.save(segment(*titles_and_texts(work, documents), settings))


def titles_and_texts(work: Workspace, documents: Ref) -> tuple[list[str], list[str]]:
    table = work.table(documents, ["title", "text"])
    return table["title"].to_pylist(), table["text"].to_pylist()
