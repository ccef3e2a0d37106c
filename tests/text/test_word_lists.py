import pytest
from pydantic import ValidationError

from gistmill.text.collocations import find_collocations
from gistmill.text.settings import TextSettings

KEEP = ["5G-A网络", "Apple Watch", "ens", "TCP/IP", "нейронная сеть", "知识图谱", "大学"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_list_saved_on_windows_equals_a_clean_one(tmp_path, encoding):
    path = tmp_path / "words.txt"
    path.write_bytes("Apple Watch \r\n\r\nсеть\r\n网络\r\n".encode(encoding))
    assert TextSettings(keep=str(path)) == TextSettings(keep=["Apple Watch", "сеть", "网络"])


def test_missing_list_is_named(tmp_path):
    with pytest.raises(ValidationError, match=r"cannot read the word list .*absent\.txt"):
        TextSettings(stop_words=str(tmp_path / "absent.txt"))


def test_synonym_group_needs_two_members():
    with pytest.raises(ValidationError, match="one member"):
        TextSettings(synonyms=["car"])


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("部署5G-A网络之后", ["部署", "5G-A网络", "之后"]),
        ("my apple\nwatches", ["my", "apple\nwatches"]),
        ("an Apple. Watch it", ["an", "Apple", "Watch", "it"]),
        ("a license", ["a", "license"]),
        ("over TCP/IP", ["over", "TCP/IP"]),
        ("для нейронных сетей", ["для", "нейронных сетей"]),
        ("構建知識圖譜", ["構建", "知識圖譜"]),
        ("大学生", ["大学生"]),
    ],
)
def test_kept_term_stays_whole_and_cuts_no_other_word(tokens, text, forms):
    assert [token.form for token in tokens(text, keep=KEEP)] == forms


def test_kept_term_is_one_term_in_all_its_forms(terms):
    assert terms("Apple Watch, apple  watches", keep=KEEP) == ["apple watch"] * 2


def test_longest_kept_term_wins(terms):
    keep = ["New York", "New York Times", "Times Square"]
    assert terms("New York Times Square", keep=keep) == ["new york times", "squar"]


def test_kept_term_may_be_or_hold_a_stop_word(terms):
    assert terms("the Will and the will", keep=["Will"]) == ["will"]
    assert terms("the Bank of England", keep=["bank of England"]) == ["bank of england"]


def test_kept_terms_leave_no_trace_on_other_settings(terms):
    assert terms("知识图谱", keep=KEEP) == ["知识图谱"]
    assert terms("知识图谱") == ["知识", "图谱"]


def test_stop_word_is_ignored_in_all_its_forms(terms):
    stop_words = ["report", "компания", "best regards"]
    text = "Reports on компаний: best prices. Best regards"
    assert terms(text, stop_words=stop_words) == ["best", "price"]


def test_synonyms_share_a_term_across_forms_and_languages(terms):
    synonyms = ["car, automobile, motor vehicle, автомобиль，汽车"]
    text = "cars, automobiles, motor vehicles, автомобилей, 汽车"
    assert terms(text, synonyms=synonyms) == ["car"] * 5


def test_collocations_are_the_pairs_that_recur(corpus_of, terms):
    texts = [
        f"The solar panels of {name} are here. Yes, rain, snow. "
        f"Это для нейронных сетей. 这是机器学习的。"
        for name in ["Ann", "Bob", "Eve", "Ian", "Joe", "Kim"]
    ]
    found = find_collocations(corpus_of(texts))
    assert found == ("solar panels", "нейронные сети", "机器学习")
    assert found == find_collocations(corpus_of(texts[::-1]))
    assert terms("a solar panel", keep=found) == ["solar panels"]


@pytest.mark.parametrize("texts", [[], [""], ["solar panels"]])
def test_small_collection_has_no_collocations(corpus_of, texts):
    assert find_collocations(corpus_of(texts)) == ()


def test_bad_line_of_a_word_list_is_named_by_its_number(tmp_path):
    (path := tmp_path / "synonyms.txt").write_text("car; automobile\n\nlorry\n")
    with pytest.raises(ValidationError, match=r'synonyms.txt line 3 has one member, "lorry"'):
        TextSettings(synonyms=path)
