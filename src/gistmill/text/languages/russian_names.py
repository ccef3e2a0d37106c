"""The ways to read a Russian name, which the dictionary may lack or take for another word."""

import re
from functools import lru_cache

from gistmill.text.characters import fold
from gistmill.text.languages.language import word_set
from gistmill.text.languages.russian_forms import (
    ANY,
    CASES,
    NAMES,
    PERSONS,
    Inflection,
    cells,
    inflections,
    outline,
)

# In small letters they stand before a surname as a modifier does, but never decline.
PARTICLES = word_set("аль бен ван де дель делла ден дер ди дос дю ибн ла ле фон")
RARE = 0.05  # a reading with less of the dictionary's probability is no better than a guess

_CONSONANT, _SOFT = "[бвгджзклмнпрстфхцчшщ]", "[влмнрт]"
_POSSESSIVE, _ADJECTIVAL = "..(?:ов|ев|ин|ын)", "..[сц]к"
# What a nominative can end in: not "Вировц", which has lost the vowel of "Вировец".
_CLOSED = f"[аеиоуыэюя]{_CONSONANT}|[йлмнр][бгдзкмнстфхчш]|ь[дмстф]|.[кптд]с|[скфх]т|дж|тт|сс|лл|ск"

# (end of the stem, genders, doubt, endings in the order of CASES). "-" is none, "?" is left out.
_DECLENSIONS = [
    (_POSSESSIVE, "masc", 1, "- а у а ым ?"),  # "в Приштине" has the same locative
    (_POSSESSIVE, "femn", 1, "а ой ой у ой ой"),
    (_ADJECTIVAL, "masc", 1, "ий ого ому ого им ?"),  # and so has the instrumental "Братском"
    (_ADJECTIVAL, "femn", 1, "ая ой ой ую ой ой"),
    (_ADJECTIVAL, "masc", 1, "ой ? ? ? ? ?"),
    (_POSSESSIVE, "plur", 1, "ы ых ? ых ыми ых"),
    (_CLOSED, "masc", 2, "- а у а ом/ем е"),
    (_SOFT, "masc", 2, "ь я ю я ем е"),
    ("[аеиоуэя]", "masc", 2, "й я ю я ем е/и"),
    ("[бвдзлмнпрстф]", "masc femn", 2, "а ы е у ой е"),
    ("[гкх]", "masc femn", 2, "а и е у ой е"),
    ("[жцчшщ]", "masc femn", 2, "а и/ы е у ей/ой е"),
    ("[аеьйлнр]", "masc femn", 2, "я и е ю ей е"),
    ("и", "masc femn", 2, "я и и ю ей и"),
    (_SOFT, "femn", 2, "ь и и ь ью и"),
    (_CONSONANT, "masc", 2, "ый ого ому ого ым ом"),
    (_CONSONANT, "femn", 2, "ая ой ой ую ой ой"),
]
_ENDING = re.compile(r"(?<=\w{3})(?:[оеы]м|ой|[аеийоуыьюя])(?=$|-\d)")
_SURNAME = re.compile(rf"\S*{_POSSESSIVE}(?:а|у|ой|ым)?")
_ADJECTIVE = re.compile(f".*{_ADJECTIVAL}(?:ий|ого|ому|им|ом|ая|ой|ую)")
_NUMBERED = re.compile(r"(\D{3,}[а-я])(-\d+)")  # "Формулы-1", but not "Ту-154"
_DECLINED_ACRONYM = re.compile(r"([А-Я]{2,}[БВГДЗКЛМНПРСТФХЦ])(?:а|у|ом|е)")
_SYLLABLE = "[бвгджзклмнпрстфхцчш]{0,2}ь?[аеиоуыэюя]{1,2}(?:[йкмнпрт]|н[гь]|ль)?"
_SYLLABLE_FORM = re.compile(f"{_SYLLABLE}(?P<ending>(?<![аеиоуыэюя])(?:[ауе]|ом))?")
_ORGANISATION = frozenset({"NOUN", "Orgn"})
_GUESSED = frozenset({"NOUN"})
_SURNAME_KIND = frozenset({"NOUN", "anim", "Surn"})


def name_stem(word: str) -> str:
    """Return what the forms of a name have in common."""
    return _ENDING.sub("", word)


def is_like_surname(word: str) -> bool:
    """Whether a folded word ends like a form of "Иванов" or "Иванова"."""
    return bool(_SURNAME.fullmatch(word))


def is_like_adjective(word: str) -> bool:
    """Whether a folded word ends like a form of "Невский", which may be a surname too."""
    return bool(_ADJECTIVE.fullmatch(word))


def is_syllable(form: str, *, declined: bool = False) -> bool:
    """Whether a word can be a third of a name such as "Ким Чен Ын", whose last part declines."""
    found = _SYLLABLE_FORM.fullmatch(fold(form)) if form.istitle() else None
    return found is not None and (declined or not found["ending"])


