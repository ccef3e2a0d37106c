import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistmill.text.analysis import analyse
from gistmill.text.corpus import Boundary
from gistmill.text.settings import TextSettings

PIECES = [
    *" \n\r\t\f\0.,!?-_'’&#+/@:;。１Ａ\u0301\u00ad\u200d\ud800😀𠮷İßﬁは",
    *["www.", "://", "&amp;", "&#39;", "&eacute;", "'s", "U.S.", "NET", "the", "Apple", "watch"],
    *["機器", "学习", "网络", "5G-A", "сетей", "ПО", "ё", "42", "a", "I"],
]
TEXTS = st.one_of(
    st.text(st.characters(exclude_categories=()), max_size=60),
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
)
LISTS = st.sampled_from(
    [
        TextSettings(),
        TextSettings(keep=["Apple watch", "5G-A网络", "机器学习"], synonyms=[["a the", "NET"]]),
    ]
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C++, C# and .NET or ASP.NET", "C++ C# and .NET or ASP.NET"),
        ("state-of-the-art -- Node.js", "state-of-the-art Node.js"),
        ("don't take O'Neill's or the users’ 'word'", "don't take O'Neill or the users word"),
        ("3.14, 1,000 and 12:30", "3.14 1,000 and 12:30"),
        ("I/O for R&D, CDMA/GSM", "I/O for R&D CDMA GSM"),
        ("see https://example.org/a?b=c, www.example.org or a.b+c@example.org now", "see or now"),
        ("&lt;ABC&gt; caf&eacute;&nbsp;AT&amp;T &amp; co", "ABC caf&eacute; AT&amp;T co"),
        ("good😀news\0here\ud800too", "good news here too"),
        ("cafe\u0301 co\u00adoperate", "cafe\u0301 co\u00adoperate"),
        ("在Linux上部署5G网络。", "在 Linux 上 部署 5G 网络"),
        ("機器學習需要數據", "機器 學習 需要 數據"),
        ("IT-компании и «Яндекс» — в России", "IT-компании и Яндекс в России"),
    ],
)
def test_words_are_found(tokens, text, words):
    assert [token.form for token in tokens(text)] == words.split()


@pytest.mark.parametrize(
    ("text", "word", "boundary"),
    [
        ("Banks refused to cut rates. Oil prices fell.", "Oil", Boundary.SENTENCE),
        ("rates, oil", "oil", Boundary.PUNCTUATION),
        ("the U.S. economy", "economy", Boundary.NONE),
        ("made in the U.S. The rest", "The", Boundary.SENTENCE),
        ("Dr. Watson", "Watson", Boundary.NONE),
        ("George W. Bush", "Bush", Boundary.NONE),
        ("see Fig. 3", "3", Boundary.PUNCTUATION),
        ("Acme Inc. It grew", "It", Boundary.SENTENCE),
        ('He said "stop." Prices fell', "Prices", Boundary.SENTENCE),
        ("Parkinson's disease", "disease", Boundary.NONE),
        ("see https://example.org. Prices fell", "Prices", Boundary.SENTENCE),
        ("a neural\nnetwork", "network", Boundary.NONE),
        ("a neural\r\nnetwork", "network", Boundary.NONE),
        ("a neural\n\nnetwork", "network", Boundary.PARAGRAPH),
        ("Results\nPrices fell.", "Prices", Boundary.PARAGRAPH),
        ("改变了医疗。数据很多", "数据", Boundary.SENTENCE),
        ("医疗，数据", "数据", Boundary.PUNCTUATION),
        ("в г. Москве", "Москве", Boundary.PUNCTUATION),
        ("Цены упали. Банки молчат", "Банки", Boundary.SENTENCE),
    ],
)
def test_boundary_says_what_stands_before_a_word(tokens, text, word, boundary):
    assert {token.form: token.boundary for token in tokens(text)}[word] == boundary


def test_hard_wrapped_line_may_break_inside_a_name(tokens):
    text = (
        "The survey of the coast was carried out in spring by a team\n"
        "of six students, who had come all the way from Simon Fraser\n"
        "University to count the birds that nest on the cliffs."
    )
    assert {token.form: token.boundary for token in tokens(text)}["University"] == Boundary.NONE


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("ＧＰＵ", "gpu"),
        ("cafe\u0301", "café"),
        ("caf&eacute;", "café"),
        ("classiﬁer", "classifier"),
        ("co\u00adoperation", "cooperation"),
        ("Ёлки", "елка"),
        ("доро\u0301га", "дорога"),
        ("醫療數據", "医疗数据"),
    ],
)
def test_spellings_of_a_word_share_a_term(terms, written, plain):
    assert terms(written) == terms(plain) != []


def test_offsets_count_characters_in_the_tokens_own_field(documents):
    corpus = analyse(["😀 Solar"], ["𝒳😀 panels"], TextSettings())
    spans = [(token.start, token.end) for token in documents(corpus)[0]]
    assert spans == [(2, 7), (0, 1), (3, 9)]
    assert corpus.title_lengths.tolist() == [1]


def test_every_distinct_word_of_a_huge_vocabulary_is_told_apart(corpus_of):
    words = ["".join(letters) for letters in itertools.product("0123456789", repeat=5)][:60_000]
    corpus = corpus_of([" ".join(words + words)])
    assert corpus.lexicon.forms == words
    assert corpus.form.tolist() == 2 * list(range(len(words)))


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(TEXTS, TEXTS, LISTS)
def test_offsets_point_at_tokens_in_any_text(documents, title, text, lists):
    corpus = analyse([title], [text], lists)
    (found,), length = documents(corpus), corpus.title_lengths[0]
    for field, tokens in ((title, found[:length]), (text, found[length:])):
        assert all(field[t.start : t.end] == t.form != "" and t.term for t in tokens)
        assert all(a.end <= b.start for a, b in itertools.pairwise(tokens))
        assert all(token.boundary == Boundary.PARAGRAPH for token in tokens[:1])


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.lists(TEXTS, max_size=4), LISTS)
def test_document_is_analysed_alike_in_any_batch(documents, texts, lists):
    together = analyse([""] * len(texts), texts, lists)
    alone = [analyse([""], [text], lists) for text in texts]
    assert documents(together) == [documents(corpus)[0] for corpus in alone]
    assert together.languages == [corpus.languages[0] for corpus in alone]
