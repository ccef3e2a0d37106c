import shutil
from contextlib import ExitStack
from threading import Timer

import pytest

from gistmill import open_store
from gistmill.errors import InputError
from gistmill.runs.erasing import lingering_files
from gistmill.storage.leases import lease, live_holders
from gistmill.storage.snapshots import snapshots
from tests.mill import stories, story, write_csv
from tests.pipeline.test_incremental import SMALL
from tests.traces import files_with

SECRETS = ["quillfeather", "zorbulat", "wexlimor", "vandersnoot", "plimsollian", "brackwater"]


def secret(word, theme="sport"):
    return f"The {word} report. {story(theme, word)} The {word} report names {word}s twice."


@pytest.mark.parametrize("method", ["auto", "all"])
def test_nothing_that_has_left_remains(mill, tmp_path, method):
    inbox, examples = tmp_path / "in", tmp_path / "examples"
    rows = [row | {"email": ""} for row in stories(40)]
    rows[5] |= {"text": secret("zorbulat"), "id": "zorbulat-5"}
    rows[6]["email"], rows[7]["text"] = "plimsollian@mail.test", secret("brackwater")
    write_csv(inbox / "a.csv", rows)
    for number in range(3):
        (inbox / f"quillfeather{number}.txt").write_text(secret("quillfeather") + str(number))
    (inbox / "vandersnoot.pdf").write_bytes(b"%PDF-1.4 and nothing more")
    write_csv(examples / "e.csv", stories(20, start=600, labelled=True))
    write_csv(
        examples / "wexlimor.csv", [{"text": secret("wexlimor", "cooking"), "label": "cooking"}]
    )
    fixes = write_csv(tmp_path / "fixes.csv", [{"id": "zorbulat-5", "label": "sport"}])
    settings = SMALL | {"classify.method": method, "filter.labels": ["sport"]}
    mill.run(inbox, examples=examples, corrections=fixes, settings=settings | {"topics.count": 3})
    mill.run(settings={"topics.count": 2, "run.refit_share": 9})
    mill.write_report()
    open_store(mill.store.url).search("report goal", save="reports")
    assert {word for own in files_with(tmp_path / "store", SECRETS).values() for word in own} == {
        *SECRETS
    }

    for path in [*inbox.glob("quillfeather*"), inbox / "vandersnoot.pdf"]:
        path.unlink()
    write_csv(inbox / "a.csv", [row | {"email": ""} for row in stories(40) if row["id"] != "5"])
    assert len(lingering_files(mill.store)) == 3
    mill.failing = {"commit"}
    with pytest.raises(OSError, match="commit"):
        mill.run()
    mill.failing = set()
    mill.run(prune=True)
    (examples / "wexlimor.csv").unlink()
    mill.erase()
    mill.write_report()
    assert files_with(tmp_path / "store", SECRETS) == {} and not lingering_files(mill.store)
    results = open_store(mill.store.url)
    assert len(results.table("predictions")) == 39 and results.search("goal", within="reports")
    assert mill.run().snapshot == results.snapshot


def test_erase_reads_no_new_file_and_needs_no_input(mill, tmp_path):
    table = write_csv(tmp_path / "a.csv", stories(10))
    mill.run(table)
    table.unlink()
    mill.erase()
    assert len(mill.rows("documents")) == 10


def test_erase_waits_for_a_run_that_is_going_on(mill, tmp_path):
    mill.run(write_csv(tmp_path / "a.csv", stories(10)))
    with ExitStack() as running:
        running.enter_context(lease(mill.store, "a-run"))
        ending = Timer(1, running.close)
        mill.erase(announce_wait=lambda run: ending.start())
        assert live_holders(mill.store) == [] and snapshots(mill.store) == [2]


def test_models_that_learned_from_a_passing_document_are_fitted_again(mill, tmp_path):
    inbox = write_csv(tmp_path / "in/a.csv", stories(40)).parent
    examples = write_csv(tmp_path / "examples/e.csv", stories(20, start=600, labelled=True)).parent
    write_csv(examples / "more.csv", [{"text": story("sport", 1), "label": "wexlimor"}])
    mill.run(inbox, examples=examples)
    (inbox / "letter.txt").write_text(secret("zorbulat") * 9)
    mill.run(settings={"classify.method": "signature", "phrases.count": 10})
    (examples / "more.csv").write_text("")
    (inbox / "letter.txt").unlink()
    write_csv(inbox / "a.csv", [row | {"state": "seen"} for row in stories(40)])
    mill.erase(inbox / "letter.txt")
    assert files_with(tmp_path / "store", SECRETS) == {}


def test_a_deleted_input_can_be_named_even_if_it_was_the_only_one(mill, tmp_path):
    table = write_csv(tmp_path / "in/zorbulat.csv", [{"text": secret("zorbulat")}])
    mill.run(table.parent)
    with pytest.raises(InputError, match="still exists"):
        mill.erase(table.parent)
    with pytest.raises(InputError, match="No document is from"):
        mill.erase(tmp_path / "typo")
    shutil.rmtree(table.parent)
    mill.erase(table.parent)
    mill.write_report()
    assert mill.rows("documents") == [] and files_with(tmp_path / "store", SECRETS) == {}


def test_the_remembered_job_forgets_the_deleted_files_that_it_named(mill, tmp_path):
    letter = write_csv(tmp_path / "zorbulat.csv", [{"text": secret("zorbulat")}])
    examples = write_csv(tmp_path / "wexlimor.csv", stories(20, start=600, labelled=True))
    mill.run(write_csv(tmp_path / "a.csv", stories(10)), letter, examples=examples)
    letter.unlink()
    examples.unlink()
    mill.erase(letter, examples)
    assert files_with(tmp_path / "store", SECRETS) == {}
    assert mill.run().documents.count == 10
