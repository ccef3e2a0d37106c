import random
from itertools import pairwise

import pytest

from gistmill.text import new_words
from gistmill.text.analysis import analyse
from gistmill.text.new_words import with_new_words
from gistmill.text.settings import TextSettings
from gistmill.text.word_parts import with_parts

PLAIN = TextSettings()
SEASON = "“金九银十”将至，楼市调控继续。今年金九银十成交低迷，开发商对金九银十不抱希望。"
ONCE_EACH = ["今年金九银十成交低迷。", "开发商看好金九银十行情。", "楼市错过金九银十以后降温。"]


def words(texts, settings=PLAIN, corpus=None):
    corpus = corpus or analyse([""] * len(texts), texts, settings)
    forms = [corpus.lexicon.forms[form] for form in corpus.form]
    starts = corpus.document_starts
    return [forms[first:stop] for first, stop in pairwise(starts)]


@pytest.mark.parametrize(
    ("text", "word", "count"),
    [
        (SEASON, "金九银十", 3),
        ("碳中和目标已定。企业为碳中和投入资金，实现碳中和需要时间。", "碳中和", 3),
        ("元宇宙很热。巨头布局元宇宙，对元宇宙的争论不断。", "元宇宙", 3),
        ("双十一到了，今年双十一销量大，商家备战双十一。", "双十一", 3),
        ("今年金九銀十成交低迷，開發商對金九銀十不抱希望。", "金九銀十", 2),
    ],
)
def test_document_teaches_its_own_word(text, word, count):
    assert words([text])[0].count(word) == count


def test_title_and_text_are_one_document():
    corpus = analyse(["金九银十落空"], ["开发商看好金九银十行情。"], PLAIN)
    assert words(None, corpus=corpus)[0].count("金九银十") == 2


def test_repeated_sentence_teaches_nothing():
    sentence = "今年金九银十成交低迷。"
    assert "金九银十" not in words([sentence * 5])[0]
    assert with_new_words(PLAIN, [f"{sentence}{n}" for n in range(9)]).new_words == ()


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("楼市调控继续，今年楼市调控收紧，专家谈楼市调控。", {"楼市", "调控"}),
        ("业主在等待，很多业主在投诉，这些业主在维权。", {"业主", "在"}),
    ],
)
def test_ordinary_words_are_not_joined(text, kept):
    assert kept <= set(words([text])[0])


def test_guess_never_takes_in_a_function_word():
    assert "不" in words(["开发商对金九银十不抱希望。"])[0]


def test_collection_teaches_a_word_that_each_document_has_once():
    assert all("金九银十" not in own for own in words(ONCE_EACH))
    learned = with_new_words(PLAIN, ONCE_EACH)
    assert learned.new_words == ("金九银十",)
    assert "金九银十" in words(["金九银十"], learned)[0]


def test_listed_word_cuts_no_dictionary_word():
    assert "大学生" in words(["大学生活动"], TextSettings(new_words=["生活动"]))[0]


def test_words_of_a_document_do_not_depend_on_its_batch():
    draw = random.Random(0)
    pieces = ["金九银", "十", "楼市", "锋", "芝", "的", "，", "。", "\n", "3", "躺", "平"]
    texts = ["".join(draw.choices(pieces, k=draw.randrange(40))) for _ in range(200)]
    assert words(texts) == [words([text])[0] for text in texts]


def test_learned_words_do_not_depend_on_the_order_of_a_bounded_sample(monkeypatch):
    monkeypatch.setattr(new_words, "_MOST_CHARACTERS", 150)
    draw = random.Random(0)
    names, verbs = (
        ["锋芝", "雨荨", "圈仔", "普宙"],
        ["发布", "看好", "拒绝", "支持", "参观", "讨论"],
    )
    texts = [f"{a}{name}{b}。" for name in names for a, b in zip(verbs, verbs[::-1], strict=True)]
    found = {with_new_words(PLAIN, draw.sample(texts, len(texts))).new_words for _ in range(5)}
    assert len(found) == 1 and found != {()}


def test_text_without_chinese_is_left_alone():
    assert with_new_words(PLAIN, ["A fan.", "Вентилятор шумит.", ""]) is PLAIN
    corpus = analyse([""], ["A fan."], PLAIN)
    assert with_parts(corpus, PLAIN) is corpus


def test_new_word_is_followed_by_its_parts_unless_it_is_kept():
    for settings, expected in [
        (TextSettings(new_words=["金九银十"]), ["金九银十", "金九银", "十", "行情"]),
        (TextSettings(keep=["金九银十"]), ["金九银十", "行情"]),
    ]:
        corpus = with_parts(analyse(["", ""], ["金九银十行情", "fan"], settings), settings)
        assert words(None, corpus=corpus) == [expected, ["fan"]]


def test_person_is_followed_by_the_given_name():
    corpus = with_parts(analyse([""], ["谷爱凌"], PLAIN), PLAIN)
    assert "爱凌" in words(None, corpus=corpus)[0]
