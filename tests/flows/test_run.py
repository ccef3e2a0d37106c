import json
import re
import signal
import socket
from contextlib import suppress
from urllib.parse import urlsplit

from gistmill.storage.runs import remembered_job
from gistmill.storage.store import Store
from tests.flows.job import DOCUMENTS, OPTIONS, SETTINGS, last_run, tables, tasks_in
from tests.flows.rig import free_ports
from tests.flows.s3 import Relay, start_moto
from tests.mill import story


def test_a_run_stays_on_loopback_and_leaves_no_process(clean, servers):
    assert clean.process.leaves_nothing()
    assert len(clean.tables["documents"]) == DOCUMENTS
    assert servers.network("blocked") == []
    # The command, the Prefect server, the Dask scheduler and a worker were all under the guard.
    assert len({line.split()[1] for line in servers.network("allowed")}) >= 4


def test_every_task_is_in_prefect_with_its_name_dependencies_and_log(clean, prefect):
    record = last_run(clean.store)
    runs = {run["name"]: run for run in prefect.task_runs(record.flow_run)}
    assert prefect.state(record.flow_run) == "Completed"
    assert {name: run["state_name"] for name, run in runs.items()} == record.tasks
    assert {"ingest-000", "stem-000", "stem-001", "lda", "phrases-001", "commit"} <= runs.keys()

    def upstream(name):
        inputs = {own["id"] for own in runs[name]["task_inputs"]["wait_for"]}
        return {own for own, run in runs.items() if run["id"] in inputs}

    assert {"stem-001", "lda"} <= upstream("fold-in-001")
    assert "stem-000" not in upstream("fold-in-001")
    assert {"publish-000", "publish-001"} <= upstream("commit")
    of_lda = prefect.logs(record.flow_run)["lda"]
    assert any("Dask worker" in message for message in of_lda)
    assert any("log-likelihood" in message for message in of_lda)
    artifacts = prefect.artifacts(record.flow_run)
    assert {"gistmill-summary", "gistmill-topics"} <= {own["key"] for own in artifacts}
    assert [own["data"] for own in artifacts if own["type"] == "progress"] == [100]


def test_ctrl_c_leaves_no_process_and_one_worker_gives_the_same_tables(
    rig, table, clean, prefect, tmp_path
):
    trap = rig.trap("objects/lda/*.json")
    process = rig.gistmill("run", table, *OPTIONS, "--workers=1", PREFECT_API_URL=None)
    trap.catch(process)
    process.send(signal.SIGINT)
    output = process.finish(130)
    assert "gistmill retry" in output
    assert "Traceback" not in output
    assert process.leaves_nothing()
    trap.remove()
    store = tmp_path / "gistmill-store"
    stopped = last_run(store).flow_run
    assert prefect.state(stopped) == "Crashed"
    assert "RUNNING" not in {run["state_type"] for run in prefect.task_runs(stopped)}

    rig.gistmill("retry").finish()
    assert "stem-001" in tasks_in("Cached", last_run(store))
    assert tables(store) == clean.tables
    assert last_run(store).one_off


def test_a_file_that_crashes_its_reader_is_named_and_the_others_are_delivered(rig, tmp_path):
    (tmp_path / "in").mkdir()
    for number, name in enumerate(["a.txt", "b.txt", "poison.txt"]):
        (tmp_path / "in" / name).write_text(story("sport", number))
    output = rig.gistmill("run", "in", "--store=store").finish()
    assert "poison.txt crashes its reader" in output
    statuses = {row["id"]: row["status"] for row in tables(tmp_path / "store")["documents"]}
    assert statuses == {"a.txt": "ok", "b.txt": "ok", "poison.txt": "failed"}


def test_a_cluster_and_s3_give_the_same_tables_and_keep_no_credentials(
    run, rig, table, clean, bucket, prefect
):
    run(table, f"--store={bucket}/store", f"--output={bucket}/out").finish()
    assert tables(f"{bucket}/store") == clean.tables
    files = Store(bucket)
    (delivered,) = files.fs.cat(files.fs.find(files.path("out"))).values()
    assert len(delivered.splitlines()) == DOCUMENTS

    flow_run = last_run(f"{bucket}/store").flow_run
    recorded = [prefect.get(f"/flow_runs/{flow_run}"), prefect.task_runs(flow_run)]
    recorded += [prefect.logs(flow_run), prefect.artifacts(flow_run)]
    stored = files.fs.cat(files.fs.find(files.path("store"))).values()
    assert not any(b"dummy" in content for content in [*stored, json.dumps(recorded).encode()])

    output = rig.gistmill("run", f"--store={bucket}/store").finish()
    assert "nothing to compute" in output
    assert tasks_in("Completed", last_run(f"{bucket}/store")) <= {"deliver", "summary"}


def test_workers_that_see_no_local_file_refuse_a_local_store_and_get_local_inputs(
    run, rig, table, clean, bucket, prefect, tmp_path
):
    for path in (f"{tmp_path}/*", table):
        rig.trap(path, "hide")
    assert "cannot see the store" in one_line(run(table, "--store=store"))
    assert list((tmp_path / "store").iterdir()) == []
    run(table, f"--store={bucket}").finish()
    logs = prefect.logs(last_run(bucket).flow_run)
    remote = {task for task, messages in logs.items() if "Dask worker" in messages[0]}
    assert "pack-000" in remote
    assert "ingest-000" not in remote
    assert tables(bucket) == clean.tables


