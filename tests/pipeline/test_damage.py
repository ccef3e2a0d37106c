"""A store's files are lost, cut short or overwritten, and its disk is full or has no links."""

import errno
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from gistmill import open_store
from gistmill.errors import StoreError
from gistmill.runs.retrying import plan_retry
from gistmill.storage.garbage import collect_garbage
from gistmill.storage.objects import refs_in
from gistmill.storage.store import Store
from tests.mill import counts, stories, take_delivered, write_csv
from tests.pipeline.test_incremental import SMALL, tables


@pytest.fixture
def table(tmp_path):
    return write_csv(tmp_path / "in/a.csv", stories(24))


def zeroed(content):
    return bytes(len(content))


def cut_short(content):
    return content[:-9]


def scratched(content):
    return content[:40] + bytes(20) + content[60:]


def damage(mill, ref, harm):
    path = Path(mill.store.path(ref.path))
    path.write_bytes(harm(path.read_bytes()))


def test_any_one_damaged_object_is_mended_and_nothing_is_delivered_again(mill, table, tmp_path):
    examples = write_csv(tmp_path / "e.csv", stories(8, start=90, labelled=True))
    write_csv(table.with_name("b.csv"), [row | {"state": "new"} for row in stories(3)])
    mill.run(table.parent, examples=examples, output=tmp_path / "out")
    before, _ = tables(mill), take_delivered(tmp_path / "out")
    objects = len(set(refs_in(mill.snapshot.manifest)))
    for number in range(objects):
        ref = list(dict.fromkeys(refs_in(mill.snapshot.manifest)))[number]
        damage(mill, ref, [zeroed, cut_short, scratched][number % 3])
        assert counts(mill.run()) == (0, 0, 24, 0), ref
        assert tables(mill) == before, ref
    assert objects > 20 and not take_delivered(tmp_path / "out")
    table.with_name("b.csv").unlink()
    assert counts(mill.run(prune=True)) == (0, 3, 21, 0)


@pytest.mark.parametrize("harm", [zeroed, cut_short, scratched])
def test_a_reader_names_a_damaged_object_and_the_next_run_mends_it(mill, table, monkeypatch, harm):
    monkeypatch.setattr("gistmill.storage.objects._CHECKED_WHOLE", 100)  # as for large objects
    mill.run(table)
    before = mill.rows("phrases")
    damage(mill, mill.snapshot.manifest.tables["phrases"][0], harm)
    with pytest.raises(StoreError, match=r"^[^\n]*`gistmill run` mends it.$"):
        open_store(mill.store.url).table("phrases")
    mill.run()
    assert mill.rows("phrases") == before


def test_a_lost_ledger_is_made_again_although_the_inputs_are_gone(mill, table, tmp_path):
    first = mill.run(table, settings=SMALL)
    before = mill.rows("documents")
    table.unlink()
    mill.store.delete(
        ref.path for ref in refs_in([first.documents.files, first.documents.holdings])
    )
    mill.run(write_csv(tmp_path / "b.csv", stories(1, start=99)))
    assert mill.rows("documents")[:-1] == before
    write_csv(table, stories(23))
    assert counts(mill.run(table, prune=True)) == (0, 0, 24, 1)


def test_texts_that_exist_nowhere_any_more_are_dropped_only_on_request(mill, table, tmp_path):
    partition = mill.run(table, settings=SMALL).documents.partitions[0]
    table.unlink()
    mill.store.delete([partition.documents.path])
    with pytest.raises(StoreError, match=f"no file holds {partition.rows} of.*--prune"):
        mill.run(write_csv(tmp_path / "b.csv", stories(1, start=99)))
    assert mill.run(tmp_path / "b.csv", prune=True).changes.removed == partition.rows


def test_after_a_damaged_manifest_is_deleted_new_documents_are_delivered(mill, table, tmp_path):
    out = tmp_path / "out"
    mill.run(table.parent, output=out, settings={"run.keep_hours": 0})
    write_csv(table.with_name("b.csv"), stories(1, start=30))
    mill.run()
    take_delivered(out)
    mill.store.write("snapshots/000002.json", b"{")
    with pytest.raises(StoreError, match="Delete it to go back"):
        mill.run()
    mill.store.delete(["snapshots/000002.json"])
    write_csv(table.with_name("c.csv"), stories(3, start=40))
    assert mill.run().documents.count == 28
    assert {"40", "41", "42"} <= {row["id"] for row in take_delivered(out)}


def test_a_retry_after_a_failed_delivery_tells_what_the_run_added(mill, table, tmp_path):
    mill.failing = {"deliver"}
    with pytest.raises(OSError, match="deliver"):
        mill.run(table, output=tmp_path / "out")
    with pytest.raises(OSError, match="deliver"):
        mill.execute_plan(plan_retry(mill.store))
    mill.failing = set()
    mill.execute_plan(plan_retry(mill.store))
    assert (mill.summary.changes.added, len(take_delivered(tmp_path / "out"))) == (24, 24)


def test_gc_frees_space_on_a_full_disk(mill, table, monkeypatch):
    mill.run(table)
    mill.run(settings={"topics.count": 2})

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Store, "_draft", full)
    before = mill.store.files("objects")
    assert collect_garbage(mill.store, keep=1).size > 0
    assert mill.store.files("objects").keys() < before.keys()


def test_a_store_needs_no_hard_links(mill, table, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    assert mill.run(table).snapshot == 1
    assert not mill.store.create("snapshots/000001.json", b"another run's")
    assert len(mill.rows("documents")) == 24


@pytest.mark.parametrize("part", ["texts", "manifest"])
def test_damage_to_an_undelivered_snapshot_holds_up_no_delivery(mill, table, tmp_path, part):
    mill.failing = {"deliver"}
    for start in (30, 40):
        write_csv(table.with_name(f"{start}.csv"), stories(2, start=start))
        with pytest.raises(OSError, match="deliver"):
            mill.run(table.parent, output=tmp_path / "out")
    mill.failing = set()
    if part == "texts":
        damage(mill, mill.snapshot.manifest.tables["documents"][0], zeroed)
    else:
        mill.store.write("snapshots/000001.json", b"\xff")
    mill.run()
    ids = sorted(int(row["id"]) for row in take_delivered(tmp_path / "out"))
    assert ids == [*range(24), 30, 31, 40, 41]


def test_gc_gives_up_a_failed_runs_work_if_the_disk_is_full(mill, table, monkeypatch):
    mill.failing = {"commit"}
    with pytest.raises(OSError, match="commit"):
        mill.run(table)
    assert collect_garbage(mill.store, keep=1).objects == 0
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=4096))
    collect_garbage(mill.store, keep=1)
    assert mill.store.files("objects") == {}
    mill.failing = set()
    assert mill.execute_plan(plan_retry(mill.store)).documents.count == 24


def test_a_saved_search_never_finds_what_came_after_its_snapshot_was_deleted(mill, table):
    mill.run(table.parent)
    added = write_csv(table.with_name("b.csv"), stories(3, ["astronomy"], start=30))
    mill.run()
    open_store(mill.store.url).search("comet galaxy telescope", save="space")
    mill.store.delete(["snapshots/000002.json"])
    write_csv(added, stories(3, ["cooking"], start=40))
    mill.run()
    assert not open_store(mill.store.url).search("oil pan sauce", within="space")
