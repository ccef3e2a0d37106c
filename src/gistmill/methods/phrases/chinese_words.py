"""What a Chinese word can do in a phrase, in more detail than its tag tells."""

import re
from enum import IntFlag, auto
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.view import CorpusView, Shape
from gistmill.text.cohesion import FUNCTION_WORDS
from gistmill.text.corpus import Tag
from gistmill.text.ideographs import FOREIGN_NAME, simplify
from gistmill.text.languages.chinese import SURNAMES
from gistmill.text.languages.registry import language_named
from gistmill.text.words import plain_reader

_BEFORE_NOUN = ["对", "对于", "关于", "的"]
_REPEATED = 3  # mentions in one document
_OBJECTS = 0.15  # the least share of them that are objects


class Part(IntFlag):
    """Parts of speech, as bits. A stop word has none."""

    NOUN = auto()  # of the dictionary, or any word in another script
    PERSON = auto()  # it has the make of a person's name
    VERB = auto()  # it may serve as a noun: 回暖
    MODIFIER = auto()  # 大型, 稳定
    UNKNOWN = auto()  # the dictionary lacks it, or hardly knows it
    CHARACTER = auto()  # beside another part: a single one, which may as well be a piece of a name
    NO_HEAD = auto()  # beside another part: it never ends a phrase, as 网上 and 最大
    MEASURE = auto()  # beside another part: it never starts a phrase, as 支 and 级
    UNSURE = auto()  # beside NOUN: it is too rare for its tag to be trusted, or a person's name
    ACTION = auto()  # beside NOUN: a verb that ends many terms, as in 机器学习
    VERBAL = auto()  # beside UNKNOWN: it is made like a piece of a clause, as 拿满 and 仍未复牌
    PREDICATE = auto()  # 达到, 砍下, 昨晚: in no phrase


PIECE = Part.UNKNOWN | Part.CHARACTER  # what a cut name falls into

# Uses in the dictionary's texts. It files many rare words of any kind as nouns.
_COMMON, _RARE, _LISTED = 300, 100, 10
_TIME_OR_COUNT = re.compile(  # 昨晚, 月底, 上周二, 本赛季, 三人
    "[今昨明去前后当本上下次同近][天日晚晨夜早年月周期][早晚上下中底初末]?[上午晨]?"
    "|[年月周][初末底内中]|[早晚][上间些]|[上下本]?(周|星期)[一二三四五六日天]"
    "|(今年|去年)?[上下]半[年时场]|[上去今]年(同期|[底初])|凌晨|中午|傍晚|深夜|后来|将来"
    "|段时间|[剧片文]中|刚才|眼下|当[今初下]|[上下本这此首每][一两]?([场次轮届个位款]|赛季)"
    "|[一二两三四五六七八九十几][人国天队]|一(?P<unit>.)(?P=unit)"
)
_POINTING = re.compile(  # 这部戏, 本网, 最具, 送她, 值不值
    "([这那哪此该每某很较您]|各(?!向)).+|本[网报站刊]|[最极颇][具为受].*|.+[她它你们某了其此]"
    "|(?P<verb>.)不(?P=verb)"
)
_COMPLEMENT = re.compile(".+[到着于为至自住得在给掉完过有往]|.[出起来去上下进成开回入]")  # 砍下
_NOT_COMPLEMENT = re.compile(
    "[输支产演导退展溢析浸挤检收投接嵌植准介摄写录][入出]|[合集生]成|行为|公开|召回|改进"
)
_NEGATED = re.compile("[不没了的是]|越来越")
_CLAUSE = re.compile(  # a word that the segmenter has guessed across a function word: 要建, 一袭
    "[使要用有到会能去来向于为跟只才并因若如按据仅之个太].|[一两几].{1,2}"
    "|.*[在被把也都就得到].*|.+[和与].+|.+有.*"
)
_PERIOD = re.compile(".+[节代朝季]|.*[周时]期|青年")
_PLACE = re.compile(".+[上中里内下外前后时边间旁处方]")
_CLAUSE_OPENERS = FUNCTION_WORDS - set("对再等")  # which also open terms: 对抗, 再生, 等离子


