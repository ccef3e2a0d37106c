"""Labels a partition's documents, and matches them against the filters' profiles."""

from gistmill.classify import classifier as classifying
from gistmill.classify import filters as filtering
from gistmill.storage.objects import Ref
from gistmill.tasks.stem import Analysed
from gistmill.tasks.step import Workspace


def predict(work: Workspace, analysed: Analysed, classifier: Ref) -> Ref:
    model = work.record(classifier, classifying.Classifier)
    return work.save(classifying.predict(model, analysed.load(work)))


def match(work: Workspace, analysed: Analysed, filters: Ref) -> Ref:
    return work.save(filtering.match(work.record(filters, filtering.Filters), analysed.load(work)))
