from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistmill.methods.phrases.chains import build_chains, strong_chains
from gistmill.methods.phrases.degree import GENRE, NEWS, default_degree
from gistmill.methods.phrases.genre import genres
from gistmill.methods.phrases.model import PhraseModel
from gistmill.methods.phrases.naming import topic_phrases
from gistmill.methods.phrases.ranking import rank_phrases, shortlist
from gistmill.methods.phrases.signals import measure
from gistmill.methods.phrases.training import fit_degree
from gistmill.methods.phrases.view import CorpusView
from gistmill.methods.topics.inference import fold_in
from gistmill.records import from_parquet, to_parquet
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.settings import TextSettings

MARADONA = 'Диего Марадона сыграет за "Бока Хуниорс". Тренер похвалил Марадону.'
KUZNETSOVA = "Доклад прочитала Кузнецова. Коллеги поблагодарили Кузнецову."
STORY = (
    "Мэр Казани Ильсур Ахметов заявил в пятницу, что мост через Волгу откроют уже в мае. "
    "Как сообщает пресс-служба, Ахметов вчера осмотрел мост и пообещал журналистам, что пробки "
    "в Казани исчезнут. Сейчас мост закрыт, и жители Казани ездят через Зеленодольск."
)
RIVERS = (
    "Сток взвешенных наносов рек Южного Урала\n\n"
    "Реки Белая, Уфа и Сакмара впадают в Каму и Урал. Территория Башкортостана отличается густой "
    "речной сетью. Сток взвешенных наносов рассчитан по данным гидрологических постов [3]. "
    "Наибольшая мутность воды отмечается в период весеннего половодья, когда река Белая у "
    "Стерлитамака переносит большую часть наносов. На территории Оренбургской области преобладает "
    "склоновая эрозия. Русловые деформации на реке Сакмаре выражены слабее. Весеннее половодье "
    "стало ниже, а зимняя межень выше. Полученные результаты дают возможность оценить русловые "
    "деформации и склоновую эрозию на неизученных реках Башкортостана."
)
SCHOOLS = (
    "Земские школы Вятской губернии\n\n"
    "История земского образования изучалась Чеховым и Веселовским [1; 2]. Первые начальные училища "
    "открылись в Котельниче, Орлове и Уржуме. Уездные земства оплачивали труд народных учителей, а "
    "сельские общества содержали земские школы [4, с. 17]. Батуев писал в Петербург, что крестьяне "
    "охотно отдают детей учиться. В Яранске народные учителя получали меньше, чем в Вятке. Земское "
    "образование стало основой начального обучения в Вятской губернии."
)
ABSTRACT = (
    "В статье рассматривается инвестиционная привлекательность регионов Сибири. Предложена "
    "методика оценки, учитывающая человеческий капитал, транспортную инфраструктуру и налоговые "
    "льготы. Анализ Томска и Красноярска выявил зависимость прямых иностранных инвестиций из Китая "
    "от транспортной инфраструктуры и региональной политики."
)
REIGN = (
    "Статья посвящена южной политике Петра Великого. Азовские походы ослабили Крымское ханство. "
    "Гордон и Лефорт строили галерный флот в Воронеже."
)
TRADE = (
    "В XVII веке Архангельск вёл морскую торговлю с Англией и Голландией. Новоторговый устав "
    "1667 года, который составил Ордин-Нащокин, поднял таможенные пошлины."
)


