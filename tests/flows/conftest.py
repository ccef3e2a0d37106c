"""One Prefect server, S3 server and Dask cluster for all the tests, as in `deploy/compose.yaml`."""

import json
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import pytest
from distributed import Client
from s3fs import S3FileSystem

from tests.flows.job import DOCUMENTS, OPTIONS, Prefect, tables
from tests.flows.rig import PATIENCE, Process, Rig
from tests.flows.s3 import BUCKET, Relay, start_s3
from tests.mill import stories, write_csv


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("rig")


@pytest.fixture(scope="session")
def servers(folder):
    with closing(Rig(folder, folder)) as rig:
        yield rig


@pytest.fixture(scope="session")
def s3(servers, tmp_path_factory):
    relay = Relay(start_s3(servers, tmp_path_factory.mktemp("s3")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL", relay.url)
        S3FileSystem.clear_instance_cache()
        yield relay
    S3FileSystem.clear_instance_cache()


@pytest.fixture
def bucket(s3):
    """An unused prefix."""
    return f"s3://{BUCKET}/{uuid4().hex}"


@pytest.fixture(params=["folder", "s3"])
def location(request, tmp_path):
    return request.getfixturevalue("bucket") if request.param == "s3" else str(tmp_path)


@pytest.fixture(scope="session")
def prefect(servers):
    return Prefect(servers.gistmill("ui", "--port=0").expect(r"Prefect UI: (\S+)\n"))


@pytest.fixture(scope="session")
def dask_client(servers, folder, s3):
    file, loopback = folder / "scheduler.json", ["--host=127.0.0.1", "--no-dashboard"]
    loopback += ["--dashboard-address=127.0.0.1:0", f"--scheduler-file={file}"]
    scheduler = servers.python("-m", "dask", "scheduler", "--port=0", *loopback)
    workers = ["--nworkers=2", "--nthreads=1", "--memory-limit=0"]
    environment = {"AWS_ENDPOINT_URL": s3.url, "RIG_REMOTE": "yes"}
    servers.python("-m", "dask", "worker", *workers, *loopback, **environment)
    scheduler.await_that(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]
    with Client(address, timeout=PATIENCE, set_as_default=False) as client:
        yield client


@pytest.fixture
def cluster(dask_client):
    """A client of a scheduler that was started separately, once both its workers are up."""
    dask_client.wait_for_workers(2, timeout=PATIENCE)
    return dask_client


@pytest.fixture
def rig(folder, tmp_path, prefect, s3):
    """Starts commands in the test's folder, on the shared Prefect server."""
    with closing(Rig(folder, tmp_path, PREFECT_API_URL=prefect.api)) as own:
        yield own


@pytest.fixture
def run(rig, cluster):
    """Starts `gistmill run` with the small job's settings, on the shared cluster."""
    shared = f"--scheduler={cluster.scheduler.address}"
    return lambda *arguments: rig.gistmill("run", *OPTIONS, shared, *arguments)


@pytest.fixture
def serve(rig, cluster):
    def start(*arguments, **environment):
        shared = f"--scheduler={cluster.scheduler.address}"
        arguments = ("serve", *OPTIONS, shared, "--port=0", *arguments)
        process = rig.gistmill(*arguments, PREFECT_RUNNER_POLL_FREQUENCY=1, **environment)
        return process, Prefect(process.expect(r"Prefect UI: (\S+)\n"))

    return start


@pytest.fixture(scope="session")
def table(folder):
    return write_csv(folder / "stories.csv", stories(DOCUMENTS))


@dataclass(frozen=True)
class CleanRun:
    process: Process
    store: Path
    tables: dict


@pytest.fixture(scope="session")
def clean(servers, folder, table):
    """The job with no fault, on a Prefect server and a Dask cluster of its own."""
    store = folder / "clean"
    process = servers.gistmill("run", table, *OPTIONS, "--store", store)
    process.finish()
    return CleanRun(process, store, tables(store))
