import subprocess
import sys

import pytest

from gistmill.text.characters import fold, script_of
from gistmill.text.corpus import Tag
from gistmill.text.detection import _classifier
from gistmill.text.languages.names import language_name
from gistmill.text.languages.registry import LANGUAGES
from gistmill.text.languages.russian_forms import cells
from gistmill.text.languages.russian_phrases import GENITIVE, cases, nominative

# Each registered language needs a sentence here, and two spellings of a noun in it.
SAMPLES = {
    "en": ("The networks of the city carry more data than they did before.", "networks", "Network"),
    "zh": ("这个城市的网络比以前传输更多的数据。", "网络", "網絡"),
    "ru": ("По сетям этого города идёт больше данных, чем раньше.", "сетям", "Сеть"),
}


@pytest.mark.parametrize("code", LANGUAGES)
class TestEveryLanguage:
    def test_is_detected(self, corpus_of, code):
        assert corpus_of([SAMPLES[code][0]]).languages == [code]

    def test_tells_nouns_from_stop_words(self, tokens, code):
        sentence, noun, _ = SAMPLES[code]
        found = {token.form: token for token in tokens(sentence)}
        assert (found[noun].tag, found[noun].stop) == (Tag.NOUN, False)
        assert any(token.stop for token in found.values())

    def test_gives_a_query_the_term_of_a_text(self, terms, code):
        sentence, noun, other = SAMPLES[code]
        assert terms(other) == terms(noun)
        assert terms(other)[0] in terms(sentence)

    def test_stems_latin_terms_as_english(self, terms, code):
        assert terms(f"{SAMPLES[code][0]} Linux servers")[-2:] == ["linux", "server"]

    def test_lists_stop_words_in_folded_spelling(self, code):
        language = LANGUAGES[code]
        assert language.stop_words
        assert all(fold(w) == w and script_of(w) == language.script for w in language.stop_words)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("vpn down", "en"),
        ("printer in room 4 kaput", "en"),
        ("kubectl pod crashloop nginx timeout oauth webhook grafana", "en"),
        ("Jan van der Berg met Luis de la Torre", "en"),
        ("set α and β to 0.1", "en"),
        ("Ошибка в Microsoft Visual Studio Code", "ru"),
        ("升级到 Windows Server 之后", "zh"),
        ("Mijn wachtwoord werkt niet meer", "nl"),
        ("Die Regierung hat ein Gesetz über erneuerbare Energien beschlossen.", "de"),
        ("L'énergie solaire est très utile pour les villes.", "fr"),
        ("El gobierno aprobó una nueva ley sobre la energía solar.", "es"),
        ("Hallitus hyväksyi tänään uuden lain uusiutuvasta energiasta.", "fi"),
        ("Уряд ухвалив новий закон про відновлювану енергію.", "uk"),
        ("機械学習はデータから学ぶ技術です。", "ja"),
        ("정부는 새로운 에너지 법안을 통과시켰다.", "ko"),
        ("Η κυβέρνηση ψήφισε νέο νόμο για την ενέργεια.", "el"),
        ("12 34", "und"),
        ("", "und"),
    ],
)
def test_language_is_named_and_its_words_count(corpus_of, text, code):
    corpus = corpus_of([text])
    assert corpus.languages == [code]
    assert (corpus.counts().sum() > 0) == (code != "und")


def test_word_is_read_by_the_language_of_its_document(corpus_of, documents):
    english, german = documents(corpus_of(["plants die", "die Pflanzen sind nicht mehr grün"]))
    assert (english[1].stop, german[0].stop, german[1].term) == (False, True, "pflanz")


def test_language_setting_overrides_detection(corpus_of):
    corpus = corpus_of(["Häuser"], language="de")
    assert (corpus.languages, corpus.lexicon.terms) == (["de"], ["haus"])


@pytest.mark.parametrize(
    ("stemmer", "stems"),
    [
        ("snowball", ["generous", "maximum", "provis"]),
        ("porter", ["gener", "maximum", "provis"]),
        ("lancaster", ["gen", "maxim", "provid"]),
    ],
)
def test_stemmer_setting_changes_english_stems_and_nothing_else(terms, stemmer, stems):
    english = "generously maximum provision"
    assert terms(f"{english} людей", stemmer=stemmer) == [*stems, "человек"]
    assert terms(english, stemmer=stemmer, terms="lemma") == english.split()
    assert terms("Häuser", stemmer=stemmer, language="de") == ["haus"]
    lists = {"synonyms": ["maximum, peak"], "stop_words": ["provisions"]}
    assert terms("peaks provision", stemmer=stemmer, **lists) == [stems[1]]


