import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.readers.files import paragraphs_of, read_one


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
