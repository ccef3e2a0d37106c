import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistmill.methods.phrases.chains import build_chains, strong_chains
from gistmill.methods.phrases.degree import GROUPS
from gistmill.methods.phrases.model import PhraseModel
from gistmill.methods.phrases.ranking import SCHEMA, rank_phrases
from gistmill.methods.topics.inference import fold_in
from gistmill.records import from_parquet, to_parquet
from gistmill.text.settings import TextSettings


def counts(result):
    return {row["phrase"]: row["count"] for row in result.rows}


def test_phrase_is_shown_as_written_never_as_a_stem(run):
    assert run(["Relief operations followed the earthquake."]).phrases == [
        ["Relief operations", "earthquake"]
    ]


def test_phrase_never_crosses_a_stop_word_or_a_sentence_end(run):
    (phrases,) = run(["Banks refused to cut rates. Oil prices fell."]).phrases
    assert set(phrases) == {"Banks", "rates", "Oil prices"}


@pytest.mark.parametrize(
    ("text", "phrase", "count"),
    [
        ("A neural network is small. Some neural networks are big.", "neural network", 2),
        ("Нейронная сеть работает. Мы говорили о пользе для нейронных сетей.", "Нейронная сеть", 2),
        ("Это полезно для нейронных сетей.", "нейронные сети", 1),
        ("Он пошел в вооруженные силы. Это дело вооруженных сил.", "вооруженные силы", 2),
        (
            "It has a command line. The command-line is old. It is a command line.",
            "command line",
            3,
        ),
        ("Вчера выступил Маттеус. Все ждали Маттеуса. Все верят Маттеусу.", "Маттеус", 3),
    ],
)
def test_inflections_and_spellings_are_one_entry(run, text, phrase, count):
    found = {shown.lower(): mentions for shown, mentions in counts(run([text])).items()}
    assert found[phrase.lower()] == count
    assert sum(shown[:5] == phrase.lower()[:5] for shown in found) == 1


@pytest.mark.parametrize(
    ("definition", "long_form", "acronym"),
    [
        ("This is a Base Transceiver Station (BTS).", "Base Transceiver Station", "BTS"),
        ("This is a BTS (Base Transceiver Station).", "Base Transceiver Station", "BTS"),
        ("Terms\n\nBTS: Base Transceiver Station\n\n", "Base Transceiver Station", "BTS"),
        ("It is the Food and Drug Administration (FDA).", "Food and Drug Administration", "FDA"),
        ("It is in deoxyribonucleic acid (DNA).", "deoxyribonucleic acid", "DNA"),
        ("It is in Extensible Markup Language (XML).", "Extensible Markup Language", "XML"),
    ],
)
def test_acronym_and_long_form_are_one_entry_with_both_counts(run, definition, long_form, acronym):
    found = counts(run([f"{definition} The {acronym} is old. We like the {acronym}."]))
    assert found[long_form] == 4
    assert acronym not in found


def test_bracketed_capitals_that_abbreviate_nothing_stay_apart(run):
    found = counts(run(["They sell garden furniture (USA). The USA is far."]))
    assert found == {"garden furniture": 1, "USA": 2}


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_banned_phrases_go_in_any_inflection_and_longer_phrases_remain(run, preset):
    text = (
        "The annual reports are late. The annual budget is late. The restaurant is near a "
        "seafood restaurant. "
    ) * 3
    (phrases,) = run([text], banned=["Annual Report", "restaurant"], preset=preset).phrases
    assert {"annual budget", "seafood restaurant"} <= set(phrases)
    assert not {"annual reports", "restaurant"} & set(phrases)


def test_chinese_phrases_have_no_spaces_and_two_characters_are_enough(run):
    (phrases,) = run(["机器学习改变了医疗。机器学习需要数据。"]).phrases
    assert phrases[0] == "机器学习"
    assert set(phrases[1:]) == {"医疗", "数据"}


def test_foreign_name_in_chinese_keeps_its_dot(run):
    assert "玛丽·居里" in run(["玛丽·居里是科学家。我们都喜欢玛丽·居里。"]).phrases[0]


def test_user_terms_stay_whole_and_cut_no_word(run):
    texts = ["运营商建设5G-A网络。5G-A网络很快。", "The Apple Watch needs a license."]
    chinese, english = run(
        texts, text=TextSettings(keep=["5G-A网络", "Apple Watch", "ens"])
    ).phrases
    assert "5G-A网络" in chinese
    assert set(english) == {"Apple Watch", "license"}


def test_russian_words_that_do_not_agree_form_no_phrase(run):
    (phrases,) = run(["Министр передал президенту документ."]).phrases
    assert {phrase.lower() for phrase in phrases} == {"министр", "президент", "документ"}


