"""Tag tokens from what their words can be alone, and from their neighbours."""

from collections.abc import Collection
from enum import IntEnum, auto
from functools import cache

import numpy as np

from gistmill.arrays import Ints
from gistmill.kernels import kernel
from gistmill.text.corpus import Boundary, Tag


class Role(IntEnum):
    """Word classes for context to settle, numbered on from the last Tag. A Tag is final."""

    EDGE = len(Tag)  # no word: punctuation, or the end of the text
    PLURAL = auto()
    NOUN_OR_VERB = auto()  # "control": in each pair, the likelier reading comes first
    VERB_OR_NOUN = auto()  # "cut"
    PLURAL_OR_VERB = auto()  # "results"
    VERB_OR_PLURAL = auto()  # "uses"
    ADJECTIVE_OR_NOUN = auto()  # "variable"
    ADJECTIVE = auto()
    PAST = auto()  # "announced"
    PARTICIPLE = auto()  # "distributed"
    GERUND = auto()  # "solving"
    VERBAL_NOUN = auto()  # "training"
    ARTICLE = auto()  # "the", "its"
    SUBJECT = auto()  # "we", "which"
    PRONOUN = auto()  # "it", "this": a subject or an object
    THAT = auto()
    MODAL = auto()
    AUXILIARY = auto()  # "is", "has"
    TO = auto()
    OF = auto()
    START = auto()  # no word: the start of a sentence
    MODIFIER_OR_NOUN = auto()  # "данные"
    ADJECTIVE_OR_NAME = auto()  # "Грозный"
    NOUN_OR_NAME = auto()  # an unknown Russian word with a capital


_ALL = range(len(Tag) + len(Role))
_TAGS = {
    Role.PLURAL: Tag.NOUN,
    Role.NOUN_OR_VERB: Tag.NOUN,
    Role.VERB_OR_NOUN: Tag.VERB,
    Role.PLURAL_OR_VERB: Tag.NOUN,
    Role.VERB_OR_PLURAL: Tag.VERB,
    Role.ADJECTIVE_OR_NOUN: Tag.ADJECTIVE,
    Role.ADJECTIVE: Tag.ADJECTIVE,
    Role.PAST: Tag.VERB,
    Role.PARTICIPLE: Tag.PARTICIPLE,
    Role.VERBAL_NOUN: Tag.VERBAL_NOUN,
    Role.GERUND: Tag.VERBAL_NOUN,
    Role.ARTICLE: Tag.DETERMINER,
    Role.THAT: Tag.CONJUNCTION,
    Role.MODAL: Tag.VERB,
    Role.AUXILIARY: Tag.VERB,
    Role.TO: Tag.PREPOSITION,
    Role.OF: Tag.PREPOSITION,
    Role.MODIFIER_OR_NOUN: Tag.NOUN,
    Role.ADJECTIVE_OR_NAME: Tag.PROPER,
    Role.NOUN_OR_NAME: Tag.PROPER,
}
_TAG_OF = np.array([_TAGS.get(Role(r), Tag.OTHER) if r >= len(Tag) else r for r in _ALL], np.uint8)

_BASE = {Role.NOUN_OR_VERB, Role.VERB_OR_NOUN}
_S_FORM = {Role.PLURAL_OR_VERB, Role.VERB_OR_PLURAL}
_ED_FORM = {Role.PAST, Role.PARTICIPLE}
_PLURAL = {Role.PLURAL, Role.PLURAL_OR_VERB}
_SINGULAR = {Tag.NOUN, Tag.PROPER, Role.VERBAL_NOUN, Role.NOUN_OR_VERB}
_ADJECTIVE = {Role.ADJECTIVE, Role.ADJECTIVE_OR_NOUN}
_PREPOSITION = {Tag.PREPOSITION, Role.OF}
_BEFORE_NOUN = _ADJECTIVE | {Role.ARTICLE, Role.PARTICIPLE, Tag.NUMBER}
_BEFORE_VERB = {Role.SUBJECT, Role.MODAL}
_AFTER_NOUN = {Role.OF, Role.MODAL, Role.AUXILIARY}
_OBJECT = {Role.ARTICLE, Role.PRONOUN, Tag.DETERMINER}
_NOMINAL = _SINGULAR | _BASE | _S_FORM | _ADJECTIVE | {Role.PLURAL, Role.GERUND}
_GOVERNING = {Tag.NOUN, Tag.ADJECTIVE, Tag.PARTICIPLE, Tag.PREPOSITION}  # "по данным опроса"