def test_a_flow_of_ones_own_can_call_the_pipeline(rig, cluster, table, clean, prefect, tmp_path):
    script = """if True:
        import json, sys
        from prefect import flow
        from prefect.runtime import flow_run
        from gistmill.flows import pipeline

        @flow
        def nightly(table, settings):
            summary = pipeline(table, store="store", settings=settings)
            print("RESULT", summary.changes.added, flow_run.id)

        nightly(sys.argv[1], json.loads(sys.argv[2]))
    """
    settings = SETTINGS | {"run.scheduler": cluster.scheduler.address}
    process = rig.python("-c", script, table, json.dumps(settings))
    process.finish()
    added, parent = process.expect(r"RESULT (.*)").split()
    assert int(added) == DOCUMENTS
    assert tables(tmp_path / "store") == clean.tables
    assert remembered_job(Store(tmp_path / "store")).inputs == (table.as_uri(),)
    link = prefect.get(f"/flow_runs/{last_run(tmp_path / 'store').flow_run}")["parent_task_run_id"]
    assert prefect.get(f"/task_runs/{link}")["flow_run_id"] == parent


def test_what_cannot_be_reached_is_one_line_with_the_remedy(rig, table, tmp_path):
    (port,) = free_ports(1)
    nowhere = f"127.0.0.1:{port}"
    strict = f"http://127.0.0.1:{start_moto()}"  # SeaweedFS would create the bucket
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = f"--port={taken.getsockname()[1]}"
        processes = {
            "s3://absent/a does not exist. Create it": rig.gistmill(
                "run", table, "--store=s3://absent/a", AWS_ENDPOINT_URL=strict
            ),
            "s3://absent/b does not exist. Create it": rig.gistmill(
                "run", table, "--output=s3://absent/b", AWS_ENDPOINT_URL=strict
            ),
            "AWS_ENDPOINT_URL": rig.gistmill(
                "run", table, "--store=s3://mill/a", AWS_ENDPOINT_URL=f"http://{nowhere}"
            ),
            "No Dask scheduler answers": rig.gistmill("run", table, f"--scheduler=tcp://{nowhere}"),
            "PREFECT_API_URL does not answer": rig.gistmill(
                "ui", PREFECT_API_URL=f"http://{nowhere}/api"
            ),
            "Give another --port": rig.gistmill("ui", busy, PREFECT_API_URL=None),
            "is no schedule": rig.gistmill("serve", table, "--cron=hourly"),
            "topics.count=x cannot work": rig.gistmill("serve", table, "--set=topics.count=x"),
        }
        for remedy, process in processes.items():
            assert remedy in one_line(process)
    assert not (tmp_path / "gistmill-store" / "runs").exists()


def test_wrong_prefect_credentials_are_one_line(rig, cluster, table, tmp_path):
    secret = {"PREFECT_SERVER_API_AUTH_STRING": "me:right", "PREFECT_API_AUTH_STRING": "me:right"}
    ui = rig.gistmill("ui", "--port=0", PREFECT_API_URL=None, **secret).expect(r"UI: (\S+)\n")
    wrong = {"PREFECT_API_URL": f"{ui}/api", "PREFECT_API_AUTH_STRING": "me:wrong"}
    shared = f"--scheduler={cluster.scheduler.address}"
    processes = [rig.gistmill(command, table, shared, **wrong) for command in ("run", "serve")]
    for process in processes:
        assert "refuses the credentials (401)" in one_line(process)
    assert "refuses the credentials" in last_run(tmp_path / "gistmill-store").error


class RecordingRelay(Relay):
    """Keeps what passes through it."""

    def __init__(self, target):
        self.chunks = []
        super().__init__(target)

    def _pass(self, source, sink):
        with source, suppress(OSError):
            while chunk := source.recv(1 << 16):
                self.chunks.append(chunk)
                sink.sendall(chunk)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


def test_a_server_in_a_prefect_profile_gets_few_requests(rig, cluster, table, prefect, tmp_path):
    relay, home = RecordingRelay(urlsplit(prefect.api).port), tmp_path / "prefect"
    home.mkdir()
    profile = f'active = "own"\n[profiles.own]\nPREFECT_API_URL = "{relay.url}/api"\n'
    (home / "profiles.toml").write_text(profile)
    environment = {"PREFECT_API_URL": None, "PREFECT_HOME": home}
    shared = f"--scheduler={cluster.scheduler.address}"
    rig.gistmill("run", table, *OPTIONS, shared, **environment).finish()
    record = last_run(tmp_path / "gistmill-store")
    assert prefect.state(record.flow_run) == "Completed"
    requests = re.findall(rb"[A-Z]+ (/api/\S*) HTTP/1", b"".join(relay.chunks))
    assert b"/api/task_runs/count" not in requests
    assert 0 < len(requests) < 100  # the run itself takes about 35, and logs one every 2 seconds
    assert list(home.rglob("*.db")) == []

    # The port that `ui` would take for a server of its own is the one that the user's has.
    port = f"--port={urlsplit(relay.url).port}"
    assert rig.gistmill("ui", port, **environment).finish() == f"Prefect UI: {relay.url}\n"


def one_line(process):
    (line,) = process.finish(1).splitlines()
    assert line.startswith("Error: ")
    return line
