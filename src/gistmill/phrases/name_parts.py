"""Find the candidates that cut a Russian name in two, or run two names together."""

from collections.abc import Callable

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.phrases.mentions import Mentions
from gistmill.phrases.reading import Reading, Shape
from gistmill.text.corpus import Boundary, Tag
from gistmill.text.languages.russian_phrases import given_name_cases, may_open_name


def broken_names(reading: Reading, mentions: Mentions) -> Bools:
    """Return which entries are never more than a piece: "Диего", "Челны", "России Сергей Лавров".

    A surname is no piece, since it stands for its bearer.
    """
    corpus, first, stop = reading.corpus, mentions.first, mentions.stop
    capitals = reading.russian & reading.shaped(Shape.CAPITALISED)
    if not capitals.any():
        return np.zeros(len(mentions), bool)
    second = np.flatnonzero(capitals[1:] & capitals[:-1] & (corpus.boundary[1:] == 0)) + 1
    second = second[reading.tagged(Tag.NOUN, Tag.PROPER)[second]]

    def ask(question: Callable[[str], object], tokens: Ints) -> Bools:
        return reading.of_forms(lambda form: bool(question(form)), tokens) > 0

    starts_person = ask(given_name_cases, second) & ~ask(given_name_cases, second - 1)
    is_within = corpus.boundary[second - 1] < Boundary.SENTENCE.value
    needs_next, needs_previous, opens = np.zeros((3, len(capitals) + 1), bool)
    is_title = reading.quoted[second - 1] & ~ask(given_name_cases, second - 1)  # "Бока Хуниорс"
    needs_next[second] = (ask(may_open_name, second - 1) & ~starts_person) | is_title
    needs_previous[second] = (reading.tagged(Tag.ADJECTIVE)[second - 1] & is_within) | is_title
    opens[second] = starts_person & ~ask(may_open_name, second - 1)
    people = opens.cumsum()
    is_run_on = capitals[first] & (people[stop - 1] > people[first])
    is_piece = needs_next[stop] | needs_previous[first] | is_run_on
    broken: Bools = mentions.total(is_piece) == mentions.count
    return broken