def ranked_alone(whole, row, model):
    corpus = whole.corpus.take([row])
    mixtures = fold_in(whole.topics, corpus)
    chains = build_chains(corpus, whole.topics, mixtures, whole.settings)
    return rank_phrases(corpus, chains, whole.topics, mixtures, model, whole.settings).to_pylist()


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (MARADONA, "Диего Марадона, Бока Хуниорс", "Диего Марадон, Марадон, Бок Хуниорс, Бока"),
        (KUZNETSOVA, "Кузнецова", "Кузнецов, Кузнецову"),
        ("Клуб купил Криштиану Роналду.", "Криштиану Роналду", "Роналд, Криштиану Роналд"),
        ("Приз получила Александра Смирнова.", "Александра Смирнова", "Александр Смирнов"),
        ("Вера Котова поёт. Котов молчит.", "Вера Котова", "Вер Котов"),
        ("Мы отправили Кузнецову письмо.", "Кузнецову", "Кузнецов, Кузнецова"),
        ("Мы спросили Уму Турман.", "Уму Турман", "Ум Турман, Ум"),
        ("Приз дали Иге Свентек.", "Иге Свентек", "Иго Свентек, Иго"),
        ("Тренер похвалил Коке.", "Коке", "Кок, Кока"),
        ("Клуб продал Канте.", "Канте", "Кант"),
        ("Богдана не придёт на концерт.", "Богдана", "Богдан"),
        ("В среду Иванова ушла. В пятницу Иванова пришла.", "Иванова", "Иванов"),
        ('СКА сыграет с "Ак Барсом". Мы уважаем "Ак Барс".', "Ак Барс", "Ак Барсом"),
        ("Матч судил Молина.", "Молина", "Молин"),
        ("Петров и Иванова уволились.", "Иванова", "Иванов"),
        ("Сеть «Пятерочки» растёт.", "Пятерочки", "Пятерочка"),
        ("Мяч отдали Погба.", "Погба", "Погб"),
        ('Матч с клубом "Шальке" отменили.', "Шальке", "Шалька"),
        ("Отдых в Сен-Тропе дорожает.", "Сен-Тропе", "Сен-Тропа"),
        ("Вчера выступил Милонов.", "Милонов", "Милоны"),
        ('Об этом пишут "Ведомости".', "Ведомости", "Ведомость"),
        ("Самолёт сел. Это был Ту-154.", "Ту-154", "Та-154"),
        ("Кремль отверг обвинения.", "Кремль", "кремль"),
        ("Он уехал из города Москвы в Тверь.", "Тверь", "город Москвы"),
        ("Мы говорили о сборной России.", "сборная России", "сборная Россия"),
    ],
)
def test_name_is_never_given_a_doubtful_nominative(run, text, right, wrong):
    (phrases,) = run([text]).phrases
    assert set(right.split(", ")) <= set(phrases)
    assert not set(wrong.split(", ")) & set(phrases)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Мы пришли к Кузнецову.", "Кузнецов"),  # by the preposition
        ("Мы надеемся на Кузнецову.", "Кузнецова"),
        ("Судья вызвал Мурата Гассиева.", "Мурат Гассиев"),  # by the first name
        ("Суд арестовал Алексея Навального.", "Алексей Навальный"),
        ("Музей благодарен Антоновой.", "Антонова"),  # by the suffix
        ("Все ждали Иванова. Мы говорили с Ивановым.", "Иванов"),  # by another form
        ("Илон Маск купил завод. Акционеры критикуют Маска и боятся Маска.", "Маск"),
        ("Он живёт в Ростове-на-Дону.", "Ростов-на-Дону"),  # by the dictionary
        ("Он работает в Набережных Челнах.", "Набережные Челны"),
        ('Статья вышла в "Ведомостях".', "Ведомости"),
        ("Суд отказал ЮКОСу.", "ЮКОС"),
        ("Он выступает в Формуле-1.", "Формула-1"),
        ("Он писал о Канте.", "Кант"),
        ("Он жил в Египте и Израиле.", "Израиль"),
        ("Он вернулся из Республики Кипр.", "Республика Кипр"),
        ("Письмо отправили Ирине Коваль.", "Ирина Коваль"),
        ("Мы шли с Усамой бен Ладеном.", "Усама бен Ладен"),
        ("Суд вызвал Юлию Тимошенко.", "Юлия Тимошенко"),  # as an object
        ("Мы встретили Кузнецову.", "Кузнецова"),
        ("Суд оштрафовал Иванова.", "Иванов"),
        ("Иванова выгнали с завода.", "Иванов"),
        ("Владелец «Пятерочки» купил сеть.", "Пятерочка"),  # as a genitive
        ("Открыт памятник Сталину. Вышла биография Сталина.", "Сталин"),
    ],
)
def test_name_takes_the_nominative_where_that_is_certain(run, text, name):
    assert name in run([text]).phrases[0]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Приз дали Александру Овечкину. Овечкина поздравили.", "Александр Овечкин"),
        ("Интервью с Гарри Кейном вышло вчера. Кейна спросили о матче.", "Гарри Кейн"),
        (
            "Умерла Фрида Кало. Выставка Франсиско Гойи открылась в Прадо. Книги Дюма продаются.",
            "Франсиско Гойя",
        ),
    ],
)
def test_full_name_and_surname_are_spelt_alike(run, text, name):
    surname = name.split()[-1]
    shown = {phrase for phrase in run([text]).phrases[0] if surname[:3] in phrase}
    assert {name, surname} <= shown
    assert all(phrase.startswith("Выставка") for phrase in shown - {name, surname})


