"""A run's side of a cluster that was started with `dask scheduler` and `dask worker`."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from distributed import Client

from gistmill.errors import SettingsError
from gistmill.flows import cluster as module
from gistmill.flows.faults import WorkerCrash, WorkerLost
from gistmill.settings import RunSettings
from gistmill.storage.store import Store
from tests.flows import calls
from tests.flows.rig import PATIENCE, Rig, free_ports, until

MEMORY_LIMIT = 600_000_000


@pytest.fixture(scope="module")
def own_client(tmp_path_factory):
    folder, (port,) = tmp_path_factory.mktemp("cluster"), free_ports(1)
    address = f"tcp://127.0.0.1:{port}"
    loopback = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    workers = ["--nworkers=2", "--nthreads=1", f"--memory-limit={MEMORY_LIMIT}"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=os.pathsep)
        # Each death that the scheduler allows takes a worker's restart.
        rig = Rig(folder, folder, DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES=0)
    with closing(rig):
        rig.python("-m", "dask", "scheduler", f"--port={port}", *loopback)
        rig.python("-m", "dask", "worker", address, *workers, *loopback)
        with Client(address, timeout=PATIENCE, set_as_default=False) as client:
            yield client


@pytest.fixture
def client(own_client):
    own_client.wait_for_workers(2, timeout=PATIENCE)
    return own_client


@pytest.fixture
def pause(client):
    def pause(*workers):
        client.run(partial(calls.pause_above, 0.001), workers=list(workers))
        until(lambda: all(module._workers(client)[own]["status"] == "paused" for own in workers))

    yield pause
    client.run(partial(calls.pause_above, 0.8))


@pytest.fixture
def store(tmp_path):
    return Store(str(tmp_path))


@pytest.fixture
def opened(client, monkeypatch):
    monkeypatch.setattr(module, "_WATCH_SECONDS", 0.2)
    with closing(module.Cluster(RunSettings(scheduler=client.scheduler.address))) as cluster:
        yield cluster


@pytest.fixture
def read(opened, store):
    """Computes a function in the way that files are read."""
    return lambda function: opened.compute(
        calls.Call(function), store, "ingest", lambda *_: None, reads_files=True
    )


def test_a_task_leaves_a_paused_worker_for_another(client, read, pause, tmp_path):
    pids = client.run(os.getpid)
    gates = {worker: tmp_path / f"{pid}" for worker, pid in pids.items()}
    busy = {own: client.submit(calls.await_file, gates[own], workers=[own]) for own in gates}
    until(lambda: all(client.processing().values()))
    with ThreadPoolExecutor() as threads:
        reading = threads.submit(read, os.getpid)
        (paused,) = until(lambda: [own for own, keys in client.processing().items() if keys[1:]])
        (other,) = set(pids) - {paused}
        pause(paused)
        for worker in (paused, other):
            gates[worker].touch()
            busy[worker].result()
        assert reading.result(PATIENCE) == pids[other]


@pytest.mark.parametrize("connected", [True, False])
def test_a_run_says_so_when_every_worker_stays_paused(
    connected, client, opened, store, read, pause, monkeypatch
):
    if connected:
        opened.require_access(store)
    monkeypatch.setattr(module, "_WORKER_SECONDS", 1)
    pause(*client.nthreads())
    with pytest.raises((WorkerLost, SettingsError), match=r"paused .* --memory-limit"):
        read(os.getpid)


def test_workers_with_other_code_are_refused_before_and_during_a_run(
    opened, store, read, monkeypatch
):
    opened.require_access(store)
    monkeypatch.setattr(module, "code_version", lambda: "another")
    for action in (partial(opened.require_access, store), partial(read, os.getpid)):
        with pytest.raises(SettingsError, match=r"^[^\n]* other code .* restart the workers\.$"):
            action()


def test_files_are_read_although_their_workers_die_of_something_else(read):
    assert read(calls.end_only_a_worker) == "read"


def test_files_are_not_blamed_for_a_low_memory_limit(read):
    with pytest.raises(WorkerLost, match=r"out of memory.*--memory-limit"):
        read(partial(calls.hold, MEMORY_LIMIT))


def test_files_that_abort_a_fresh_process_are_blamed(read):
    with pytest.raises(WorkerCrash):
        read(calls.abort)
