"""Find the words in runs of Chinese characters."""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.text.characters import Kind, code_points, script_of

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


def _simplify_codes(codes: Ints) -> Ints:
    table = _simplified_codes()
    return np.where(codes < len(table), table.take(codes, mode="clip"), codes)


def simplify(text: str) -> str:
    """Return a text in simplified characters, which are all that the segmenter knows."""
    return text.translate(_simplified())


def mark_words(codes: Ints, kinds: Ints, keep: tuple[str, ...]) -> None:
    """Change to IDEOGRAPH_TAIL the kind of each ideograph that continues a word."""
    is_ideograph = kinds == Kind.IDEOGRAPH.value
    if not is_ideograph.any():
        return
    import rjieba

    # The segmenter sees the runs alone, with a space after each.
    places = np.flatnonzero(is_ideograph | np.roll(is_ideograph, 1))
    letters = np.where(is_ideograph[places], _simplify_codes(codes[places]), ord(" ")).astype(
        np.uint32
    )
    runs = letters.tobytes().decode("utf-32-le")
    kinds[is_ideograph] = Kind.IDEOGRAPH_TAIL
    at = 0
    while at < len(runs):
        stop = runs.find(" ", at + _CHUNK) + 1 or len(runs)
        lengths = np.fromiter(map(len, rjieba.cut(runs[at:stop])), np.int64)
        heads = places[at + lengths.cumsum() - lengths]
        kinds[heads[is_ideograph[heads]]] = Kind.IDEOGRAPH
        at = stop

    if terms := _chinese_terms(keep):
        _mark_terms(_simplify_codes(codes), kinds, is_ideograph, terms)


@lru_cache(8)
def _chinese_terms(keep: tuple[str, ...]) -> set[str]:
    return {simplify(term) for term in keep if len(term) > 1 and "CJK" in map(script_of, term)}


def _mark_terms(codes: Ints, kinds: Ints, is_ideograph: Bools, terms: set[str]) -> None:
    text = codes.tobytes().decode("utf-32-le", "surrogatepass")
    for start, end in _occurrences(text, codes, terms):
        if not _is_inside_known_word(text, kinds, start, end):
            inside = start + 1 + np.flatnonzero(is_ideograph[start + 1 : end])
            kinds[inside[is_ideograph[inside - 1]]] = Kind.IDEOGRAPH_TAIL
            for edge in (start, end):
                if is_ideograph[edge]:
                    kinds[edge] = Kind.IDEOGRAPH


def _occurrences(text: str, codes: Ints, terms: set[str]) -> Iterator[tuple[int, int]]:
    """Yield the spans of `terms`, from left to right, the longest first, without overlaps."""
    openings = _pairs(code_points("".join(term[:2] for term in terms)))[::2]
    lengths = sorted({len(term) for term in terms}, reverse=True)
    end = 0
    for start in np.flatnonzero(np.isin(_pairs(codes), openings)).tolist():
        for length in lengths:
            if start >= end and (piece := text[start : start + length]) in terms:
                end = start + len(piece)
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
