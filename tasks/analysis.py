"""From a partition's texts to its words, their stems, its DF table and its search index."""

from pydantic import Field

from gistmill.runs.step import Workspace
from gistmill.search.index import Index
from gistmill.spaces.gram_space import untokenised
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.storage.manifest import Partition
from gistmill.storage.objects import Ref, Value
from gistmill.text.analysis import Segments, Stems, analyse, assemble, segment, stem_words
from gistmill.text.corpus import Corpus
from gistmill.text.fences import code_of
from gistmill.text.settings import TextSettings
from gistmill.text.word_parts import with_parts


class PartitionTexts(Value):
    """A partition's titles and texts. A step's key has their digest, and not where they are."""

    documents: Ref = Field(exclude=True)
    digest: str

    @staticmethod
    def of(partition: Partition) -> PartitionTexts:
        return PartitionTexts(documents=partition.documents, digest=partition.text_digest)

    def columns(self, work: Workspace) -> tuple[list[str], list[str]]:
        table = work.table(self.documents, ["title", "text"])
        return table["title"].to_pylist(), table["text"].to_pylist()

    def load(self, work: Workspace) -> Corpus:
        return untokenised(*self.columns(work))


class Analysed(PartitionTexts):
    """The texts, with what `preprocess` and `stem` made of them."""

    segments: Ref
    stems: Ref

    def load(self, work: Workspace) -> Corpus:
        segments = work.record(self.segments, Segments)
        stems = work.record(self.stems, Stems)
        return assemble(*self.columns(work), segments, stems)


def preprocess(work: Workspace, texts: PartitionTexts, settings: TextSettings) -> Ref:
    return work.save(segment(*texts.columns(work), settings))


def stem(work: Workspace, segments: Ref, settings: TextSettings) -> Ref:
    return work.save(stem_words(work.record(segments, Segments), settings))


def df_table(work: Workspace, analysed: Analysed) -> Ref:
    return work.save(Vocabulary.of(analysed.load(work)))


def vocabulary(work: Workspace, tables: list[Ref]) -> Ref:
    return work.save(Vocabulary.merge([work.record(table, Vocabulary) for table in tables]))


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
