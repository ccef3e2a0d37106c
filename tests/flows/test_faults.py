import os
import re
import signal
import sys
import time
from pathlib import Path

import psutil
import pytest
import xlsxwriter

from gistmill.storage.snapshots import snapshots
from gistmill.storage.store import Store
from tests.flows.job import DOCUMENTS, OPTIONS, ids, last_run, tables, tasks_in
from tests.mill import stories, write_csv

ROOT = Path(__file__).parents[2]
CLOSING = {"publish-topics", "commit", "report", "summary"}


@pytest.fixture
def store(tmp_path):
    return tmp_path / "gistmill-store"


def test_a_retry_computes_only_the_failed_task_or_the_named_one_and_their_dependants(
    run, rig, table, store, clean, prefect
):
    trap = rig.trap("objects/phrases/*.json", "fail")
    output = run(table, "--set=run.retries=1").finish(1)
    part = re.search(r"Task phrases-(\d+) failed: .*the disk is failing.*gistmill retry", output)[1]
    failed = last_run(store)
    assert prefect.state(failed.flow_run) == "Failed"
    assert tasks_in("Failed", failed) == {f"phrases-{part}"}
    runs = prefect.ended_task_runs(failed.flow_run, len(failed.tasks))
    assert [own["run_count"] for own in runs if own["state_name"] == "Failed"] == [2]
    assert snapshots(Store(store)) == []

    trap.remove()
    rig.gistmill("retry").finish()
    assert (
        tasks_in("Completed", last_run(store)) == {f"phrases-{part}", f"publish-{part}"} | CLOSING
    )
    assert tables(store) == clean.tables

    rig.gistmill("retry", "--task=chains-001").finish()
    redone = tasks_in("Completed", last_run(store))
    # What the finished run had cleaned up is made again too.
    redone -= {"track", "choose-examples", "preprocess-001", "fold-in-001"}
    assert redone - CLOSING == {"chains-001", "phrases-001", "publish-001"}
    assert tables(store) == clean.tables
    assert "No run is waiting" in rig.gistmill("retry").finish()


def test_killed_workers_lose_nothing_and_lda_resumes_from_its_checkpoint(
    run, rig, cluster, table, store, clean, prefect
):
    cluster.run(exec, "import gistmill.methods.topics.rounds as own; own.CHECKPOINT_WORK = 1")
    sampling, publishing = rig.trap("-checkpoint.parquet"), rig.trap("objects/publish/*.json")
    process = run(table)
    leader = sampling.catch(process)
    (follower,) = set(cluster.run(os.getpid).values()) - {leader}
    os.kill(follower, signal.SIGKILL)
    # Once the checkpoint is written, the fit finds its shard gone. It is caught again at its end.
    finishing = rig.trap("objects/lda/*-0.parquet")
    sampling.remove()
    os.kill(finishing.catch(process), signal.SIGKILL)
    os.kill(publishing.catch(process), signal.SIGKILL)
    process.finish()
    assert tables(store) == clean.tables

    logs = prefect.logs(last_run(store).flow_run)
    assert any("part of the topic model was lost" in message for message in logs["lda"])
    assert sum(message.startswith("Topics: sweep 1,") for message in logs["lda"]) == 1
    starts = {task: sum("Dask worker" in own for own in logs[task]) for task in logs}
    assert starts["lda"] >= 2
    assert starts["stem-000"] == starts["stem-001"] == 1


def test_a_flow_that_is_killed_again_and_again_delivers_once(
    run, rig, table, store, clean, prefect, tmp_path
):
    starts = {
        "objects/chains/*.json": lambda: run(table, "--output=out"),
        "snapshots/000001.json": lambda: rig.gistmill("run"),
        "deliveries/000001-*.json": lambda: rig.gistmill("retry"),
    }
    killed = []
    for point, start in starts.items():
        trap, process = rig.trap(point), start()
        trap.catch(process)
        process.send(signal.SIGKILL)
        process.finish(-signal.SIGKILL)
        trap.remove()
        killed.append(last_run(store).flow_run)
        assert snapshots(Store(store)) == ([1] if point.startswith("deliveries") else [])
    assert "killed" in rig.gistmill("status").finish()

    rig.gistmill("run").finish()
    assert tables(store) == clean.tables
    (delivered,) = (tmp_path / "out").iterdir()
    assert len(delivered.read_text().splitlines()) == DOCUMENTS
    assert [prefect.state(flow_run) for flow_run in killed] == ["Crashed"] * len(starts)
    second = {own["name"]: own["state_name"] for own in prefect.task_runs(killed[1])}
    assert {second[name] for name in ("ingest-000", "stem-000", "stem-001")} == {"Cached"}
    assert Store(store).names("plans") == []


