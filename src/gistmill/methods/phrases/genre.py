"""Tell Russian journalism, which is tagged with names and single words, from other Russian prose.

Names alone do not tell: a paper on rivers or on history has as many as a news story.
"""

import re

import numpy as np

from gistmill.arrays import Bools, Floats, Ints
from gistmill.methods.phrases.view import CorpusView
from gistmill.text.languages.language import word_set

LEAST_NAMES = 0.015  # of a news text's tokens
LEAST_REPORTAGE = -0.003
COLLECTION_SHARE = 1 / 3  # of the say, since one text's few markers are a noisy measure
CITATION = 3  # scholarly words that a citation or an abstract's formula counts as

# Reported speech, time counted from today, and the particles of a speaking voice.
_REPORTAGE = word_set(
    "заявить заявлять сообщить сообщать сообщаться рассказать рассказывать сказать объявить "
    "пообещать обещать напомнить добавить пояснить признаться передавать прокомментировать "
    "журналист корреспондент интервью пресс-служба "
    "сегодня вчера завтра сейчас накануне недавно нынешний минувший пока теперь "
    "понедельник вторник четверг пятница суббота воскресенье "
    "ведь вот даже уже еще впрочем правда кстати просто я"
)
# Words about the research itself, impersonal verbs, and the apparatus of a paper.
_SCHOLARSHIP = word_set(
    "исследование анализ метод методика результат изучение выявление оценка значение понятие "
    "зависимость показатель параметр функция автор литература аннотация "
    "рассмотреть выявить обусловить рассматриваться характеризоваться определяться являться "
    "представляться выполняться использоваться применяться отмечаться наблюдаться "
    "данный следовательно соответственно таблица рисунок табл гг см др т.е т.е. удк"
)
_CITATION = re.compile(r"\[(?:\d|[^\[\]]{2,40}\d{4})[^\[\]]{0,40}\]|\([^()]{3,40}, \d{4}\)")

# An abstract speaks of itself, and leaves its author unnamed: "Статья посвящена", "Показано, что".
_ABSTRACT = re.compile(
    r"(?:Стать[яе]|Работа|Исследование|Публикация) посвящен"
    r"|В (?:\w+ой )?(?:статье|работе) (?:\w+ ){0,6}?\w+(?:[ею]тся|[ае]н[аоы]?)\b"
    r"|Цель(?:ю)? (?:\w+ )?(?:статьи|работы|исследования)|Ключевые слова"
    r"|(?:Показан|Рассмотрен|Проанализирован|Исследован|Изучен|Прослежен|Охарактеризован)[аоы]?\b"
)
_DISTANT_PAST = re.compile(r"[ –—-](?:1[0-8]\d\d (?:год|г\.)|[XVI]{1,5} (?:век|вв?\.|столет))")


def styles(view: CorpusView) -> Floats:
    """Return (2, documents) per token: names, and words of reportage less those of scholarship."""
    corpus, russian = view.corpus, _is_russian(view)
    if not russian.any():
        return np.zeros((2, len(corpus)))
    lemmas = corpus.lexicon.lemmas
    voice = np.array([(word in _REPORTAGE) - (word in _SCHOLARSHIP) for word in lemmas], int)
    names, reportage = (
        np.bincount(view.document, values, len(corpus))
        for values in (view.russian_names, voice[corpus.form])
    )
    for row in np.flatnonzero(russian).tolist():
        text = corpus.texts[row]
        reportage[row] -= CITATION * (len(_CITATION.findall(text)) + len(_ABSTRACT.findall(text)))
        reportage[row] -= len(_DISTANT_PAST.findall(text))
    return np.stack([names, reportage]) / (view.lengths + 100)


def usual_style(view: CorpusView) -> Floats | None:
    """Return (2,) the median `styles` of the Russian documents, if there are any."""
    russian = _is_russian(view)
    return np.median(styles(view)[:, russian], axis=1) if russian.any() else None


def genres(view: CorpusView, usual: Floats | None) -> Ints:
    """Return (documents,) 0 for other languages, 1 for Russian and 2 for Russian journalism.

    `usual` is the collection's `usual_style`.
    """
    names, reportage = styles(view)
    if usual is not None:  # by a geometric mean, a text without names is news in no collection
        names = names ** (1 - COLLECTION_SHARE) * usual[0] ** COLLECTION_SHARE
        reportage = (1 - COLLECTION_SHARE) * reportage + COLLECTION_SHARE * usual[1]
    is_news = (names > LEAST_NAMES) & (reportage > LEAST_REPORTAGE)
    genre: Ints = _is_russian(view) * (1 + is_news)
    return genre


def _is_russian(view: CorpusView) -> Bools:
    return np.array([code == "ru" for code in view.corpus.languages], bool)
