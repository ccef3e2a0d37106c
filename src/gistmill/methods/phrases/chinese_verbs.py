"""Which Chinese words a collection uses as verbs. The dictionary files many of them as nouns."""

import numpy as np

from gistmill.arrays import Bools
from gistmill.methods.phrases.candidates import Candidates
from gistmill.methods.phrases.keys import KeyCounts
from gistmill.methods.phrases.view import CorpusView, Shape

BEFORE_VERB = [
    *"不未没已都也还就才正要能会可再曾并很更较最仍则却又地",
    "没有",
    "已经",
    "正在",
    "可以",
]
_AFTER_VERB = list("了着过于")


def count_uses(candidates: Candidates) -> KeyCounts:
    """Count how often each Chinese word stands where only a verb can, and where only a noun can."""
    view, adjacent = candidates.view, candidates.grammar.adjacent
    tokens = np.flatnonzero(view.shaped(Shape.CHINESE) & view.content)

    def after(words: list[str]) -> Bools:
        return np.asarray(view.among(words)[tokens - 1] & adjacent[tokens])

    def before(flags: Bools) -> Bools:
        return np.append(flags & adjacent, False)[tokens + 1]

    is_verb = after(BEFORE_VERB) | before(view.among(_AFTER_VERB))
    is_noun = after(["的"]) & ~before(view.content)
    counts = {"verb": is_verb.astype(np.int32), "noun": is_noun.astype(np.int32)}
    return KeyCounts.of(view.keys(tokens, tokens + 1), np.ones_like(tokens), least=2, **counts)


def used_as_verbs(view: CorpusView, uses: KeyCounts | None, share: float) -> Bools:
    """Return (tokens,) whether the collection shows a word as a verb in this share of its uses."""
    if uses is None:
        return np.zeros(len(view.content), bool)
    counts = uses.lookup(view.words.key)
    verb, mentions = counts["verb"], counts["documents"]
    is_verb = (verb >= 2) & (verb >= share * mentions) & (verb > 1.5 * counts["noun"])
    return np.append(is_verb, False)[view.word]
