"""Russian: lemmas and tags from pymorphy3."""

from functools import cache
from typing import Any

from gistmill.text.characters import fold
from gistmill.text.corpus import Tag
from gistmill.text.languages.language import Language, word_set

_TAGS = {
    name: tag
    for names, tag in [
        ("NOUN", Tag.NOUN),
        ("ADJF", Tag.ADJECTIVE),
        ("VERB INFN GRND PRTS ADJS", Tag.VERB),  # short forms are predicates
        ("PRTF", Tag.PARTICIPLE),
        ("ADVB COMP", Tag.ADVERB),
        ("NUMR", Tag.NUMBER),
        ("PREP", Tag.PREPOSITION),
        ("CONJ", Tag.CONJUNCTION),
        ("NPRO PRCL INTJ PRED", Tag.OTHER),
    ]
    for name in names.split()
}
_GRAMMATICAL = {Tag.NUMBER, Tag.PREPOSITION, Tag.DETERMINER, Tag.CONJUNCTION, Tag.OTHER}
_NOMINAL = {Tag.NOUN, Tag.PROPER, Tag.ADJECTIVE, Tag.DETERMINER}
NAMES = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})


@cache
def analyser() -> Any:
    """Return this process's `pymorphy3.MorphAnalyzer`."""
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


def parses_of(form: str) -> list[Any]:
    """Return pymorphy3's parses of a written form, the likeliest first."""
    parses: list[Any] = analyser().parse(fold(form))
    if form.islower() and not NAMES.isdisjoint(parses[0].tag.grammemes):
        return [parse for parse in parses if NAMES.isdisjoint(parse.tag.grammemes)] or parses
    return parses


def is_acronym(form: str) -> bool:
    """Whether a word is in capitals because it is an acronym, and not for emphasis."""
    if len(form) < 2 or not form.isupper():
        return False
    best = parses_of(form)[0]
    if not best.is_known:
        return len(form) <= 6
    return form == "ПО" or "Abbr" in best.tag or (len(form) <= 4 and best.tag.POS == "NOUN")


@cache
def _tag(grammemes: frozenset[str]) -> Tag:
    if "Apro" in grammemes:
        return Tag.DETERMINER
    tag = next((tag for name, tag in _TAGS.items() if name in grammemes), Tag.NOUN)
    return Tag.PROPER if tag == Tag.NOUN and grammemes & NAMES else tag


class Russian(Language):
    script = "CYRILLIC"
    default_terms = "lemma"
    unknown_share = 0.2
    alphabet = frozenset("абвгдежзийклмнопрстуфхцчшщъыьэюя")
    abbreviations = word_set(
        "г гг в вв ул пр д им св проф акад тов т е к п см ср рис табл стр с ст гл напр обл пос "
        "тыс млн млрд руб коп долл кв др"
    )
    openers = word_set(
        "Он Она Оно Они Мы Это Этот Эта Эти Но Однако Если Как При По На Для Об Также"
    )

    def knows(self, word: str) -> bool:
        return word in analyser().dictionary.words or bool(analyser().word_is_known(word))

    def parse(self, form: str, word: str) -> tuple[str, int, bool]:
        if is_acronym(form):
            return word, Tag.PROPER, False
        best = parses_of(form)[0]
        lemma, tag = best.normal_form.replace("ё", "е"), _tag(best.tag.grammemes)
        if form.istitle() and tag not in _NOMINAL and not best.is_known:
            lemma, tag = word, Tag.PROPER  # a foreign name that happens to end like a verb
        return lemma, tag, tag in _GRAMMATICAL or len(word) == 1 or lemma in self.stop_words
