"""Russian: lemmas and tags from pymorphy3."""

from functools import cache
from typing import Any

from gistmill.text.corpus import Tag
from gistmill.text.languages.language import Language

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
_NAMES = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})
_GRAMMATICAL = {Tag.NUMBER, Tag.PREPOSITION, Tag.DETERMINER, Tag.CONJUNCTION, Tag.OTHER}


@cache
def analyser() -> Any:
    """Return this process's `pymorphy3.MorphAnalyzer`."""
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


class Russian(Language):
    script = "CYRILLIC"
    default_terms = "lemma"
    unknown_share = 0.2
    abbreviations = frozenset(
        "г гг в вв ул пр д им св проф акад тов т е к п см ср рис табл стр с ст гл напр обл пос".split()
    )
    openers = frozenset(
        "Он Она Оно Они Мы Это Этот Эта Эти Но Однако Если Как При По На Для".split()
    )

    def knows(self, word: str) -> bool:
        return bool(analyser().word_is_known(word))

    def parse(self, form: str, word: str) -> tuple[str, int]:
        best = analyser().parse(word)[0]
        lemma, grammemes = best.normal_form.replace("ё", "е"), best.tag.grammemes
        tag = _TAGS.get(str(best.tag.POS), Tag.NOUN)
        if "Apro" in grammemes:
            return lemma, Tag.DETERMINER
        if tag == Tag.NOUN and grammemes & _NAMES:
            return lemma, Tag.PROPER
        return lemma, tag

    def is_stop(self, form: str, word: str, lemma: str, tag: int) -> bool:
        return tag in _GRAMMATICAL or len(word) == 1 or lemma in self.stop_words