def test_a_kill_in_mid_delivery_leaves_no_draft_behind(mill, rig, table, tmp_path):
    script = f"""if True:
        import os, gistmill.results.destination as destination
        from tests.mill import Mill
        destination.sync = lambda file: os.kill(os.getpid(), 9)
        Mill("store").run("{table}", output="out")
    """
    rig.python("-c", f"import sys; sys.path.append({str(ROOT)!r})\n{script}").finish(-9)
    assert [path.name[:6] for path in (tmp_path / "out").iterdir()] == [".draft"]
    manifest = mill.run()
    assert [path.name for path in (tmp_path / "out").iterdir()] == [f"{manifest.delivery}.jsonl"]


def test_a_workbook_that_exhausts_memory_stops_neither_planning_nor_the_run(rig, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text("The football match was long.")
    with xlsxwriter.Workbook(tmp_path / "in/b.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["text", "The comet tail was bright."])
        sheet.write("CN1048576", "stray")
    limited = ["sh", "-c", 'ulimit -v 3000000; exec "$@"', "sh", sys.executable]
    rig.start(*limited, "-m", "gistmill", "run", "in", "--store=store", "--workers=1").finish()
    sources = {row["source"][-6:]: row["status"] for row in tables(tmp_path / "store")["documents"]}
    assert sources.keys() == {"/a.txt", "b.xlsx"} and sources["/a.txt"] == "ok"


def test_a_killed_command_takes_its_servers_with_it(rig, table):
    trap = rig.trap("objects/ingest/*.json")
    process = rig.gistmill("run", table, *OPTIONS, PREFECT_API_URL=None)
    trap.catch(process)
    assert len(process.family()) >= 4
    os.kill(process.pid, signal.SIGKILL)
    assert process.leaves_nothing()


def test_a_run_outlasts_the_death_of_its_own_cluster(rig, table, store, clean):
    first, second = rig.trap("objects/ingest/*.json"), rig.trap("objects/lda/*.json")
    process = rig.gistmill("run", table, *OPTIONS)
    os.killpg(os.getpgid(first.catch(process)), signal.SIGKILL)
    psutil.Process(second.catch(process)).parent().kill()  # which orphans the new workers
    second.remove()
    process.finish()
    assert tables(store) == clean.tables
    assert process.leaves_nothing()


def test_a_run_outlasts_ten_seconds_without_s3(run, rig, s3, table, bucket, clean):
    trap = rig.trap("objects/stem/*.json")
    process = run(table, f"--store={bucket}")
    trap.catch(process)
    s3.cut()
    try:
        trap.remove()
        time.sleep(10)
    finally:
        s3.mend()
    process.finish()
    assert tables(bucket) == clean.tables


def test_objects_that_are_deleted_or_cut_short_in_mid_run_are_made_again(
    run, rig, table, store, clean
):
    trap = rig.trap("objects/lda/*.json")
    process = run(table)
    trap.catch(process)
    for step, damage in [("stem", Path.unlink), ("pack", lambda path: os.truncate(path, 10))]:
        damage(min((store / "objects" / step).glob("*.parquet")))
    trap.remove()
    process.finish()
    assert "plan" in last_run(store).tasks
    assert tables(store) == clean.tables


def test_overlapping_runs_both_succeed_while_readers_see_whole_snapshots(
    run, rig, location, tmp_path
):
    store = f"{location}/store"
    first = write_csv(tmp_path / "first.csv", stories(6))
    second = write_csv(tmp_path / "second.csv", stories(4, start=6))
    traps, processes = [], []
    for table in (first, second):  # both are held just before they commit the same snapshot
        traps.append(rig.trap("snapshots/000001.json"))
        processes.append(run(table, f"--store={store}", f"--output={location}/out"))
        traps[-1].catch(processes[-1])
    again = rig.trap("snapshots/000002.json")
    traps[0].remove()
    processes[0].finish()
    traps[1].remove()
    again.catch(processes[1])
    assert ids(store) == list(range(6))
    assert "is using" in rig.gistmill("gc", f"--store={store}").finish(1)

    again.remove()
    assert "4 added" in processes[1].finish()
    assert ids(store) == list(range(10))
    output = Store(f"{location}/out")
    files = output.fs.cat(output.fs.find(output.path("")))
    assert [len(files[name].splitlines()) for name in sorted(files)] == [6, 4]
