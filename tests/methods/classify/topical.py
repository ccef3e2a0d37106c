"""Made-up texts whose right labels are known by construction."""

import numpy as np

from gistmill.methods.classify.classifier import Classifier
from gistmill.methods.classify.examples import make_examples
from gistmill.methods.classify.settings import ClassifySettings
from gistmill.models.corpora import Corpora
from gistmill.models.labels import Trainer
from gistmill.runs.runner import Memory
from gistmill.settings import Settings
from gistmill.spaces.settings import FeatureSettings
from gistmill.storage.manifest import Collection
from gistmill.tasks.picking import Split
from gistmill.text.analysis import analyse
from gistmill.text.settings import TextSettings

WORDS = {
    "en": {
        "food": "bread oven butter sauce onion garlic pepper dough soup recipe cheese salad",
        "money": "bank loan credit budget inflation dividend rent currency bond profit tax debt",
        "sport": "goal striker referee league stadium coach penalty trophy keeper medal race team",
        "": "city morning people report week house street letter window friend river evening",
    },
    "ru": {
        "food": "хлеб печь масло соус лук чеснок перец тесто суп рецепт сыр салат",
        "money": "банк заём кредит бюджет инфляция акция ипотека валюта вклад прибыль налог долг",
        "sport": "гол форвард судья лига стадион тренер пенальти турнир вратарь медаль гонка матч",
        "": "город утро люди отчёт неделя дом улица письмо окно друг река вечер",
    },
    "zh": {
        "food": "面包 烤箱 黄油 酱油 洋葱 大蒜 胡椒 面团 饺子 食谱 奶酪 沙拉",
        "money": "银行 贷款 信用 预算 通胀 股息 抵押 货币 债券 利润 税收 债务",
        "sport": "进球 前锋 裁判 联赛 球场 教练 点球 比赛 门将 奖牌 赛跑 球队",
        "": "城市 早晨 人们 报告 星期 房子 街道 信件 窗户 朋友 河流 晚上",
    },
}
LABELS = ["food", "money", "sport"]
QUICK = FeatureSettings(embedding={"dimensions": 16})


def write(labels, seed=0, language="en", length=8, noise=0.0):
    """Return a text for each list of labels. `noise` is the share of words from any topic."""
    random = np.random.default_rng(seed)
    words = {label: own.split() for label, own in WORDS[language].items()}

    def text(own):
        topics = [label for label in own for _ in range(length)] + [""] * 4
        topics = [random.choice(LABELS) if random.random() < noise else one for one in topics]
        chosen = [words[topic][random.integers(12)] for topic in random.permutation(topics)]
        return ("" if language == "zh" else " ").join(chosen)

    return [text(own) for own in labels]


def each(count):
    return [[label] for label in LABELS] * count


def corpus_of(texts):
    return analyse([""] * len(texts), texts, TextSettings())


def examples_of(texts, labels, rejected=None):
    names = [f"example {row}" for row in range(len(texts))]
    return make_examples(corpus_of(texts), names, labels, rejected or [[]] * len(texts), 0)


def trained(examples, method="auto", **settings):
    """Train on the examples alone, as if they were text enough for word vectors."""
    memory, settings = (
        Memory(),
        Settings(classify=ClassifySettings(method=method, **settings), features=QUICK),
    )
    labels = len(examples.label_names)
    split = Split(examples=memory.save(examples), labels=labels, tokens=2**30, classifiable=True)
    trainer = Trainer(memory.run, Corpora(Collection(), Collection(), settings), split)
    return memory.record(trainer.train_classifier(method), Classifier)


def labels_in(predictions):
    """Return each document's predicted labels, sorted."""
    labels = {}
    for row in predictions.to_pylist():
        labels.setdefault(row["document"], []).extend([row["label"]] if row["label"] else [])
    return [sorted(own) for own in labels.values()]


def probabilities(classifier, corpus):
    return classifier.calibration.probabilities(classifier.scorer.scores(corpus))
