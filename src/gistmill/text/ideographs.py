"""Find the words in runs of Chinese characters."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
import pyarrow.compute as pc

from gistmill.arrays import Bools, Ints, arrow_of
from gistmill.text.characters import Kind, code_points, script_of
from gistmill.text.cohesion import FUNCTION_WORDS, Pieces, find_words
from gistmill.text.numbering import number_words

HAN = "[㐀-鿿]"  # as a regular expression
_SOUNDS = (  # characters that spell foreign names, and are seldom words by themselves
    "阿埃艾奥巴贝波伯勃布茨丹德迪蒂顿厄恩尔菲费芬佛弗夫福甘戈格贡古瓜圭哈赫亨霍基吉杰喀凯坎康柯科"
    "克肯库奎莱兰朗劳勒雷黎莉利丽琳卢鲁伦洛玛迈麦曼梅蒙姆莫默穆娜纳奈尼妮涅纽努诺欧帕佩彭皮珀普齐"
    "奇乔琼瑞萨塞桑瑟森莎沙什舒斯丝苏索塔泰坦特滕托瓦威韦维沃乌伍希锡辛休逊雅亚耶伊泽扎詹兹佐"
)
FOREIGN_NAME = re.compile(f"[{_SOUNDS}安比达多法加卡拉里林罗马米内切西因]+")
_CONTEXTS = 2  # in which a document must use a word of its own
_CHUNK = 1 << 16  # characters a call, which bounds the segmenter's list of words


@cache
def _simplified() -> dict[int, int]:
    pairs = (files(__package__) / "languages" / "simplified.txt").read_text("utf-8")
    return {ord(pair[0]): ord(pair[1]) for pair in pairs.partition("\n")[2].split()}


@cache
def _simplified_codes() -> Ints:
    table = np.arange(max(_simplified()) + 1, dtype=np.uint32)
    table[list(_simplified())] = list(_simplified().values())
    return table


def simplify_codes(codes: Ints) -> Ints:
    table = _simplified_codes()
    return np.where(codes < len(table), table.take(codes, mode="clip"), codes)


def has_chinese(text: str) -> bool:
    return not text.isascii() and re.search(HAN, text) is not None


def simplify(text: str) -> str:
    """Return a text in simplified characters, which are all that the segmenter knows."""
    return text.translate(_simplified())


def mark_words(
    codes: Ints, kinds: Ints, keep: tuple[str, ...], learned: tuple[str, ...], documents: Ints
) -> None:
    """Change to IDEOGRAPH_TAIL the kind of each ideograph that continues a word.

    The dictionary's words come first. Its pieces are joined where they spell a `learned` word, or
    one that their own document repeats. `documents` holds the offsets at which those start. The
    segmenter's hidden Markov model then guesses at the characters that are left over.
    """
    is_ideograph = kinds == Kind.IDEOGRAPH.value
    if not is_ideograph.any():
        return
    codes = simplify_codes(codes)
    pieces = dictionary_pieces(codes, is_ideograph)
    kinds[is_ideograph] = Kind.IDEOGRAPH_TAIL
    kinds[pieces.start] = Kind.IDEOGRAPH

    first, stop = find_words(pieces, documents.searchsorted(pieces.start, "right"), _CONTEXTS)
    spans = [*zip(pieces.start[first].tolist(), pieces.end[stop - 1].tolist(), strict=True)]
    text = codes.tobytes().decode("utf-32-le", "surrogatepass")
    is_tail = (kinds == Kind.IDEOGRAPH_TAIL.value).tobytes()
    known = _occurrences(text, codes, _chinese_terms(learned))
    spans += [(start, end) for start, end in known if not (is_tail[start] or is_tail[end])]
    for start, end in _leftmost_longest(spans):
        kinds[start + 1 : end] = Kind.IDEOGRAPH_TAIL.value

    is_alone = (kinds == Kind.IDEOGRAPH.value) & (np.roll(kinds, -1) != Kind.IDEOGRAPH_TAIL.value)
    is_alone &= ~np.isin(codes, list(map(ord, FUNCTION_WORDS)), kind="table")
    is_alone &= np.roll(is_alone, 1) | np.roll(is_alone, -1)
    kinds[is_alone] = Kind.IDEOGRAPH_TAIL
    kinds[_cut(codes, is_alone, guess=True)[0]] = Kind.IDEOGRAPH
    _join_foreign_names(text, codes, kinds)
    _mark_terms(text, codes, kinds, is_ideograph, _chinese_terms(keep))


def dictionary_pieces(codes: Ints, is_ideograph: Bools) -> Pieces:
    """Return the dictionary words and single characters of a simplified text."""
    start, end = _cut(codes, is_ideograph, guess=False)
    return Pieces(codes, start, end, *number_words(codes, start, end))


def _cut(codes: Ints, is_wanted: Bools, guess: bool) -> tuple[Ints, Ints]:
    """Return the start and end of the segmenter's words among the wanted characters."""
    import rjieba

    # The segmenter sees the runs alone, with a space after each.
    places = np.flatnonzero(is_wanted | np.roll(is_wanted, 1))
    letters = np.where(is_wanted[places], codes[places], ord(" ")).astype(np.uint32)
    runs = letters.tobytes().decode("utf-32-le")
    at, parts = 0, [np.empty(0, np.int64)]
    while at < len(runs):
        stop = runs.find(" ", at + _CHUNK) + 1 or len(runs)
        parts.append(np.fromiter(map(len, rjieba.cut(runs[at:stop], guess)), np.int64))
        at = stop
    lengths = np.concatenate(parts)
    start = places[lengths.cumsum() - lengths]
    return start[is_wanted[start]], (start + lengths)[is_wanted[start]]


