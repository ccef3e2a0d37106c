import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistmill.readers.decoding import decode, decode_lines
from tests.readers.files import PUMP, as_csv, paragraphs_of, read, read_one


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Тепловой насос переносит тепло из сада в дом.", encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1251")
    ]
    + [("热泵把花园里的热量送进房子，而且耗电很少。", "gb18030"), ("The café’s pump.", "cp1252")],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_encoding_is_detected(name, text, encoding):
    assert paragraphs_of(name, text.encode(encoding)) == [text]


def test_named_encoding_is_used():
    assert read_one("a.txt", "Насос".encode("koi8-r"), encoding="koi8-r").text == "Насос"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.sampled_from("ab Я中-.1\n\f\t<>#\u00ad\u2028") | st.characters(min_codepoint=32,
    codec="utf-8", exclude_characters="\ufffd")))  # fmt: skip
def test_any_text_is_read(text):
    for name in ("a.txt", "a.md", "a.html"):
        assert read_one(name, text, encoding="utf-8").reason is None


ANY_TEXT = st.text(
    st.sampled_from("ab £€→✓é中Я😀+-~{}\n")
    | st.characters(codec="utf-8", exclude_categories=["Cc"])
)
DECLARATIONS = ["", '<meta charset="koi8-r">', "# coding: latin-1\n", "+AKM-", "~{<:Ky~}", "GIF89a"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.sampled_from(DECLARATIONS), ANY_TEXT, st.sampled_from([0, 1, 30_000]))
def test_valid_utf_8_is_never_read_as_something_else(opening, text, padding):
    text = opening + "plain words\n" * padding + text
    assert decode(text.encode()) == text.removeprefix("\ufeff")
    lines = decode_lines(lambda: io.BytesIO(text.encode()), None, 1 << 20)
    assert "".join(lines()) == text.removeprefix("\ufeff")


def test_symbols_in_utf_8_stay_as_written():
    assert read_one("a.txt", "Price £5 → €6 ✓").text == "Price £5 → €6 ✓"


@pytest.mark.parametrize("before", [3, 60_000])
def test_one_chinese_cell_in_utf_8_stays_as_written(before):
    rows = [["text"], *[["The pump is loud."]] * before, ["泵"]]
    assert read("a.csv", as_csv(rows))[-1].text == "泵"


@pytest.mark.parametrize(
    ("cell", "encoding"),
    [("Насос сломался", "cp1251"), ("热泵坏了", "gb18030"), ("It’s €6 at the café", "cp1252")],
)
def test_few_cells_in_a_code_page_are_not_outvoted(cell, encoding):
    rows = [["id", "text"], *([str(number), PUMP] for number in range(300)), ["300", cell]]
    assert read("a.csv", as_csv(rows).encode(encoding))[-1].text == cell


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Приказ о насосах", "koi8-r"), ("熱泵的說明", "big5"), ("Žluť", "cp1250")],
)
def test_page_is_read_as_it_declares(text, encoding):
    page = f'<meta charset="{encoding}"><p>{text}</p>'
    assert read_one("a.html", page.encode(encoding)).text == text
