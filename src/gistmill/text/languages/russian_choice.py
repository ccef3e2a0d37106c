"""Choose a Russian phrase's nominative from its mentions, its document and the collection."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gistmill.text.characters import fold
from gistmill.text.languages.russian_forms import ANY, NAMES, NOMINATIVE, PERSONS, Inflection, cells
from gistmill.text.languages.russian_phrases import Nominative, nominatives

CLEAR = 4  # how many times as common as the next a reading must be in the collection
_ATTRIBUTE = cells("gent", "datv")

type Words = tuple[str, ...]
type Options = dict[Words, list[Nominative]]


class Mention(NamedTuple):
    """A phrase as it is written in one place, with what its neighbours say of its case."""

    forms: Words
    allowed: int = ANY  # cells that the word before it allows
    subject: int = 0  # cells in which it would be the subject of the verb beside it
    is_dependent: bool = False  # it follows the name of a thing, and no verb follows it


@dataclass(frozen=True)
class Attested:
    """The word forms in use: folded, and then capitalised where they are names."""

    document: Collection[str]
    documents_with: Callable[[Iterable[str]], int]  # summed over the forms, in the collection
    listed: Collection[Words] = ()  # the user's own terms, folded

    def holds(self, name: str) -> bool:
        """Whether the document or the collection writes this folded word as a name."""
        return name.capitalize() in self.document or self.documents_with([name.capitalize()]) > 0


class Choice(NamedTuple):
    """What a phrase's own mentions say of its nominative."""

    words: Words  # folded; the phrase as it is written, if nothing speaks for another form
    is_certain: bool
    options: Options  # those that are left


def choose_nominative(usual: Words, mentions: Mapping[Mention, int], attested: Attested) -> Choice:
    """Return the nominative of a phrase that is mostly spelt `usual`. `mentions` are counted."""
    is_name, _ = nominatives(usual)
    options = _explaining_most(mentions)
    written = {tuple(map(fold, mention.forms)): mention for mention in mentions}
    if len(options) > 1:
        options = _as_subject(options, mentions, is_name) or options
    if is_name and len(listed := [words for words in options if words in attested.listed]) == 1:
        return Choice(listed[0], True, {listed[0]: options[listed[0]]})
    if len(options) > 1:
        options = _by_document(options, attested, is_name)
    if len(options) > 1:
        options = _by_collection(options, attested, is_name, written)
    if len(options) > 1:
        options = _best(options, lambda words: -_doubt(options[words]))
    if len(options) > 1 and is_name:
        options = _as_dependent(options, mentions) or options
    if len(options) > 1 and not is_name:
        options = _best(options, lambda words: _probability(options[words], words in written))

    as_usual = tuple(map(fold, usual))
    chosen = next((words for words in (as_usual, *written) if words in options), None)
    if chosen is None and options and (len(options) == 1 or not is_name):
        words, readings = next(iter(options.items()))
        if not is_name or len(written) > 1 or _is_borne_out(readings, usual, attested, mentions):
            chosen = words
    return Choice(chosen or as_usual, bool(chosen) and len(options) == 1, options)


def _explaining_most(mentions: Mapping[Mention, int]) -> Options:
    """Return the nominatives that the most mentions can be forms of, each with its readings."""
    options: Options = {}
    explained: Counter[Words] = Counter()
    for mention, count in mentions.items():
        is_name, readings = nominatives(mention.forms)
        if not is_name:  # "суда" is of "суд", unless it is the subject of a plural verb
            readings = [own for own in readings if not own.doubt or own.cells & mention.subject]
        readings = [own for own in readings if own.cells & mention.allowed] or readings
        for own in readings:
            options.setdefault(own.words, []).append(own)
        for words in {own.words for own in readings}:
            explained[words] += count
    return _best(options, explained.__getitem__)


def _best(options: Options, merit: Callable[[Words], float]) -> Options:
    merits = {words: merit(words) for words in options}
    highest = max(merits.values(), default=0)
    return {words: own for words, own in options.items() if merits[words] == highest}


def _as_subject(options: Options, mentions: Iterable[Mention], is_name: bool) -> Options:
    """Return the option that is written beside a verb which it agrees with, if there is one."""
    least = min(map(_doubt, options.values())) if is_name else math.inf
    for mention in mentions:
        words = tuple(map(fold, mention.forms))
        own = [own for own in options.get(words, []) if own.cells & NOMINATIVE & mention.subject]
        # "Москве грозит" has no subject, though an unknown "Москве" could be one.
        is_woman = mention.subject == cells("nomn", "femn") and words[-1][-1] in "ая"
        if own and (_doubt(own) <= least or (is_woman and len(words) > 1)):
            return {words: own}
    return {}


