import pytest

FILLER = "The onion is here. The piano is there. The sorrow is old. "


def phrases_of(run, text, **options):
    return set(run([text], preset="paper", **options).phrases[0])


def test_repeated_phrase_needs_a_cof_above_gamma(run):
    # COF = 2·2 / (2 + 3) = 0.8, while "engine" is the centre word.
    text = (
        "The engine is on. " * 9 + "The olive oil is here. The olive oil is there. The oil is old."
    )
    assert phrases_of(run, text, min_cof=0.79) == {"engine", "olive oil"}
    assert phrases_of(run, text, min_cof=0.81) == {"engine"}


def test_phrase_seen_once_is_dropped(run):
    assert phrases_of(run, "The engine is on. " * 5 + "The olive oil is here.") == {"engine"}


def test_cof_is_counted_over_the_collection_or_in_the_document(run):
    texts = ["The engine is on. " * 9 + "The olive oil is here. " * 2, "The oil is on. " * 9]
    for counts, expected in [("collection", False), ("document", True)]:
        phrases = run(texts, preset="paper", cof_counts=counts, topic_threshold=0).phrases[0]
        assert ("olive oil" in phrases) == expected


def test_three_word_phrase_absorbs_its_two_word_parts(run):
    text = "The engine is on. " * 20 + "The olive oil bottle is here. " * 2
    assert phrases_of(run, text) == {"engine", "olive oil bottle"}


def test_phrase_with_a_centre_word_is_added_whatever_its_cof_and_replaces_that_word(run):
    text = "The engine is on. " * 20 + "The diesel engine is here. " * 2 + FILLER
    assert phrases_of(run, text) == {"diesel engine"}


def test_acronym_needs_a_word_that_it_cooccurs_with(run):
    paragraphs = ["The engine is on. The engine is old."] * 30 + ["The CDMA is by the antenna."] * 6
    assert phrases_of(run, "\n\n".join([*paragraphs, "The GSM is on.", "It is GSM."])) == {
        "engine",
        "CDMA",
    }


def test_degree_weighs_frequency_length_and_position(run):
    text = (
        "The olive oil is here.\n\nThe engine is on. The engine is on. The engine is on.\n\nIt is."
    )
    result = run([text], titles=["On olive oil"], preset="paper", topic_threshold=0)
    scores = {row["phrase"]: row["score"] for row in result.rows}
    # 0.5·log(1 + count) / log(1 + highest count) + 0.25·words / 3 + 0.25·position
    assert scores["olive oil"] == pytest.approx(0.5 * 0.79248 + 0.25 * 2 / 3 + 0.25, abs=1e-4)
    assert scores["engine"] == pytest.approx(0.5 + 0.25 / 3 + 0.25 * 0.2)
