"""Whatever can change a step's output changes its key, and an upgrade leaves nothing stale."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import pytest

from gistmill import fingerprint, open_store
from gistmill.records import Record, from_parquet, to_parquet
from gistmill.runs.step import Call
from gistmill.tasks.analysis import index
from tests.mill import counts, stories, take_delivered, write_csv

ROOT = Path(__file__).parents[2]
NO_EFFECT_ON_RESULTS = {
    *("chartkick", "dawg2", "distributed", "fsspec", "jinja2", "joblib", "locket", "prefect"),
    *("psutil", "pydantic", "rich", "s3fs", "threadpoolctl", "typer", "uvicorn", "xlsxwriter"),
    *("dask", "inflate64", "xxhash"),
}


@pytest.fixture
def package(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(fingerprint.PACKAGE, tmp_path / "site/gistmill", ignore=ignored)


@pytest.fixture
def key(monkeypatch):
    def key():
        fingerprint.code_version.cache_clear()
        fingerprint.reading_version.cache_clear()
        return Call(index, ()).key

    yield key
    monkeypatch.undo()
    key()


def test_every_file_that_a_step_can_use_is_in_its_key(package, key, monkeypatch):
    original = key()
    monkeypatch.setattr(fingerprint, "PACKAGE", package)
    keys = {key()}
    assert keys == {original}  # so the same code gives the same keys wherever it is installed
    files = [own for own in package.rglob("*") if own.is_file() and "cli" not in own.parts]
    for path in files:
        path.write_bytes(b"changed")
        keys.add(key())
    assert len(keys) == len(files) + 1


def test_every_dependency_is_in_the_keys_or_known_to_change_no_result(key, monkeypatch):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = {re.match(r"[\w-]+", own)[0] for own in declared}
    assert names - NO_EFFECT_ON_RESULTS <= set(fingerprint.LIBRARIES)
    before, version = key(), metadata.version
    monkeypatch.setattr(
        metadata, "version", lambda own: "99" if own == "pystemmer" else version(own)
    )
    assert key() != before


def test_the_readers_use_no_code_outside_their_version():
    script = """if True:
        import sys
        from gistmill.readers import registry
        for own in [*registry.DOCUMENT_FORMATS, *registry.TABLE_FORMATS]:
            __import__(f"gistmill.readers.{own.module}")
        print(*sys.modules)
    """
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    used = {name.split(".")[1] for name in modules if name.startswith("gistmill.")}
    folders = {name for name in used if (fingerprint.PACKAGE / name).is_dir()}
    assert "readers" in folders and folders <= set(fingerprint.READING_CODE)


def test_after_an_upgrade_words_are_read_by_the_new_code(mill, package, tmp_path):
    out = tmp_path / "out"
    mill.run(write_csv(tmp_path / "a.csv", stories(30)), output=out)
    assert open_store(mill.store.url).search("penalty") and take_delivered(out)
    with (package / "text/languages/stop_words/en.txt").open("a") as words:
        words.write("\npenalty\n")
    script = f"from tests.mill import Mill; Mill({mill.store.url!r}).run()"
    environment = os.environ | {"PYTHONPATH": f"{package.parent}:{ROOT}"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    assert not open_store(mill.store.url).search("penalty")
    assert "penalty" not in json.dumps([mill.rows("phrases"), mill.rows("topics")])
    assert "upgraded" in mill.snapshot.manifest.refit and not take_delivered(out)


def test_an_upgrade_that_reads_words_as_before_keeps_the_topics(mill, tmp_path, key, monkeypatch):
    mill.run(write_csv(tmp_path / "in/a.csv", stories(60)).parent)
    write_csv(tmp_path / "in/b.csv", stories(5, ["astronomy"], start=60))
    mill.run(refit=True)
    write_csv(tmp_path / "in/b.csv", stories(5, start=60))  # so some of the topics' words leave
    before = mill.run().models.generation
    monkeypatch.setattr(metadata, "version", lambda library: "99")
    key()
    after = mill.run()
    assert {"ingest-000", "preprocess-000", "stem-000", "index-000"} <= set(mill.computed)
    assert after.models.generation.model == before.model and counts(after) == (0, 0, 65, 0)


def test_settings_keep_the_names_under_which_estimators_have_saved_them():
    kinds = "Text Topic Phrase Classify Filter Feature Embedding Selection Signature Lstm"
    assert {f"{kind}Settings" for kind in kinds.split()} <= Record.classes.keys()


def test_a_record_opens_after_its_class_is_renamed(monkeypatch):
    monkeypatch.setattr(Record, "classes", {})

    @dataclass(frozen=True)
    class Before(Record, name="Sums"):
        total: int

    stored = to_parquet(Before(3))
    Record.classes.clear()

    @dataclass(frozen=True)
    class After(Record, name="Sums"):
        total: int

    assert from_parquet(stored, After) == After(3)
    with pytest.raises(TypeError, match="name"):
        type("Nameless", (Record,), {})