def test_kept_term_tells_the_nominative_of_a_name(run):
    (phrases,) = run(["Сеть «Пятерочки» растёт."], text=TextSettings(keep=["Пятерочка"])).phrases
    assert "Пятерочка" in phrases


@pytest.mark.parametrize(
    ("name", "surname"),
    [
        ("Артур Конан Дойл", "Дойл"),
        ("Габриэль Гарсиа Маркес", "Маркес"),
        ("Жан Поль Бельмондо", "Бельмондо"),
        ("Ким Чен Ын", None),
        ("Мун Чжэ Ин", None),
        ("бен Ладен", None),
        ("Ле Пен", None),
        ("Усама бен Ладен", "бен Ладен"),
        ("Урсула фон дер Ляйен", "фон дер Ляйен"),
    ],
)
def test_long_name_is_listed_whole_and_at_most_its_surname_too(run, name, surname):
    (phrases,) = run([f"Вчера {name} прибыл в Москву. Затем {name} уехал."]).phrases
    assert set(phrases) - {surname} == {name, "Москва"}


def test_collection_tells_the_nominative_of_a_name_but_not_a_persons_gender(run):
    asked = ["Зрители ждали Хафтара.", "Зрители ждали Кузнецову."]
    assert "Хафтара" in run(asked).phrases[0]
    known = [f"В {year} году приехали Хафтар и Кузнецов." for year in range(2001, 2009)]
    first, second, *_ = run([*asked, *known]).phrases
    assert "Хафтар" in first
    assert "Кузнецов" not in second


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Деньги выделил город.", "деньги"),
        ("Им не хватило бюджетных денег.", "бюджетные деньги"),
        ("Речь шла о правах человека.", "права человека"),
        ("Полиция готова к беспорядкам.", "беспорядки"),
        ("Суда вышли в море.", "суда"),
        ("Выставку открыли в мае.", "выставка"),
        ("Данные хранятся на диске.", "данные"),
        ("Так было много лет.", "годы"),
    ],
)
def test_common_noun_keeps_its_number_and_loses_its_sentences_capital(run, text, phrase):
    assert phrase in run([text]).phrases[0]


@pytest.mark.parametrize(
    "forms", ["Песков Пескова", "Маск Маска", "Шнуров Шнурова", "Курск Курском"]
)
def test_forms_of_a_name_are_counted_together_though_one_looks_like_another_word(run, forms):
    name, other = forms.split()
    (row,) = run([f"Это {name}. Мы за {other}."]).rows
    assert (row["phrase"], row["count"]) == (name, 2)


def test_phrase_is_listed_once_though_two_terms_share_its_nominative(run):
    rows = run(["Все смотрят Симпсонов. Вчера Симпсоны вернулись."]).rows
    assert [(row["rank"], row["phrase"]) for row in rows] == [(1, "Симпсоны")]


def test_pieces_of_a_name_are_no_phrases(run):
    text = "Вчера президент России Сергей Котов был в Набережных Челнах."
    (phrases,) = run([text]).phrases
    assert "Сергей Котов" in phrases
    assert not {"Сергей", "Челны", "Россия Сергей Котов", "России Сергей Котов"} & set(phrases)


def test_topic_words_topic_phrases_and_chains_spell_names_as_phrases_do(run):
    text = f"Все ждали Марадону. {MARADONA} Марадона забил. {KUZNETSOVA} Кузнецова ждёт денег."
    result = run([text, f"{text} Матч отменили."])
    words = set(Vocabulary.of(result.corpus).words)
    assert {"марадона", "кузнецова", "деньги"} <= words
    chains = strong_chains(result.corpus, result.chains)["words"].to_pylist()
    context = result.topics, result.mixtures, result.model, result.settings
    named = {phrase.lower() for own in topic_phrases(result.corpus, *context) for phrase in own}
    for shown in ({word for own in chains for word in own}, named):
        assert "марадона" in " ".join(shown).split()
        assert not {"марадон", "марадону", "кузнецов", "деньга"} & shown


