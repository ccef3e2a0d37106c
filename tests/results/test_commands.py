import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from typer.testing import CliRunner

from gistmill import open_store
from gistmill.cli.app import app
from tests.mill import write_csv

GISTMILL = [sys.executable, "-m", "gistmill"]


def invoke(mill, *words):
    arguments = [*map(str, words), "--store", mill.store.url]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_export_prints_json_lines(plain):
    lines = invoke(plain, "export", "topics").splitlines()
    assert list(map(json.loads, lines)) == plain.rows("topics")


def test_a_closed_pipe_is_no_error(plain):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*GISTMILL, "export", "phrases", "--store", plain.store.url]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_search_in_a_fresh_process_is_light_and_finds_the_same(plain):
    query = "Dr. Zeppelin's olive-oil www.example.com нефти 机器学习"
    script = (
        "import sys; from gistmill.cli.app import app; app(standalone_mode=False); "
        "assert not {'prefect', 'dask', 'jax', 'pandas', 'sklearn'} & sys.modules.keys()"
    )
    command = [sys.executable, "-c", script, "search", query, "--json", "--store", plain.store.url]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    expected = [asdict(hit) for hit in open_store(plain.store.url).search(query)]
    assert json.loads(done.stdout) == json.loads(json.dumps(expected))
    assert done.stderr.startswith("Showing")


def test_no_reading_command_imports_prefect_dask_or_jax(labelled, tmp_path):
    gold = write_csv(tmp_path / "gold.csv", labelled.truth)
    commands = [
        ["export", "annotated"],
        ["show", "40"],
        ["similar", "40", "--space", "signature"],
        ["evaluate", str(gold)],
        ["report", "--output", str(tmp_path / "report.html")],
    ]
    script = (
        f"import sys; from gistmill.cli.app import app\n"
        f"for words in {commands}: app(words, standalone_mode=False)\n"
        "assert not {'prefect', 'dask', 'distributed', 'jax'} & sys.modules.keys()"
    )
    environment = os.environ | {"GISTMILL_STORE": labelled.store.url}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_a_query_can_come_from_a_file_in_any_encoding(plain, tmp_path):
    (tmp_path / "query.txt").write_text("Цены на нефть", "utf-16")
    hits = json.loads(invoke(plain, "search", "--file", tmp_path / "query.txt", "--json"))
    assert [hit["id"] for hit in hits] == ["ru2"]


@pytest.mark.parametrize("words", [["show", "odd"], ["search", "fly", "harbour"]])
def test_a_text_is_neither_markup_nor_control_codes(plain, words):
    printed = invoke(plain, *words)
    assert all(piece in printed for piece in ("[bold]Zeppelins[/]", ":smile:", "[/x]"))
    assert "\x1b" not in printed and "\x07" not in printed


def test_show_prints_what_its_json_holds(labelled):
    document = json.loads(invoke(labelled, "show", "40", "--json"))
    printed = invoke(labelled, "show", "40")
    (label,) = document["labels"]
    assert f"sport ({label['score']:.2f}, by {label['method']})" in printed
    assert f"{label['evidence'][0]['text']} {label['evidence'][0]['weight']:+.2f}" in printed
    assert all(phrase["phrase"] in printed for phrase in document["phrases"])


def test_evaluate_prints_the_scores_and_what_was_left_out(labelled, tmp_path):
    rows = [row | {"keywords": "olive oil"} for row in labelled.truth]
    gold = write_csv(tmp_path / "gold.csv", [*rows, rows[0] | {"id": "absent"}])
    printed = invoke(labelled, "evaluate", gold)
    scores = json.loads(invoke(labelled, "evaluate", gold, "--json"))
    assert "no such id: 1" in printed and "corrected documents: 40" in printed
    assert f"{scores['phrases']['f1']['10']:.2f}%" in printed


def test_report_prints_where_it_is(plain, tmp_path):
    assert invoke(plain, "report", "--output", tmp_path / "a.html").strip().endswith("a.html")
    path = Path(invoke(plain, "report").strip())
    assert path == plain.folder / "store" / "report.html"
    assert "<html" in path.read_text("utf-8")
