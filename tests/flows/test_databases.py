import ast
import os
import re
import shutil
import sqlite3
import time
import tomllib
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from gistmill.flows.servers.home import claim_database, connect, databases
from gistmill.flows.servers.prefect_server import delete_old_history
from tests.flows.job import last_run

ROOT = Path(__file__).parents[2]
PUBLIC = {
    *("artifacts", "cache_policies", "client.orchestration", "client.schemas.filters"),
    *("client.schemas.objects", "client.schemas.schedules", "context", "exceptions", "runtime"),
    *("settings", "states", "types.entrypoint"),
}
HISTORY = {
    "flow_run": "updated",
    "flow_run_state": "updated",
    "task_run": "updated",
    "task_run_state": "updated",
    "log": "timestamp",
    "artifact": "updated",
    "artifact_collection": "updated",
    "events": "occurred",
    "event_resources": "occurred",
}
WITHOUT_TEXT = {"alembic_version", "configuration", "flow"}
WITHOUT_TEXT |= {"block_schema", "block_schema_reference", "block_type"}  # once a UI has started


@pytest.fixture
def copy_history(clean, folder, tmp_path):
    """Copies the database that holds the clean run, as if everything in it were older."""

    def copy(prefect_version, days):
        (source,) = databases(folder / "prefect" / "gistmill")
        path = tmp_path / "prefect" / "gistmill" / f"prefect-{prefect_version}.db"
        path.parent.mkdir(parents=True, exist_ok=True)
        with connect(source) as original, closing(sqlite3.connect(path)) as database, database:
            original.backup(database)
            database.execute("DELETE FROM flow_run WHERE state_type = 'SCHEDULED'")
            for table, column in HISTORY.items():
                database.execute(f"UPDATE {table} SET {column} = datetime('now', '-{days} days')")
        return path

    return copy


def ids_in(path, table):
    with connect(path) as database:
        return {own for (own,) in database.execute(f"SELECT id FROM {table}")}


def test_only_the_minor_version_of_prefect_that_is_tested_can_be_installed():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (admitted,) = (Requirement(own).specifier for own in needs if own.startswith("prefect"))
    tested = Version(version("prefect"))
    minors = [f"{tested.major}.{tested.minor + step}.99" for step in (-1, 0, 1)]
    assert [own in admitted for own in minors] == [False, True, False]


def test_one_module_holds_all_use_of_prefects_internals():
    def is_internal(node):
        match node:
            case ast.ImportFrom(module=module) | ast.alias(name=module):
                return module.startswith("prefect.") and module.partition(".")[2] not in PUBLIC
            case ast.Call(func=ast.Attribute(attr="request")):
                return True
            case ast.Constant(value=str(text)):
                return re.search(r"\b(FROM|UPDATE|INTO) ", text)

    users = {
        path.name
        for folder in ("flows", "src/gistmill/cli")
        for path in (ROOT / folder).rglob("*.py")
        if any(map(is_internal, ast.walk(ast.parse(path.read_text("utf-8")))))
    }
    assert users == {"prefect_internals.py"}


def test_every_table_of_prefects_that_a_run_fills_is_known(copy_history):
    """A new one may quote documents, so erasing and ageing have to learn of it."""
    with connect(copy_history("3.0.0", days=0)) as database:
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        filled = {own for (own,) in names if database.execute(f"SELECT 1 FROM {own}").fetchone()}
    assert filled - HISTORY.keys() <= WITHOUT_TEXT


def test_a_run_leaves_the_users_database_alone_and_ages_out_its_own(
    rig, copy_history, clean, tmp_path
):
    home = tmp_path / "prefect"
    earlier, newer = copy_history("3.0.0", days=31), copy_history("99.0.0", days=29)
    with connect(newer) as database:
        database.execute("UPDATE alembic_version SET version_num = 'of a later Prefect'")
    users = shutil.copy(earlier, home / "prefect.db")
    with connect(users) as database:
        database.execute("UPDATE alembic_version SET version_num = 'of a later Prefect'")
    before = users.read_bytes()
    old = {table: ids_in(earlier, table) for table in HISTORY}
    flows = ids_in(earlier, "flow")

    store = shutil.copytree(clean.store, tmp_path / "gistmill-store")
    rig.gistmill("run", PREFECT_API_URL=None, PREFECT_HOME=home).finish()
    own = earlier.with_name(f"prefect-{version('prefect')}.db")
    assert databases(own.parent) == [own, newer]
    assert users.read_bytes() == before
    assert ids_in(own, "flow") == flows
    assert ids_in(own, "flow_run") == {last_run(store).flow_run}
    for table, rows in old.items():
        assert rows
        assert not rows & ids_in(own, table), table
    assert last_run(clean.store).flow_run in ids_in(newer, "flow_run")


def test_a_database_that_the_user_names_is_used_and_never_aged(rig, copy_history, clean, tmp_path):
    path = copy_history("3.0.0", days=31).rename(tmp_path / "mine.db")
    home = tmp_path / "prefect"
    setting = f'PREFECT_SERVER_DATABASE_CONNECTION_URL = "sqlite+aiosqlite:///{path}"'
    (home / "profiles.toml").write_text(f'active = "own"\n[profiles.own]\n{setting}\n')
    store = shutil.copytree(clean.store, tmp_path / "gistmill-store")
    rig.gistmill("run", PREFECT_API_URL=None, PREFECT_HOME=home).finish()
    assert {last_run(own).flow_run for own in (store, clean.store)} <= ids_in(path, "flow_run")
    assert list(home.rglob("*.db")) == []


def test_an_upgrade_leaves_a_file_to_the_server_that_has_it_open(copy_history):
    earlier = copy_history("3.9.0", days=1)
    with claim_database(earlier.parent, "3.9.0"), claim_database(earlier.parent, "3.10.0") as own:
        assert (earlier.exists(), own.exists()) == (True, False)


def test_ageing_keeps_runs_to_come_and_removes_what_other_versions_left(copy_history):
    own, other = copy_history("3.10.0", days=31), copy_history("3.11.0", days=31)
    coming = min(ids_in(own, "flow_run"))
    with connect(own) as database:
        schedule = "UPDATE flow_run SET next_scheduled_start_time = datetime('now', '+1 day')"
        database.execute(f"{schedule} WHERE id = ?", [coming])
    errors = own.parent / "errors" / "store"
    errors.mkdir(parents=True)
    for days in (29, 31):
        (errors / str(days)).touch()
        os.utime(errors / str(days), (0, time.time() - days * 86400))
    delete_old_history(own)
    assert ids_in(own, "flow_run") == {coming}
    assert not other.exists()
    assert [file.name for file in errors.iterdir()] == ["29"]
