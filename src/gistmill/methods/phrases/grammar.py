"""Which runs of tokens can be noun phrases."""

from dataclasses import dataclass
from html import unescape

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.chinese_words import Part, parts_of_speech, used_as_terms
from gistmill.methods.phrases.view import CorpusView, Shape
from gistmill.text.corpus import Boundary, Tag
from gistmill.text.languages.russian_phrases import GENITIVE, cases

LONGEST = 5  # tokens
NOUNS = (Tag.NOUN, Tag.PROPER, Tag.VERBAL_NOUN)
MODIFIERS = (Tag.ADJECTIVE, Tag.PARTICIPLE)
_UNIT = r"^[年月日时号万亿千余多元岁期届级度寸吋米吨秒分周人款]\p{Han}+$|^(赛季|财年|英寸)$"


@dataclass(frozen=True)
class Grammar:
    """What each token can do in a noun phrase. Stop words and punctuation end one."""

    opens: Bools  # (tokens,) it can come first
    closes: Bools  # (tokens,) it can come last
    continues: Bools  # (tokens,) it can follow the token before it
    links: Bools  # (tokens,) it is the "of" between two noun phrases
    adjacent: Bools  # (tokens,) nothing parts it from the token before it
    parts: Ints  # (tokens,) uint16 Part

    @staticmethod
    def of(view: CorpusView) -> Grammar:
        chinese = view.shaped(Shape.CHINESE)
        parts = parts_of_speech(view)
        adjacent = _adjacent(view, parts)
        dotted = adjacent & (view.corpus.boundary == Boundary.PUNCTUATION.value)
        parts[(dotted | _after(dotted)) & view.content] = Part.NOUN  # 居里 is no place
        parts[used_as_terms(view, parts, adjacent)] = Part.UNKNOWN
        numbers = view.tagged(Tag.NUMBER) & view.shaped(Shape.CODED)
        # A Chinese verb or adjective serves as a noun with no change of form.
        nominal = view.tagged(*NOUNS) | (chinese & view.tagged(Tag.VERB, Tag.ADJECTIVE))
        predicates = view.tagged(Tag.VERB) | (parts & Part.CHARACTER.value > 0)  # 屏幕碎了
        predicates &= _after(view.shaped(Shape.ASPECT) & adjacent)
        parts[predicates & (parts & Part.CHARACTER.value > 0)] = Part.PREDICATE
        predicates |= parts == Part.PREDICATE.value
        measures = (parts & Part.CHARACTER.value > 0) & _before(view.tagged(Tag.NUMBER))  # 3例
        measures = adjacent & (measures | (view.matching(_UNIT) & _before(numbers)))  # 4号线
        nouns = view.content & nominal & ~predicates & ~measures
        opens = nouns | (view.content & view.tagged(*MODIFIERS) & ~chinese)
        names = nouns & view.tagged(Tag.PROPER) & view.shaped(Shape.CAPITALISED)
        serials = adjacent & _before(names) & numbers  # "Boeing 747"
        links = view.shaped(Shape.LINK) & _before(nouns) & adjacent & _after(opens & adjacent)
        suffixes = view.shaped(Shape.SUFFIX) & _before(nouns) & adjacent
        opens |= view.shaped(Shape.PREFIX) & _after(nouns & adjacent)
        members = opens | serials | suffixes | links
        continues = adjacent & members & _before(members)
        if view.shaped(Shape.CYRILLIC).any():
            continues &= _agreement(view, nouns, continues | _after(continues))
        # A person is the subject or the object of a verb, and two in a row are a list.
        persons, verbs = parts == Part.PERSON.value, parts & Part.VERB.value > 0
        continues &= ~(_before(persons) & (verbs | persons)) & ~(_before(verbs) & persons)
        names = persons | view.tagged(Tag.PROPER)
        # A name is no part of a place or of an action before it: 剧中张三, 收购联想.
        continues &= ~(_before(parts & (Part.NO_HEAD | Part.ACTION).value > 0) & names)
        opens &= parts & Part.MEASURE.value == 0
        heads = nouns & (parts & Part.NO_HEAD.value == 0)
        return Grammar(opens, heads | serials | suffixes, continues, links, adjacent, parts)

    def spans(self) -> tuple[Ints, Ints]:
        """Return the first and stop tokens of all noun phrases, nested ones too, in order."""
        first = np.flatnonzero(self.opens)
        is_phrase = np.zeros((len(first), LONGEST), bool)
        rows, continues = np.arange(len(first)), np.append(self.continues, False)
        for extra in range(LONGEST):
            is_phrase[rows, extra] = self.closes[first[rows] + extra]
            rows = rows[continues[first[rows] + extra + 1]]
        rows, extras = np.divmod(np.flatnonzero(is_phrase), LONGEST)
        return first[rows], first[rows] + extras + 1

    def edges(self) -> tuple[Bools, Bools]:
        """Return whether a whole noun phrase starts at each token, and whether one ends there."""
        joined = self.continues & ~self.links & ~_before(self.links)
        grows = _after(joined & (self.closes | _after(joined & self.closes)))
        return ~joined, ~grows


def _adjacent(view: CorpusView, parts: Ints) -> Bools:
    """Return whether nothing parts each token from the one before it.

    A space does part Chinese words, and the mark in a name (哈利·波特, 哈利-波特) does not.
    """
    corpus, chinese = view.corpus, view.shaped(Shape.CHINESE)
    adjacent: Bools = corpus.boundary == Boundary.NONE.value
    apart = np.flatnonzero(chinese & _before(chinese) & (corpus.start > np.roll(corpus.end, 1)))
    fields = corpus.texts + corpus.titles
    ends, starts = corpus.end[apart - 1].tolist(), corpus.start[apart].tolist()
    gaps = zip(view.field(apart).tolist(), ends, starts, strict=True)
    marks = np.array([unescape(fields[field][end:start][:8]) for field, end, start in gaps], "U2")
    names = view.tagged(Tag.PROPER) | (parts & (Part.PERSON | Part.UNKNOWN).value > 0)
    is_dot = np.isin(marks, ["·", "•", "・"]) | ((marks == "-") & names[apart] & names[apart - 1])
    adjacent[apart] = is_dot & (corpus.boundary[apart] == Boundary.PUNCTUATION.value)
    return adjacent


def _agreement(view: CorpusView, nouns: Bools, paired: Bools) -> Bools:
    """Return whether Russian grammar lets each token follow the one before it.

    A modifier agrees with the next word. After a noun comes a genitive, or the rest of a name.
    """
    form, russian = view.corpus.form, view.shaped(Shape.CYRILLIC)
    forms = view.corpus.lexicon.forms
    readings = np.full(len(forms), -1, np.int32)
    used = np.flatnonzero(np.bincount(form[russian & paired]))
    readings[used] = [cases(forms[index]) for index in used.tolist()]
    case = readings[form]
    agrees = (case & np.roll(case, 1)) != 0
    named = view.shaped(Shape.CAPITALISED)
    complements = ((case & GENITIVE) != 0) | (named & _before(named) & nouns)
    allowed: Bools = ~russian | np.where(_before(nouns), complements, agrees)
    return allowed


def _before(flags: Bools) -> Bools:
    """Return the flag of the token before each."""
    return np.concatenate([[False], flags])[:-1]


def _after(flags: Bools) -> Bools:
    return np.concatenate([flags, [False]])[1:]
