"""The parts of a mail or a ticket that say nothing of its subject."""

import re
from collections.abc import Iterator

LONGEST_LINE = 200
LONGEST_SIGNATURE = 800

_HEADERS = (
    "From|To|Cc|Bcc|Date|Sent|Sender|Reply-To|In-Reply-To|Message-I[Dd]|Organization|Lines|Path"
    "|Newsgroups|Distribution|Followup-To|N[Nn][Tt][Pp]-Posting-Host|Archive-[Nn]ame"
    r"|Last-[Mm]odified|Received|Return-Path|MIME-Version|Content-[\w-]+|X-[\w-]+"
)
_MAIL_LINE = re.compile(rf"\n[>|: ]*+(?:(?:{_HEADERS}): |In (?:article |message )?<)")
_ATTRIBUTION = re.compile(r"wr(?:ites|ote):[ \r]*\n")
_PROSE = re.compile(r"[a-z] [a-z]+ [a-z]+ ")
_SIGNATURE = re.compile(r"\n-- ?\r?\n")


def mail_ranges(text: str) -> Iterator[tuple[int, int]]:
    """Yield the character ranges of header lines, "… wrote:" lines and a closing signature."""
    for match in _MAIL_LINE.finditer("\n" + text):
        end = text.find("\n", match.start(), match.start() + LONGEST_LINE)
        yield match.start(), max(end, match.end() - 1)
    for match in _ATTRIBUTION.finditer(text):
        start = text.rfind("\n", 0, match.start()) + 1
        if match.end() - start <= LONGEST_LINE:
            yield start, match.end()
    # A signature follows a "--" line, or is a last block with an address outside any sentence.
    tail = max(len(text) - LONGEST_SIGNATURE, 0)
    if rule := _SIGNATURE.search(text, tail):
        yield rule.start(), len(text)
    elif (address := text.rfind("@", tail)) > 0:
        block, line = text.rfind("\n\n", 0, address), text.rfind("\n", 0, address)
        if block > max(tail, len(text) // 2) and not _PROSE.search(text, line, address):
            yield block, len(text)
