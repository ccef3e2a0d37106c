"""An SVM on TF-IDF of character n-grams, which needs no knowledge of the language."""

from gistmill.methods.classify.gram_scorer import GramScorer
from gistmill.methods.classify.method import TrainingSet
from gistmill.methods.classify.svm import fit_svm, label_costs
from gistmill.spaces.gram_space import fit_gram_space, whole_texts
from gistmill.spaces.grams import GramKinds


def fit(training: TrainingSet) -> GramScorer:
    settings, targets = training.settings, training.targets
    kinds = GramKinds(*settings.ngram_range, words=False)
    space, vectors = fit_gram_space(whole_texts(training.corpus), kinds, targets.shape[1])
    costs = label_costs(targets, training.known, settings.cost)
    weights, bias = fit_svm(vectors, targets, costs, training.seed)
    return GramScorer(space, weights[:, None], bias[None])
