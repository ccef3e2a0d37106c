import json
from pathlib import Path

import pytest

from gistmill.errors import InputError, StoreError
from gistmill.storage.garbage import collect_garbage
from gistmill.storage.leases import lease
from gistmill.storage.objects import refs_in
from gistmill.tasks.retrying import plan_retry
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


@pytest.mark.parametrize("task", ["phrases-001", "lda", "ingest-000"])
def test_a_named_task_is_redone_with_the_same_results(mill, table, task):
    mill.run(table, settings=SMALL)
    before = tables(mill)
    mill.execute_plan(plan_retry(mill.store, task=task))
    assert mill.computed[0] == task
    if task == "phrases-001":
        assert mill.computed == [task, "publish-001"]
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


def test_any_one_truncated_object_is_mended(mill, table, tmp_path):
    mill.run(table, examples=write_csv(tmp_path / "e.csv", stories(8, start=90, labelled=True)))
    before = tables(mill)
    steps = {ref.path.split("/")[1] for ref in refs_in(mill.snapshot.manifest, intermediates=True)}
    for step in sorted(steps):
        refs = refs_in(mill.snapshot.manifest, intermediates=True)
        ref = next((own for own in refs if f"/{step}/" in own.path), None)
        if ref:
            path = Path(mill.store.path(ref.path))
            path.write_bytes(path.read_bytes()[:-9])
            mill.run()
            assert tables(mill) == before, step


def test_a_lost_partition_is_rebuilt_after_its_input_is_gone(mill, table, tmp_path):
    first = mill.run(table)
    before = mill.rows("documents")
    table.unlink()
    mill.store.delete([first.documents.partitions[0].documents.path])
    mill.run(write_csv(tmp_path / "b.csv", stories(1, start=99)))
    assert mill.rows("documents")[:-1] == before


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
    mill.store.write("snapshots/000002.json", json.dumps({"format": 2}).encode())
    with pytest.raises(StoreError, match=r"format version 2.*Upgrade"):
        mill.run(table)


def test_a_folder_with_other_objects_is_not_taken_for_a_store(mill, table):
    mill.store.write("objects/mine.txt", b"")
    with pytest.raises(StoreError, match="no store"):
        mill.run(table)
