"""Files are renamed, moved and linked, and their documents stay the same documents."""

import shutil

import pytest

from gistmill import open_store
from gistmill.errors import InputError
from gistmill.runs.jobs import Request, plan_request
from gistmill.storage.locations import shown
from gistmill.storage.store import Store
from tests.flows.s3 import move
from tests.mill import Mill, counts, stories, story, take_delivered, write_csv


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def inbox(tmp_path):
    return fill(tmp_path / "in")


def fill(folder):
    write_csv(folder / "table.csv", stories(4))
    (folder / "sub").mkdir()
    for number in range(4):
        (folder / f"sub/{number}.txt").write_text(story("astronomy", number))
    return folder


def places(mill):
    return {row["id"]: shown(row["source"]) for row in mill.rows("documents")}


def delete_one_and_edit_another(folder):
    (folder / "sub/0.txt").unlink()
    (folder / "sub/1.txt").write_text("The comet tail was bright.")


def renamed(inbox, mill):
    return inbox.rename(inbox.with_name("in2"))


def renamed_and_made_anew(inbox, mill):
    folder = renamed(inbox, mill)
    inbox.mkdir()
    return folder


def copied_then_deleted(inbox, mill):
    mill.run(copy := shutil.copytree(inbox, inbox.with_name("in2")))
    shutil.rmtree(inbox)
    return copy


def linked(inbox, mill):
    inbox.with_name("latest").symlink_to(inbox)
    return inbox.with_name("latest")


@pytest.mark.parametrize("runs_between", [True, False])
@pytest.mark.parametrize("moved", [renamed, renamed_and_made_anew, copied_then_deleted, linked])
def test_a_moved_folder_keeps_its_documents(mill, inbox, out, moved, runs_between):
    mill.run(inbox, output=out)
    take_delivered(out)
    folder = moved(inbox, mill)
    if runs_between:
        mill.run(folder)
        assert not take_delivered(out) and not any("phrases" in own for own in mill.computed)
    delete_one_and_edit_another(folder)
    assert counts(mill.run(folder, prune=True)) == (0, 1, 6, 1)
    assert [
        row["gistmill_id"] if "gistmill_id" in row else row["id"] for row in take_delivered(out)
    ] == ["sub/1.txt"]
    assert all(path.startswith(f"{folder}/") for path in places(mill).values())


@pytest.mark.parametrize("beneath", ["", "docs"])
def test_a_link_that_is_pointed_at_a_new_folder_is_one_input(mill, tmp_path, beneath):
    link = tmp_path / "latest"
    link.symlink_to(fill(tmp_path / "v1" / beneath).parent if beneath else fill(tmp_path / "v1"))
    mill.run(link / beneath)
    delete_one_and_edit_another(fill(tmp_path / "v2" / beneath))
    link.unlink()
    link.symlink_to(tmp_path / "v2")
    assert counts(mill.run(prune=True)) == (0, 1, 6, 1)


@pytest.mark.parametrize("prune", [False, True])
def test_a_renamed_file_delivers_nothing_and_stays_in_saved_searches(mill, inbox, out, prune):
    shutil.make_archive(inbox / "old", "zip", fill(inbox.with_name("zipped")) / "sub")
    (inbox / "scan.pdf").write_bytes(b"%PDF-1.4 and nothing more")
    mill.run(inbox, output=out)
    found = open_store(mill.store.url).search("galaxy comet", save="space").total
    take_delivered(out)
    names = {"sub/2.txt": "two.txt", "table.csv": "sub/t.csv"}
    for old, new in (names | {"old.zip": "new.zip", "scan.pdf": "s.pdf"}).items():
        (inbox / old).rename(inbox / new)
    assert counts(mill.run(prune=prune)) == (0, 0, 13, 0) and not take_delivered(out)
    assert {"two.txt", "new.zip/1.txt", "s.pdf"} <= places(mill).keys()
    assert places(mill)["0"] == str(inbox / "sub/t.csv")
    results = open_store(mill.store.url)
    assert results.search("galaxy comet", within="space").total == found
    assert results.show("two.txt").phrases


def test_a_table_that_is_renamed_and_edited_at_once_is_updated(mill, tmp_path):
    rows = stories(10)
    mill.run(write_csv(tmp_path / "in/monday.csv", rows).parent)
    (tmp_path / "in/monday.csv").unlink()
    rows[3]["text"] = "The comet tail was bright."
    write_csv(tmp_path / "in/tuesday.csv", rows[1:])
    assert counts(mill.run()) == (0, 1, 9, 0)
    assert counts(mill.run(prune=True)) == (0, 0, 9, 1)


def test_daily_folders_that_share_only_a_readme_are_no_move(mill, tmp_path):
    for day, theme in enumerate(["sport", "cooking"]):
        folder = write_csv(tmp_path / f"day{day}/data.csv", stories(5, [theme])).parent
        (folder / "README.txt").write_text("These are the day's stories.")
        manifest = mill.run(folder)
        shutil.rmtree(folder)
    assert counts(manifest) == (5, 0, 6, 0)


