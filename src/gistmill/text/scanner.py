"""Compiled loops that find words, and what stands between them, in an array of code points.

Every text ends in two page breaks, which no loop passes, so looking ahead needs no bounds check.
"""

import numpy as np

from gistmill.arrays import Ints
from gistmill.kernels import kernel
from gistmill.text.characters import Kind
from gistmill.text.corpus import Boundary

PADDING = "\f\f"
AFTER_PERIOD = 4  # not yet a Boundary: whether the sentence ends depends on the word before


@kernel
def hide_addresses(codes: Ints, kinds: Ints) -> None:
    """Turn URLs and e-mail addresses into punctuation."""
    end = 0
    for at in range(len(codes)):
        code = codes[at]
        if kinds[at] <= Kind.NEWLINE or at < end:
            continue
        start, end = at, at + 1
        is_mail = code == ord("@") and kinds[at - 1] <= Kind.DIGIT and kinds[at + 1] <= Kind.DIGIT
        is_url = code == ord(":") and codes[at + 1] == codes[at + 2] == ord("/")
        is_host = code == ord(".") and codes[at - 1] == codes[at - 2] == codes[at - 3] == ord("w")
        if not (is_mail or is_url or (is_host and kinds[at + 1] <= Kind.DIGIT)):
            continue
        while codes[start - 1] < 128 and (
            kinds[start - 1] <= Kind.DIGIT
            or (is_mail and kinds[start - 1] in (Kind.PERIOD, Kind.JOINER))
            or (is_mail and codes[start - 1] == ord("+"))
        ):
            start -= 1
        while kinds[end] <= Kind.CASELESS or (ord(" ") < codes[end] < 127):
            if codes[end] in (ord('"'), ord("<"), ord(">"), ord(")"), ord("]")):
                break
            end += 1
        while kinds[end - 1] in (Kind.PERIOD, Kind.TERMINATOR):  # these end the sentence
            end -= 1
        kinds[start:end] = Kind.PUNCTUATION


@kernel
def _word_end(codes: Ints, kinds: Ints, start: int) -> int:
    """Return the end of the word that begins at `start`."""
    at = start + 1
    if Kind.IDEOGRAPH <= kinds[start] <= Kind.IDEOGRAPH_TAIL:
        while kinds[at] == Kind.IDEOGRAPH_TAIL:
            at += 1
        return at
    while True:
        while kinds[np.uint64(at)] <= Kind.MARK:  # unsigned, to skip the test for a negative index
            at += 1
        before, kind, after = kinds[at - 1], kinds[at], kinds[at + 1]
        if kind == Kind.SPACE:
            return at
        if after > Kind.DIGIT:
            break
        if kind == Kind.JOINER:
            joins = True
        elif kind == Kind.APOSTROPHE:  # "don't" and "O'Neill", but no possessive
            joins = not _is_possessive(codes, kinds, at)
        elif kind == Kind.PERIOD:  # "3.14", "Node.js", "U.S" and "ASP.NET", but not "end.Next"
            initials = before == after == Kind.UPPER and kinds[at + 2] != Kind.LOWER
            joins = initials or (codes[at + 1] < 128 and after != Kind.UPPER)
        elif codes[at] == ord("/"):  # "I/O", but not "CDMA/GSM"
            joins = before == after == Kind.UPPER and at == start + 1 and kinds[at + 2] > Kind.MARK
        elif codes[at] == ord("&"):
            joins = before == after == Kind.UPPER
        else:
            joins = before == after == Kind.DIGIT and codes[at] in (ord(","), ord(":"))
        if not joins:
            break
        at += 1
    if before <= Kind.UPPER:
        if kind == Kind.PERIOD and kinds[at - 2] == Kind.PERIOD and at - 2 > start:  # "U.S."
            return at + 1
        if codes[at] == codes[at + 1] == ord("+"):
            return at + 2
        if codes[at] == ord("#") and at == start + 1:
            return at + 1
    return at


@kernel
def _is_possessive(codes: Ints, kinds: Ints, at: int) -> bool:
    ends_in_s = codes[at + 1] in (ord("s"), ord("S")) and kinds[at + 2] > Kind.MARK
    return bool(kinds[at] == Kind.APOSTROPHE and ends_in_s)


