"""The parts of a mail or a ticket that say nothing of its subject."""

import re
from collections.abc import Iterator, Sequence

from gistmill.text.formalities.courtesies import CLOSING, courtesy_ranges, may_be_courteous
from gistmill.text.markup import without_markup

LONGEST_LINE = 200

_HEADERS = (
    "From|To|Cc|Bcc|Date|Sent|Sender|Reply-To|In-Reply-To|Message-I[Dd]|Organization|Lines|Path"
    "|Newsgroups|Distribution|Followup-To|N[Nn][Tt][Pp]-Posting-Host|Archive-[Nn]ame"
    r"|Last-[Mm]odified|Received|Return-Path|MIME-Version|Content-[\w-]+|X-[\w-]+"
    "|От|Кому|Копия|Отправлено|发件人|收件人|抄送|发送时间"
)
_HEADER = re.compile(
    rf"\n[ \t|:>]*+(?:(?:{_HEADERS})(?:: |(?<=[人送间]):)|In (?:article |message )?<"
    r"|Get Outlook for |(?:Sent from my|Отправлено (?:с|из)|发自我的) ?"
    r"(?i:i ?P|android|samsung|galaxy|mob|phone|моб|手机))[^\n]*"
)
_QUOTED_LINE = r"\n[ \t]*+(?:[|:] ?|[A-Z]{1,3})?>(?![=\d]| \d)[^\n]*+"
# These open with one fixed character, which the regex engine scans for quickly.
_QUOTATION = re.compile(rf"{_QUOTED_LINE}(?:{_QUOTED_LINE})*+")
_COLON_AT_END = re.compile(r":[ \r]*\n")
_WROTE = ("writes", "wrote", "писал(а)", "写道", ">")
_DATED = re.compile(r"On [^\n]*\d[^\n]*\n")  # the first half of a wrapped "On …, Ann wrote:"
# Outlook and its kin quote without marks, under a rule or a block of headers.
_HISTORY = re.compile(
    r"\n(?:[ >]*+-{2,30} ?(?i:original message|исходное сообщение|原始邮件|回复的原邮件) ?-{2,}"
    r"|(?:From|От|发件人):[^\n]{1,200}\n\s{0,20}(?:Sent|Date|Отправлено|Дата|发送时间):)"
)
_REPLY = re.compile(r"(?i)(?:\[\w+\] ?)?(?:re|ответ|回复|答复) ?[:：]")
_FORWARD = re.compile(r"(?i)\b(?:fwd? ?:|forwarded message|пересылаемое|пересл:)|转发[:：]")
_OWN_WORDS = re.compile(r"(?m)^(?![\w-]++: )(?:[^\n]*?(?:\w[.!?]|[。！？])|(?:[^\s]++ ){3})")
_PROSE = re.compile(r"[a-zа-я] [a-zа-я]+ [a-zа-я]+ ")
_RULE = re.compile(r"\n-- ?\r?\n")

Ranges = list[tuple[int, int]]


def mail_ranges(titles: Sequence[str], texts: Sequence[str]) -> Iterator[tuple[Ranges, Ranges]]:
    """Yield each text's character ranges of quoted replies, and of formalities."""
    for title, written, is_courteous in zip(titles, texts, may_be_courteous(texts), strict=True):
        text = without_markup(written).replace("：", ":")
        quoted, formal, end = _of_others(title, text) if "\n" in text else ([], [], len(text))
        yield quoted, [*formal, *courtesy_ranges(text, end)] if is_courteous else formal


def _of_others(title: str, text: str) -> tuple[Ranges, Ranges, int]:
    """Return what is quoted, what a mail program has added, and where the writer's words end."""
    lines = "\n" + text
    added = [(line.start(), line.end() - 1) for line in _HEADER.finditer(lines)]
    added += _attributions(text)
    quoted = _quoted(title, text, {stop for _, stop in added})
    end = len(text)
    for start, stop in sorted(added + quoted, key=lambda own: -own[1]):
        if text[stop:end].strip():
            break
        end = min(start, end)
    return quoted, [*added, *_signature(text, end)], end


def _quoted(title: str, text: str, attributed: set[int]) -> Ranges:
    """A mail that is passed on is the subject, and so is what a sentence introduces."""
    ranges = []
    for run in _QUOTATION.finditer("\n" + text) if ">" in text else ():
        colon = _COLON_AT_END.search(text, max(run.start() - 5, 0), run.start())
        if not colon or colon.end() in attributed or _REPLY.match(title):
            ranges.append((run.start(), run.end() - 1))
    history = _HISTORY.search(text)
    if history and (_REPLY.match(title) or _OWN_WORDS.search(text, 0, history.start())):
        ranges.append((history.start(), len(text)))
    if ranges and not _REPLY.match(title):
        first = min(ranges)[0]
        around = text[max(first - LONGEST_LINE, 0) : first + 2 * LONGEST_LINE]
        return [] if _FORWARD.search(f"{title} {around}") else ranges
    return ranges


def _attributions(text: str) -> Iterator[tuple[int, int]]:
    for colon in _COLON_AT_END.finditer(text):
        if text.endswith(_WROTE, 0, colon.start()):
            earliest = max(colon.start() - LONGEST_LINE, 0)
            start = text.rfind("\n", earliest, colon.start()) + 1
            above = text.rfind("\n", earliest, max(start - 1, 0)) + 1
            if start or not earliest:
                yield above if _DATED.fullmatch(text, above, start) else start, colon.end()


def _signature(text: str, end: int) -> Iterator[tuple[int, int]]:
    """One follows a "--" line, or is a last block with an address outside any sentence."""
    tail = max(end - CLOSING, 0)
    if rule := _RULE.search(text, tail, end):
        yield rule.start(), end
    elif (address := text.rfind("@", tail, end)) > 0:
        block, line = text.rfind("\n\n", 0, address), text.rfind("\n", 0, address)
        if block > max(tail, end // 2) and not _PROSE.search(text, line, address):
            yield block, end
