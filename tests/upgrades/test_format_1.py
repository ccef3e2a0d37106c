"""What gistmill 0.1.0 wrote still opens. `scripts/write_fixture.py` tells the store's story."""

import json
import zipfile
from io import BytesIO
from pathlib import Path

import pytest

import gistmill
from gistmill.results.formats import write_jsonl
from gistmill.results.snapshot import NAMES
from gistmill.runs.retrying import plan_retry
from gistmill.storage.manifest import FORMAT
from gistmill.storage.store import Store
from gistmill.web.page import render_report
from tests.flows.s3 import move
from tests.mill import Mill, counts, stories
from tests.traces import files_with

THEMES = ("sport", "cooking", "astronomy")


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1")
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture
def old(unpacked, moto, tmp_path):
    """The store in a folder, with its inputs and its output where it remembers them."""
    mill = Mill(tmp_path / "store")
    moto.mkdir("outbox")
    for path in (own for own in (unpacked / "bucket").rglob("*") if own.is_file()):
        folder, _, name = str(path.relative_to(unpacked / "bucket")).partition("/")
        if folder == "store":
            mill.store.write(name, path.read_bytes())
        else:
            moto.pipe(f"desk/{folder}/{name}".rstrip("/"), path.read_bytes())
    return mill


def exported(unpacked, name):
    return list(
        map(json.loads, (unpacked / f"tables/{name}.jsonl").read_text("utf-8").splitlines())
    )


def rows(mill, name):
    file = BytesIO()
    write_jsonl(gistmill.open_store(mill.store.url).table(name).to_reader(), file)
    return list(map(json.loads, file.getvalue().splitlines()))


def delivered(moto):
    files = moto.cat(names) if (names := moto.find("outbox")) else {}
    lines = {name.split("/")[-1][:6]: own.splitlines() for name, own in files.items()}
    return {name: [json.loads(line) for line in own] for name, own in lines.items()}


def keys(rows):
    return sorted(row.get("gistmill_id", row["id"]) for row in rows)


def require_migrated(old, unpacked, moto):
    manifest = old.snapshot.manifest
    assert (manifest.format, counts(manifest)) == (FORMAT, (1, 0, 69, 0))
    assert {name: keys(own) for name, own in delivered(moto).items()} == {
        "000002": ["1", "102", "103", "60", "notes/comet.txt"],
        "000003": ["late.txt"],
    }
    for name in ("documents", "document_topics"):
        before, now = exported(unpacked, name), rows(old, name)
        kept = [{key: row[key] for key in before[0]} for row in now if row["id"] != "late.txt"]
        assert kept == before
    assert keys(rows(old, "annotated")[:-1]) == keys(exported(unpacked, "annotated"))
    topics = [
        [(row["topic"], row["words"]) for row in own]
        for own in (rows(old, "topics"), exported(unpacked, "topics"))
    ]
    assert topics[0] == topics[1]
    given = [row["id"] for row in rows(old, "predictions") if row["method"] == "given"]
    assert given == ["4"] and rows(old, "matches")
    assert gistmill.open_store(old.store.url).search("comet", within="comets").total == 18
    assert old.run().snapshot == 3 and plan_retry(old.store) is None


def test_it_is_read_whole_without_being_changed(old, unpacked):
    before = old.store.files("")
    for name in NAMES:
        assert rows(old, name) == exported(unpacked, name), name
    results = gistmill.open_store(old.store.url)
    assert results.search("comet", within="comets").total == 18
    assert results.show("3").labels[0].evidence and results.similar("3")
    assert "69 documents" in render_report(old.snapshot)
    assert old.store.files("") == before


@pytest.mark.parametrize("command", ["run", "retry"])
def test_the_next_run_migrates_it(old, unpacked, moto, command):
    old.run() if command == "run" else old.execute_plan(plan_retry(old.store))
    require_migrated(old, unpacked, moto)


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    "point", ["searches/", "/migrate/", "/publish/", "snapshots/", "deliveries/"]
)
def test_a_kill_during_the_migration_loses_nothing(old, unpacked, moto, monkeypatch, point):
    draft, dead = Store._draft, []

    def write_until_killed(store, name, content):
        if dead or point in name:
            dead.append(name)
            raise Killed
        return draft(store, name, content)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Store, "_draft", write_until_killed)
        old.run()
    if point != "deliveries/":
        assert rows(old, "annotated") == exported(unpacked, "annotated")
    old.run()
    require_migrated(old, unpacked, moto)


def test_its_inputs_may_move_with_the_upgrade(old, moto):
    move(moto, "desk/inbox", "desk/moved")
    assert counts(old.run("s3://desk/moved")) == (1, 0, 69, 0)
    assert counts(old.run(prune=True)) == (0, 0, 68, 2)  # what the rolling feed once held
    assert gistmill.open_store(old.store.url).search("comet", within="comets").total


def test_erase_leaves_nothing_of_the_old_format(old, moto, tmp_path):
    moto.rm("desk/inbox/notes/comet.txt")
    old.run(prune=True)
    old.erase()
    old.write_report()
    assert files_with(tmp_path / "store", ["comet.txt", "It is 200.", "It is 201."]) == {}


def test_saved_estimators_open_and_predict_as_they_did(unpacked):
    texts = [row["text"] for row in stories(30, THEMES)]
    paths = sorted(unpacked.glob("estimators/*/*.parquet"))
    loaded = {path.stem: getattr(gistmill, path.parent.name).load(path) for path in paths}
    for method, labels in json.loads((unpacked / "estimators/predicted.json").read_text()).items():
        assert loaded[method].predict(texts).tolist() == labels
    assert loaded["filter"].predict(texts[:3]).tolist() == [True, False, False]
    assert loaded["phrases"].transform(texts)[0][0].text in texts[0]
    assert loaded["selector"].transform(texts).nnz and loaded["signatures"].transform(texts).any()
    assert loaded["topics"].transform([[9, 0, 0]]).sum() == pytest.approx(1)
