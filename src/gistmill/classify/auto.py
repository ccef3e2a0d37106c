"""The default: an SVM on words, word pairs and character 4-grams, weighted by what they tell."""

from gistmill.classify.gram_space import GramScorer, fit_gram_space, whole_texts
from gistmill.classify.grams import GramKinds
from gistmill.classify.method import Lesson
from gistmill.classify.svm import fit_svm, label_costs

KINDS = GramKinds(shortest=4, longest=4, words=True, lead=2.0)
_BALANCE = 0.5


def fit(lesson: Lesson) -> GramScorer:
    targets = lesson.targets
    space, vectors = fit_gram_space(whole_texts(lesson.corpus), KINDS, targets.shape[1], targets)
    costs = label_costs(targets, lesson.known, lesson.settings.cost, _BALANCE)
    return GramScorer(space, *fit_svm(vectors, targets, costs, lesson.seed))
