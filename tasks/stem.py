"""Gives each distinct word its stem and lemma, and each token its tag."""

from gistmill.storage.objects import Model, Ref
from gistmill.tasks.preprocess import titles_and_texts
from gistmill.tasks.step import Workspace, step
from gistmill.text.analysis import Annotations, Segments, annotate, assemble
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings


class Analysed(Model):
    """The objects that make up a partition's corpus."""

    documents: Ref
    segments: Ref
    annotations: Ref

    def load(self, work: Workspace) -> Corpus:
        segments = work.record(self.segments, Segments)
        annotations = work.record(self.annotations, Annotations)
        return assemble(*titles_and_texts(work, self.documents), segments, annotations)

    def load_live(self, work: Workspace, roll: Ref) -> Corpus:
        """Return the corpus without the documents that have left the collection."""
        corpus, rows = self.load(work), work.table(roll, ["row"])["row"].to_numpy()
        return corpus if len(rows) == len(corpus) else corpus.take(rows)


@step(version=1)
def stem(work: Workspace, documents: Ref, segments: Ref, settings: TextSettings) -> Analysed:
    annotations = work.save(annotate(work.record(segments, Segments), settings))
    return Analysed(documents=documents, segments=segments, annotations=annotations)
