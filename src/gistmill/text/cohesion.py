"""Find the words that the Chinese dictionary lacks, by how firmly their pieces hold together.

A piece is a dictionary word or a single character. A run of pieces is a word if it recurs, if its
neighbours vary on both sides, and if wherever it is split one part seldom occurs without the other.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gistmill.arrays import Bools, Floats, Ints, arrow_of, numpy_of
from gistmill.text.characters import Kind, kinds_of

MOST_PIECES, LONGEST = 6, 8  # the latter in characters
_BOUND = 0.5  # a part is bound to a run that has more than this share of its uses
_USUAL_NEIGHBOUR = 0.8  # a neighbour in this share of the places belongs to the run
_AMPLE = 3  # contexts
_IDIOM = 4  # characters, the usual length of a coinage: 以房养老
_RARE = 30  # uses in the dictionary's texts, below which a word is no evidence against a longer one
_PARTICLES = set("的了是着吗呢吧啊呀说们")  # in no word, but for 了 inside one: 饿了么
FUNCTION_WORDS = _PARTICLES | set(
    "在和与及或而对将把被让给从以也都就又还再已很较更最不没等说称该这那此其每我你您他她它们则但却"
)
"""Characters that are nearly always words by themselves."""
_DOUBTFUL_EDGES = FUNCTION_WORDS | set(
    "向于为未无有到会能可要应各某本个后前时中上下内里并才去来出起过得地所之至由如若因按据仅约近超达只用比跟"
)
_NUMERAL = re.compile("[第〇零一二两三四五六七八九十百千万亿几]")
_COUNT = re.compile(
    "[第这那每各上下本该]?[〇零一二两三四五六七八九十百千万亿几多半]+"
    "[年月日天个名位次种条项点元款场轮期届批家套张只岁分节周类层部辆台座份件起些]"
)


@dataclass(frozen=True)
class Pieces:
    """A text's pieces, in order."""

    codes: Ints  # (characters,) the text's code points, simplified
    start: Ints  # (pieces,) int64 offsets into `codes`
    end: Ints  # (pieces,) int64
    form: Ints  # (pieces,) int32 index into `forms`
    forms: list[str]  # (forms,)

    @cached_property
    def joinable(self) -> Bools:
        """(pieces,) whether a piece could be in one word with the next."""
        usable = np.array([form not in _PARTICLES or form == "了" for form in self.forms], bool)[
            self.form
        ]
        return np.append((self.end[:-1] == self.start[1:]) & usable[:-1] & usable[1:], False)


def find_words(pieces: Pieces, scope: Ints, contexts: int) -> tuple[Ints, Ints]:
    """Return the first and stop pieces of each mention of a new word. Mentions may overlap.

    Pieces are counted within their `scope`, and a word needs so many distinct `contexts` there.
    """
    unit, count = _tally(scope.astype(np.int64) << 32 | pieces.form)
    # For each size, of the run that starts at each piece: its count, and whether it is a word.
    counts, is_word = {1: count}, {1: pieces.end - pieces.start > 1}
    first, run = np.arange(len(unit)), unit
    found = [np.empty((2, 0), np.int64)]
    for size in range(2, MOST_PIECES + 1):
        recurs = np.append(counts[size - 1] >= contexts, False)
        grows = recurs[first] & recurs[first + 1] & pieces.joinable[first + size - 2]
        first = first[grows]
        run, count = _tally(run[grows].astype(np.int64) << 32 | unit[first + size - 1])
        counts[size], is_word[size] = np.zeros_like(counts[1]), np.zeros_like(is_word[1])
        counts[size][first] = count
        short = (count >= contexts) & (
            pieces.end[first + size - 1] - pieces.start[first] <= LONGEST
        )
        first, run = first[short], run[short]

        seen = variety(
            run, *neighbours(pieces.codes, pieces.start[first], pieces.end[first + size - 1])
        )
        free = np.flatnonzero(seen >= contexts)
        _, lead, index = np.unique(run[free], return_index=True, return_inverse=True)
        holds = _cohere(pieces, first[free[lead]], size, seen[free[lead]], counts, is_word)
        words = first[free[holds[index]]]
        is_word[size][words] = True
        found.append(np.stack([words, words + size]))
    starts, stops = np.concatenate(found, axis=1)
    return starts, stops


def _tally(keys: Ints) -> tuple[Ints, Ints]:
    """Return a number for each key, and how many keys are equal to it."""
    numbers = numpy_of(arrow_of(keys).dictionary_encode().indices)
    return numbers, np.bincount(numbers).astype(np.int32)[numbers]


