"""Find the candidates that cut a Russian name in two, or run two names together."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.mentions import Mentions
from gistmill.methods.phrases.view import CorpusView, Shape
from gistmill.text.corpus import Boundary, Tag
from gistmill.text.languages.russian_names import PARTICLES, is_syllable
from gistmill.text.languages.russian_phrases import (
    given_name_cases,
    is_undeclined_surname,
    may_open_name,
)

_SECOND_PARTICLES = frozenset({"ден", "дер"})  # they follow "ван" or "фон"


def broken_names(view: CorpusView, mentions: Mentions) -> Bools:
    """Return which entries are never more than a piece: "Диего", "Челны", "России Сергей Лавров".

    A surname is no piece, since it stands for its bearer.
    """
    corpus, first, stop = view.corpus, mentions.first, mentions.stop
    capitals = view.russian & view.shaped(Shape.CAPITALISED)
    if not capitals.any():
        return np.zeros(len(mentions), bool)
    ask = partial(_ask, view)
    second = np.flatnonzero(capitals[1:] & capitals[:-1] & (corpus.boundary[1:] == 0)) + 1
    bound = _bound(view, capitals & view.content & view.tagged(Tag.NOUN, Tag.PROPER))
    second = second[view.tagged(Tag.NOUN, Tag.PROPER)[second]]

    starts_person = ask(given_name_cases, second) & ~ask(given_name_cases, second - 1)
    starts_person &= ~bound[second]
    is_within = corpus.boundary[second - 1] < Boundary.SENTENCE.value
    needs_next, needs_previous, opens, goes_on = np.zeros((4, len(capitals) + 1), bool)
    is_title = view.quoted[second - 1] & ~ask(given_name_cases, second - 1)  # "Бока Хуниорс"
    # A first name can look like a common noun: "Ума Турман".
    is_first = view.tagged(Tag.NOUN)[second - 1] & is_within & ask(is_undeclined_surname, second)
    needs_next[second] = ((ask(may_open_name, second - 1) | is_first) & ~starts_person) | is_title
    needs_previous[second] = (view.tagged(Tag.ADJECTIVE)[second - 1] & is_within) | is_title
    opens[second] = starts_person & ~ask(may_open_name, second - 1)
    goes_on[second] = ask(given_name_cases, second - 1)
    people = opens.cumsum()
    is_run_on = capitals[first] & (people[stop - 1] > people[first])
    is_tail = goes_on[first] & needs_next[first + 1] & ~bound[first + 1]  # "Конан Дойл"
    is_piece = (needs_next | bound)[stop] | (needs_previous | bound)[first] | is_run_on | is_tail
    is_piece |= _is_cut_at_particle(view, capitals, first, stop)
    broken: Bools = mentions.total(is_piece) == mentions.count
    return broken


def _ask(view: CorpusView, question: Callable[[str], object], tokens: Ints) -> Bools:
    return view.of_forms(lambda form: bool(question(form)), tokens) > 0


def _bound(view: CorpusView, names: Bools) -> Bools:
    """Return (tokens + 1,) the names that never part from the last word: "Ле Пен", "Ким Чен Ын"."""
    ask, bound = partial(_ask, view), np.zeros(len(names) + 1, bool)
    later = np.flatnonzero(names[1:] & (view.corpus.boundary[1:] == 0)) + 1
    third = later[np.isin(later - 1, later) & names[later - 2]]
    third = third[ask(is_syllable, third - 2) & ask(is_syllable, third - 1)]
    third = third[ask(partial(is_syllable, declined=True), third)]
    bound[third] = bound[third - 1] = True
    later = later[view.content[later - 1]]
    bound[later] |= ask(lambda form: form.lower() in PARTICLES, later - 1)
    return bound


def _is_cut_at_particle(view: CorpusView, capitals: Bools, first: Ints, stop: Ints) -> Bools:
    """Return which spans end before a particle ("Усама"), or start at a second one ("дер Сар")."""
    tokens = np.flatnonzero(view.russian & view.tagged(Tag.ADJECTIVE))
    tokens = tokens[(view.corpus.boundary[tokens] == 0) & (tokens > 0)]
    tokens = tokens[_ask(view, PARTICLES.__contains__, tokens)]
    ends = tokens[capitals[tokens - 1] & _ask(view, may_open_name, tokens - 1)]
    starts = tokens[_ask(view, _SECOND_PARTICLES.__contains__, tokens)]
    return np.isin(stop, ends) | np.isin(first, starts)
