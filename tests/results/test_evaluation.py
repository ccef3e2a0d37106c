import pytest
from sklearn.metrics import f1_score

from gistmill.errors import InputError
from gistmill.results.catalogue import Catalogue
from gistmill.results.evaluation import evaluate
from tests.mill import stories, write_csv


@pytest.fixture
def score(tmp_path):
    def score(mill, rows, **options):
        gold = write_csv(tmp_path / "gold.csv", rows)
        return evaluate(Catalogue(mill.snapshot), str(gold), **options)

    return score


def test_only_predicted_labels_are_scored(labelled, score):
    gold = [{"ID": row["id"], "Label": row["label"]} for row in labelled.truth]
    for row in gold[41:47:2]:
        row["Label"] = "sport"
    result = score(labelled, [*gold, {"ID": "absent", "Label": "sport"}])
    assert (result.rows, result.missing, result.phrases) == (61, 1, None)
    assert (result.labels.documents, result.labels.given) == (20, 40)
    right, predicted = [row["Label"] for row in gold[40:]], ["sport", "cooking"] * 10
    for row in result.labels.predictions[:2]:
        assert row["f1"] == pytest.approx(f1_score(right, predicted, average=row["average"]), 1e-5)
    (match,) = result.labels.matches
    selected = sum(int(row["id"]) >= 40 for row in labelled.rows("matches"))
    assert (match["label"], match["recall"]) == ("sport", pytest.approx(selected / 13, 1e-5))


def test_given_labels_alone_are_no_measure(labelled, score):
    with pytest.raises(InputError, match="All 40 of these documents were examples"):
        score(labelled, labelled.sheet)


def test_examples_in_the_input_are_left_out_and_their_copies_are_counted(mill, tmp_path, score):
    rows = stories(24, labelled=True)
    gold = [*rows[18:], rows[0] | {"id": "copy"}]
    unlabelled = write_csv(tmp_path / "in.csv", [row | {"label": ""} for row in gold])
    mill.run(unlabelled, examples=write_csv(tmp_path / "examples.csv", rows[:20]))
    labels = score(mill, gold).labels
    assert (labels.documents, labels.given, labels.copies) == (5, 2, 1)


def test_phrases_are_scored_by_hand_computed_f1_within_a_split(plain, score):
    ranked = [row["phrase"] for row in plain.rows("phrases") if row["id"] == "1"]
    assert len(ranked) >= 5
    gold = [
        {"id": "1", "keyphrases": f"{ranked[0].upper()}; absent phrase", "split": "test"},
        {"id": "1", "keyphrases": ranked[1], "split": "test"},
        {"id": "blank", "keyphrases": "anything", "split": "test"},
        {"id": "2", "keyphrases": "other", "split": "train"},
    ]
    phrases = score(plain, gold, split="test").phrases
    assert (phrases.documents, phrases.without_predictions) == (2, 1)
    assert phrases.f1[5] == pytest.approx(100 * (2 * 2 / (5 + 3) + 0) / 2)


def test_a_shared_id_is_settled_by_a_column_or_an_option(plain, score):
    row = {"id": "0", "phrases": "zeppelins"}
    assert score(plain, [row | {"source": "later.csv"}]).phrases.recall[15] == 100
    assert score(plain, [row], source="first.csv").phrases.recall[15] == 0


@pytest.mark.parametrize(
    ("row", "split", "message"),
    [
        ({"key": "1", "label": "a"}, None, 'no "id" column'),
        ({"id": "1", "class": "a"}, None, r'"label" or "keyphrases".*found: id, class'),
        ({"id": "1", "label": "a"}, None, "no predicted labels"),
        ({"id": "1", "label": ""}, None, "only blanks"),
        ({"id": "x", "phrases": "a"}, None, "has the id of a document"),
        ({"id": "0", "phrases": "a"}, None, "--source"),
        ({"id": "1", "phrases": "a"}, "test", 'no "split" column'),
        ({"id": "1", "phrases": "a", "split": "dev"}, "test", "It has: dev"),
    ],
)
def test_a_gold_table_that_cannot_be_scored_says_why(plain, score, row, split, message):
    with pytest.raises(InputError, match=message):
        score(plain, [row], split=split)
