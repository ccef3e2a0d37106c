"""Russian: lemmas and tags from pymorphy3."""

from functools import cache
from typing import Any

from gistmill.text.characters import fold
from gistmill.text.corpus import Tag
from gistmill.text.languages.language import Language, word_set
from gistmill.text.languages.russian_forms import (
    MODIFIERS,
    NAMES,
    PERSONS,
    analyser,
    outline,
    parses_of,
)
from gistmill.text.languages.russian_names import (
    PARTICLES,
    RARE,
    guesses,
    is_like_adjective,
    is_like_surname,
)
from gistmill.text.tagging import Role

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
_NAME_ROLES = {Tag.PROPER, Role.NOUN_OR_NAME, Role.ADJECTIVE_OR_NAME}
# The dictionary lists these under a singular that is archaic, or means something else.
_USUALLY_PLURAL = {
    lemma: plural
    for lemma, _, plural in (
        pair.partition(":")
        for pair in word_set(
            "деньга:деньги войско:войска боеприпас:боеприпасы припас:припасы корректив:коррективы "
            "аплодисмент:аплодисменты осадок:осадки отход:отходы лыжа:лыжи кулиса:кулисы "
            "финанс:финансы гастроль:гастроли кулуар:кулуары овощ:овощи"
        )
    )
}
_NAME_PARTICLES = word_set("Де Ди Ла Ле Ли Хо Ин")  # no sentence opens with the Russian word
_LIKELY = 0.5  # of the best parse's probability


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
        if outline(form).is_acronym or form in _NAME_PARTICLES:
            return word, Tag.PROPER, False
        if form in PARTICLES:
            return word, Tag.ADJECTIVE, False
        parses = parses_of(form)
        best = parses[0]
        role: int = _tag(best.tag.grammemes)
        if best.tag.POS in MODIFIERS and (noun := _as_plural_noun(parses)):
            best, role = noun, Role.MODIFIER_OR_NOUN
        lemma = best.normal_form.replace("ё", "е")
        if form.istitle():
            if role not in _NOMINAL and not best.is_known:
                lemma = word  # a foreign name that happens to end like a verb
            role = _capitalised_role(word, parses, role)
        return lemma, role, role in _GRAMMATICAL or len(word) == 1 or lemma in self.stop_words

    def headword(self, form: str, lemma: str, role: int) -> str:
        if role not in _NAME_ROLES or form.isupper():
            return _USUALLY_PLURAL.get(lemma, lemma)
        word, parses = fold(form), parses_of(form)
        is_surname = any("Surn" in own.tag for own in parses) and is_like_surname(word)
        if parses[0].is_known and not is_surname:
            is_nominative = any("nomn" in own.tag and own.score >= RARE for own in parses)
            is_feminine = role == Role.ADJECTIVE_OR_NAME and "femn" in parses[0].tag
            nouns = (fold(own.normal_form) for own in parses if own.tag.POS == "NOUN")
            return word if is_nominative or is_feminine else next(nouns, lemma)
        regular = {own.nominative for own in guesses(word) if own.doubt < 2}
        return regular.pop() if len(regular) == 1 else word


def _as_plural_noun(parses: list[Any]) -> Any:
    """Return the parse of a modifier that is as often a noun, such as "данные", or None."""
    likely = (own for own in parses if own.score >= _LIKELY * parses[0].score)
    return next((own for own in likely if "Pltm" in own.tag and own.is_known), None)


def _capitalised_role(word: str, parses: list[Any], role: int) -> int:
    """Return what a word can be, given its capital and the role of its likeliest parse."""
    if not parses[0].is_known:
        if is_like_adjective(word):
            return Role.ADJECTIVE_OR_NAME
        if role not in _NOMINAL or is_like_surname(word):
            return Tag.PROPER
        return Role.NOUN_OR_NAME if role == Tag.NOUN else role
    names = [own for own in parses if "NOUN" in own.tag and own.tag.grammemes & NAMES]
    if names and role in (Tag.ADJECTIVE, Tag.PROPER):
        is_adjective = any(own.tag.POS == "ADJF" and "Poss" not in own.tag for own in parses)
        return Role.ADJECTIVE_OR_NAME if is_adjective else Tag.PROPER
    # "Песков" is also the genitive of "пески".
    is_surname = is_like_surname(word) and any(own.tag.grammemes & PERSONS for own in names)
    return Tag.PROPER if is_surname else role