# (word before, word, word after, what the word is). The first rule that fits decides.
_RULES: list[tuple[Collection[int], Collection[int], Collection[int], int]] = [
    (_BEFORE_VERB, _BASE | _S_FORM | _ED_FORM, _ALL, Tag.VERB),
    (_BEFORE_NOUN | _PREPOSITION, _BASE, _ALL, Tag.NOUN),  # "a sharp cut"
    (_BEFORE_NOUN | _PREPOSITION, _S_FORM, _ALL, Role.PLURAL),
    ({Role.PRONOUN, Role.THAT}, _S_FORM, _ALL, Tag.VERB),  # "it results"
    (_ALL, _BASE | _S_FORM, {Role.ARTICLE}, Tag.VERB),  # "controls the"
    ({Role.TO}, {Role.VERB_OR_NOUN}, _ALL, Tag.VERB),
    ({Role.TO}, _BASE, _ADJECTIVE | _PLURAL | _ED_FORM | _OBJECT, Tag.VERB),  # "to model flows"
    (_ALL, _BASE, _AFTER_NOUN, Tag.NOUN),
    (_ALL, _S_FORM, _AFTER_NOUN, Role.PLURAL),
    (_PLURAL, _BASE, _ADJECTIVE | _OBJECT | {Role.THAT, Tag.ADVERB}, Tag.VERB),  # "tests show that"
    (_SINGULAR | {Role.PRONOUN, Tag.DETERMINER}, {Role.VERB_OR_NOUN}, _ALL, Tag.NOUN),  # "rate cut"
    (_SINGULAR, _S_FORM, _ADJECTIVE, Tag.VERB),  # "the method supports large"
    (_SINGULAR, _S_FORM, {Role.EDGE, Tag.CONJUNCTION}, Role.PLURAL),
    ({Role.AUXILIARY}, _ED_FORM | {Role.GERUND}, _ALL, Tag.VERB),
    (_BEFORE_NOUN | _PREPOSITION | {Role.EDGE, Role.START}, _ED_FORM, _NOMINAL, Role.PARTICIPLE),
    (_PLURAL | {Role.PRONOUN, Role.THAT}, _ED_FORM, _ALL, Tag.VERB),
    (_ALL, {Role.PARTICIPLE}, set(_ALL) - _NOMINAL, Tag.VERB),  # "distributed over"
    (_BEFORE_NOUN, {Role.GERUND}, _ALL, Role.VERBAL_NOUN),
    (_ALL, {Role.GERUND, Role.VERBAL_NOUN}, _OBJECT, Tag.VERB),  # "solving the"
    (set(_ALL) - _SINGULAR, {Role.GERUND}, _BEFORE_NOUN | {Role.THAT}, Tag.VERB),
    (_PLURAL | {Tag.PREPOSITION}, {Role.GERUND}, _NOMINAL, Tag.VERB),  # "by solving problems"
    (_PLURAL, {Role.GERUND}, {Tag.PREPOSITION, Role.TO}, Tag.VERB),  # "losses resulting from"
    (_ALL, {Role.GERUND}, _ALL, Role.VERBAL_NOUN),
    (_BEFORE_NOUN | _SINGULAR, {Role.ADJECTIVE_OR_NOUN}, set(_ALL) - _NOMINAL, Tag.NOUN),
    (_SINGULAR, {Role.ADJECTIVE}, _AFTER_NOUN | _ED_FORM | {Role.EDGE}, Tag.NOUN),  # "oil slick"
    (set(_ALL) - _GOVERNING, {Role.MODIFIER_OR_NOUN}, {Tag.NOUN}, Tag.PARTICIPLE),
    (set(_ALL) - {Tag.PROPER}, {Role.ADJECTIVE_OR_NAME}, {Tag.NOUN, Tag.ADJECTIVE}, Tag.ADJECTIVE),
    ({Role.START}, {Role.NOUN_OR_NAME}, set(_ALL) - {Tag.PROPER, Role.NOUN_OR_NAME}, Tag.NOUN),
]


def tag_tokens(roles: Ints, form: Ints, boundary: Ints) -> Ints:
    """Return each token's uint8 Tag. `roles` holds a uint8 Tag or Role for each distinct form."""
    tag = np.empty(len(form), np.uint8)
    _settle(roles, form, boundary, _decisions(), _TAG_OF, tag)
    return tag


@cache
def _decisions() -> Ints:
    """Return the rules as a table of what a word is, by [word before, word, word after]."""
    table = np.empty((len(_ALL),) * 3, np.uint8)
    table[:] = np.array(_ALL)[:, None]
    for before, words, after, result in reversed(_RULES):
        table[np.ix_(list(before), list(words), list(after))] = result
    return table


@kernel
def _settle(
    roles: Ints, form: Ints, boundary: Ints, decisions: Ints, tag_of: Ints, tag: Ints
) -> None:
    before = Role.EDGE.value
    for token in range(len(form)):
        if boundary[token] >= Boundary.SENTENCE:
            before = Role.START.value
        is_last = token + 1 == len(form) or boundary[token + 1] != Boundary.NONE
        after = Role.EDGE.value if is_last else roles[form[token + 1]]
        role = decisions[before, roles[form[token]], after]
        tag[token] = tag_of[role]
        if is_last:
            before = Role.EDGE.value
        elif role != Tag.ADVERB:  # "can also control" reads as "can control"
            before = role
