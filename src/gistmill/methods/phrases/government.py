"""What the words around a Russian phrase say of its case."""

from collections.abc import Callable

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.view import CorpusView, Shape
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


def contexts(view: CorpusView, first: Ints, stop: Ints) -> tuple[list[int], list[int], list[bool]]:
    """Return the `allowed`, `subject` and `is_dependent` of each span's `Mention`."""
    before, after = _neighbours(view, first, stop)
    is_name = view.shaped(Shape.CAPITALISED)[first]
    allowed = _read(view, first - 1, before == Tag.PREPOSITION, governed_by)
    allowed |= _read(view, first - 1, (before == Tag.ADJECTIVE) & ~is_name, cases)
    allowed |= _read(view, first - 1, (before == Tag.PROPER) & is_name, given_name_cases)
    allowed[before == Tag.NOUN] = ANY & ~cells("nomn", "accs", "plur")  # "итоги Олимпиады"
    allowed |= _in_quotes(view, first, stop)
    allowed |= (_as_object(view, first, stop) | _as_subject(view, first, stop)) * is_name
    subject = _read(view, stop, after == Tag.VERB, subject_of)
    subject |= _read(view, first - 1, before == Tag.VERB, subject_of) & cells("femn")
    # After a noun a man's name is mostly a genitive: "адвокат Кузнецова заявил".
    subject &= np.where(before == Tag.NOUN, cells("femn"), ANY) * (before != Tag.PREPOSITION)
    is_dependent = is_name & (before == Tag.NOUN) & (after != Tag.VERB)
    is_dependent &= _read(view, first - 1, is_dependent, is_animate) == 0
    return np.where(allowed, allowed, ANY).tolist(), subject.tolist(), is_dependent.tolist()


def _neighbours(view: CorpusView, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """Return the tags before and after each span, or `len(Tag)` across punctuation."""
    adjacent = np.append(view.corpus.boundary == Boundary.NONE.value, False)
    tags = np.append(view.corpus.tag, np.uint8(0))
    before = np.where(adjacent[first], tags[first - 1], len(Tag))
    return before, np.where(adjacent[stop], tags[stop], len(Tag))


def _read(view: CorpusView, tokens: Ints, where: Bools, measure: Callable[[str], int]) -> Ints:
    found = np.zeros(len(tokens), np.int64)
    found[where] = view.of_forms(measure, tokens[where])
    return found


def _in_quotes(view: CorpusView, first: Ints, stop: Ints) -> Ints:
    """Return the cells of titles that only look like plurals ("владелец «Пятерочки»"), or 0."""
    corpus = view.corpus
    is_title = view.quoted[first] & (stop - first == 1) & view.russian[first - 1]
    is_title &= corpus.boundary[first] < Boundary.SENTENCE.value
    is_title &= corpus.start[first] - corpus.end[first - 1] == len(" «")
    is_title = _read(view, first, is_title, lambda form: form.endswith(("и", "ы"))) > 0
    return _read(view, first - 1, is_title, takes_genitive) * (ANY & ~cells("nomn", "accs"))


def _as_subject(view: CorpusView, first: Ints, stop: Ints) -> Ints:
    """Return the cells of names that open a clause with no object ("Джамала не придёт"), or 0."""
    boundary, (before, after) = view.corpus.boundary, _neighbours(view, first, stop)
    opens = boundary[first] >= Boundary.SENTENCE.value
    opens |= (before == Tag.CONJUNCTION) & (boundary[first - 1] != Boundary.NONE.value)
    # Only these nominatives can be taken for a man's genitive.
    opens = _read(view, stop - 1, opens, lambda form: form.endswith(("а", "я"))) > 0
    verb = stop + _read(view, stop, opens & (after == Tag.OTHER), "не".__eq__)
    opens &= _neighbours(view, first, verb)[1] == Tag.VERB
    # An infinitive may have an object: "Иванова будет защищать адвокат".
    opens &= _neighbours(view, first, verb + opens)[1] != Tag.VERB
    return _read(view, verb, opens, before_intransitive)


def _as_object(view: CorpusView, first: Ints, stop: Ints) -> Ints:
    """Return the cells of names beside a verb that has another subject, or 0."""
    boundary, (before, after) = view.corpus.boundary, _neighbours(view, first, stop)
    # "Иванова уволили", but not "Петров и Иванова уволились".
    opens = (boundary[first] >= Boundary.SENTENCE.value) | (before == Tag.ADVERB)
    leads = _read(view, stop, opens & (after == Tag.VERB), is_plural) > 0
    # "Суд оштрафовал Иванова". A man can be called "Молина", so "Матч судил Молина" is in doubt.
    follows = (before == Tag.VERB) & (boundary[first - 1] == Boundary.NONE.value)
    other = _read(view, first - 2, follows, cases)
    may_be_man = _read(view, stop - 1, follows, lambda form: form.endswith("ина")) > 0
    follows &= (other & cells("nomn") > 0) & ~(may_be_man & (other & cells("accs") > 0))
    return _read(view, np.where(leads, stop, first - 1), leads | follows, beside_verb)