@kernel
def _opens_name(kinds: Ints, at: int) -> bool:
    """Whether the period at `at` is the start of a name such as ".NET"."""
    is_apart = Kind.IDEOGRAPH <= kinds[at - 1] <= Kind.PAGE_BREAK
    return bool(is_apart and kinds[at + 1] == kinds[at + 2] == Kind.UPPER)


@kernel
def _wrap_width(kinds: Ints, start: int, end: int) -> float:
    """Return the mean width of the lines that break off in mid-sentence, or 0 if few do."""
    lines = broken = width = 0
    line_start = start
    for at in range(start, end):
        if kinds[at] != Kind.NEWLINE:
            continue
        length, line_start = at - line_start, at + 1
        if length < 20:
            continue
        lines += 1
        following = at + 1
        while kinds[following] == Kind.SPACE:
            following += 1
        unspaced = Kind.IDEOGRAPH <= kinds[at - 1] <= Kind.IDEOGRAPH_TAIL
        if kinds[following] == (Kind.IDEOGRAPH if unspaced else Kind.LOWER) and length < 160:
            broken += 1
            width += length
    return width / broken if 4 * broken > lines else 0.0


@kernel
def find_words(
    codes: Ints, kinds: Ints, field_starts: Ints, start: Ints, end: Ints, boundary: Ints
) -> Ints:
    """Fill the token arrays, and return the (fields + 1,) offsets of the fields' tokens."""
    offsets = np.zeros(len(field_starts), np.int64)
    count = 0
    for field in range(len(field_starts) - 1):
        at = line_start = field_starts[field]
        field_end = field_starts[field + 1]
        width = _wrap_width(kinds, at, field_end)
        gap, word_end, after_period = Boundary.PARAGRAPH.value, -1, False
        while at < field_end:
            kind = kinds[at]
            if kind == Kind.SPACE:
                at += 1
            elif (kind <= Kind.IDEOGRAPH_TAIL and kind != Kind.MARK) or (
                kind == Kind.PERIOD and _opens_name(kinds, at)
            ):
                word_end = _word_end(codes, kinds, at)
                start[count], end[count] = at, word_end
                boundary[count] = AFTER_PERIOD if after_period and gap == Boundary.NONE else gap
                if after_period and gap == Boundary.PUNCTUATION:
                    boundary[count] = (
                        Boundary.PUNCTUATION if kind == Kind.LOWER else Boundary.SENTENCE
                    )
                count += 1
                at, gap, after_period = (
                    word_end,
                    Boundary.NONE.value,
                    kinds[word_end - 1] == Kind.PERIOD,
                )
                if kinds[at] == Kind.APOSTROPHE and _is_possessive(codes, kinds, at):
                    at += 2
                    # A name stays with what it owns, as in "Parkinson's disease".
                    if kind != Kind.UPPER:
                        gap = Boundary.PUNCTUATION.value
            elif kind == Kind.NEWLINE:
                line_end, at = at, at + 1
                while kinds[at] == Kind.SPACE:
                    at += 1
                is_full = 0.7 * width <= line_end - line_start <= 1.5 * width
                is_closed = after_period or gap >= Boundary.SENTENCE
                if kinds[at] == Kind.NEWLINE:
                    is_wrap = False
                elif is_closed:  # an indent deeper than the line before's opens a paragraph
                    indented = kinds[min(line_start + at - line_end - 2, line_end)] != Kind.SPACE
                    is_wrap = is_full and not (at > line_end + 1 and indented)
                else:
                    is_wrap = is_full or kinds[at] == Kind.LOWER
                if not is_wrap:
                    gap = Boundary.PARAGRAPH.value
                line_start = line_end + 1
            else:
                if kind == Kind.PAGE_BREAK:
                    gap = Boundary.PARAGRAPH.value
                elif kind == Kind.PERIOD and at == word_end:
                    after_period = True
                elif kind == Kind.TERMINATOR or (kind == Kind.PERIOD and kinds[at + 1] > Kind.MARK):
                    gap = max(gap, Boundary.SENTENCE.value)
                else:
                    gap = max(gap, Boundary.PUNCTUATION.value)
                at += 1
        offsets[field + 1] = count
    return offsets