def test_a_folder_is_followed_to_another_prefix_on_s3(mill, moto, tmp_path):
    moto.put(str(fill(tmp_path / "in")), "desk/in", recursive=True)
    mill.run("s3://desk/in")
    move(moto, "desk/in", "desk/in2")
    moto.rm("desk/in2/sub/0.txt")
    moto.pipe("desk/in2/sub/1.txt", b"The comet tail was bright.")
    assert counts(mill.run("s3://desk/in2", prune=True)) == (0, 1, 6, 1)


@pytest.mark.parametrize("prune", [False, True])
def test_files_that_vanish_after_planning_are_left_to_the_next_run(mill, inbox, out, prune):
    mill.run(inbox, output=out)
    take_delivered(out)
    (inbox / "sub/0.txt").rename(inbox / "moving.txt")
    for name in ("kept", "deleted"):
        (inbox / f"{name}.txt").write_text(story("cooking", name))
    plan = plan_request(mill.store, Request(prune=prune))
    (inbox / "deleted.txt").unlink()
    (inbox / "moving.txt").rename(inbox / "moved.txt")
    assert counts(mill.execute_plan(plan)) == (1, 0, 8, 0)
    assert counts(mill.run(prune=prune)) == (0, 0, 9, 0)
    assert [row["id"] for row in take_delivered(out)] == ["kept.txt"]
    assert "moved.txt" in places(mill)


def test_a_first_run_whose_only_file_vanishes_is_followed_by_a_good_one(mill, tmp_path):
    table = write_csv(tmp_path / "in/a.csv", stories(6))
    plan = plan_request(mill.store, Request([str(table.parent)]))
    table.rename(table.with_name("b.csv"))
    assert mill.execute_plan(plan).documents.count == 0
    assert counts(mill.run()) == (6, 0, 0, 0) and mill.rows("phrases")


def test_prune_refuses_while_a_linked_folder_is_away(mill, inbox, tmp_path):
    (inbox / "share").symlink_to(write_csv(tmp_path / "drive/b.csv", stories(8, start=50)).parent)
    mill.run(inbox)
    (tmp_path / "drive").rename(tmp_path / "unmounted")
    with pytest.raises(InputError, match="share leads nowhere"):
        mill.run(prune=True)
    assert mill.run().documents.count == 16
    (inbox / "share").unlink()
    assert mill.run(prune=True).changes.removed == 8


def test_the_output_is_no_input_whichever_link_leads_to_it(mill, inbox, tmp_path):
    (tmp_path / "latest").symlink_to(inbox)
    mill.run(tmp_path / "latest", output=inbox / "out")
    assert Store(inbox).files("out") and mill.run().snapshot == 1


@pytest.mark.parametrize("source", [None, "tickets"])
def test_a_large_table_with_a_few_rows_of_another_is_not_its_successor(tmp_path, source):
    for draw in range(3):
        mill, rows = Mill(tmp_path / f"store{draw}"), stories(100, start=5000 * draw)
        old = write_csv(tmp_path / f"in{draw}/a.csv", rows)
        mill.run(old.parent, settings={"topics.count": 2, "topics.iterations": 2})
        old.unlink()
        others = stories(1500, ["astronomy"], start=5000 * draw + 30)
        write_csv(old.with_name("b.csv"), rows[:30] + others)
        assert counts(mill.run(source=source)) == (1500, 0, 100, 0)


def test_with_prune_half_of_a_folder_shows_that_it_has_moved(mill, inbox):
    for name in ("table.csv", "sub/3.txt"):
        (inbox / name).unlink()
    mill.run(inbox)
    delete_one_and_edit_another(folder := renamed(inbox, mill))
    assert counts(mill.run(folder, prune=True)) == (0, 1, 1, 1)


def test_a_link_to_a_file_of_another_input_takes_nothing_from_that_input(mill, inbox, tmp_path):
    mill.run(inbox)
    (inbox / "sub/3.txt").unlink()
    other = write_csv(tmp_path / "other/b.csv", stories(2, start=50)).parent
    (other / "sub").mkdir()
    (other / "sub/0.txt").symlink_to(inbox / "sub/0.txt")
    assert counts(mill.run(other, prune=True)) == (2, 0, 8, 0)
    (other / "sub/0.txt").unlink()
    assert counts(mill.run(prune=True)) == (0, 0, 10, 0)


def test_a_file_may_take_the_name_of_one_that_went_earlier(mill, inbox):
    mill.run(inbox)
    (inbox / "sub/0.txt").rename(inbox.with_name("archived.txt"))
    (inbox / "new.txt").write_text(story("sport", 70))
    mill.run()
    (inbox / "sub/1.txt").rename(inbox / "sub/0.txt")
    assert counts(mill.run()) == (0, 0, 8, 1)
