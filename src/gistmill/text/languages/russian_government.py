"""What a Russian preposition, verb or noun says of the case of the word beside it."""

import re
from functools import lru_cache

from gistmill.text.characters import fold
from gistmill.text.languages.language import word_set
from gistmill.text.languages.russian_forms import ANY, NOMINATIVE, cells, inflections, parses_of

_GOVERNED = {
    preposition: cells(*governed.split())
    for governed, prepositions in {
        "gent": "без близ вблизи вдоль вместо вне внутри возле вокруг для до из из-за из-под кроме "
        "около от после против ради среди у",
        "datv": "благодаря вопреки к ко навстречу согласно",
        "accs": "про сквозь через",
        "ablt": "между над перед",
        "loct": "при",
        "accs loct": "в во на о об обо",
        "accs ablt": "за под",
        "gent ablt": "с со",
        "datv accs loct": "по",
    }.items()
    for preposition in prepositions.split()
}
_SUBJECTS = [
    (re.compile("л(?:ся)?$"), cells("nomn", "masc")),
    (re.compile("ла(?:сь)?$"), cells("nomn", "femn")),
    (re.compile("ло(?:сь)?$"), cells("nomn", "neut")),
    (re.compile("(?:ли(?:сь)?|[аяую]т(?:ся)?)$"), cells("nomn", "plur")),
    (re.compile("[еи]т(?:ся)?$"), cells("nomn", "masc", "femn", "neut")),
]
# A person beside these is never a dative, as one may be beside most transitive verbs: "дать".
_TAKE_ACCUSATIVE = word_set(
    "арестовать задержать допросить обвинить обвинять подозревать осудить судить приговорить "
    "оправдать оштрафовать наказать освободить помиловать похитить убить ранить избить спасти "
    "уволить отстранить дисквалифицировать исключить назначить избрать переизбрать нанять "
    "заменить сменить вызвать пригласить позвать встретить навестить посетить увидеть видеть "
    "спросить спрашивать расспросить попросить просить призвать убедить предупредить слушать "
    "поздравить поздравлять похвалить хвалить поблагодарить благодарить наградить поддержать "
    "поддерживать критиковать раскритиковать упрекнуть оскорбить любить уважать цитировать "
    "победить обыграть переиграть одолеть разгромить опередить обойти нокаутировать"
)


def governed_by(preposition: str) -> int:
    """Return the cells that a noun can have after a preposition."""
    return _GOVERNED.get(fold(preposition), ANY)


@lru_cache(1 << 15)
def subject_of(verb: str) -> int:
    """Return the cells that a verb's subject can have."""
    return next((mask for ending, mask in _SUBJECTS if ending.search(fold(verb))), 0)


@lru_cache(1 << 15)
def beside_verb(verb: str) -> int:
    """Return the cells that a name can have as a verb's subject or object, with no preposition."""
    takes_accusative = parses_of(verb)[0].normal_form in _TAKE_ACCUSATIVE
    if takes_accusative:
        return subject_of(verb) | cells("accs")
    return ANY & ~NOMINATIVE | cells("nomn", "plur") if is_plural(verb) else ANY


def before_intransitive(verb: str) -> int:
    """Return the cells that a name can have before a verb with no object, or 0 for other verbs."""
    tag = parses_of(verb)[0].tag
    is_personal = {"VERB", "intr", "sing"} <= tag.grammemes and "neut" not in tag  # not "не было"
    return cells("nomn", "datv", "ablt") if is_personal else 0


def is_plural(verb: str) -> bool:
    return subject_of(verb) == cells("nomn", "plur")


def takes_genitive(word: str) -> bool:
    """Whether a title in quotation marks declines after a word: "владелец", but not "газета"."""
    if fold(word) in _GOVERNED:
        return governed_by(word) == cells("gent")
    return is_animate(word)


def is_animate(word: str) -> bool:
    return any({"NOUN", "anim"} <= own.kind for own in inflections(word)[:1])
