"""Installs that are not like the developer's: no writable home, or another Python."""

import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from gistmill.flows.servers.home import ensure_prefect_home
from gistmill.private_folder import private_folder
from tests.flows.job import DOCUMENTS, OPTIONS, ids
from tests.flows.rig import Rig
from tests.mill import stories, write_csv

ROOT = Path(__file__).parents[1]


def test_a_run_needs_no_writable_home(tmp_path):
    table = write_csv(tmp_path / "stories.csv", stories(DOCUMENTS))
    homeless = {"HOME": os.devnull, "PREFECT_HOME": None, "TMPDIR": tmp_path}
    with closing(Rig(tmp_path, tmp_path, **homeless)) as rig:
        output = rig.gistmill("run", table, *OPTIONS, "--store=store").finish()
    assert "Warning" not in output
    assert ids(tmp_path / "store") == list(range(DOCUMENTS))
    assert list(tmp_path.glob(f"gistmill-{os.geteuid()}/prefect/**/*.db"))


def test_a_prefect_home_that_can_be_made_is_kept_and_not_made(tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "new/prefect"))
    ensure_prefect_home()
    assert os.environ["PREFECT_HOME"] == str(tmp_path / "new/prefect")
    assert list(tmp_path.iterdir()) == []


def test_a_user_id_with_no_account_is_given_a_home(tmp_path):
    program = """
import pathlib, pwd
pwd.getpwuid = {}.__getitem__
from gistmill.flows.servers.home import ensure_prefect_home
ensure_prefect_home()
print(pathlib.Path.home())
"""
    environment = {name: own for name, own in os.environ.items() if name != "HOME"}
    environment["TMPDIR"] = tmp_path
    home = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert home == f"{tmp_path}/gistmill-{os.geteuid()}\n"


def test_a_link_in_the_place_of_the_private_folder_is_not_followed(tmp_path, monkeypatch):
    (tmp_path / "elsewhere").mkdir(mode=0o700)
    (tmp_path / f"gistmill-{os.geteuid()}").symlink_to(tmp_path / "elsewhere")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    folder = private_folder.__wrapped__()
    assert folder.resolve() != tmp_path / "elsewhere"
    assert folder.stat().st_mode & 0o777 == 0o700


@pytest.fixture
def make(tmp_path):
    """Shows what `make demo` would do on a machine with these interpreters, by their paths."""

    def make(interpreters, *arguments):
        for name, version in interpreters.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            pretence = f"import sys; sys.version_info = (3, {version}, 0)"
            path.write_text(f'#!/bin/sh\nexec "{sys.executable}" -Sc "{pretence}; $2"\n')
            path.chmod(0o755)
        (tmp_path / "deploy").mkdir(exist_ok=True)
        for name in ("Makefile", ".python-version", "pyproject.toml", "deploy/constraints.txt"):
            shutil.copy(ROOT / name, tmp_path / name)
        command = [shutil.which("make"), "--dry-run", "demo", *arguments]
        options = {"cwd": tmp_path, "env": {"PATH": tmp_path}, "text": True}
        return subprocess.run(command, capture_output=True, check=False, **options)

    return make


def test_make_finds_a_supported_python_and_replaces_an_unsupported_environment(make):
    failed_before = {".venv/bin/python": 13, ".venv/bin/uv": 13}
    output = make({"python3": 15, "python3.14": 14, **failed_before}).stdout
    assert output.startswith("python3.14 -m venv --clear .venv\n")
    assert output.endswith("gistmill demo\n")


def test_make_keeps_a_supported_environment(make):
    assert "-m venv" not in make({"python3": 15, ".venv/bin/python": 14, ".venv/bin/uv": 14}).stdout


@pytest.mark.parametrize("minor", range(13, 16))
def test_make_and_pip_accept_the_same_pythons_and_make_says_which_in_one_line(make, minor):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    result = make({"python3": minor})
    if f"3.{minor}" in SpecifierSet(project["requires-python"]):
        assert result.stdout.startswith("python3 -m venv")
    else:
        (line,) = (result.stdout + result.stderr).splitlines()
        assert "needs Python 3.14" in line
        assert result.returncode