def test_part_of_a_listed_phrase_is_not_listed_again(run):
    text = "The wireless sensor network is new. Marie Curie saw the wireless sensor network. " * 3
    assert set(run([text]).phrases[0]) == {"wireless sensor network", "Marie Curie"}


def test_passage_that_many_documents_share_gives_no_phrases(run, articles):
    notice = (
        "Acme Standards Group holds the copyright licence for this technical specification.\n\n"
    )
    result = run([notice * 2 + article for article in articles[:10]])
    assert all(result.phrases)
    assert not any(word in row["phrase"] for row in result.rows for word in notice.split()[:6:5])


def test_versions_of_one_text_keep_its_phrases(run, articles):
    story = (
        "The brake fluid was near the clutch pedal. The brake fluid is behind the gear box. " * 2
    )
    versions = [f"{story}It is draft {number}." for number in range(8)]
    assert "brake fluid" in run([*versions, *articles[:20]]).phrases[0]


def test_copies_of_one_document_keep_their_phrases(run, articles):
    assert run(articles[:1] * 8).phrases[7][0] in articles[0]


def test_mail_headers_attributions_and_signatures_give_no_phrases(run):
    mail = (
        "From: Jane Roe\nOrganization: Example University\nX-Newsreader: Tin Reader\n\n"
        "John Doe (john@example.com) writes:\n> Where is the brake fluid?\n\n"
        "The brake fluid is new.\n-- \nJane Roe, Department of Chemistry\n"
    )
    assert run([mail]).phrases == [["brake fluid"]]


def test_offsets_point_into_the_title_or_the_text(run):
    result = run(["😀 We keep a heat\npump."], titles=["On solar panels"])
    places = {row["phrase"]: (row["field"], row["start"], row["end"]) for row in result.rows}
    assert places == {"solar panels": ("title", 3, 15), "heat pump": ("text", 12, 21)}


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_table_is_ranked_bounded_and_explained(run, articles, preset):
    result = run(articles, count=3, preset=preset)
    assert result.table.schema == SCHEMA
    for document in range(len(articles)):
        rows = [row for row in result.rows if row["document"] == document]
        scores = [row["score"] for row in rows]
        assert [row["rank"] for row in rows] == [1, 2, 3][: len(rows)]
        assert scores == sorted(scores, reverse=True)
        assert all(0 < score <= 1 for score in scores)
        assert all(tuple(row["signals"]) == GROUPS for row in rows)


def test_min_degree_cuts_the_list(run, articles):
    everything = run(articles).rows
    bar = float(np.median([row["score"] for row in everything])) + 1e-4
    assert run(articles, min_degree=bar).rows == [r for r in everything if r["score"] >= bar]


def test_phrases_depend_neither_on_the_batch_nor_on_the_order_of_the_sample(run, articles):
    texts = [*articles, "机器学习需要数据。", "Нейронная сеть работает.", ""]
    whole = run(texts)
    assert run(texts[::-1]).phrases == whole.phrases[::-1]
    model = from_parquet(to_parquet(whole.model), PhraseModel)
    for row in (0, 31, 60, 61, 62):
        corpus = whole.corpus.take([row])
        mixtures = fold_in(whole.topics, corpus)
        chains = build_chains(corpus, whole.topics, mixtures, whole.settings)
        alone = rank_phrases(corpus, chains, whole.topics, mixtures, model, whole.settings)
        assert alone.to_pylist() == [
            r | {"document": 0} for r in whole.rows if r["document"] == row
        ]


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("texts", [[], [""], [" ", "the of"]])
def test_texts_without_words_have_no_rows(run, texts, preset):
    result = run(texts, preset=preset)
    assert result.table == SCHEMA.empty_table()
    assert not len(strong_chains(result.corpus, result.chains))


PIECES = [
    "solar", "panel", "Panels", "of", "the", "(SP)", "SP", "U.S.", "747", "Boeing",
    "机器", "学习", "可", "点", "了", "·", "сеть", "новой", "Москвы", "From:", "writes:",
    "--", "@", ".", ",", "(", ")", "-", "é", "�",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from([*PIECES, " ", " ", " ", "\n", "\n\n"]), max_size=40).map("".join)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(TEXTS, TEXTS | st.text()), max_size=3), st.sampled_from(["default", "paper"])
)
def test_any_text_gives_finite_scores_and_true_offsets(run, documents, preset):
    titles, texts = [title for title, _ in documents], [text for _, text in documents]
    for row in run(texts, titles, preset=preset).rows:
        field = (titles if row["field"] == "title" else texts)[row["document"]]
        mention = " ".join(field[row["start"] : row["end"]].split())
        assert all(map(math.isfinite, [row["score"], *row["signals"].values()]))
        assert mention == row["phrase"] or any("а" <= letter <= "я" for letter in mention.lower())
