import pytest

from gistmill.errors import InputError
from gistmill.methods.phrases.evaluation import comparable, score_phrases


def test_scores_match_a_case_worked_by_hand():
    gold = [["neural networks", "Real-Time", "absent"], ["goal"], []]
    predicted = [["Neural network", "neural networks", "a", "b", "c", "d", "real time"], [], ["x"]]
    scores = score_phrases(gold, predicted, ["en"] * 3)
    assert (scores.documents, scores.without_predictions) == (2, 1)
    assert scores.precision[5] == pytest.approx(100 * (1 / 5) / 2)
    assert scores.precision[10] == pytest.approx(100 * (2 / 6) / 2)
    assert scores.recall[10] == pytest.approx(100 * (2 / 3) / 2)
    assert scores.f1[10] == pytest.approx(100 * (4 / 9) / 2)


@pytest.mark.parametrize(
    ("one", "other", "language"),
    [
        ("Нейронные сети", "нейронная сеть", "ru"),
        ("ёлка", "елка", "ru"),
        ("ＧＰＳ 气象学", "gps气象学", "zh"),
        ("dying skies", "die sky", "en"),  # by NLTK's additions to Porter's rules
        ("Kinder", "kind", "de"),
        ("solar panels", "solar panel", "und"),
    ],
)
def test_phrases_are_compared_by_their_stems(one, other, language):
    assert comparable(one, language) == comparable(other, language)


def test_no_gold_at_all_is_an_error():
    with pytest.raises(InputError, match="No document has gold"):
        score_phrases([[], ["?"]], [["a"], ["b"]], ["en", "en"])