def _join_foreign_names(text: str, codes: Ints, kinds: Ints) -> None:
    """Give a stray character back to the foreign name beside it: 瓜 and 迪奥拉."""
    is_tail = kinds == Kind.IDEOGRAPH_TAIL.value
    is_alone = (kinds == Kind.IDEOGRAPH.value) & ~np.roll(is_tail, -1)
    for at in np.flatnonzero(is_alone & np.isin(codes, code_points(_SOUNDS))).tolist():
        start, end = at - 1, at + 2
        while is_tail[start]:
            start -= 1
        while end < len(text) and is_tail[end]:
            end += 1
        if _is_foreign_name(text[start:at]):
            kinds[at] = Kind.IDEOGRAPH_TAIL
        if _is_foreign_name(text[at + 1 : end]):
            kinds[at + 1] = Kind.IDEOGRAPH_TAIL


def _is_foreign_name(word: str) -> bool:
    import rjieba

    if len(word) < 2 or not FOREIGN_NAME.fullmatch(word):
        return False
    return not rjieba.has_word(word) or rjieba.tag(word, False)[0][1].startswith("nr")


@lru_cache(8)
def _chinese_terms(keep: tuple[str, ...]) -> frozenset[str]:
    return frozenset(simplify(own) for own in keep if len(own) > 1 and "CJK" in map(script_of, own))


@lru_cache(8)
def _lengths(terms: frozenset[str]) -> dict[str, set[int]]:
    """Return the lengths of the terms that open with each pair of characters."""
    lengths: dict[str, set[int]] = {}
    for term in terms:
        lengths.setdefault(term[:2], set()).add(len(term))
    return lengths


def _mark_terms(
    text: str, codes: Ints, kinds: Ints, is_ideograph: Bools, terms: frozenset[str]
) -> None:
    for start, end in _leftmost_longest(_occurrences(text, codes, terms)):
        if not _is_inside_known_word(text, kinds, start, end):
            inside = start + 1 + np.flatnonzero(is_ideograph[start + 1 : end])
            kinds[inside[is_ideograph[inside - 1]]] = Kind.IDEOGRAPH_TAIL
            for edge in (start, end):
                if is_ideograph[edge]:
                    kinds[edge] = Kind.IDEOGRAPH


def _occurrences(text: str, codes: Ints, terms: frozenset[str]) -> Iterator[tuple[int, int]]:
    """Yield the spans of `terms`, also those that overlap."""
    if not terms:
        return
    lengths = _lengths(terms)
    openings = arrow_of(_pairs(code_points("".join(lengths)))[::2])
    for start in pc.indices_nonzero(pc.is_in(arrow_of(_pairs(codes)), openings)).to_pylist():
        for length in lengths[text[start : start + 2]]:
            if (piece := text[start : start + length]) in terms:
                yield start, start + len(piece)


def _leftmost_longest(spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Yield spans from left to right, the longest first, without overlaps."""
    reached = 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= reached:
            reached = end
            yield start, end


def _pairs(codes: Ints) -> Ints:
    return codes[:-1].astype(np.int64) << 21 | codes[1:]


def _is_inside_known_word(text: str, kinds: Ints, start: int, end: int) -> bool:
    """Whether the span is part of a longer dictionary word, as 大学 is of 大学生."""
    import rjieba

    if (kinds[start + 1 : end] != Kind.IDEOGRAPH_TAIL.value).any():
        return False
    while kinds[start] == Kind.IDEOGRAPH_TAIL:
        start -= 1
    while kinds[end] == Kind.IDEOGRAPH_TAIL:
        end += 1
    return rjieba.has_word(text[start:end])
