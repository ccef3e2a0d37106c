import shutil

import pytest

from gistmill import open_store
from gistmill.errors import ExamplesError, InputError
from gistmill.methods.classify.catalogue import METHODS
from gistmill.results.catalogue import Catalogue
from gistmill.results.evaluation import evaluate
from tests.mill import stories, story, write_csv

THEMES = ("sport", "cooking", "astronomy")


def labels(mill):
    return {row["id"]: (row["label"], row["method"]) for row in mill.rows("predictions")}


def selected(mill):
    return {row["id"] for row in mill.rows("matches")}


@pytest.fixture
def examples(tmp_path):
    return write_csv(tmp_path / "examples.csv", stories(45, THEMES, start=600, labelled=True))


@pytest.fixture
def collection(tmp_path):
    return write_csv(tmp_path / "collection.csv", stories(30, THEMES))


def test_every_method_is_compared_and_examples_stay_out_of_the_collection(
    mill, collection, examples
):
    settings = {"classify.method": "all", "filter.labels": ["sport"]}
    manifest = mill.run(collection, examples=examples, settings=settings)
    chosen = manifest.models.labels.chosen
    assert labels(mill) == {str(number): (THEMES[number % 3], chosen) for number in range(30)}
    assert selected(mill) == {str(number) for number in range(0, 30, 3)}
    assert {row["method"] for row in mill.rows("metrics")} >= set(METHODS)
    assert {row["label"] for row in mill.rows("features")} == set(THEMES)
    assert {"ac-deduplication-000", "mad-selection-001", "enhancement-000"} <= set(mill.computed)


def test_folders_give_labels_and_a_changed_example_retrains_only_the_classifier(
    mill, collection, tmp_path
):
    for number in range(12):
        path = tmp_path / "examples" / THEMES[number % 2] / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(story(THEMES[number % 2], 600 + number))
    mill.run(collection, examples=tmp_path / "examples")
    assert labels(mill)["1"] == ("cooking", "auto")
    (tmp_path / "examples/cooking").rename(tmp_path / "examples/food")
    mill.run()
    assert labels(mill)["1"] == ("food", "auto")
    assert not {"lda", "phrases-000"} & set(mill.computed)


def test_a_given_label_wins_and_blanks_are_predicted(mill, tmp_path):
    rows = stories(40, labelled=True)
    rows[0]["label"], rows[2]["label"] = "cooking", ""
    mill.run(write_csv(tmp_path / "a.csv", rows))
    assert (labels(mill)["0"], labels(mill)["2"]) == (("cooking", "given"), ("sport", "auto"))

    mill.run(write_csv(tmp_path / "without-labels.csv", stories(41)))
    assert labels(mill)["0"] == ("cooking", "given")
    assert "train-auto" not in mill.computed


def test_corrections_override_results_until_they_are_withdrawn(
    mill, collection, examples, tmp_path
):
    mill.run(collection, examples=examples, settings={"filter.labels": ["sport"]})
    before = labels(mill)
    rows = [
        {"ID": "0", "Label": "sport", "Right?": "No"},
        {"ID": "1", "Label": "sport", "Right?": "yes"},
        {"ID": "nobody", "Label": "sport", "Right?": "yes"},
    ]
    manifest = mill.run(corrections=write_csv(tmp_path / "corrections.csv", rows))
    assert labels(mill)["0"][0] != "sport" and labels(mill)["1"] == ("sport", "given")
    assert "0" not in selected(mill) and "1" in selected(mill)
    assert "train-auto" in mill.computed and manifest.changes.updated == 2
    assert "nobody" in manifest.notes[0]
    write_csv(tmp_path / "corrections.csv", rows[2:])
    mill.run()
    assert labels(mill) == before


def test_a_correction_that_fits_two_sources_must_name_one(mill, tmp_path):
    tables = [write_csv(tmp_path / f"{theme}.csv", stories(4, [theme])) for theme in THEMES]
    correction = {"id": "0", "label": "mine"}
    with pytest.raises(InputError, match="source column"):
        mill.run(*tables, corrections=write_csv(tmp_path / "fix.csv", [correction]))
    write_csv(tmp_path / "fix.csv", [correction | {"source": "cooking.csv"}])
    mill.run(*tables, corrections=tmp_path / "fix.csv")
    assert [row["source"][-11:] for row in mill.rows("predictions")] == ["cooking.csv"]


