"""Agreement within Russian noun phrases, and the nominatives that a phrase can have."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import product, takewhile
from operator import and_
from typing import NamedTuple

from gistmill.text.characters import fold, script_of
from gistmill.text.languages.language import word_set
from gistmill.text.languages.russian import Russian
from gistmill.text.languages.russian_forms import (
    ANY,
    MODIFIERS,
    NAMES,
    PERSONS,
    Inflection,
    cells,
    inflections,
    outline,
)
from gistmill.text.languages.russian_names import (
    PARTICLES,
    is_like_adjective,
    is_syllable,
    name_inflections,
)

GENITIVE = cells("gent")

_LIKELY = 0.1  # of the best reading's probability
_LONGEST_PERSON = 3  # words
# A name after one of these may decline with it: "города Москвы" is not "город Москвы".
_PLACES = word_set("город село деревня поселок станица река озеро остров гора планета республика")


class Nominative(NamedTuple):
    """One way to read a phrase."""

    words: tuple[str, ...]  # the phrase in the nominative, in folded spelling
    cells: int  # the cases that it is then written in
    nouns: tuple[Inflection, ...]  # of its head, or of each word of a person's name

    @property
    def doubt(self) -> int:
        return sum(noun.doubt for noun in self.nouns)


@lru_cache(1 << 17)
def cases(form: str) -> int:
    """Return a bit for each case and gender, or case and plural, that a word can stand in.

    An adjective agrees with a noun if the two share a bit. A word that does not decline has all.
    """
    return outline(form).cells if _declines(form) else ANY


def given_name_cases(form: str) -> int:
    """Return the `cases` of a word that is likeliest to be a first name or patronymic, or 0."""
    return outline(form).given_name_cells if _declines(form) else 0


def may_open_name(form: str) -> bool:
    """Whether a word with a capital is a first name, or unknown or too short to stand alone."""
    if not form.istitle():
        return False
    return len(form) < 3 or bool(given_name_cases(form)) or not outline(form).is_known


def is_undeclined_surname(form: str) -> bool:
    """Whether a name after a noun is no genitive ("Кубок Дэвиса") or place ("Республика Кипр")."""
    if not _declines(form):
        return False
    if not outline(form).is_known:
        return form[-1] not in "аеийоуыэюя"
    is_place = any(own.kind & (NAMES - PERSONS) for own in inflections(form))
    return not (is_place or cases(form) & GENITIVE)


@lru_cache(1 << 15)
def nominatives(forms: tuple[str, ...]) -> tuple[bool, list[Nominative]]:
    """Return whether a phrase's head is a name, and the ways to read the phrase, if any are safe.

    The first noun and the words that agree with it take the nominative, in their own number. What
    depends on it stays: "методами машинного обучения" becomes "методы машинного обучения".
    """
    head = 0
    while head < len(forms) - 1 and _is_modifier(forms[head], forms[head + 1]):
        head += 1
    stop = head + max(1, _person_length(forms[head:]))
    is_name = not forms[head].islower() or not _declines(forms[head])
    options: list[Sequence[Inflection]] = [
        *([own for own in inflections(form) if own.kind & MODIFIERS] for form in forms[:head]),
        *(_nouns(form, is_name) for form in forms[head:stop]),
    ]
    if stop - head > 1:
        options[head:] = _as_person(forms[head:stop], options[head:])
    rest = tuple(map(fold, forms[stop:]))
    found = [
        Nominative((*(own.nominative for own in reading), *rest), mask, reading[head:])
        for reading in product(*options)
        if (mask := reduce(and_, (own.cells for own in reading)))
    ]
    if any(_may_agree(own, forms[stop:], is_name) for own in found):
        return is_name, [own for own in found if own.words == tuple(map(fold, forms))]
    return is_name, found


def nominative(forms: Sequence[str]) -> list[str]:
    """Return a phrase out of context in its likeliest nominative, or a doubtful name unchanged."""
    is_name, found = nominatives(tuple(forms)) if forms else (False, [])
    least = min((own.doubt for own in found), default=0)
    likely = list(dict.fromkeys(own.words for own in found if own.doubt == least))
    if not likely or (is_name and (len(likely) > 1 or least > 1)):
        return list(forms)
    return list(map(respell, forms, likely[0]))


def respell(form: str, word: str) -> str:
    """Return a folded word with the capitals and the ё of another form of it."""
    if fold(form) == word:
        return form
    if form.count("-") == word.count("-") > 0:
        return "-".join(map(respell, form.split("-"), word.split("-")))
    if form.isupper():
        return word.upper()
    shared = zip(form, word, strict=False)
    return "".join(old if fold(old) == new else new for old, new in shared) + word[len(form) :]


def _declines(form: str) -> bool:
    is_russian = script_of(form) == Russian.script and form not in PARTICLES
    return is_russian and not outline(form).is_acronym


def _undeclined(form: str) -> Inflection:
    return Inflection(fold(form), ANY, (), frozenset())


def _nouns(form: str, is_name: bool) -> Sequence[Inflection]:
    if not _declines(form):
        return [_undeclined(form)]
    if is_name:
        return name_inflections(form)
    found = inflections(form)
    found = tuple(own for own in found if "NOUN" in own.kind) or found
    least = _LIKELY * max((own.probability for own in found), default=0)
    return [own if own.probability >= least else own._replace(doubt=1) for own in found]


def _is_modifier(form: str, following: str) -> bool:
    """Whether a word is an adjective that agrees with the next, even if it can be a noun too."""
    if not _declines(form) or given_name_cases(form):
        return False
    own = [own for own in inflections(form) if own.kind & MODIFIERS]
    least = 0.5 if following.istitle() else _LIKELY  # "сборной России" agrees by chance
    is_likely = sum(one.probability for one in own) >= least or is_like_adjective(fold(form))
    return is_likely and any(one.cells & cases(following) for one in own)


def _person_length(forms: Sequence[str]) -> int:
    """Return how many words at the start can be one person's name, and so decline together."""
    named = list(
        takewhile(lambda own: own in PARTICLES or (own.istitle() and _declines(own)), forms)
    )
    if len(named) < 2 or sum(map(str.istitle, named)) > _LONGEST_PERSON:
        return 0
    is_plain = given_name_cases(named[0]) or _is_syllabic(named) or PARTICLES.intersection(named)
    return len(named) if is_plain or all(map(_may_be_person, named)) else 0


