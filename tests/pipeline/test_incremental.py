import pytest

from gistmill.errors import InputError
from gistmill.storage.schemas import TABLES
from tests.mill import Mill, stories, story, write_csv

SMALL = {"run.partition_characters": 5_000}


def tables(mill, ignoring=()):
    """Return every table in an order and form that no history of the store can affect."""
    dropped = {"snapshot", *ignoring}
    return {
        name: sorted(
            repr(
                {
                    key: round(own, 9) if type(own) is float else own
                    for key, own in row.items()
                    if key not in dropped
                }
            )
            for row in mill.rows(name)
        )
        for name in TABLES
    }


def test_unchanged_input_computes_nothing(mill, tmp_path):
    first = mill.run(write_csv(tmp_path / "a.csv", stories(20)))
    assert mill.run(settings={"run.workers": 1}) == first
    assert mill.computed == []


def test_results_do_not_depend_on_partitions_or_row_order(tmp_path):
    one, many = Mill(tmp_path / "one"), Mill(tmp_path / "many")
    rows = stories(60, labelled=True) + [row | {"label": ""} for row in stories(9, start=60)]
    one.run(write_csv(tmp_path / "a.csv", rows))
    manifest = many.run(write_csv(tmp_path / "a.csv", rows[::-1]), settings=SMALL)
    assert len(manifest.documents.partitions) > 4
    assert tables(many) == tables(one)


def test_offsets_point_at_the_phrases(mill, tmp_path):
    mill.run(write_csv(tmp_path / "a.csv", stories(30)), settings=SMALL)
    texts = {row["id"]: row["text"] for row in mill.rows("documents")}
    phrases = mill.rows("phrases")
    assert {row["id"] for row in phrases} == texts.keys()
    assert all(texts[row["id"]][row["start"] : row["end"]] == row["phrase"] for row in phrases)


def test_a_few_new_rows_are_scored_by_the_stored_models(mill, tmp_path):
    first = mill.run(write_csv(tmp_path / "a.csv", stories(50)), settings=SMALL)
    new = {"id": "new", "text": "The football match was about a distant galaxy."}
    second = mill.run(write_csv(tmp_path / "a.csv", [*stories(50), new]))
    assert second.models.generation.model == first.models.generation.model
    assert second.documents.partitions[:-1] == first.documents.partitions
    assert second.documents.partitions[-1].rows == 1
    assert second.tally.words["unknown"] == 2
    assert mill.run(refit=True).tally.words["unknown"] == 0


def test_enough_change_brings_a_refit_in_which_topics_keep_their_ids(mill, tmp_path):
    def leading_topics():
        heaviest = {row["id"]: row["topic"] for row in reversed(mill.rows("document_topics"))}
        return {
            theme: heaviest.get(own) for theme, own in zip("abc", ("0", "1", "900"), strict=True)
        }

    settings = {"topics.count": "auto"}
    mill.run(write_csv(tmp_path / "in/a.csv", stories(200)).parent, settings=settings)
    before = leading_topics()
    write_csv(tmp_path / "in/b.csv", stories(100, ["astronomy"], start=900))
    mill.run(settings={f"topics.names.{before['a']}": "Sport"})
    after = leading_topics()
    assert "lda" in mill.computed
    assert (after["a"], after["b"]) == (before["a"], before["b"])
    assert after["c"] not in before.values()
    assert {row["topic"]: row["name"] for row in mill.rows("topics")}[after["a"]] == "Sport"


def test_naming_a_topic_rescores_nothing(mill, tmp_path):
    mill.run(write_csv(tmp_path / "a.csv", stories(20)))
    mill.run(settings={"topics.names.0": "Mine"})
    assert set(mill.computed) <= {"track", "choose-examples", "publish-topics"}
    assert mill.rows("topics")[0]["name"] == "Mine"


def test_a_refit_gives_what_a_fresh_store_would(mill, tmp_path):
    rows = stories(60)
    mill.run(write_csv(tmp_path / "a.csv", rows), settings=SMALL)
    rows = [{"id": "2", "text": story("astronomy", 2)}, *rows[5:], *stories(3, start=60)]
    mill.run(write_csv(tmp_path / "a.csv", rows), prune=True)
    mill.run(refit=True)
    fresh = Mill(tmp_path / "fresh")
    fresh.run(tmp_path / "a.csv")
    assert tables(mill, ignoring=["topic"]) == tables(fresh, ignoring=["topic"])


