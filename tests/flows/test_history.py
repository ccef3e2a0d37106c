import shutil
import signal
import sqlite3
from contextlib import closing

from gistmill.flows.servers.home import databases
from gistmill.storage.store import Store
from tests.flows.job import NEVER, OPTIONS, last_run
from tests.mill import stories, write_csv
from tests.traces import files_with

ERASE = """if True:
    import sys
    from gistmill.flows.servers.history import erase_history
    from gistmill.storage.store import Store

    erase_history(Store(sys.argv[1]))
"""


def traces(home, word):
    return list(files_with(home, [word]))


def test_erasing_leaves_no_byte_of_earlier_runs_while_serve_goes_on(
    serve, rig, clean, folder, tmp_path
):
    home, store = tmp_path / "prefect", Store(tmp_path / "wombrat-store")
    (shared,) = databases(folder / "prefect" / "gistmill")
    (home / "gistmill").mkdir(parents=True)
    with (
        closing(sqlite3.connect(shared)) as original,
        closing(sqlite3.connect(home / "gistmill" / shared.name)) as copy,
    ):
        original.backup(copy)
    own_server = {"PREFECT_API_URL": None, "PREFECT_HOME": home}
    write_csv(tmp_path / "numbrat-inbox" / "monday.csv", stories(12))
    (tmp_path / "numbrat-inbox" / "quolkan.pdf").write_bytes(b"no PDF")
    process, prefect = serve("numbrat-inbox", "--store=wombrat-store", NEVER, **own_server)
    deployment = process.await_that(lambda: prefect.deployment(store))
    others = last_run(clean.store).flow_run
    kept = prefect.artifacts(others), prefect.logs(others), prefect.task_runs(others)

    held = rig.trap("snapshots/000001.json")
    failed = prefect.start_run(deployment, inputs=["quolkan-absent.csv"])
    named = deployment["parameters"]["settings"] | {"topics.names.0": "quolkan topic"}
    running = prefect.start_run(deployment, settings=named)
    held.catch(process)
    assert prefect.state(failed) == "Failed"
    assert traces(home, "quolkan")
    assert list(home.glob("gistmill/errors/*/*"))
    erasing = rig.python("-c", ERASE, store, **own_server)
    erasing.await_that(lambda: erasing.has_open(shared.name))
    held.remove()
    erasing.finish()
    assert process.expect(r"snapshot 1: (\d+) added")
    assert traces(home, "quolkan") == []
    assert list(home.glob("gistmill/errors/*/*")) == list(home.glob("storage/*")) == []
    assert prefect.post("/flow_runs/count", flow_runs={"id": {"any_": [failed, running]}}) == 0
    assert (prefect.artifacts(others), prefect.logs(others), prefect.task_runs(others)) == kept
    assert prefect.get("/artifacts/gistmill-summary/latest")["flow_run_id"] != running

    later = prefect.start_run(deployment)
    process.await_that(lambda: prefect.has_ended(later))
    assert prefect.state(later) == "Completed"

    # With no `serve`, the deployment goes too, and with it the paths of its command line.
    process.send(signal.SIGTERM)
    process.finish()
    shutil.rmtree(store.path("runs"))
    with closing(sqlite3.connect(home / "gistmill" / shared.name)) as database, database:
        database.execute("DELETE FROM event_resources")  # as if it had stopped before writing them
    rig.python("-c", ERASE, store, **own_server).finish()
    assert [traces(home, word) for word in ("quolkan", "numbrat", "wombrat")] == [[], [], []]


def test_erasing_on_the_users_server_deletes_this_stores_runs_alone(rig, clean, prefect, tmp_path):
    store = shutil.copytree(clean.store, tmp_path / "gistmill-store")
    rig.gistmill("run").finish()
    own, others = last_run(store).flow_run, last_run(clean.store).flow_run
    shutil.rmtree(store / "runs")

    def held(flow_run):
        of_run = {"flow_run_id": {"any_": [flow_run]}}
        runs = prefect.post("/flow_runs/filter", flow_runs={"id": {"any_": [flow_run]}})
        logs = prefect.post("/logs/filter", logs=of_run)
        return [bool(rows) for rows in (runs, logs, prefect.artifacts(flow_run))]

    assert held(own) == [True, True, True]
    rig.python("-c", ERASE, store, PREFECT_HOME=tmp_path / "prefect").finish()
    assert held(own) == [False, False, False]
    assert held(others) == [True, True, True]


def test_the_erase_command_leaves_no_trace_in_the_store_or_in_prefect(rig, cluster, tmp_path):
    home, inbox = tmp_path / "prefect", write_csv(tmp_path / "in/a.csv", stories(12)).parent
    for number in range(4):
        (inbox / f"quolkan{number}.txt").write_text(f"The bilbry met {number} bilbry burrows. " * 9)
    (inbox / "quolkan.pdf").write_bytes(b"no PDF")

    def gistmill(*arguments):
        return rig.gistmill(*arguments, PREFECT_API_URL=None, PREFECT_HOME=home).finish()

    gistmill("run", "in", *OPTIONS, f"--scheduler={cluster.scheduler.address}")
    assert traces(home, "quolkan") and traces(home, "bilbry")
    for path in inbox.glob("quolkan*"):
        path.unlink()
    assert "4 removed" in gistmill("run", "--prune")
    assert "It has 12 documents" in gistmill("erase")
    assert files_with(tmp_path, ["quolkan", "bilbry"]) == {}
    assert "12 done" in gistmill("status")
