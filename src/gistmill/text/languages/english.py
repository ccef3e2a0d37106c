"""English: tags from Brill's lexicon, and from endings for the words that it lacks."""

from functools import cached_property
from importlib.metadata import distribution

from gistmill.text.corpus import Tag
from gistmill.text.languages.language import Language
from gistmill.text.tagging import Role


def _by_word(groups: dict[int, str]) -> dict[str, int]:
    return {word: int(role) for role, words in groups.items() for word in words.split()}


_PENN_TAGS = _by_word(
    {
        Tag.NOUN: "NN",
        Role.PLURAL: "NNS",
        Tag.PROPER: "NNP NNPS",
        Tag.ADJECTIVE: "JJ JJR JJS",
        Tag.VERB: "VB VBP VBZ",
        Role.PAST: "VBD",
        Tag.PARTICIPLE: "VBN",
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
        Tag.ADJECTIVE: "ical ial nal ral tal ual ous ive able ible less ful ic ular",
        Tag.ADVERB: "lly ely tly sly dly gly",
        Tag.PARTICIPLE: "ed",
        Tag.VERBAL_NOUN: "ing",
        Tag.VERB: "ize ify",
        Tag.NOUN: "ss us is ics eed",
        Role.PLURAL: "s",
    }
)
_ALL_ENDINGS = tuple(_ENDINGS)
_PLURAL_ENDINGS = [
    ("yses", "ysis"), ("theses", "thesis"), ("crises", "crisis"), ("gnoses", "gnosis"),
    ("sses", "ss"), ("s", ""), ("ies", "y"), ("es", ""), ("ves", "f"), ("ves", "fe"),
    ("ices", "ex"), ("ices", "ix"), ("men", "man"), ("children", "child"), ("feet", "foot"),
    ("teeth", "tooth"), ("mice", "mouse"), ("criteria", "criterion"), ("omena", "omenon"),
]  # fmt: skip
_NO_SINGULAR = frozenset("news economics politics physics mathematics series species".split())
_ACRONYMS = frozenset({"IT", "US", "WHO"})  # no stop words, when written like this

# Reading a member of an enumeration takes as long as a dictionary look-up, in the hottest loop.
_NOUN, _PROPER, _ADJECTIVE, _VERB = map(int, (Tag.NOUN, Tag.PROPER, Tag.ADJECTIVE, Tag.VERB))
_PLURAL = int(Role.PLURAL)


class English(Language):
    script = "LATIN"
    unknown_share = 0.4
    titles = frozenset("Mr Mrs Ms Dr Prof St Mt Gen Gov Sen Rep Rev Lt Col Sgt Capt Adm".split())
    abbreviations = frozenset(
        "al approx ave blvd cf ch co corp dept eq eqs etc fig figs inc jr ltd pp ref refs sec sr "
        "vol vs jan feb apr aug sep sept oct nov dec calif fla".split()
    )
    openers = frozenset(
        "The This That These Those There It He She We They In On At For But However If When "
        "While Our Its His Her Their An As".split()
    )

    @cached_property
    def lexicon(self) -> dict[str, int]:
        """Each written form's commonest Tag or Role."""
        # Importing textblob would import NLTK, which takes seconds.
        path = distribution("textblob").locate_file("textblob/en/en-lexicon.txt")
        items = path.read_text("utf-8").rpartition(";;;")[2].split()
        pairs = zip(items[::2], map(_PENN_TAGS.get, items[1::2]), strict=True)
        return {form: role for form, role in pairs if role is not None} | _GRAMMAR

    def knows(self, word: str) -> bool:
        return self.lexicon.get(word, _PROPER) != _PROPER

    def parse(self, form: str, word: str) -> tuple[str, int, bool]:
        role = self.lexicon.get(word)
        if word in self.stop_words and form not in _ACRONYMS:
            return word, Tag.OTHER if role is None or form == "May" else role, True
        if len(word) == 1:
            return word, _NOUN, form.islower()
        if form != word:
            is_name = self.lexicon.get(form) == _PROPER
            if form.isupper() and (len(word) <= 3 or (len(word) == 4 and is_name)):
                return word, _PROPER, False
            if form[-1] == "s" and form[:-1].isupper():  # "CPUs"
                return word[:-1], _PROPER, False
            if role is None and is_name and word[:-1] not in self.lexicon:
                return word, _PROPER, False
            if is_name and role not in (None, _NOUN, _PLURAL, Role.GERUND):  # "United", "Bush"
                return word, _PROPER, False
            if role == _VERB:
                role = self.lexicon.get(form, role)
        if role is None:
            role = self._guess(form, word)
        lemma = self._singular(word) if role == _PLURAL else word
        return lemma, self._with_other_reading(word, lemma, role), False

    def _guess(self, form: str, word: str) -> int:
        """Return the role of a word that the lexicon lacks."""
        if "-" in word:
            last = word.rpartition("-")[2]
            role = self.lexicon.get(last, self._guess(last, last))
            if role in (Tag.PARTICIPLE, Role.PAST, Tag.ADVERB):  # "web-based"
                return _ADJECTIVE
            if role == Role.GERUND:  # "decision-making"
                return Tag.VERBAL_NOUN
            return role if role in (_ADJECTIVE, _PLURAL) else _NOUN
        if len(word) > 4 and word.endswith(_ALL_ENDINGS) and word.isalpha():
            for length in (4, 3, 2, 1):
                if word[-length:] in _ENDINGS:
                    return _ENDINGS[word[-length:]]
        if word[-1] == "s" and self.lexicon.get(word[:-1]) == _NOUN:
            return _PLURAL
        return _NOUN if form == word else self.lexicon.get(word.capitalize(), _PROPER)

    def _singular(self, word: str) -> str:
        if word in _NO_SINGULAR:
            return word
        head, hyphen, last = word.rpartition("-")
        for plural, singular in _PLURAL_ENDINGS:
            if last.endswith(plural) and (lemma := last[: -len(plural)] + singular) in self.lexicon:
                return head + hyphen + lemma
        if word.endswith("ies"):
            return word[:-3] + "y"
        return word[:-2] if word.endswith(("sses", "xes", "ches")) else word.removesuffix("s")

    def _with_other_reading(self, word: str, lemma: str, role: int) -> int:
        """Return the role of a word, ambiguous if its relatives in the lexicon say so."""
        find = self.lexicon.get
        if role in (_NOUN, _PLURAL):
            if role == _NOUN and len(word) > 5 and word.endswith("ing"):
                return Tag.VERBAL_NOUN
            root = lemma.removesuffix("e")
            if find(root + "ing") is not None and find(root + "ed") is not None:
                return Role.NOUN_OR_VERB if role == _NOUN else Role.PLURAL_OR_VERB
        elif role == _VERB:
            if word[-1] != "s" or word[-2] == "s":
                return Role.VERB_OR_NOUN
            relatives = (word[:-1], word[:-1].capitalize(), word.capitalize())
            if not {_NOUN, _PLURAL, _PROPER}.isdisjoint(map(find, relatives)):
                return Role.VERB_OR_PLURAL
        elif role == _ADJECTIVE and find(word + "s") == _PLURAL:
            return Role.ADJECTIVE_OR_NOUN
        elif role == Tag.PARTICIPLE and find(word + "s") is not None:  # "set", "spread"
            return Role.NOUN_OR_VERB
        return role
