"""An SVM on TF-IDF of character n-grams, which needs no knowledge of the language."""

from gistmill.classify.gram_scorer import GramScorer
from gistmill.classify.gram_space import fit_gram_space, whole_texts
from gistmill.classify.grams import GramKinds
from gistmill.classify.method import Lesson
from gistmill.classify.svm import fit_svm, label_costs


def fit(lesson: Lesson) -> GramScorer:
    settings, targets = lesson.settings, lesson.targets
    kinds = GramKinds(*settings.ngram_range, words=False)
    space, vectors = fit_gram_space(whole_texts(lesson.corpus), kinds, targets.shape[1])
    costs = label_costs(targets, lesson.known, settings.cost)
    weights, bias = fit_svm(vectors, targets, costs, lesson.seed)
    return GramScorer(space, weights[:, None], bias[None])
