"""The parts of a news story that tell who made it: bylines, datelines, credits, calls to share."""

import re
from collections.abc import Iterator

from gistmill.text.ideographs import has_chinese

_ENDS = 400  # characters at either end of a text in which datelines and calls are sought
_TIMES = 4  # a text is so many times as long as a call or a label that could be its subject

_WORD = r"[A-ZÀ-ÞČŁŠŽА-ЯЁ](?:\.|[\w'’&-]*+(?:\.[a-z]++)?)"
_NAME = rf"{_WORD}(?: (?:(?:de|van|von|al|of|the) )?{_WORD}){{0,4}}"
_NAMES = (
    rf"{_NAME}(?:(?:, | and | in | for | и | для | ?[/|] ?)(?:the )?[«\"]?{_NAME}[»\"]?){{0,6}}"
)
_REST = r"[^\n.!?]{0,120}(?:\.\w[^\n.!?]{0,60})?"  # of a sentence, which may hold a site's name
_LABEL = (
    "(?:(?:Photo(?:graph)?|Image|Picture|Illustration|Video)s?(?: [Cc]redits?| [Ss]ource)?|Credits?"
    "|PHOTO|Source|Authors?|Editor|Reporter|Фото|Видео|Иллюстрация|Источник(?: фото)?|Текст"
    "|Автор(?:ы| фото)?|Редактор|Корреспондент|Подготовила?|Беседовала?)"
)
_BY = (
    "(?:(?:Additional r|R)eport(?:ing|ed)|Writ(?:ing|ten)|Edit(?:ing|ed)|Compiled|Posted|Story"
    "|Photo(?:graph)?s?|Images?|Illustrations?) (?:by|courtesy of)"
)
_CREDIT = (
    rf"(?:{_LABEL}:|(?:Авторы?|Фото|Текст) [—–]|{_BY}|©) ?"
    rf"[«\"]?(?:{_NAMES}|[\w-]+\.\w+|пресс-служб{_REST})[»\"]?"
)
_CALL = (
    "Follow (?:us|him|her|[A-Z]\\w+(?: [A-Z]\\w+)?) on (?:Twitter|X|Facebook|Instagram|social)"
    "|Like us on|Share (?:this (?:article|story|post)|on (?:Facebook|Twitter))"
    "|(?:Subscribe to|Sign up (?:for|to)) our|Read (?:more|also):|Click here"
    "|All [Rr]ights [Rr]eserved"
    "|Copyright (?:©|\\(c\\)|\\d{4})|Подписывайтесь|Подпишитесь|Читайте (?:также|нас|ещё|еще)"
    "|Следите за (?:нами|новостями)|Поделиться (?:в|новостью)|Все права защищены|При перепечатке"
)
_POST = r"[\w -]{0,40}(?i:writer|reporter|correspondent|editor|columnist|contributor)s?"
_AUTHORS = (
    rf"B[Yy] {_NAMES}(?:(?:,? |\r?\n){_POST})?(?: \| (?:Updated|Published)[^\n]{{0,40}})?"
    rf"|{_NAME}, (?:специально для|(?:\w+ )?(?:корреспондент|обозреватель)) [«\"]?{_NAME}[»\"]?"
)
# These also name buttons and the fields of a form: "Click here does nothing", "Editor: Vim".
_EVERYDAY = re.compile(
    r"\W*+(?:(?:Source|Editor|Image|Picture|Video|Источник|Редактор|Видео|Текст):"
    r"|Click here|Share |Copyright \d|Поделиться)"
)
_CALLING = re.compile(rf"\W*+(?:{_CALL})")

# The first character of each of these is a literal, which the regex engine scans for quickly.
_ANYWHERE = [
    re.compile(rf"\n(?:{_CREDIT}|{_AUTHORS}|(?:{_CALL}){_REST})[ .\r]*+(?=\n|$)"),
    re.compile(rf"\((?:{_LABEL}:|{_BY}|(?:AP|AFP|Reuters) Photo)[^()]{{1,200}}\)"),
]
_DATELINE = re.compile(
    rf"\n(?:By {_NAMES}(?= ?[|—–-] ))?"
    rf"(?:[ |—–-]*+(?=[A-ZА-ЯЁ.]{{3}}){_NAME}(?:, [\w. ]{{2,20}}){{0,2}}"
    rf"(?: \({_NAME}\) ?[—–-]|(?<=[а-я])(?:[.,]? [—–-] {_NAME}\.|\. /{_NAME}/))"
    rf"|\({_NAME}\) ?[—–-]|{_NAME}\. \d\d? [а-я]+\. {_NAME}(?:\.RU)? [—–-])?"
)
_CLOSING = re.compile(
    rf"[.!?\"”»)] +(?:{_CREDIT}(?=[.\s]*+(?:$|{_LABEL}|{_CALL}))|(?:{_CALL}){_REST})"
    rf"|[.\n] ?(?=[A-Z])[^\n.]{{3,150}} contributed (?:to this (?:report|story|article)|reporting)"
)
_ATTRIBUTION = re.compile(  # to the press alone: a ministry or a writer belongs to the story
    r"(?:,|Как|Об этом) (?:сообща[ею]т|сообщил[аио]?|переда[её]т|пишет) "
    r"(?:(?:корреспондент|агентство|газета|издание) "
    '|(?=[«"A-Z]|РИА|(?:ИТАР-)?ТАСС|РБК|Интерфакс|Рейтер|Коммерсант|Лента|Би-би-си))'
    rf"[«\"]?{_NAME}(?: [«\"]{_NAME})?[»\"]?(?: со ссылкой)?"
)


def byline_ranges(text: str) -> Iterator[tuple[int, int]]:
    """Yield the character ranges of a text's bylines. They may be empty, or overlap."""
    lines = "\n" + text
    matches = [match for pattern in _ANYWHERE for match in pattern.finditer(lines)]
    matches += _DATELINE.finditer(lines, 0, _ENDS)
    matches += _CLOSING.finditer(lines, max(len(lines) - _ENDS, 0))
    if not text.isascii():
        matches += _ATTRIBUTION.finditer(lines)
    for match in matches:
        if len(match[0]) > 1 and len(text) >= _least_text(match[0]):
            yield match.start(), match.end() - 1
    if has_chinese(text):
        # Its patterns take a tenth of a second to compile.
        from gistmill.text.formalities.chinese_bylines import chinese_byline_ranges

        yield from chinese_byline_ranges(text)


def _least_text(byline: str) -> int:
    """Return the length of the shortest text in which these words are a mere byline."""
    if _EVERYDAY.match(byline):
        return _TIMES * len(byline)
    return 2 * len(byline) if _CALLING.match(byline) else 0
