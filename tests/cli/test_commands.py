import os
import subprocess
import sys

import pytest

from tests.mill import stories, write_csv

HEAVY = ("prefect", "dask", "distributed", "jax")
SCRIPT = f"""
import atexit, sys
from gistmill.cli.app import main
sys.modules.update(dict.fromkeys({HEAVY!r}))  # importing one of these now fails
main()
"""


def gistmill(folder, *arguments):
    """Run the command in a process that can import neither Prefect, Dask nor JAX."""
    command = [sys.executable, "-c", SCRIPT, *arguments]
    environment = os.environ | {"PREFECT_HOME": str(folder / "prefect")}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["run", "nowhere"], "Give the path"),
        (["run", "empty"], "a folder with documents"),
        (["run", "news.csv"], "--text-column Answer"),
        (["run", "good.csv", "--set", "topics.cuont=3"], "topics.count"),
        (["run", "good.csv", "--workers", "0"], "run.workers"),
        (["run", "good.csv", "--output", "out.csv"], "gistmill export"),
        (["run", "good.csv", "--corrections", "good.csv"], '"label"'),
        (["run"], "gistmill run INPUT"),
        (["status"], "gistmill run INPUT"),
    ],
)
def test_a_mistake_gives_one_line_and_no_store(tmp_path, arguments, remedy):
    (tmp_path / "empty").mkdir()
    write_csv(
        tmp_path / "news.csv", [{"Question": "Is oil cheap?", "Answer": "Its price fell again."}]
    )
    write_csv(tmp_path / "good.csv", stories(2))
    result = gistmill(tmp_path, *arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert remedy in result.stderr
    assert not (tmp_path / "gistmill-store").exists()


def test_status_and_gc_describe_the_store(mill, tmp_path):
    mill.run(write_csv(tmp_path / "[red]a.csv", stories(10)), settings={"phrases.count": 3})
    status = gistmill(tmp_path, "status", "--store", "store").stdout
    for fact in ("[red]a.csv", "phrases.count=3", "10 done", "English 10", "completed"):
        assert fact in status
    assert "Kept snapshots: 1." in gistmill(tmp_path, "gc", "--store", "store").stdout


def test_a_search_loads_its_kernels_without_numbas_compiler(mill, tmp_path):
    mill.run(write_csv(tmp_path / "a.csv", stories(10)))
    script = f"import atexit, sys\natexit.register(lambda: print(*sys.modules))\n{SCRIPT}"
    command = [sys.executable, "-c", script, "search", "olive oil", "--store", "store"]
    for _ in range(2):  # the first may have kernels to compile
        words = subprocess.check_output(command, cwd=tmp_path, text=True).split()
    assert {"olive", "numba"} <= set(words)
    assert "numba.np.linalg" not in words


def test_letters_that_the_locale_lacks_are_escaped(mill, tmp_path, monkeypatch):
    mill.run(write_csv(tmp_path / "café.csv", stories(4)))
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "caf\\xe9.csv" in gistmill(tmp_path, "status", "--store", "store").stdout


def test_the_printed_settings_are_a_configuration_file(tmp_path):
    printed = gistmill(tmp_path, "settings", "--set", "topics.count=7").stdout
    assert "topics.count = 7" in printed
    (tmp_path / "gistmill.toml").write_text(printed)
    assert gistmill(tmp_path, "settings").stdout == printed


def test_help_and_the_package_import_nothing_heavy():
    script = "import sys, gistmill.cli.app; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "typer" in modules.split()
    assert not {*HEAVY, "numpy", "pydantic", "pyarrow"} & set(modules.split())
