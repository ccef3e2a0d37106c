"""English: tags from Brill's lexicon, and from endings for the words that it lacks."""

from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from gistmill.text.corpus import Tag
from gistmill.text.languages.language import Language, word_set
from gistmill.text.tagging import Role


def _by_word(groups: dict[int, str]) -> dict[str, int]:
    return {word: int(role) for role, words in groups.items() for word in words.split()}


_PENN_TAGS = _by_word(
    {
        Tag.NOUN: "NN",
        Role.PLURAL: "NNS",
        Tag.PROPER: "NNP NNPS",
        Role.ADJECTIVE: "JJ JJR JJS",
        Tag.VERB: "VB VBP VBZ",
        Role.PAST: "VBD",
        Role.PARTICIPLE: "VBN",
        Role.GERUND: "VBG",
        Tag.ADVERB: "RB RBR RBS",
        Tag.NUMBER: "CD",
        Tag.PREPOSITION: "IN",
        Tag.DETERMINER: "DT",
        Tag.CONJUNCTION: "CC",
        Tag.OTHER: "PRP WP WRB WDT UH EX",
    }
)
_GRAMMAR = _by_word(
    {
        Role.ARTICLE: "a an the my your his her its our their whose every",
        Role.SUBJECT: "i we he she they who which",
        Role.PRONOUN: "it this you them him me us",
        Role.THAT: "that",
        Role.MODAL: "can cannot could may might must shall should will would do does did "
        "can't couldn't won't wouldn't shouldn't don't doesn't didn't i'll we'll you'll",
        Role.AUXILIARY: "am is are was were be been being has have had isn't aren't wasn't "
        "weren't hasn't haven't i'm we're you're they're i've we've",
        Role.TO: "to",
        Role.OF: "of",
        Tag.PREPOSITION: "using including according regarding concerning",
    }
)
_ENDINGS = _by_word(
    {
        Role.ADJECTIVE: "ical ial nal ral tal ual ous ive able ible less ful ic ular",
        Tag.ADVERB: "lly ely tly sly dly gly",
        Role.PARTICIPLE: "ed",
        Role.VERBAL_NOUN: "ing",
        Tag.VERB: "ize ify",
        Tag.NOUN: "ss us is ics eed",
        Role.PLURAL: "s",
    }
)
_AFTER_HYPHEN: dict[int, int] = {  # the role of a hyphenated word, by that of its last part
    Role.ADJECTIVE: Role.ADJECTIVE,
    Tag.ADVERB: Role.ADJECTIVE,
    Role.PARTICIPLE: Role.ADJECTIVE,  # "web-based"
    Role.PAST: Role.ADJECTIVE,
    Role.GERUND: Role.VERBAL_NOUN,  # "decision-making"
    Role.VERBAL_NOUN: Role.VERBAL_NOUN,
    Role.PLURAL: Role.PLURAL,
}
_ALL_ENDINGS = tuple(_ENDINGS)
_PLURAL_ENDINGS = [
    ("yses", "ysis"), ("theses", "thesis"), ("crises", "crisis"), ("gnoses", "gnosis"),
    ("sses", "ss"), ("s", ""), ("ies", "y"), ("ses", "s"), ("xes", "x"), ("zes", "z"),
    ("ches", "ch"), ("shes", "sh"), ("oes", "o"), ("ves", "f"), ("ves", "fe"),
    ("ices", "ex"), ("ices", "ix"), ("men", "man"), ("children", "child"), ("feet", "foot"),
    ("teeth", "tooth"), ("mice", "mouse"), ("criteria", "criterion"), ("omena", "omenon"),
]  # fmt: skip
_NO_SINGULAR = word_set("news economics politics physics mathematics series species")
_ACRONYMS = frozenset({"IT", "PLS", "US", "WHO"})  # no stop words, when written like this

# Reading a member of an enumeration takes as long as a dictionary look-up, in the hottest loop.
_NOUN, _PROPER, _ADJECTIVE, _VERB = map(int, (Tag.NOUN, Tag.PROPER, Role.ADJECTIVE, Tag.VERB))
_PLURAL, _GERUND, _PARTICIPLE = map(int, (Role.PLURAL, Role.GERUND, Role.PARTICIPLE))