def variety(run: Ints, *sides: Ints) -> Ints:
    """Return, for each mention, how many distinct neighbours its run has on its poorest side.

    `sides` hold keys of the neighbours. A side with one usual neighbour counts as having no other.
    """
    seen = np.bincount(run)
    usual = _USUAL_NEIGHBOUR * seen[run]
    for side in sides:
        _, alike = _tally(run.astype(np.int64) << 32 | _tally(side)[0])
        distinct = np.bincount(run, 1 / alike).round().astype(np.int64)
        seen = np.where(np.bincount(run, alike >= usual) > 0, 1, np.minimum(seen, distinct))
    return seen[run]


def neighbours(codes: Ints, start: Ints, end: Ints) -> Iterator[Ints]:
    """Yield keys of what stands before each span, and of what stands after it.

    All digits are alike, and no two spaces are. Punctuation is told apart by what lies beyond it,
    so that only a repeated passage looks alike.
    """
    for at, step in [(start - 1, -1), (end, 1)]:
        near, beyond = (codes.take(at + n, mode="clip").astype(np.int64) for n in (0, step))
        kind = kinds_of(near)
        is_space = (kind >= Kind.SPACE.value) & (kind <= Kind.PAGE_BREAK.value)
        cases = [kind == Kind.DIGIT.value, kind <= Kind.IDEOGRAPH.value, is_space]
        yield np.select(cases, [0, near, -1 - at], near << 32 | beyond)


def _cohere(
    pieces: Pieces,
    first: Ints,
    size: int,
    seen: Ints,
    counts: dict[int, Ints],
    is_word: dict[int, Bools],
) -> Bools:
    """Return which of the runs at `first`, with so many contexts `seen`, hold at every split."""
    used, form = np.unique(pieces.form[first[:, None] + np.arange(size)], return_inverse=True)
    forms = [pieces.forms[index] for index in used.tolist()]
    knowledge = np.array(list(map(_prior_knowledge, forms))).reshape(-1, 2)
    unseen, is_firm = knowledge[:, 0][form], knowledge[:, 1][form] > 0
    # A run with a firm word in it is more often a phrase, which is left to the phrases' grammar.
    is_short = (size == 2) | (pieces.end[first + size - 1] - pieces.start[first] == _IDIOM)
    holds: Bools = is_firm.sum(axis=1) <= (seen >= _AMPLE) & is_short
    count = counts[size][first]
    for split in range(1, size):
        shares: list[Floats] = []
        is_phrase = np.ones(len(first), bool)
        for offset, length in [(0, split), (split, size - split)]:
            uses = counts[length][first + offset] + unseen[:, offset] * (length == 1)
            shares.append(count / uses)
            holds &= (shares[-1] > _BOUND) | ~is_word[length][first + offset]
            is_phrase &= is_firm[:, offset] if length == 1 else is_word[length][first + offset]
        holds &= (np.maximum(*shares) > _BOUND) & ~is_phrase
    for row in np.flatnonzero(holds).tolist():
        own = [forms[index] for index in form[row].tolist()]
        opens, closes = is_word[size - 1][first[row] : first[row] + 2]
        holds[row] = _is_plausible(own, opens, closes, seen[row])
    return holds


@lru_cache(1 << 16)
def _prior_knowledge(piece: str) -> tuple[float, bool]:
    """Return how many uses to assume outside the text, and whether the piece is a firm word.

    Characters, numerals and rare names are not: they are what unknown words fall into.
    """
    import rjieba

    uses = rjieba.suggest_freq(piece)
    is_name = uses < 10 * _RARE and rjieba.tag(piece, False)[0][1] in ("nr", "nrt", "nrfg", "ns")
    is_firm = len(piece) > 3 or (len(piece) > 1 and not is_name and not _NUMERAL.match(piece))
    return max(np.log10(uses / _RARE), 0), is_firm


def _is_plausible(run: list[str], opens: bool, closes: bool, seen: int) -> bool:
    """Whether a run is more than a word with a function word or a count beside it.

    `opens` and `closes` say whether it is a word without its last piece, and without its first.
    """
    if (_COUNT.match("".join(run)) and len(run[0]) < 3) or _COUNT.fullmatch(run[-1]):
        return False
    if "了" in run and (len(run) != 3 or run[1] != "了" or len("".join(run)) > 3):
        return False
    if seen < _AMPLE and any(piece in _DOUBTFUL_EDGES for piece in (run[0], run[-1])):
        return False
    if seen < _AMPLE and any(piece in FUNCTION_WORDS for piece in run):
        return False
    if run[0] in _DOUBTFUL_EDGES and (closes or len(run[1]) > 1 or run[0] in "不没该这那"):
        return False
    if run[0] in _DOUBTFUL_EDGES and run[-1] in _DOUBTFUL_EDGES:
        return False
    return not (run[-1] in _DOUBTFUL_EDGES and (opens or len(run[-2]) > 1))
