"""What only the trees for Russian news ask about, under whole names: `group.signal`."""

import re

import numpy as np

from gistmill.arrays import Floats, Ints
from gistmill.methods.phrases.candidates import Candidates, Signals
from gistmill.methods.phrases.mentions import ranks
from gistmill.text.corpus import Boundary, Tag, number

ROOTS = (4, 5)  # letters
_ACTION, _FIELD = re.compile("(?:ние|тие|ость)$"), re.compile("(?:ия|изм|ика|ство)$")


def russian_signals(candidates: Candidates) -> Signals:
    yield from _roots(candidates)
    yield from _standing(candidates)
    yield from _form(candidates)


def _roots(candidates: Candidates) -> Signals:
    """Yield the use of words that start alike: a text on "Китай" may mostly say "китайский"."""
    view, words = candidates.view, candidates.view.words
    earliness = np.bincount(words.entry, 1 / (view.position[words.first] + 20))
    for letters in ROOTS:
        root, _ = number(term[:letters] for term in view.corpus.lexicon.terms)
        keys = words.document << 32 | root[view.term[view.word_tokens]]
        _, family = np.unique(keys, return_inverse=True)
        count, early, headings = (
            np.bincount(family, values)[family]
            for values in (words.count, earliness, view.in_heading[view.word_tokens])
        )
        measures: dict[str, Floats | Ints] = {
            f"frequency.root{letters}": count - words.count,
            f"frequency.root{letters}_relative": words.against_best(count),
            f"position.root{letters}_earliness": words.against_best(early),
            f"position.root{letters}_in_heading": headings,
        }
        for name, values in measures.items():
            yield name, candidates.summarise(values).mean


def _standing(candidates: Candidates) -> Signals:
    """Yield a candidate's place among its document's others."""
    view, mentions = candidates.view, candidates.mentions
    is_name = candidates.summarise(view.russian_names[view.word_tokens]).least > 0
    yield "frequency.among_names", mentions.against_best(mentions.count * is_name)
    yield "frequency.among_nouns", mentions.against_best(mentions.count * ~is_name)
    yield "frequency.rank", ranks(mentions.document, mentions.count)
    earliness = np.bincount(mentions.entry, 1 / (view.position[mentions.first] + 200))
    yield "position.rank", ranks(mentions.document, earliness)


def _form(candidates: Candidates) -> Signals:
    view, mentions = candidates.view, candidates.mentions
    corpus, words = view.corpus, view.words
    yield "form.quoted", mentions.share(view.quoted[mentions.first])
    adjacent = np.append(corpus.boundary == Boundary.NONE.value, False)
    for tag in (Tag.PROPER, Tag.ADJECTIVE, Tag.NUMBER):
        after = adjacent[mentions.first] & view.tagged(tag)[mentions.first - 1]
        yield f"form.after_{tag.name.lower()}", mentions.share(after)
    names = np.append(view.tagged(Tag.PROPER), False)
    yield "form.before_proper", mentions.share((adjacent & names)[mentions.stop])
    spellings = np.unique(words.entry << 32 | corpus.form[words.first]) >> 32
    yield "form.spellings", candidates.summarise(np.bincount(spellings)).mean
    suffix = _suffixes(corpus.lexicon.terms)[view.term[view.word_tokens]]
    yield "form.suffix", candidates.summarise(suffix).last


def _suffixes(terms: list[str]) -> Ints:
    """Return 1 for the name of an action or a quality, 2 for that of a field, or else 0."""
    ends = (term[-4:] for term in terms)
    return np.array([bool(_ACTION.search(end)) + 2 * bool(_FIELD.search(end)) for end in ends], int)
