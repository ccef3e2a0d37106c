import os
import shutil
import sqlite3
import time
from contextlib import closing
from importlib.metadata import version

import pytest

from gistmill.flows.databases import claim_database, connect, databases
from gistmill.flows.retention import delete_old_history
from tests.flows.job import last_run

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