def test_every_language_that_can_be_detected_has_a_name():
    assert all(language_name(code) != code for code in [*_classifier().nb_classes, "und"])
    assert list(map(language_name, ["de", "zh", "xx"])) == ["German", "Chinese", "xx"]


def test_plain_english_loads_no_other_language():
    script = (
        "import sys; from gistmill.text.analysis import TextSettings, analyse;"
        "analyse([''], ['The kubelet restarts our pods.'], TextSettings());"
        "print({'py3langid', 'pymorphy3', 'rjieba', 'nltk', 'gensim'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("text", "word", "tag"),
    [
        ("Banks refused to cut rates", "cut", Tag.VERB),
        ("Banks refused to cut rates", "Banks", Tag.NOUN),
        ("after the rate cut", "cut", Tag.NOUN),
        ("we can also control traffic", "control", Tag.VERB),
        ("a traffic control system", "control", Tag.NOUN),
        ("the valve controls the flow", "controls", Tag.VERB),
        ("tests show that it works", "show", Tag.VERB),
        ("a distributed system", "distributed", Tag.PARTICIPLE),
        ("the load is distributed evenly", "distributed", Tag.VERB),
        ("machine learning is hard", "learning", Tag.VERBAL_NOUN),
        ("by learning the rules", "learning", Tag.VERB),
        ("a random variable", "variable", Tag.NOUN),
        ("a variable rate", "variable", Tag.ADJECTIVE),
        ("a blockchain-based ledger", "blockchain-based", Tag.ADJECTIVE),
        ("a proteomic assay", "proteomic", Tag.ADJECTIVE),
        ("the IT budget", "IT", Tag.PROPER),
        ("随机需要", "需要", Tag.VERB),
        ("三维模型", "三维", Tag.ADJECTIVE),
        ("решение окончательное", "окончательное", Tag.ADJECTIVE),
        ("новое ПО банка", "ПО", Tag.PROPER),
        ("данные устарели", "данные", Tag.NOUN),
        ("данные методы устарели", "данные", Tag.PARTICIPLE),
        ("выступил Алексей Навальный", "Навальный", Tag.PROPER),
        ("бой в Панкисском ущелье", "Панкисском", Tag.ADJECTIVE),
    ],
)
def test_word_is_tagged_in_its_context(tokens, text, word, tag):
    (token,) = (token for token in tokens(text) if token.form == word)
    assert (token.tag, token.stop) == (tag, False)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("auto", "studi child cpu человек"),
        ("stem", "studi child cpu человек"),
        ("lemma", "study child cpu человек"),
        ("form", "studies children cpus люди"),
    ],
)
def test_terms_are_of_the_kind_asked_for(terms, kind, expected):
    assert terms("Studies of children, CPUs, люди", terms=kind) == expected.split()


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("нейронных сетей", "нейронные сети"),
        ("методами машинного обучения", "методы машинного обучения"),
        ("главного управления", "главное управление"),
        ("распределённых систем", "распределённые системы"),
        ("президентских выборов", "президентские выборы"),
        ("Соединенных Штатов", "Соединенные Штаты"),
        ("Анны Ахматовой", "Анна Ахматова"),
        ("Песков", "Песков"),
        ("лучшего игрока", "лучший игрок"),
        ("итальянского острова", "итальянский остров"),
        ("IT-компаний", "IT-компании"),
        ("новой ОС", "новая ОС"),
        ("Linux", "Linux"),
        ("", ""),
    ],
)
def test_russian_phrase_is_shown_in_the_nominative(phrase, expected):
    assert nominative(phrase.split()) == expected.split()


def test_russian_words_agree_by_case_gender_and_number():
    assert cases("нейронных") & cases("сетей") & GENITIVE
    assert cases("нейронная") & cases("сеть") & ~cells("plur")
    assert cases("нового") & cases("Linux")
    assert not cases("нейронный") & cases("сеть")
    assert not cases("читать")
