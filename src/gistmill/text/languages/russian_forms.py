"""The ways to read a Russian word, from pymorphy3's dictionary."""

from functools import cache, lru_cache
from itertools import product
from os.path import commonprefix
from typing import Any, NamedTuple

from gistmill.text.characters import fold

CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
CLASSES = ("masc", "femn", "neut", "plur")  # the plural has no genders
MODIFIERS = frozenset({"ADJF", "PRTF"})
PERSONS = frozenset({"Name", "Surn", "Patr"})
NAMES = PERSONS | {"Geox", "Orgn", "Trad"}

_CELLS = {cell: 1 << bit for bit, cell in enumerate(product(CASES, CLASSES))}
_MAIN_CASES = {"gen2": "gent", "acc2": "accs", "loc2": "loct", "voct": "nomn"}
_KINDS = MODIFIERS | NAMES | {"NOUN", "anim", "Pltm"}


class Inflection(NamedTuple):
    """One way to read a written word. Words are in folded spelling."""

    nominative: str  # in the word's own gender and number
    cells: int  # where the written word stands in the paradigm, as bits from `cells`
    paradigm: tuple[str, ...]  # the forms of that gender and number
    kind: frozenset[str]  # grammemes such as NOUN, anim and Surn
    probability: float = 0.0
    doubt: int = 0  # 0 if listed, 1 if listed but unlikely or told by a suffix, 2 for a guess


class Outline(NamedTuple):
    """A written form's parses in brief."""

    cells: int  # of all its parses
    given_name_cells: int  # 0 unless it is likeliest to be a first name or a patronymic
    is_known: bool
    is_acronym: bool  # in capitals for that reason, and not for emphasis


@cache
def cells(*names: str) -> int:
    """Return a bit for each pair of the named cases and classes. To name none is to name all."""
    cases, classes = ([name for name in own if name in names] or own for own in (CASES, CLASSES))
    return sum(_CELLS[cell] for cell in product(cases, classes))


ANY, NOMINATIVE = cells(), cells("nomn")


@cache
def analyser() -> Any:
    """Return this process's `pymorphy3.MorphAnalyzer`."""
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


@lru_cache(16)  # several questions about one form come in a row
def parses_of(form: str) -> list[Any]:
    """Return pymorphy3's parses of a written form, the likeliest first."""
    parses: list[Any] = analyser().parse(fold(form))
    if form.islower() and not NAMES.isdisjoint(parses[0].tag.grammemes):
        return [parse for parse in parses if NAMES.isdisjoint(parse.tag.grammemes)] or parses
    return parses


@lru_cache(1 << 18)
def outline(form: str) -> Outline:
    """Return what most steps ask of a form. Parses are slow to make, and too large to keep."""
    parses, mask, singular = parses_of(form), 0, ~cells("plur")
    for parse in parses:
        mask |= _cells_of(parse.tag.grammemes)
    best, is_known = parses[0].tag.grammemes, bool(parses[0].is_known)
    is_given = is_known and form.istitle() and not best.isdisjoint({"Name", "Patr"})
    is_short = len(form) <= 4 and "NOUN" in best if is_known else len(form) <= 6
    is_acronym = is_short or form == "ПО" or (is_known and "Abbr" in best)
    is_acronym &= len(form) > 1 and form.isupper()
    return Outline(mask, mask & singular if is_given else 0, is_known, is_acronym)


@cache
def _cells_of(grammemes: frozenset[str]) -> int:
    """Return the cells of a parse, which are none if it has no case."""
    cases = {_MAIN_CASES.get(name, name) for name in grammemes}.intersection(CASES)
    return cells(*cases, *_classes(grammemes)) if cases else 0


@lru_cache(1 << 13)
def inflections(form: str) -> tuple[Inflection, ...]:
    """Return the ways to read a form as a noun or a modifier, the likeliest first."""
    groups: dict[object, list[Any]] = {}
    for parse in parses_of(form):
        grammemes = parse.tag.grammemes
        if parse.tag.POS == "NOUN" or parse.tag.POS in MODIFIERS:
            key = parse.normal_form, _kind(grammemes), _classes(grammemes)
            groups.setdefault(key, []).append(parse)
    return tuple(sorted(map(_inflection, groups.values()), key=lambda own: -own.probability))


def _inflection(parses: list[Any]) -> Inflection:
    """Join parses that differ only in case."""
    first, mask = parses[0], 0
    for parse in parses:
        mask |= _cells_of(parse.tag.grammemes)
    grammemes = first.tag.grammemes
    column = cells(*_classes(grammemes))
    lexeme = [own for own in first.lexeme if _cells_of(own.tag.grammemes) & column]
    # `Parse.inflect` goes by tags alone, and takes "лучшего" to "наихороший".
    nominative = max(
        (own for own in lexeme if "nomn" in own.tag.grammemes),
        key=lambda own: (
            own.tag.POS == first.tag.POS,
            2 * len(own.tag.grammemes & grammemes) - len(own.tag.grammemes),
            own.tag.POS != "NOUN" and len(commonprefix([own.word, first.word])),  # noqa: RUF071
        ),
        default=first,
    )
    is_nominative = any("nomn" in parse.tag.grammemes for parse in parses)
    return Inflection(
        nominative=(first if is_nominative else nominative).word.replace("ё", "е"),
        cells=mask,
        paradigm=tuple(own.word.replace("ё", "е") for own in lexeme),
        kind=_kind(grammemes),
        probability=sum(parse.score for parse in parses),
    )


@cache
def _classes(grammemes: frozenset[str]) -> tuple[str, ...]:
    if "plur" in grammemes:
        return ("plur",)
    # Nouns such as "коллега", and many surnames, are of either gender.
    return tuple(name for name in CLASSES if name in grammemes) or CLASSES[:2]


@cache
def _kind(grammemes: frozenset[str]) -> frozenset[str]:
    return grammemes & (_KINDS if "NOUN" in grammemes else MODIFIERS)
