"""Gives each distinct word its stem and lemma, and each token its tag."""

from gistmill.storage.objects import Model, Ref
from gistmill.tasks.preprocess import Texts
from gistmill.tasks.step import Workspace
from gistmill.text.analysis import Annotations, Segments, annotate, assemble
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings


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
