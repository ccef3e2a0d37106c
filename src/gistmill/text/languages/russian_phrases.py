"""Agreement within Russian noun phrases, and their dictionary form."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product, repeat
from os.path import commonprefix
from typing import Any

from gistmill.text.characters import script_of
from gistmill.text.languages.russian import NAMES, Russian, is_acronym, parses_of

_CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
_CLASSES = ("masc", "femn", "neut", "plur")  # the plural has no genders
_CELLS = {cell: 1 << bit for bit, cell in enumerate(product(_CASES, _CLASSES))}
_MAIN_CASES = {"gen2": "gent", "acc2": "accs", "loc2": "loct", "voct": "nomn"}
_MODIFIERS = ("ADJF", "PRTF")
_PERSONS = frozenset({"Name", "Surn", "Patr"})
_LIKELY = 0.2  # of the best reading's probability
_ANY = (1 << len(_CELLS)) - 1

PLURAL = sum(_CELLS[case, "plur"] for case in _CASES)
GENITIVE = sum(_CELLS["gent", name] for name in _CLASSES)

_parses = lru_cache(1 << 12)(parses_of)


@lru_cache(1 << 17)
def cases(form: str) -> int:
    """Return a bit for each case and gender, or case and plural, that a word can stand in.

    An adjective agrees with a noun if the two share a bit. A word that does not decline has all.
    """
    if not _declines(form):
        return _ANY
    mask = 0
    for parse in _parses(form):
        mask |= _cells(parse)
    return mask


def nominative(forms: Sequence[str], plural: bool = False) -> list[str]:
    """Return a noun phrase as a dictionary lists it.

    The first noun and the words that agree with it take the nominative singular, and what depends
    on it stays: "методами машинного обучения" becomes "метод машинного обучения". With
    `plural` they take the plural, as in "вооружённые силы".
    """
    words = list(forms)
    if len(words) > 1 and all(map(_is_person, words)) and (person := _person(words)):
        return person
    if len(words) == 1 and _is_surname_like(words[0]):
        return words
    head, agreed = 0, _ANY
    while head < len(words) - 1 and _is_modifier(words[head], words[head + 1]):
        agreed &= cases(words[head])
        head += 1
    noun = _reading(words[head], agreed, ("NOUN",)) if words else None
    if noun is None:  # "новой ОС": the modifiers keep their own gender
        parses = [_reading(form, agreed, _MODIFIERS) for form in words[:head]]
        classes = (name for name in _CLASSES for case in _CASES if _CELLS[case, name] & agreed)
        return _inflect_first(words, parses, next(classes, "plur"))
    singular = noun.inflect({"nomn", "sing"})
    is_plural = singular is None or "Pltm" in noun.tag or _is_plural_name(words, noun)
    target = "plur" if plural or is_plural else _class_of(singular)
    parses = [*(_reading(form, _cells(noun), _MODIFIERS) for form in words[:head]), noun]
    return _inflect_first(words, parses, target)


def _inflect_first(forms: list[str], parses: list[Any], target: str) -> list[str]:
    """Return the words with as many of them inflected as there are parses."""
    return [*map(_inflect, forms, parses, repeat(target)), *forms[len(parses) :]]


def _person(forms: list[str]) -> list[str]:
    """Return a name such as "Анны Ахматовой" in the nominative, or [] if its words disagree."""
    for first in _parses(forms[0]):
        if first.tag.grammemes & _PERSONS and "sing" in first.tag:
            parses = [_reading(form, _cells(first), ("NOUN",)) for form in forms[1:]]
            if all(parse and _cells(parse) & _cells(first) for parse in parses):
                return _inflect_first(forms, [first, *parses], _class_of(first))
    return []


def _declines(form: str) -> bool:
    return script_of(form) == Russian.script and not is_acronym(form)


def _cells(parse: Any) -> int:
    case = _MAIN_CASES.get(str(parse.tag.case), str(parse.tag.case))
    # Nouns such as "коллега", and many surnames, are of either gender.
    names = [_class_of(parse)] if parse.tag.gender or "plur" in parse.tag else _CLASSES[:2]
    return sum(_CELLS.get((case, name), 0) for name in names)


def _class_of(parse: Any) -> str:
    return "plur" if "plur" in parse.tag else str(parse.tag.gender or "masc")


def _reading(form: str, agreed: int, parts: tuple[str, ...]) -> Any:
    """Return the likeliest parse as one of these parts of speech, in agreement if there is one."""
    parses = [parse for parse in _parses(form) if parse.tag.POS in parts and _declines(form)]
    return next(
        (parse for parse in parses if _cells(parse) & agreed), parses[0] if parses else None
    )


def _is_modifier(form: str, following: str) -> bool:
    """Whether a word is an adjective that agrees with the next, even if it can be a noun too."""
    parses = _parses(form) if _declines(form) else []
    own = [parse for parse in parses if parse.tag.POS in _MODIFIERS]
    is_likely = bool(own) and own[0].score >= _LIKELY * parses[0].score
    return is_likely and any(_cells(parse) & cases(following) for parse in own)


def _is_person(form: str) -> bool:
    return form.istitle() and any(parse.tag.grammemes & _PERSONS for parse in _parses(form))


def _is_surname_like(form: str) -> bool:
    """Whether a word is a name in the nominative, though it can be a genitive plural: "Песков"."""
    parses = _parses(form) if form.istitle() and _declines(form) else []
    return (
        bool(parses)
        and {"plur", "gent"} <= parses[0].tag.grammemes
        and any(
            parse.tag.grammemes & _PERSONS and {"sing", "nomn"} <= parse.tag.grammemes
            for parse in parses
        )
    )


def _is_plural_name(words: list[str], noun: Any) -> bool:
    """Whether the plural is part of a name, as in "Соединённые Штаты"."""
    in_capitals = len(words) > 1 and all(word.istitle() for word in words)
    return "plur" in noun.tag and in_capitals and not noun.tag.grammemes & NAMES


def _inflect(form: str, parse: Any, target: str) -> str:
    """Return a word in the nominative of a gender or of the plural, with its capitals kept."""
    if parse is None or (parse.tag.case == "nomn" and _class_of(parse) == target):
        return form
    grammemes = {"nomn", "plur"} if target == "plur" else {"nomn", "sing"}
    if target != "plur" and parse.tag.POS in _MODIFIERS:
        grammemes.add(target)
    # `Parse.inflect` goes by tags alone, and takes "лучшего" to "наихороший".
    inflected = max(
        (own for own in parse.lexeme if grammemes <= own.tag.grammemes),
        key=lambda own: (
            own.tag.POS == parse.tag.POS,
            len(own.tag.grammemes & parse.tag.grammemes) - len(own.tag.grammemes),
            len(commonprefix([own.word, parse.word])),  # noqa: RUF071
        ),
        default=None,
    )
    if inflected is None:
        return form
    word: str = inflected.word if "ё" in form.lower() else inflected.word.replace("ё", "е")
    if form.isupper():
        return word.upper()
    capitals = {at for at, letter in enumerate(form) if letter.isupper()}
    return "".join(letter.upper() if at in capitals else letter for at, letter in enumerate(word))
