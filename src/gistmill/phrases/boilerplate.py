"""Text that says nothing of a document's subject: stock passages, and the trappings of mail."""

import re
from collections.abc import Iterator

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.phrases.mentions import tokens_of
from gistmill.phrases.reading import Reading
from gistmill.text.corpus import Boundary

COMMON_SHARE = 0.3  # a clause is stock if this share of the documents has it
LONG_CLAUSE = 5  # tokens: a clause of this length is hardly repeated by chance,
LONG_SHARE, LONG_DOCUMENTS = 0.1, 12  # so this share, or else this many documents, are enough
FEWEST_DOCUMENTS = 5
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


def stock_passages(reading: Reading) -> Ints:
    """Return the sorted keys of the clauses that many documents repeat word for word."""
    bounds = reading.units(Boundary.PUNCTUATION)
    clauses = reading.group(bounds[:-1], bounds[1:])
    keys, lead, documents = np.unique(clauses.key, return_index=True, return_counts=True)
    is_long = np.diff(bounds)[clauses.lead[lead]] >= LONG_CLAUSE
    size = len(reading.corpus)
    needed = np.where(is_long, min(LONG_SHARE * size, LONG_DOCUMENTS), COMMON_SHARE * size)
    stock: Ints = keys[documents >= np.maximum(needed, FEWEST_DOCUMENTS)]
    return stock


def boilerplate(reading: Reading, passages: Ints) -> Bools:
    """Return whether each token lies in one of the stock passages, or in the trappings of mail."""
    corpus = reading.corpus
    bounds = reading.units(Boundary.PUNCTUATION)
    is_stock = np.isin(reading.keys(bounds[:-1], bounds[1:]), passages)
    marked = np.repeat(is_stock, np.diff(bounds)) & ~reading.in_heading
    spans = []
    bodies = (corpus.document_starts[:-1] + corpus.title_lengths).tolist()
    for text, first, stop in zip(corpus.texts, bodies, corpus.document_starts[1:], strict=True):
        if ranges := list(_mail_ranges(text)):
            spans.append(first + corpus.start[first:stop].searchsorted(ranges))
    if spans:
        marked[tokens_of(*np.concatenate(spans).T)[0]] = True
    return marked


def _mail_ranges(text: str) -> Iterator[tuple[int, int]]:
    """Yield the character ranges of header lines, "… wrote:" lines and a closing signature."""
    for match in _MAIL_LINE.finditer("\n" + text):
        end = text.find("\n", match.start(), match.start() + LONGEST_LINE)
        yield match.start(), max(end, match.end() - 1)
    for match in _ATTRIBUTION.finditer(text):
        start = text.rfind("\n", 0, match.start()) + 1
        if match.end() - start <= LONGEST_LINE:
            yield start, match.end()
    # A closing block is a signature if it follows a "--" line, or gives an address outside a sentence.
    tail = max(len(text) - LONGEST_SIGNATURE, 0)
    if rule := _SIGNATURE.search(text, tail):
        yield rule.start(), len(text)
    elif (address := text.rfind("@", tail)) > 0:
        block, line = text.rfind("\n\n", 0, address), text.rfind("\n", 0, address)
        if block > max(tail, len(text) // 2) and not _PROSE.search(text, line, address):
            yield block, len(text)