@lru_cache(1 << 12)
def name_inflections(form: str) -> tuple[Inflection, ...]:
    """Return the dictionary's readings of a capitalised word, and those that its ending allows."""
    word = fold(form)
    if numbered := _NUMBERED.fullmatch(form):
        return tuple(_with_suffix(own, numbered[2]) for own in name_inflections(numbered[1]))
    if acronym := _DECLINED_ACRONYM.fullmatch(form):
        stem = fold(acronym[1])
        return (Inflection(stem, cells("masc"), (stem, word), _ORGANISATION),)
    last = form.rpartition("-")[2]  # "VIP-билеты" ends in an ordinary word
    is_known = outline(last if last.islower() else form).is_known
    listed = inflections(form) if is_known else ()
    listed = tuple(own._replace(doubt=_doubt(own, listed, word)) for own in listed)
    is_personal = is_like_surname(word) or any(own.kind & PERSONS for own in listed)
    if listed and "Geox" in listed[0].kind and not is_personal:
        return listed
    found = [*listed, *guesses(word), _undeclined(word, listed)]
    if any("Surn" in own.kind for own in listed):  # the dictionary often has one gender only
        known = {own.nominative for own in listed}
        found += [
            own._replace(doubt=0) for own in found if own.doubt == 1 and own.nominative not in known
        ]
    return tuple(found)


def guesses(word: str) -> list[Inflection]:
    """Return the readings of a folded word as a declined name, by its ending alone."""
    found = []
    for length in range(min(4, len(word) - 1)):
        stem, ending = word[: len(word) - length], word[len(word) - length :]
        for pattern, endings, mask, doubt in _BY_ENDING.get(ending, ()):
            if pattern.search(stem):
                paradigm = tuple(stem + own for own in endings)
                kind = _SURNAME_KIND if doubt == 1 else _GUESSED
                found.append(Inflection(stem + endings[0], mask, paradigm, kind, doubt=doubt))
    return found


def _with_suffix(own: Inflection, suffix: str) -> Inflection:
    paradigm = tuple(form + suffix for form in own.paradigm)
    return own._replace(nominative=own.nominative + suffix, paradigm=paradigm)


def _doubt(own: Inflection, listed: tuple[Inflection, ...], word: str) -> int:
    """Return the doubt about one of the dictionary's readings of a capitalised word."""
    if own.probability < RARE:
        return 2
    names = [other for other in listed if other.kind & NAMES]
    if not names or (own.kind & NAMES and own.nominative == word):
        return 0
    if not own.kind & NAMES:
        return int(own.nominative != word or own.probability < names[0].probability)
    # The dictionary's odds are those of famous people, and say little of this one's gender.
    is_person = own.kind & PERSONS and names[0].kind & PERSONS and not own.cells & cells("plur")
    return 0 if is_person or 2 * own.probability > names[0].probability else 1


def _undeclined(word: str, listed: tuple[Inflection, ...]) -> Inflection:
    """Return the reading of a word as a foreign name, which keeps its form."""
    if word[-1] in "еиоуыэю":
        # "Роналду" and "Андре" look like cases of men's names.
        is_person = word[-1] in "еу" and all(own.kind & PERSONS for own in listed)
        is_person &= not is_like_surname(word)
        mask, is_likely = ANY, is_person and any(own.cells & cells("masc") for own in listed)
    elif word[-1] in "ая":
        mask, is_likely = cells("nomn", "masc", "femn"), False
    else:  # a woman's surname does not decline, and "Салак" is seldom the genitive of "салаки"
        mask = cells("nomn", "masc") | cells("femn")
        is_bare = not word.endswith(("ей", "ий", "ых", "их"))
        plurals = [own for own in listed if own.cells & cells("gent", "plur")]
        is_likely = is_bare and bool(plurals) and "Pltm" not in plurals[0].kind
    return Inflection(word, mask, (word,), _GUESSED, doubt=0 if is_likely else 2)


def _index() -> dict[str, list[tuple[re.Pattern[str], list[str], int, int]]]:
    """Return, for each ending, its declensions' stems, all endings, its own cells, and doubt."""
    index: dict[str, list[tuple[re.Pattern[str], list[str], int, int]]] = {}
    for stem, genders, doubt, row in _DECLENSIONS:
        masks: dict[str, int] = {}
        for case, endings in zip(CASES, row.split(), strict=True):
            for ending in endings.replace("-", "").split("/") if endings != "?" else ():
                masks[ending] = masks.get(ending, 0) | cells(case, *genders.split())
        for ending, mask in masks.items():
            index.setdefault(ending, []).append((re.compile(f"(?:{stem})$"), [*masks], mask, doubt))
    return index


_BY_ENDING = _index()