def test_another_language_in_cyrillic_is_not_declined_as_russian(run):
    text = "Це думка про нову школу і про банку."
    (phrases,) = run([text], text=TextSettings(language="uk")).phrases
    assert phrases
    assert all(phrase in text for phrase in phrases)


def test_synonymous_names_are_counted_together(run):
    text = TextSettings(synonyms=["Белоруссия, Беларусь"])
    (row,) = run(["Это Белоруссия. Мы из Беларуси."], text=text).rows
    assert row["count"] == 2


def test_kept_name_matches_in_every_case(run):
    text = "Все ждали Ивана Кузнецова. Иван Кузнецов пришёл."
    (row,) = run([text], text=TextSettings(keep=["Иван Кузнецов"])).rows
    assert (row["phrase"], row["count"]) == ("Иван Кузнецов", 2)


@pytest.mark.parametrize("paper", [RIVERS, SCHOOLS, ABSTRACT], ids=["rivers", "history", "brief"])
@pytest.mark.parametrize("others", [[], [STORY]], ids=["alone", "beside news"])
def test_paper_rich_in_names_gets_mostly_terms_of_several_words(run, paper, others):
    phrases = run([paper, *others]).phrases[0][:10]
    assert np.mean([" " in phrase for phrase in phrases]) >= 0.6


def test_only_russian_journalism_counts_as_news(run):
    result = run([STORY, RIVERS, "Принтер опять не печатает, я уже всё проверил.", "Kazan won."])
    assert genres(CorpusView(result.corpus), result.model.russian_style).tolist() == [NEWS, 1, 1, 0]
    assert {"Казань", "мост"} <= set(result.phrases[0][:4])


@pytest.mark.parametrize("abstract", [REIGN, TRADE], ids=["formula", "dates"])
def test_history_abstract_full_of_names_is_no_news(run, abstract):
    result = run([abstract])
    assert genres(CorpusView(result.corpus), result.model.russian_style).tolist() == [1]


def test_collection_decides_the_genre_of_a_text_with_few_marks(run):
    plain = "Волга впадает в Каспий ниже Астрахани, а Кама впадает в Волгу ниже Казани."
    for others, genre in [([STORY, f"{STORY} Вот так."], NEWS), ([RIVERS, SCHOOLS, ABSTRACT], 1)]:
        result = run([plain, *others])
        assert genres(CorpusView(result.corpus), result.model.russian_style)[0] == genre


def test_results_do_not_depend_on_the_batch(run):
    whole = run([STORY, RIVERS, MARADONA, "Зрители ждали Хафтара.", "Там был Хафтар.", "A cat."])
    model = from_parquet(to_parquet(whole.model), PhraseModel)
    for row in range(len(whole.corpus)):
        expected = [own | {"document": 0} for own in whole.rows if own["document"] == row]
        assert ranked_alone(whole, row, model) == expected


def test_model_without_russian_counts_still_ranks(run):
    whole = run([MARADONA])
    model = replace(whole.model, forms=None, russian_style=None)
    assert "Диего Марадона" in [row["phrase"] for row in ranked_alone(whole, 0, model)]


def test_news_is_scored_by_its_own_trees_and_by_those_of_a_users_gold(run):
    result = run([STORY, RIVERS])
    context = result.chains, result.topics, result.mixtures, result.model
    signals = measure(
        shortlist(result.corpus, result.model, result.settings), *context, result.settings
    )
    shipped, is_news = default_degree(), signals[GENRE] == NEWS
    assert shipped.news.signals == list(signals)
    own = np.where(
        is_news, shipped.news.log_odds(signals), replace(shipped, news=None).log_odds(signals)
    )
    assert shipped.log_odds(signals) == pytest.approx(own)
    taught = fit_degree(result.corpus, [["пресс-служба"], []], *context, result.settings)
    assert not np.allclose(taught.log_odds(signals)[is_news], own[is_news])


WORDS = st.text("аеиоуыяёйьвнкмсАИКС-", min_size=1, max_size=7) | st.sampled_from(
    ["Анны", "Ивана", "новой", "к", "у", "сказала", "МИДа", "IT-", "доро\u0301ги", '"', ".", "Де"]
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(WORDS, max_size=12).map(" ".join))
def test_any_cyrillic_text_keeps_the_words_of_its_mentions(run, text):
    for row in run([text]).rows:
        assert len(row["phrase"].split()) == len(text[row["start"] : row["end"]].split())
