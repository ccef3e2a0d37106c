"""The number of topics: fit too many, then join those that the text does not tell apart."""

from itertools import combinations

from gistmill.methods.topics.priors import Histogram
from gistmill.methods.topics.rounds import FinishedChain

Group = tuple[int, ...]

# A token's topic is mostly a guess, and any merger saves that guess. At its full weight this saving
# joins all the topics of a small collection; at none, pieces of one theme stay apart.
DOCUMENT_WEIGHT = 1 / 3


def merge_topics(fit: FinishedChain) -> list[Group]:
    """Return the topics in groups, joining the best pair while that raises their score.

    The score is log p(words | topics) + DOCUMENT_WEIGHT × log p(topics). A group has the sum of its
    topics' counts and alphas, so it adds one term to that, whatever the other groups are.
    """
    priors = fit.chain.priors
    words, documents = (
        table.T.toarray(order="C") for table in (fit.word_topic, fit.document_topic)
    )
    known: dict[Group, float] = {}

    def score(group: Group) -> float:
        if group not in known:
            rows = list(group)
            in_words, in_documents = words[rows].sum(axis=0), documents[rows].sum(axis=0)
            known[group] = (
                DOCUMENT_WEIGHT
                * Histogram.of(in_documents[in_documents > 0]).log_rising(priors.alpha[rows].sum())
                + Histogram.of(in_words[in_words > 0]).log_rising(priors.beta)
                - Histogram.of(in_words.sum(keepdims=True)).log_rising(len(in_words) * priors.beta)
            )
        return known[group]

    def gain(pair: tuple[Group, Group]) -> float:
        return round(score(pair[0] + pair[1]) - score(pair[0]) - score(pair[1]), 3)

    groups: list[Group] = [(topic,) for topic in range(len(words))]
    while len(groups) > 1 and gain(best := max(combinations(groups, 2), key=gain)) >= 0:
        groups = [*(group for group in groups if group not in best), best[0] + best[1]]
    return groups
