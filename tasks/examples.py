"""Joins the examples with their labels, and sets some aside for the metrics."""

from gistmill.classify.examples import make_examples
from gistmill.storage.objects import Model, Ref
from gistmill.tasks.step import Workspace
from gistmill.text.corpus import Corpus


class Split(Model):
    examples: Ref
    labels: int
    classifiable: bool


def split_examples(work: Workspace, documents: Ref, picks: Ref, seed: int) -> Split:
    known = work.table(picks, ["name", "labels", "rejected"]).to_pydict()
    corpus = work.record(documents, Corpus)
    examples = make_examples(corpus, known["name"], known["labels"], known["rejected"], seed)
    return Split(
        examples=work.save(examples),
        labels=len(examples.label_names),
        classifiable=examples.classifiable,
    )