def _is_syllabic(forms: Sequence[str]) -> bool:
    is_long = len(forms) == _LONGEST_PERSON
    return is_long and all(map(is_syllable, forms[:-1])) and is_syllable(forms[-1], declined=True)


def _as_person(
    forms: Sequence[str], options: Sequence[Sequence[Inflection]]
) -> list[Sequence[Inflection]]:
    """Return the readings of each word, given that together they name a person."""

    def as_surname(own: Inflection) -> Inflection:  # the noun "коваль" says little of "Коваль"
        is_common = own.probability and not own.kind & NAMES
        return own._replace(doubt=max(own.doubt, 1)) if is_common else own

    # "Роман Льва Толстого" is no accusative.
    first = [own for own in options[0] if own.doubt or "anim" in own.kind or not own.paradigm]
    others = [list(map(as_surname, own)) for own in options[1:]]
    if _is_syllabic(forms):
        return [*([_undeclined(form)] for form in forms[:-1]), others[-1]]
    return [first, *others]


def _may_be_person(form: str) -> bool:
    return not outline(form).is_known or any(own.kind & PERSONS for own in inflections(form))


def _may_agree(reading: Nominative, rest: Sequence[str], is_name: bool) -> bool:
    """Whether a word after the head may decline with it: "министра обороны Сергея Иванова"."""
    names = [form for form in rest if form.istitle() and _declines(form)]
    head = reading.nouns[-1]
    if not names or head.doubt:
        return False
    if head.kind & NAMES:  # "Бока Хуниорс" is one name, but "Спартака Москвы" has a genitive
        return any(map(_may_be_person, names)) or not cases(rest[0]) & GENITIVE
    if "anim" in head.kind:
        return any(map(_may_be_person, names))
    if is_name and names[0] == rest[0] and is_undeclined_surname(rest[0]):
        return True  # "Уму Турман" has nothing to do with "ум"
    is_apposed = head.nominative in _PLACES and names[0] == rest[0]
    return is_apposed and not cases(rest[0]) & cells("nomn")
