"""Made-up corpora whose themes are known."""

import numpy as np

from gistmill.methods.features.counts import count_classes
from gistmill.methods.features.ehfs import deduplicate, enhance, select_by_deviation
from gistmill.methods.features.selection import combine
from gistmill.spaces.tfidf import unit_rows
from gistmill.spaces.vectors import WordVectors
from gistmill.text.analysis import analyse
from gistmill.text.settings import TextSettings

LABELS = ["food", "money", "sport"]
# The words of each label, and then those that all share.
WORDS = {
    "en": [
        "bread butter milk soup onion pepper oven salad",
        "bank loan credit debt profit tax budget investor",
        "goal coach team match club stadium player cup",
        "city week report person morning street",
    ],
    "ru": [
        "хлеб масло сыр суп лук перец печь салат",
        "банк валюта кредит долг прибыль налог бюджет инвестор",
        "гол тренер команда лига судья стадион игрок кубок",
        "город неделя отчёт человек утро улица",
    ],
    "zh": [
        "面包 黄油 奶酪 米饭 洋葱 辣椒 烤箱 沙拉",
        "银行 贷款 信用 债务 利润 税收 预算 股票",
        "进球 教练 球队 联赛 裁判 球场 球员 奖杯",
        "城市 星期 报告 居民 早晨 街道",
    ],
}


def corpus_of(texts, language="en"):
    return analyse([""] * len(texts), list(texts), TextSettings(language=language))


def themed_texts(count, language="en", seed=0):
    """Return texts and their (texts, labels) targets; the labels take turns."""
    random = np.random.default_rng(seed)
    *own, shared = (words.split() for words in WORDS[language])
    label = np.arange(count) % len(LABELS)
    texts = [
        ", ".join(random.permutation([*random.choice(own[one], 8), *random.choice(shared, 4)]))
        for one in label
    ]
    return texts, label[:, None] == np.arange(len(LABELS))


def vectors_of(**values):
    rows = unit_rows(np.array(list(values.values()), np.float32))
    return WordVectors(list(values), list(values), rows)


def themed_vectors(language="en"):
    """Return vectors in which the words of a theme have a cosine of about a half."""
    values = {}
    for theme, words in enumerate(WORDS[language]):
        for term in corpus_of([", ".join(words.split())], language).lexicon.terms:
            values[term] = np.eye(40)[theme] + np.eye(40)[4 + len(values)]
    return vectors_of(**values)


def select_features(corpus, targets, names, vectors, settings):
    counts = count_classes(corpus, targets, names)
    stage = deduplicate(counts, vectors, list(range(len(names))), settings)
    stage = enhance(counts, select_by_deviation(counts, stage, settings), vectors, settings)
    return combine(counts, [stage], vectors)
