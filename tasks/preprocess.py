"""Finds each document's language, words and sentence ends."""

from pydantic import Field

from gistmill.storage.objects import Model, Ref
from gistmill.tasks.step import Workspace
from gistmill.text.analysis import segment
from gistmill.text.settings import TextSettings


class Texts(Model):
    """A partition's titles and texts. A step's key has their digest, and not where they are."""

    documents: Ref = Field(exclude=True)
    digest: str

    def load(self, work: Workspace) -> tuple[list[str], list[str]]:
        table = work.table(self.documents, ["title", "text"])
        return table["title"].to_pylist(), table["text"].to_pylist()


def preprocess(work: Workspace, texts: Texts, settings: TextSettings) -> Ref:
    return work.save(segment(*texts.load(work), settings))
