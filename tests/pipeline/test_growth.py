"""A run writes what has changed, and the store does not grow with the number of runs."""

import os
import time

import pytest

from gistmill import open_store
from gistmill.storage.leases import lease
from gistmill.storage.snapshots import snapshots
from gistmill.storage.store import Store
from tests.mill import Mill, counts, stories, write_csv
from tests.pipeline.test_incremental import SMALL
from tests.traces import files_with

DAY = 24 * 3600


def size(mill):
    return sum(file.size for file in mill.store.files("").values())


def let_time_pass(mill, seconds):
    for name, file in mill.store.files("").items():
        os.utime(mill.store.path(name), (time.time(), file.modified - seconds))


@pytest.fixture
def written(monkeypatch):
    """The size of each file that is written to a store."""
    sizes, draft = [], Store._draft
    monkeypatch.setattr(Store, "_draft", lambda *own: sizes.append(len(own[2])) or draft(*own))
    return sizes


def test_one_more_document_writes_little_wherever_it_comes(mill, tmp_path, written, monkeypatch):
    monkeypatch.setattr("gistmill.storage.shards.SHARD_ROWS", 4000)
    rows = [{"id": str(own), "text": f"The comet {own} had a long tail."} for own in range(20_000)]
    first = mill.run(write_csv(tmp_path / "in/a.csv", rows).parent, settings={"topics.count": 2})
    assert len(first.documents.holdings) == 8
    places = [("b.csv", 0), ("a.csv", len(rows)), ("a.csv", 0), ("a.csv", 0), ("a.csv", 9000)]
    for number, (name, place) in enumerate(places):
        own = rows if name == "a.csv" else []
        own.insert(place, {"id": f"new{number}", "text": "The football match was long."})
        write_csv(tmp_path / "in" / name, own)
        written.clear()
        assert counts(mill.run())[:2] == (1, 0)
        assert sum(written) < 100_000
        assert sum(task.startswith("reconcile") for task in mill.computed) == 1
    ids = open_store(mill.store.url).table("annotated")["id"].to_pylist()
    assert ids == [*(row["id"] for row in rows), "new0"]


def test_a_text_is_stored_once(mill, tmp_path):
    rows = stories(30, labelled=True)
    rows[0]["text"] += " And so it was that we were all here."
    write_csv(tmp_path / "in/a.csv", rows)
    write_csv(tmp_path / "in/b.csv", [row | {"state": "copied"} for row in rows])
    (documents,) = mill.run(tmp_path / "in").tables["documents"]
    assert list(files_with(tmp_path / "store", ["so it was that we were"])) == [documents.path]


def test_a_new_classifier_rewrites_only_the_labels(mill, tmp_path):
    examples = write_csv(tmp_path / "e.csv", stories(20, start=600, labelled=True))
    before = mill.run(write_csv(tmp_path / "a.csv", stories(40)), examples=examples, settings=SMALL)
    after = mill.run(settings={"classify.method": "knn"})
    changed = {name for name, refs in after.tables.items() if refs != before.tables[name]}
    assert changed - {"topics", "features"} == {"predictions", "matches", "metrics"}
    assert not any(task.startswith(("stem", "index", "phrases", "lda")) for task in mill.computed)


def test_a_removal_or_a_changed_cell_scores_nothing_again(mill, tmp_path):
    rows = [row | {"state": "open"} for row in stories(60)]
    mill.run(write_csv(tmp_path / "a.csv", rows), settings=SMALL)
    before = [row for row in mill.rows("phrases") if row["id"] != "0"]
    write_csv(tmp_path / "a.csv", [*rows[1:-1], rows[-1] | {"state": "closed"}])
    assert counts(mill.run(prune=True)) == (0, 1, 58, 1)
    assert mill.rows("phrases") == before
    assert not any(task.startswith(("preprocess", "phrases")) for task in mill.computed)
    assert "0" not in {hit.id for hit in open_store(mill.store.url).search("goal", limit=99)}


def test_many_small_runs_leave_at_most_twice_a_fresh_store(mill, tmp_path):
    settings = {"topics.count": 2, "topics.iterations": 5}
    for number in range(200):
        mill.run(
            write_csv(tmp_path / f"in/{number}.csv", stories(2, start=2 * number)).parent,
            settings=settings,
        )
        let_time_pass(mill, DAY / 4)
    let_time_pass(mill, 31 * DAY)
    mill.run()
    fresh = Mill(tmp_path / "fresh")
    fresh.run(tmp_path / "in", settings=settings)
    for own in (mill, fresh):
        own.write_report()
    assert size(mill) <= 2 * size(fresh)


def test_a_reader_has_a_day_to_finish(mill, tmp_path):
    mill.run(write_csv(tmp_path / "a.csv", stories(20)))
    reader = open_store(mill.store.url)
    let_time_pass(mill, 9 * DAY)  # what counts is when the next snapshot came
    for count in (2, 3, 4):
        mill.run(settings={"topics.count": count})
    assert len(reader.table("annotated")) == 20 and reader.search("goal")
    let_time_pass(mill, DAY + 60)
    mill.run()
    assert snapshots(mill.store) == [3, 4]


def test_a_run_cleans_up_nothing_while_another_is_going_on(mill, tmp_path):
    mill.run(write_csv(tmp_path / "a.csv", stories(20)))
    mill.store.write("objects/stem/0123-0.parquet", b"the other run's")
    with lease(mill.store, "other"):
        mill.run()
    assert mill.store.size("objects/stem/0123-0.parquet")
    mill.run()
    assert mill.store.size("objects/stem/0123-0.parquet") is None
