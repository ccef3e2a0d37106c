"""The parts of a mail or a ticket that say nothing of its subject."""

import re
from collections.abc import Iterator

LONGEST_LINE = 200
LONGEST_SIGNATURE = 800
OPENING = 600  # characters, in which a greeting may open a line

_HEADERS = (
    "From|To|Cc|Bcc|Date|Sent|Sender|Reply-To|In-Reply-To|Message-I[Dd]|Organization|Lines|Path"
    "|Newsgroups|Distribution|Followup-To|N[Nn][Tt][Pp]-Posting-Host|Archive-[Nn]ame"
    r"|Last-[Mm]odified|Received|Return-Path|MIME-Version|Content-[\w-]+|X-[\w-]+"
    "|От|Кому|Копия|Отправлено|发件人|收件人|抄送|发送时间"
)
_HEADER_OR_QUOTE = re.compile(
    rf"\n[ \t]*+(?:(?:[|:] ?|[A-Z]{{1,3}})?>(?![=\d]| \d)|[|: ]*+(?:(?:{_HEADERS})(?:: |：)"
    r"|In (?:article |message )?<|Sent from my |Get Outlook for |Отправлено (?:с|из) |发自我的))"
    r"[^\n]*"
)
_ATTRIBUTION = re.compile(r"(?:wr(?:ites|ote)|пишет|писала?(?:\(а\))?|写道)[:：][ \r]*\n")
_DATED = re.compile(r"On [^\n]*\d[^\n]*\n")  # the first half of a wrapped "On …, Ann wrote:"
# Outlook and its kin quote without marks, under a rule or a block of headers.
_HISTORY = re.compile(
    r"\n(?:[ >]*-{2,12} ?(?i:original message|исходное сообщение|原始邮件) ?-{2,}"
    r"|(?:From|От|发件人)[:：][^\n]{1,200}\n\s{0,4}(?:Sent|Отправлено|发送时间)[:：])"
)
_FORWARDED = re.compile(r"(?i)\s*(?:fwd?|пересл\w*|转发)\s*[:：]")

_NAME = (
    r"(?:(?:Mr|Mrs|Ms|Dr|Prof)\.|[A-ZА-ЯЁ][\w'’-]*+|all|there|team|everyone|everybody|guys|folks|and"
    r"|or|support|customer|service|sirs?|madam|colleagues|коллеги|команда|поддержка|всем|друзья)"
)
_GREETING = re.compile(
    r"^[ \t]*(?:(?i:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening|day)"
    r"|здравствуй(?:те)?|привет|приветствую|добр\w\w (?:утро|день|вечер)|уважаем\w\w)\b"
    rf"(?:,?(?: {_NAME}){{1,4}}| \w+)?(?= ?[,.!:;\r\n]| [-–—] )"
    rf"|(?:{_NAME} ){{0,2}}{_NAME}, (?:здравствуйте|привет|добрый \w+)"
    r"|(?:尊敬|亲爱)的\w{1,12}[:：，,]|\w{0,6}[，,]?(?:您好|你好|大家好)[，,！!：:。\n])",
    re.M,
)
_SIGN_OFF = re.compile(
    r"(?<![^\s.!?,。！？，])"
    r"(?i:(?:many )?(?:thanks|thank you|thx)(?: in advance| again| a lot| (?:so|very) much"
    r"| for (?:your|the|any) \w+)?|(?:(?:best|kind|warm|with) )*regards|best wishes"
    r"|all the best|cheers|(?:yours )?(?:sincerely|faithfully)(?: yours)?"
    r"|yours truly|best(?=,\s*\n)"
    r"|(?:заранее |большое )?(?:спасибо|благодарю)(?: большое| заранее)?|с уважением|всего доброго"
    r"|с наилучшими пожеланиями|谢谢[您你]?|多谢|此致|祝好|顺祝商祺)"
    rf"(?:[ ,.!，。！–—-]*(?:{_NAME}[ ,.]*+){{1,6}}|[,，!！] ?\w{{1,12}})?"
    r"[ ,.!，。！]*(?=[\r\n]|\Z)"
)
_PLEA = re.compile(
    r"(?i)\b(?:(?:please|pls|plz|kindly),? (?:help|advise|assist)(?: me)?"
    r"|help(?: me)?,? (?:please|pls|plz)"
    r"|let (?:me|us) know|any (?:help|advice)(?= (?:is|would be|will be)? ?(?:\w+ly )?apprec))\b"
    r"|(?:请|麻烦)(?:尽快)?(?:帮忙|处理|回复)"
)
_NOTICE = re.compile(
    r"\n(?:This (?:e-?mail|message)|The information (?:contained )?in this"
    r"|Это (?:письмо|сообщение)|本邮件)"
    r".{0,200}?(?:confidential|intended (?:only|solely)|конфиденциал|保密)",
    re.S,
)
_SENTENCE = re.compile(r"(?: [a-zа-я][\w'’,]*+){4}|(?: [a-zа-я]++){2}[.!?]|[。？]")
_PROSE = re.compile(r"[a-z] [a-z]+ [a-z]+ ")
_RULE = re.compile(r"\n-- ?\r?\n")


def mail_ranges(text: str, title: str = "") -> Iterator[tuple[int, int]]:
    """Yield the character ranges of headers, quoted replies, greetings, pleas and signatures."""
    end = len(text)
    if "\n" in text and (history := _HISTORY.search(text)) and not _FORWARDED.match(title):
        end = history.start()
        yield end, len(text)
    lines = _lines_of_others(text[:end])
    yield from lines
    for start, stop in reversed(lines):  # the writer's own words end before the last quotation
        if text[stop:end].strip():
            break
        end = start
    yield from (match.span() for match in _GREETING.finditer(text, 0, min(end, OPENING)))
    yield from _closing(text, end)


def _lines_of_others(text: str) -> list[tuple[int, int]]:
    """Return, in order, the header lines, the quoted lines and the "… wrote:" lines."""
    lines = [(own.start(), own.end() - 1) for own in _HEADER_OR_QUOTE.finditer("\n" + text)]
    for match in _ATTRIBUTION.finditer(text) if "\n" in text else ():
        earliest = max(match.start() - LONGEST_LINE, 0)
        if (start := text.rfind("\n", earliest, match.start()) + 1) or not earliest:
            above = text.rfind("\n", earliest, max(start - 1, 0)) + 1
            lines.append((above if _DATED.fullmatch(text, above, start) else start, match.end()))
    return sorted(lines)


def _closing(text: str, end: int) -> Iterator[tuple[int, int]]:
    """A signature follows a sign-off or a "--" line, or is a last block with an address."""
    tail = max(end - LONGEST_SIGNATURE, 0)
    if notice := _NOTICE.search(text, tail, end):
        yield notice.start(), end
        end, tail = notice.start(), max(notice.start() - LONGEST_SIGNATURE, 0)
    yield from (plea.span() for plea in _PLEA.finditer(text, tail, end))
    for sign_off in _SIGN_OFF.finditer(text, tail, end):
        sentence = _SENTENCE.search(text, sign_off.end(), end)
        stop = text.rfind("\n", 0, sentence.start()) if sentence else end
        yield sign_off.start(), max(stop, sign_off.end())
    if rule := _RULE.search(text, tail, end):
        yield rule.start(), end
    elif (address := text.rfind("@", tail, end)) > 0:
        block, line = text.rfind("\n\n", 0, address), text.rfind("\n", 0, address)
        if block > max(tail, end // 2) and not _PROSE.search(text, line, address):
            yield block, end