def test_small_partitions_are_merged_without_changing_results(mill, tmp_path):
    mill.run(write_csv(tmp_path / "in/0.csv", stories(200)).parent)
    first = mill.rows("phrases")
    for hour in range(1, 17):
        write_csv(tmp_path / f"in/{hour}.csv", stories(1, start=200 + hour))
        assert len(mill.run().documents.partitions) <= 8
    assert mill.rows("phrases")[: len(first)] == first
    assert [row["snapshot"] for row in mill.rows("documents")] == [1] * 200 + list(range(2, 18))


def test_only_prune_removes_and_only_beneath_its_inputs(mill, tmp_path):
    write_csv(tmp_path / "a/one.csv", stories(3))
    write_csv(tmp_path / "a2/two.csv", stories(3, start=10))
    write_csv(tmp_path / "a2/three.csv", stories(3, start=20))
    mill.run(tmp_path / "a")
    mill.run(tmp_path / "a2")
    (tmp_path / "a2/three.csv").unlink()
    write_csv(tmp_path / "a2/two.csv", stories(2, start=10))
    assert mill.run().documents.count == 9
    assert mill.run(tmp_path / "a", prune=True).documents.count == 9
    assert mill.run(tmp_path / "a2", prune=True).changes.removed == 4
    assert {row["id"] for row in mill.rows("phrases")} == {"0", "1", "2", "10", "11"}


@pytest.mark.parametrize("content", [None, b"", b"id,text\n", b"\0\xff" * 99])
def test_prune_refuses_an_input_that_is_missing_empty_or_unreadable(mill, tmp_path, content):
    table = write_csv(tmp_path / "in/a.csv", stories(5))
    mill.run(table.parent)
    table.unlink() if content is None else table.write_bytes(content)
    with pytest.raises(InputError):
        mill.run(prune=True)
    assert len(mill.rows("documents")) == 5


def test_the_store_remembers_options_but_not_refit_or_prune(mill, tmp_path):
    rows = [{"id": row["id"], "Body": row["text"]} for row in stories(20)]
    settings = {"input.text_column": "Body", "phrases.count": 2}
    mill.run(write_csv(tmp_path / "a.csv", rows), settings=settings, prune=True, refit=True)
    write_csv(tmp_path / "a.csv", rows[1:])
    assert mill.run().documents.count == 20 and "lda" not in mill.computed
    manifest = mill.run(write_csv(tmp_path / "usual.csv", stories(1, start=50)))
    assert (manifest.documents.count, manifest.settings.phrases.count) == (21, 2)
    assert mill.run(forget=True).settings.phrases.count == 15


def test_collocations_become_terms(mill, tmp_path):
    rows = stories(120, ["sport", "cooking", "astronomy"])
    manifest = mill.run(write_csv(tmp_path / "a.csv", rows), settings={"text.collocations": True})
    assert "olive oil" in manifest.models.generation.text.keep


def test_gold_phrases_refit_the_ranking(mill, tmp_path):
    rows = stories(60)
    mill.run(write_csv(tmp_path / "a.csv", rows))
    gold = [{"id": row["id"], "keyphrases": "garlic bread; team captain"} for row in rows]

    def hits():
        best = [row["phrase"] for row in mill.rows("phrases") if row["rank"] == 1]
        return best.count("garlic bread") + best.count("team captain")

    before = hits()
    assert mill.run(gold_phrases=write_csv(tmp_path / "gold.csv", gold)).models.ranking.degree
    assert hits() >= before


def test_topics_come_back_with_their_ids_after_a_run_with_other_settings(mill, tmp_path):
    rows = stories(300, ["sport", "cooking", "astronomy"])
    mill.run(write_csv(tmp_path / "a.csv", rows), settings={"topics.count": 9})
    before = mill.rows("topics")
    mill.run(settings={"topics.count": 4})
    mill.run(settings={"topics.count": 9})
    assert mill.rows("topics") == before
    assert mill.summary.refit == "their settings changed"
