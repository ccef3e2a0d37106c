"""From a partition's texts to its words, their stems and its DF table."""

from pydantic import Field

from gistmill.runs.step import Workspace
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.storage.objects import Model, Ref
from gistmill.text.analysis import Annotations, Segments, annotate, assemble, segment
from gistmill.text.corpus import Corpus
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


class Analysed(Model):
    """The objects that make up a partition's corpus."""

    texts: Texts
    segments: Ref
    annotations: Ref

    def load(self, work: Workspace) -> Corpus:
        segments = work.record(self.segments, Segments)
        annotations = work.record(self.annotations, Annotations)
        return assemble(*self.texts.load(work), segments, annotations)


def stem(work: Workspace, segments: Ref, settings: TextSettings) -> Ref:
    return work.save(annotate(work.record(segments, Segments), settings))


def df_table(work: Workspace, analysed: Analysed) -> Ref:
    return work.save(Vocabulary.of(analysed.load(work)))


def vocabulary(work: Workspace, tables: list[Ref]) -> Ref:
    return work.save(Vocabulary.merge([work.record(table, Vocabulary) for table in tables]))
