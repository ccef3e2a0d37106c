"""The manual's examples work as written."""

import doctest
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer

import gistmill
from gistmill.cli.app import app
from gistmill.configuration import described_settings, dotted
from tests.mill import stories, story, write_csv

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [(language, code) for language, code in found if language in languages]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The reader's folder, after following the tutorial."""
    folder = tmp_path_factory.mktemp("reader")
    write_csv(folder / "inbox/news.csv", stories(60, ["sport", "cooking", "astronomy"]))
    (folder / "inbox/notes.txt").write_text(story("astronomy", 99))
    for row in stories(24, start=600, labelled=True):
        (folder / "examples" / row["label"]).mkdir(parents=True, exist_ok=True)
        (folder / "examples" / row["label"] / f"{row['id']}.txt").write_text(row["text"])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "PREFECT_HOME": str(folder / "prefect")}
    for language, code in blocks(ROOT / "docs/tutorial.md", "sh", "toml"):
        if language == "toml":
            (folder / "gistmill.toml").write_text(code)
        else:
            subprocess.run(["sh", "-ec", code], cwd=folder, env=environment, check=True)
    return folder


def test_the_tutorial_ends_with_labels_matches_and_its_own_topic_name(folder):
    store = gistmill.open_store(folder / "gistmill-store")
    assert len(store.table("predictions")) == 61
    assert {"0", "3"} <= set(store.table("matches")["id"].to_pylist())
    assert "Our first topic" in store.table("topics")["name"].to_pylist()
    assert (folder / "labelled.xlsx").stat().st_size


@pytest.mark.parametrize("name", ["api.md", "results.md", "search.md"])
def test_python_examples_run(name, folder, monkeypatch):
    monkeypatch.chdir(folder)
    names = {}
    examples = blocks(ROOT / "docs" / name, "python")
    for _, code in examples:
        exec(compile(code, name, "exec"), names)
    assert examples


@pytest.mark.parametrize("name", [name for name in gistmill.__all__ if name[0].isupper()])
def test_each_estimator_has_an_example_that_gives_what_it_shows(name):
    estimator = {name: getattr(gistmill, name)}
    example = doctest.DocTestParser().get_doctest(estimator[name].__doc__, estimator, name, name, 0)
    assert any(own.want for own in example.examples)
    assert doctest.DocTestRunner().run(example).failed == 0


@each_page
def test_commands_parse_and_settings_exist(page):
    commands = typer.main.get_command(app).commands
    for _, code in blocks(page, "sh", "text", "console"):
        for line in re.findall(r"^(?:\$ )?gistmill (.*)", code.replace("\\\n", ""), re.MULTILINE):
            name, *arguments = shlex.split(re.split(r" [|>&] ", line)[0], comments=True)
            commands[name].make_context(name, arguments)
    for _, code in blocks(page, "toml"):
        dotted(tomllib.loads(code))
    keys = [key for key, _ in described_settings()]
    sections = "|".join({key.partition(".")[0] for key in keys})
    for key in re.findall(rf"`(?:--set )?((?:{sections})\.[a-z_.]+)[`=]", page.read_text("utf-8")):
        assert key.endswith(".py") or any(f"{own}.".startswith(f"{key}.") for own in keys), key


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