def _as_dependent(options: Options, mentions: Mapping[Mention, int]) -> Options:
    """Return the options of which several mentions are attributes: "памятник Сталину"."""
    attributes: Counter[Words] = Counter()
    for mention, count in mentions.items():
        readings = nominatives(mention.forms)[1] if mention.is_dependent else []
        for words in {own.words for own in readings if own.cells & _ATTRIBUTE and not own.doubt}:
            attributes[words] += count
    return {words: own for words, own in options.items() if attributes[words] > 1}


def _paradigms(readings: list[Nominative], is_name: bool) -> set[str]:
    forms = {form for own in readings for noun in own.nouns for form in noun.paradigm}
    return set(map(str.capitalize, forms)) if is_name else forms


def _by_document(options: Options, attested: Attested, is_name: bool) -> Options:
    def found(words: Words) -> int:
        return sum(form in attested.document for form in _paradigms(options[words], is_name))

    return _best(options, found)


def _by_collection(
    options: Options, attested: Attested, is_name: bool, written: Collection[Words]
) -> Options:
    """Return the option whose own forms are clearly the commonest, or else all of them."""
    if sum(map(_is_person, options.values())) > 1:
        return options  # a Кузнецов in another document says nothing of this Кузнецова
    paradigms = {words: _paradigms(own, is_name) for words, own in options.items()}
    owners = Counter(form for forms in paradigms.values() for form in forms)
    support = {
        words: attested.documents_with(form for form in forms if owners[form] == 1)
        for words, forms in paradigms.items()
    }
    first, second, *_ = sorted(support, key=support.__getitem__, reverse=True)
    # A name that does not decline has no forms of its own, but is common as it stands.
    as_written = attested.documents_with({words[-1].capitalize() for words in written} & {*owners})
    is_clear = support[first] > max(CLEAR * support[second], is_name * as_written / CLEAR)
    least = min((_doubt(options[words]) for words in written if words in options), default=math.inf)
    # "Руне" in another document does not make "Руни" a form of a "Руня" that nobody writes.
    is_real = any(
        all(noun.doubt < 2 or attested.holds(noun.nominative) for noun in own.nouns)
        for own in options[first]
    )
    is_chosen = is_clear and is_real and _doubt(options[first]) <= least
    return {first: options[first]} if is_chosen else options


def _is_person(readings: list[Nominative]) -> bool:
    return any(all(noun.kind & PERSONS and noun.doubt < 2 for noun in r.nouns) for r in readings)


def _doubt(readings: list[Nominative]) -> int:
    return min(own.doubt for own in readings)


def _probability(readings: list[Nominative], is_written: bool) -> float:
    return max(own.nouns[0].probability for own in readings) * (2 if is_written else 1)


def _is_borne_out(
    readings: list[Nominative], usual: Words, attested: Attested, mentions: Collection[Mention]
) -> bool:
    """Whether more than an ending speaks for a name's nominative: the dictionary, or its use."""
    is_governed = any(mention.allowed & NOMINATIVE == 0 for mention in mentions)
    # "Канте" is a case of "Кант" only after a preposition such as "о".
    may_be_locative = any(mention.allowed & cells("nomn", "gent") == 0 for mention in mentions)
    is_surname = _is_person(readings) and not any("Geox" in own.nouns[0].kind for own in readings)
    if len(usual) == 1 and usual[0].endswith("е") and is_surname and not may_be_locative:
        readings = [own for own in readings if own.cells & ~cells("loct")]
    # Alone, "Шальке" only looks like a case of the common noun "шалька".
    may_be_foreign = len(usual) == 1 and usual[0][-1] in "еиу" and not is_governed

    def is_vouched_for(noun: Inflection) -> bool:
        is_listed = noun.doubt < 2 and bool(noun.kind & NAMES or not may_be_foreign)
        return is_listed or attested.holds(noun.nominative)

    written = set(map(fold, usual))
    changed = ([noun for noun in own.nouns if noun.nominative not in written] for own in readings)
    return any(not nouns or is_vouched_for(nouns[0]) for nouns in changed)
