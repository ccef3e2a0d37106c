import json

import pytest

from gistmill.errors import InputError, StoreError
from gistmill.runs.retrying import plan_retry
from gistmill.storage.garbage import collect_garbage
from gistmill.storage.leases import lease
from gistmill.storage.manifest import FORMAT
from tests.mill import Mill, stories, write_csv
from tests.pipeline.test_incremental import SMALL, tables


@pytest.fixture
def table(tmp_path):
    return write_csv(tmp_path / "a.csv", stories(24))


def fail(mill, task, *inputs):
    mill.failing = {task}
    with pytest.raises(OSError, match=task):
        mill.run(*inputs, settings=SMALL)
    mill.failing = set()


def test_a_retry_computes_only_the_failed_task_and_its_dependants(mill, table, tmp_path):
    fail(mill, "chains-001", table)
    mill.execute_plan(plan_retry(mill.store))
    assert mill.computed == ["chains-001", "phrases-001", "publish-001", "publish-topics"]
    clean = Mill(tmp_path / "clean")
    clean.run(table)
    assert tables(mill) == tables(clean)
    assert plan_retry(mill.store) is None


def test_readers_keep_the_last_snapshot_until_the_commit(mill, tmp_path):
    mill.run(write_csv(tmp_path / "a.csv", stories(10)))
    fail(mill, "publish-topics", write_csv(tmp_path / "a.csv", stories(15)))
    assert len(mill.rows("documents")) == 10
    mill.run()
    assert mill.computed == ["publish-topics"]
    assert sorted(int(row["id"]) for row in mill.rows("documents")) == list(range(15))


@pytest.mark.parametrize(
    ("task", "dependant", "spared"),
    [
        ("phrases-001", "publish-001", "publish-000"),
        ("lda", "publish-000", "stem-000"),
        ("ingest-000", "track", "lda"),
    ],
)
def test_a_named_task_is_redone_with_the_same_results(mill, table, task, dependant, spared):
    mill.run(table, settings=SMALL)
    before = tables(mill)
    mill.execute_plan(plan_retry(mill.store, task=task))
    assert {task, dependant} <= set(mill.computed) and spared not in mill.computed
    assert tables(mill) == before
    assert mill.run().snapshot == 2


def test_redoing_a_task_leaves_changed_files_to_the_next_run(mill, table):
    mill.run(table)
    collect_garbage(mill.store, keep=3)
    write_csv(table, stories(26))
    assert mill.execute_plan(plan_retry(mill.store, task="lda")).documents.count == 24
    assert "lda" in mill.computed
    assert mill.run().changes.added == 2


def test_an_inbox_may_be_emptied_between_runs(mill, tmp_path):
    table = write_csv(tmp_path / "inbox/a.csv", stories(4))
    first = mill.run(table.parent)
    table.unlink()
    assert mill.run() == first


def test_a_misspelt_task_is_refused(mill, table):
    mill.run(table)
    with pytest.raises(InputError, match="phrases-000"):
        plan_retry(mill.store, task="phrase-000")


def test_gc_frees_old_snapshots_and_costs_the_next_run_nothing(mill, table, tmp_path):
    mill.run(table, settings=SMALL)
    mill.run(settings={"topics.count": 2})
    before = tables(mill)
    planned = collect_garbage(mill.store, keep=1, dry_run=True)
    assert collect_garbage(mill.store, keep=1) == planned
    assert planned.objects > 10 and planned.snapshots == [2]
    assert tables(mill) == before
    write_csv(table, stories(23))
    mill.run(prune=True)
    assert not any(
        name.startswith(("lda", "preprocess", "phrases", "describe")) for name in mill.computed
    )


def test_gc_spares_a_run_that_waits_for_its_retry(mill, table):
    mill.run(table, settings=SMALL)
    write_csv(table, stories(48))
    fail(mill, "publish-001")
    collect_garbage(mill.store, keep=1)
    mill.execute_plan(plan_retry(mill.store))
    assert mill.computed == ["publish-001", "publish-topics"]


def test_gc_refuses_while_a_run_is_going_on(mill, table):
    mill.run(table)
    with lease(mill.store, "a-run"), pytest.raises(StoreError, match="a-run"):
        collect_garbage(mill.store, keep=1)


def test_a_store_of_a_newer_format_is_refused(mill, table):
    mill.run(table)
    mill.store.write("snapshots/000002.json", json.dumps({"format": FORMAT + 1}).encode())
    with pytest.raises(StoreError, match=rf"format version {FORMAT + 1}.*Upgrade"):
        mill.run(table)


def test_a_folder_with_other_objects_is_not_taken_for_a_store(mill, table):
    mill.store.write("objects/mine.txt", b"")
    with pytest.raises(StoreError, match="no store"):
        mill.run(table)
