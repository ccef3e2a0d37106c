"""What the words around a Russian phrase say of its case."""

from collections.abc import Callable

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.reading import Reading, Shape
from gistmill.text.corpus import Boundary, Tag
from gistmill.text.languages.russian_forms import ANY, cells
from gistmill.text.languages.russian_government import (
    before_intransitive,
    beside_verb,
    governed_by,
    is_animate,
    is_plural,
    subject_of,
    takes_genitive,
)
from gistmill.text.languages.russian_phrases import cases, given_name_cases


def contexts(reading: Reading, first: Ints, stop: Ints) -> tuple[list[int], list[int], list[bool]]:
    """Return the `allowed`, `subject` and `is_dependent` of each span's `Mention`."""
    before, after = _neighbours(reading, first, stop)
    is_name = reading.shaped(Shape.CAPITALISED)[first]
    allowed = _read(reading, first - 1, before == Tag.PREPOSITION, governed_by)
    allowed |= _read(reading, first - 1, (before == Tag.ADJECTIVE) & ~is_name, cases)
    allowed |= _read(reading, first - 1, (before == Tag.PROPER) & is_name, given_name_cases)
    allowed[before == Tag.NOUN] = ANY & ~cells("nomn", "accs", "plur")  # "итоги Олимпиады"
    allowed |= _in_quotes(reading, first, stop)
    allowed |= (_as_object(reading, first, stop) | _as_subject(reading, first, stop)) * is_name
    subject = _read(reading, stop, after == Tag.VERB, subject_of)
    subject |= _read(reading, first - 1, before == Tag.VERB, subject_of) & cells("femn")
    # After a noun a man's name is mostly a genitive: "адвокат Кузнецова заявил".
    subject &= np.where(before == Tag.NOUN, cells("femn"), ANY) * (before != Tag.PREPOSITION)
    is_dependent = is_name & (before == Tag.NOUN) & (after != Tag.VERB)
    is_dependent &= _read(reading, first - 1, is_dependent, is_animate) == 0
    return np.where(allowed, allowed, ANY).tolist(), subject.tolist(), is_dependent.tolist()


def _neighbours(reading: Reading, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """Return the tags before and after each span, or `len(Tag)` across punctuation."""
    adjacent = np.append(reading.corpus.boundary == Boundary.NONE.value, False)
    tags = np.append(reading.corpus.tag, np.uint8(0))
    before = np.where(adjacent[first], tags[first - 1], len(Tag))
    return before, np.where(adjacent[stop], tags[stop], len(Tag))


def _read(reading: Reading, tokens: Ints, where: Bools, measure: Callable[[str], int]) -> Ints:
    found = np.zeros(len(tokens), np.int64)
    found[where] = reading.of_forms(measure, tokens[where])
    return found


def _in_quotes(reading: Reading, first: Ints, stop: Ints) -> Ints:
    """Return the cells of titles that only look like plurals ("владелец «Пятерочки»"), or 0."""
    corpus = reading.corpus
    is_title = reading.quoted[first] & (stop - first == 1) & reading.russian[first - 1]
    is_title &= corpus.boundary[first] < Boundary.SENTENCE.value
    is_title &= corpus.start[first] - corpus.end[first - 1] == len(" «")
    is_title = _read(reading, first, is_title, lambda form: form.endswith(("и", "ы"))) > 0
    return _read(reading, first - 1, is_title, takes_genitive) * (ANY & ~cells("nomn", "accs"))


def _as_subject(reading: Reading, first: Ints, stop: Ints) -> Ints:
    """Return the cells of names that open a clause with no object ("Джамала не придёт"), or 0."""
    boundary, (before, after) = reading.corpus.boundary, _neighbours(reading, first, stop)
    opens = boundary[first] >= Boundary.SENTENCE.value
    opens |= (before == Tag.CONJUNCTION) & (boundary[first - 1] != Boundary.NONE.value)
    # Only these nominatives can be taken for a man's genitive.
    opens = _read(reading, stop - 1, opens, lambda form: form.endswith(("а", "я"))) > 0
    verb = stop + _read(reading, stop, opens & (after == Tag.OTHER), "не".__eq__)
    opens &= _neighbours(reading, first, verb)[1] == Tag.VERB
    # An infinitive may have an object: "Иванова будет защищать адвокат".
    opens &= _neighbours(reading, first, verb + opens)[1] != Tag.VERB
    return _read(reading, verb, opens, before_intransitive)


def _as_object(reading: Reading, first: Ints, stop: Ints) -> Ints:
    """Return the cells of names beside a verb that has another subject, or 0."""
    boundary, (before, after) = reading.corpus.boundary, _neighbours(reading, first, stop)
    # "Иванова уволили", but not "Петров и Иванова уволились".
    opens = (boundary[first] >= Boundary.SENTENCE.value) | (before == Tag.ADVERB)
    leads = _read(reading, stop, opens & (after == Tag.VERB), is_plural) > 0
    # "Суд оштрафовал Иванова". A man can be called "Молина", so "Матч судил Молина" is in doubt.
    follows = (before == Tag.VERB) & (boundary[first - 1] == Boundary.NONE.value)
    other = _read(reading, first - 2, follows, cases)
    may_be_man = _read(reading, stop - 1, follows, lambda form: form.endswith("ина")) > 0
    follows &= (other & cells("nomn") > 0) & ~(may_be_man & (other & cells("accs") > 0))
    return _read(reading, np.where(leads, stop, first - 1), leads | follows, beside_verb)