@pytest.mark.parametrize("name", ["50%.csv", "50%25.csv", "in/50%.csv", "{path}", "{url}"])
def test_corrections_gold_tables_and_show_take_the_same_names_of_a_source(mill, tmp_path, name):
    meant = write_csv(tmp_path / "in" / "50%.csv", stories(4, ["sport"]))
    other = write_csv(tmp_path / "in" / "150%.csv", stories(4, ["cooking"]))
    row = {"id": "0", "source": name.format(path=meant, url=meant.as_uri())}
    mill.run(other, meant, corrections=write_csv(tmp_path / "fix.csv", [row | {"label": "mine"}]))
    shown = open_store(mill.store.url).show(**row)
    assert (shown.source, shown.labels[0].label) == (meant.as_uri(), "mine")
    gold = write_csv(tmp_path / "gold.csv", [row | {"phrases": shown.phrases[0].phrase}])
    assert evaluate(Catalogue(mill.snapshot), str(gold)).phrases.recall[5] == 100


@pytest.mark.parametrize(
    ("rows", "filters", "message"),
    [
        (stories(9, ["sport"], labelled=True), [], "--filter sport"),
        (stories(9, labelled=True), ["spotr"], "sport"),
        (stories(9), [], "no labels"),
    ],
)
def test_examples_that_cannot_train_are_refused_early(
    mill, collection, tmp_path, rows, filters, message
):
    examples = write_csv(tmp_path / "examples.csv", rows)
    with pytest.raises(ExamplesError, match=message):
        mill.run(collection, examples=examples, settings={"filter.labels": filters})
    assert not any(name.startswith("preprocess") for name in mill.computed)
    assert mill.run(collection).models.labels is None


def test_one_class_of_examples_trains_a_filter(mill, tmp_path):
    rows = stories(6, ["sport"]) + stories(120, THEMES[1:], start=6)
    examples = write_csv(tmp_path / "examples.csv", stories(20, ["sport"], 600, labelled=True))
    mill.run(
        write_csv(tmp_path / "a.csv", rows),
        examples=examples,
        settings={"filter.labels": ["sport"]},
    )
    assert selected(mill) == set(map(str, range(6)))


def test_a_language_with_too_few_examples_is_named(mill, examples, tmp_path):
    rows = [*stories(5), {"id": "ru", "text": "Сборная выиграла футбольный матч на стадионе."}]
    manifest = mill.run(write_csv(tmp_path / "a.csv", rows), examples=examples)
    assert any(note.startswith("Russian has too few examples") for note in manifest.notes)


def test_labels_that_differ_in_case_are_one_label(mill, tmp_path):
    rows = stories(30, labelled=True)
    rows[0]["label"], rows[1]["label"], rows[2]["label"] = "SPORT", "Cooking", ""
    fix = write_csv(tmp_path / "fix.csv", [{"id": "4", "label": "Sport", "correct": "no"}])
    manifest = mill.run(write_csv(tmp_path / "a.csv", rows), corrections=fix)
    assert manifest.tally.labels.keys() == {"sport", "cooking"}
    assert labels(mill)["0"] == ("sport", "given") and labels(mill)["4"][0] != "sport"


def test_a_named_column_need_only_be_in_the_examples(mill, collection, tmp_path):
    rows = [{"Body": own["text"], "Kind": own["label"]} for own in stories(20, THEMES, 600, True)]
    examples = write_csv(tmp_path / "examples.csv", rows)
    settings = {"input.text_column": "Body", "input.label_column": "Kind"}
    with pytest.raises(InputError, match="Knid"):
        mill.run(collection, examples=examples, settings=settings | {"input.label_column": "Knid"})
    mill.run(collection, examples=examples, settings=settings)
    assert labels(mill)["0"] == ("sport", "auto")


def test_a_zipped_folder_and_one_labels_own_folder_give_labels(mill, collection, tmp_path):
    for row in stories(20, start=600, labelled=True):
        (tmp_path / "ex" / row["label"]).mkdir(parents=True, exist_ok=True)
        (tmp_path / "ex" / row["label"] / f"{row['id']}.txt").write_text(row["text"])
    archive = shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "ex")
    assert mill.run(collection, examples=archive).tally.labels.keys() == {"sport", "cooking"}
    mill.run(examples=tmp_path / "ex/sport", settings={"filter.labels": ["sport"]})
    assert "0" in selected(mill) and "1" not in selected(mill)