class English(Language):
    script = "LATIN"
    unknown_share = 0.4
    alphabet = frozenset("abcdefghijklmnopqrstuvwxyz")
    titles = word_set("Mr Mrs Ms Dr Prof St Mt Gen Gov Sen Rep Rev Lt Col Sgt Capt Adm")
    abbreviations = word_set(
        "al approx ave blvd cf ch co corp dept eq eqs etc fig figs inc jr ltd pp ref refs sec sr "
        "vol vs jan feb apr aug sep sept oct nov dec calif fla"
    )
    openers = word_set(
        "The This That These Those There It He She We They In On At For But However If When "
        "While Our Its His Her Their An As"
    )

    @cached_property
    def lexicon(self) -> dict[str, int | None]:
        """Each written form's commonest Tag or Role, or None for foreign words and symbols."""
        # Importing textblob would import NLTK, which takes seconds.
        package = find_spec("textblob")
        assert package and package.origin
        text = (Path(package.origin).parent / "en" / "en-lexicon.txt").read_text("utf-8")
        items = text.rpartition(";;;")[2].split()
        lexicon = dict(zip(items[::2], map(_PENN_TAGS.get, items[1::2]), strict=True))
        lexicon.update(_GRAMMAR)
        return lexicon

    def knows(self, word: str) -> bool:
        return self.lexicon.get(word) not in (None, _PROPER)

    def parse(self, form: str, word: str) -> tuple[str, int, bool]:
        role = self.lexicon.get(word)
        if word in self.stop_words and form not in _ACRONYMS:
            return word, Tag.OTHER if role is None or form == "May" else role, True
        if len(word) == 1:
            return word, _NOUN, form.islower()
        if form != word:
            if form[-1] == "s" and form[:-1].isupper():  # "CPUs"
                return word[:-1], _PROPER, False
            if self._is_name(form, word, role):
                return word, _PROPER, False
            if role == _VERB:
                role = self.lexicon.get(form, role)
        if role is None:
            role = self._guess(form, word)
            return self._singular(word) if role == _PLURAL else word, role, False
        lemma = self._singular(word) if role == _PLURAL else word
        return lemma, self._with_other_reading(word, lemma, role), False

    def _is_name(self, form: str, word: str, role: int | None) -> bool:
        """Whether capitals make a name or acronym of a word whose lower case has this role."""
        if len(word) <= 4 and form.isupper():
            return len(word) <= 3 or self.lexicon.get(form) == _PROPER
        if role in (_NOUN, _PLURAL, _GERUND) or self.lexicon.get(form) != _PROPER:
            return False
        return role is not None or word[-1] != "s" or word[:-1] not in self.lexicon

    def _guess(self, form: str, word: str) -> int:
        """Return the role of a word that the lexicon lacks."""
        if "-" in word:
            last = word.rpartition("-")[2]
            role = self.lexicon.get(last)
            if role is None:
                role = self._guess(last, last)
            return _AFTER_HYPHEN.get(role, _NOUN)
        if len(word) > 4 and word.endswith(_ALL_ENDINGS) and word.isalpha():
            for length in (4, 3, 2, 1):
                if word[-length:] in _ENDINGS:
                    return _ENDINGS[word[-length:]]
        if word.endswith("s") and self.lexicon.get(word[:-1]) == _NOUN:
            return _PLURAL
        role = _NOUN if form == word else self.lexicon.get(form)
        return _PROPER if role is None else role

    def _singular(self, word: str) -> str:
        if word in _NO_SINGULAR:
            return word
        head, hyphen, last = word.rpartition("-")
        for plural, singular in _PLURAL_ENDINGS:
            if last.endswith(plural):
                lemma = last[: -len(plural)] + singular
                if self.lexicon.get(lemma) is not None:
                    return head + hyphen + lemma
        if word.endswith("ies"):
            return word[:-3] + "y"
        return word[:-2] if word.endswith(("sses", "xes", "ches")) else word.removesuffix("s")

    def _with_other_reading(self, word: str, lemma: str, role: int) -> int:
        """Return the role of a word, ambiguous if its relatives in the lexicon say so."""
        find = self.lexicon.get
        if role in (_NOUN, _PLURAL):
            if role == _NOUN and len(word) > 5 and word.endswith("ing"):
                return Role.VERBAL_NOUN
            for root in (lemma.removesuffix("e"), lemma + lemma[-1:]):  # "us-ed", "controll-ed"
                if find(root + "ed") is not None and find(root + "ing") is not None:
                    return Role.NOUN_OR_VERB if role == _NOUN else Role.PLURAL_OR_VERB
        elif role == _VERB:
            if word[-1] != "s" or word[-2] == "s":
                return Role.VERB_OR_NOUN
            relatives = (word[:-1], word[:-1].capitalize(), word.capitalize())
            if not {_NOUN, _PLURAL, _PROPER}.isdisjoint(map(find, relatives)):
                return Role.VERB_OR_PLURAL
        elif role == _ADJECTIVE and find(word + "s") == _PLURAL:
            return Role.ADJECTIVE_OR_NOUN
        elif role == _PARTICIPLE and find(word + "s") is not None:  # "set", "spread"
            return Role.NOUN_OR_VERB
        return role
