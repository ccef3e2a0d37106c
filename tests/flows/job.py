"""The small job that the flow tests run, and ways to see what came of it."""

from collections import defaultdict

import httpx

from gistmill.results.snapshot import Snapshot
from gistmill.storage.objects import digest
from gistmill.storage.runs import recent_runs
from gistmill.storage.schemas import TABLES
from gistmill.storage.snapshots import latest_manifest
from gistmill.storage.store import Store
from tests.flows.rig import until

DOCUMENTS = 24
# Two partitions, and a topic model whose two shards go to different workers.
SETTINGS = {"run.partition_characters": 6000, "topics.count": 2, "topics.shards": 2}
SETTINGS |= {"topics.iterations": 30}
OPTIONS = [f"--set={key}={value}" for key, value in SETTINGS.items()]
NEVER = "--cron=0 0 29 2 *"


def tables(store):
    """Return the rows of every table of the latest snapshot."""
    snapshot = Snapshot(Store(store), latest_manifest(Store(store)))
    return {
        name: [row for part in snapshot.parts(name) for row in part.to_pylist()] for name in TABLES
    }


def ids(store):
    return sorted(int(row["id"]) for row in tables(store)["documents"])


def last_run(store):
    return next(recent_runs(Store(store)))


def tasks_in(state, run):
    return {name for name, own in run.tasks.items() if own == state}


class Prefect:
    """A server's REST API."""

    def __init__(self, ui):
        self.ui, self.api = ui, f"{ui}/api"
        self._client = httpx.Client(base_url=self.api, timeout=60, trust_env=False)

    def get(self, path):
        return self._request("GET", path)

    def post(self, path, **body):
        return self._request("POST", path, body)

    def _request(self, method, path, body=None):
        def answered():
            """A server whose SQLite file is busy asks its clients to try again."""
            response = self._client.request(method, path, json=body)
            return response.status_code != httpx.codes.SERVICE_UNAVAILABLE and response

        return until(answered, "the Prefect server").raise_for_status().json()

    def state(self, flow_run):
        return self.get(f"/flow_runs/{flow_run}")["state_name"]

    def has_ended(self, flow_run):
        return self.state(flow_run) in ("Completed", "Failed", "Cancelled", "Crashed")

    def deployment(self, store):
        named = {"name": {"like_": digest(store.url)[:6]}}
        return next(iter(self.post("/deployments/filter", deployments=named)), None)

    def start_run(self, deployment, **parameters):
        """Do what the UI's Run button does, and return the flow run's id."""
        path = f"/deployments/{deployment['id']}/create_flow_run"
        return self.post(path, parameters=parameters)["id"]

    def task_runs(self, flow_run):
        return self.post("/task_runs/filter", task_runs={"flow_run_id": {"any_": [flow_run]}})

    def ended_task_runs(self, flow_run, count):
        """A server records task runs a moment after they end."""

        def ended():
            runs = [run for run in self.task_runs(flow_run) if run["end_time"]]
            return runs if len(runs) >= count else None

        return until(ended, "the task runs to be recorded")

    def logs(self, flow_run):
        """Return the messages of a finished run by their task's name."""

        def summarised():
            names = {run["id"]: run["name"] for run in self.task_runs(flow_run)}
            return names if "summary" in names.values() else None

        names, messages = until(summarised, "the last task to be recorded"), defaultdict(list)
        for log in self.post("/logs/filter", logs={"flow_run_id": {"any_": [flow_run]}}):
            messages[names.get(log["task_run_id"], "flow")].append(log["message"])
        return messages

    def artifacts(self, flow_run):
        return self.post("/artifacts/filter", artifacts={"flow_run_id": {"any_": [flow_run]}})