def parts_of_speech(view: CorpusView) -> Ints:
    """Return (tokens,) the uint16 Part of each token."""
    corpus = view.corpus
    chinese = view.shaped(Shape.CHINESE) & view.content
    of_form = np.where(corpus.lexicon.stop, 0, Part.NOUN).astype(np.uint16)
    used = np.flatnonzero(np.bincount(corpus.form[chinese])).tolist()
    of_form[used] = [_part(corpus.lexicon.forms[form]) for form in used]
    parts: Ints = of_form[corpus.form]
    names = np.flatnonzero(chinese & view.tagged(Tag.PROPER))
    # A name that the dictionary does not call one is a term that the user keeps.
    parts[names[view.of_forms(_tag, names) != Tag.PROPER.value]] = Part.NOUN
    return parts


def _is_judged_by_make(form: str) -> bool:
    """Return whether a word is on no list, and so rare that only its characters tell its part."""
    import rjieba

    word = simplify(form)
    is_known = rjieba.has_word(word) and (len(word) < 4 or rjieba.suggest_freq(word) >= _RARE)
    is_clause = (
        word[0] in "在来去到让把被这那该此" or word[-1] in "了出到她它你们" or _is_glued(word)
    )
    return not (is_known or is_clause or _ends_phrases(word) or _ends_phrases(word[-2:]))


def _tag(form: str) -> int:
    return plain_reader("zh", "auto")(form)[2]


@lru_cache(1 << 18)
def _part(form: str) -> int:
    import rjieba

    word = simplify(form)
    if _ends_phrases(word) or _is_glued(word):
        return Part.PREDICATE.value
    if word in _listed("verbal_nouns"):
        return (Part.NOUN | Part.ACTION).value
    pieces = rjieba.tag(word, False)
    if len(pieces) > 1:
        return _unknown_part(word, pieces).value
    part = _known_part(word, pieces[0][1], rjieba.suggest_freq(word))
    is_character = len(word) == 1 and part != Part.PREDICATE
    return (part | Part.CHARACTER if is_character else part).value


def _is_glued(word: str) -> bool:
    """Return whether a word is a common one with a postposition: 圈子里, 下车时."""
    import rjieba

    core = word[:-1]
    if len(core) < 2 or word[-1] not in "上里内时" or not rjieba.has_word(core):
        return False
    return bool(rjieba.suggest_freq(core) >= _RARE and rjieba.tag(core, False)[0][1][:2] != "nr")


def _unknown_part(word: str, pieces: list[tuple[str, str]]) -> Part:
    if (len(word) <= 3 and word[0] in SURNAMES) or (len(word) > 3 and FOREIGN_NAME.fullmatch(word)):
        return Part.PERSON
    if _is_predicate(word, pieces[0][1]) or _CLAUSE.fullmatch(word):
        return Part.PREDICATE
    if any(len(piece) > 1 and _ends_phrases(piece) for piece, _ in pieces):
        return Part.PREDICATE
    if len(pieces) == 2 and _PLACE.fullmatch(word):
        return Part.UNKNOWN | Part.NO_HEAD
    is_verbal = pieces[0][1][0] in "dprv" or pieces[-1][1][0] in "advm"
    return Part.UNKNOWN | Part.VERBAL if is_verbal else Part.UNKNOWN


def _known_part(word: str, tag: str, uses: int) -> Part:
    is_rare = uses < _RARE
    if len(word) > 2 and (tag in ("l", "v", "i") or (is_rare and tag[0] == "n")):
        if _ends_phrases(word[-2:]) or word[-1] in "自为至与着到于":
            return Part.PREDICATE
        if len(word) > 4 and word[:2] in _listed("predicates"):
            return Part.PREDICATE
        if is_rare and tag == "n" and (word[0] in "一作" or "不" in word[1:]):
            return Part.UNKNOWN
        tag = _tag_by_halves(word, tag, uses)
    if _is_predicate(word, tag):
        return Part.PREDICATE
    if tag in ("v", "vd", "vg", "vi", "i"):
        return Part.VERB
    if tag == "q":
        return Part.NOUN | Part.MEASURE if len(word) == 1 else Part.PREDICATE
    if tag in ("z", "d", "ad") or (tag in ("s", "f", "t") and _PLACE.fullmatch(word)):
        return Part.MODIFIER | Part.NO_HEAD
    if tag in ("a", "ag", "b", "m") or (tag == "t" and not _PERIOD.fullmatch(word)):
        return Part.MODIFIER | Part.NO_HEAD if word[0] in "最更较" else Part.MODIFIER
    if is_rare and tag == "n" and len(word) == 2:
        return Part.UNKNOWN
    is_sure = uses >= (_COMMON if len(word) == 2 else _LISTED) and not tag.startswith("nr")
    return Part.NOUN if is_sure else Part.NOUN | Part.UNSURE


def _tag_by_halves(word: str, tag: str, uses: int) -> str:
    """Return a better tag for a long word. Pieces of clauses have any: 效率高, 加大力度."""
    import rjieba

    opening, head = (rjieba.tag(half, False)[-1][1] for half in (word[:2], word[-2:]))
    if tag == "l":
        tag = "n" if head in ("n", "vn", "ng", "k") else "v"
    is_clause = _ends_phrases(word[:2]) or (tag == "n" and {opening, head} & {"v", "d", "ad"})
    if len(word) > 3 and is_clause and uses < _LISTED:
        return "v"
    return "a" if tag == "n" and head in ("a", "z") else tag


def _is_predicate(word: str, tag: str) -> bool:
    if tag == "v" and _COMPLEMENT.fullmatch(word) and not _NOT_COMPLEMENT.fullmatch(word):
        return True
    if tag[:2] not in ("nr", "ns") and _POINTING.fullmatch(word):
        return True
    return tag in ("v", "l", "i") and (word[0] in _CLAUSE_OPENERS or bool(_NEGATED.search(word)))


def _ends_phrases(word: str) -> bool:
    is_listed = word in _listed("predicates") or word in language_named("zh").stop_words
    return is_listed or bool(_TIME_OR_COUNT.fullmatch(word))


@cache
def _listed(name: str) -> frozenset[str]:
    """Return the `predicates`, which hardly ever form part of a term, or the `verbal_nouns`."""
    path = files("gistmill.methods.phrases") / "data" / f"{name}.zh.txt"
    return frozenset(path.read_text("utf-8").split())


def used_as_terms(view: CorpusView, parts: Ints, adjacent: Bools) -> Bools:
    """Return (tokens,) which words are made like a piece of a clause, yet serve as terms: 拼多多.

    Their document repeats them, and has them as objects.
    """
    tokens = np.flatnonzero((parts == Part.PREDICATE.value) | (parts & Part.VERBAL.value > 0))
    tokens = tokens[view.words.count[view.word[tokens]] >= _REPEATED]
    tokens = tokens[view.of_forms(_is_judged_by_make, tokens) > 0]
    governs = view.among(_BEFORE_NOUN) | (view.tagged(Tag.VERB) & view.content)
    # A verb would go on to an object, a count or a particle of aspect.
    follows = view.tagged(Tag.NOUN, Tag.PROPER) & view.content
    follows |= view.tagged(Tag.NUMBER, Tag.DETERMINER)
    follows = (follows | view.shaped(Shape.ASPECT)) & adjacent
    is_object = governs[tokens - 1] & adjacent[tokens] & ~np.append(follows, False)[tokens + 1]
    word, found = view.word[tokens], np.zeros(len(parts), bool)
    found[tokens] = np.bincount(word, is_object)[word] >= _OBJECTS * view.words.count[word]
    return found
