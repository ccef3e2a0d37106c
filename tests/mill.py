"""The real pipeline in the test's own process, without Prefect's and Dask's start-up."""

import csv
import json
import random

from gistmill.flows.execution import execute
from gistmill.flows.faults import TaskFailed
from gistmill.methods.topics.pool import ThreadPool
from gistmill.results.snapshot import Snapshot
from gistmill.runs.attempts import open_run
from gistmill.runs.erasing import plan_erasure
from gistmill.runs.jobs import Request, plan_request
from gistmill.runs.step import Call
from gistmill.storage.garbage import remove_history
from gistmill.storage.snapshots import latest_manifest
from gistmill.storage.store import Store
from gistmill.tasks.report import report

THEMES = {
    "sport": "football match, league title, goal keeper, penalty kick, stadium crowd, team captain",
    "cooking": "olive oil, tomato sauce, fresh basil, frying pan, garlic bread, lemon juice",
    "astronomy": "black hole, radio telescope, distant galaxy, solar wind, comet tail, red giant",
}


def story(theme, number):
    """Return a short text on a theme, which differs for each number."""
    draw, phrases = random.Random(f"{theme} {number}"), THEMES[theme].split(", ")
    pairs = (draw.sample(phrases, 2) for _ in range(5))
    return (
        " ".join(f"The {one} was with the {other}." for one, other in pairs) + f" It is {number}."
    )


def stories(count, themes=("sport", "cooking"), start=0, labelled=False):
    """Return table rows that take turns among the themes."""
    rows = []
    for number in range(start, start + count):
        theme = themes[number % len(themes)]
        label = {"label": theme} if labelled else {}
        rows.append({"id": str(number), "text": story(theme, number), **label})
    return rows


def write_csv(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


class MadeToFail(TaskFailed, OSError):
    """An I/O error that has outlasted a task's tries."""


class Mill:
    """A store, and an executor that computes each step where it stands."""

    width = 2

    def __init__(self, location):
        self.store = Store(location)
        self.computed = []  # the names of the last run's tasks that were not cached
        self.states = []
        self.failing = set()  # names of tasks, or of steps, that are to raise an I/O error

    def run(self, *inputs, examples=None, **request):
        """Do what `gistmill run` does, but for the report. Takes the fields of `Request`."""
        paths = {key: str(own) for key, own in request.items() if hasattr(own, "__fspath__")}
        request = Request(
            list(map(str, inputs)), examples=examples and [str(examples)], **request | paths
        )
        return self.execute_plan(plan_request(self.store, request))

    def erase(self, *deleted, announce_wait=print):
        self.execute_plan(plan_erasure(self.store, list(map(str, deleted))))
        remove_history(self.store, announce_wait)

    def write_report(self):
        manifest = self.snapshot.manifest
        Call(report, (manifest.snapshot, manifest.run, [])).compute(self.store, ThreadPool())

    def execute_plan(self, plan):
        self.computed, self.states = [], []
        with open_run(self.store, plan) as record:
            self.summary = execute(self.store, plan, record, self)
        return latest_manifest(self.store)

    @property
    def snapshot(self):
        return Snapshot(self.store, latest_manifest(self.store))

    def rows(self, table):
        return [row for part in self.snapshot.parts(table) for row in part.to_pylist()]

    def execute(self, call, name, here):
        if call.function is report:  # which few tests read: see `write_report`
            return None
        if (stored := call.stored_result(self.store)) is not None:
            self.states.append((name, "Cached"))
            return stored
        self._pass(name)
        self.computed.append(name)
        return self.act(name, lambda: call.compute(self.store, ThreadPool()))

    def act(self, name, action, after=None):
        self._pass(name)
        result = action()
        self.states.append((name, "Completed"))
        return result

    def workers_see(self, url):
        return True

    def _ignore(self, *_):
        pass

    log = show = stop = _ignore

    def _pass(self, name):
        if name in self.failing or name.rpartition("-")[0] in self.failing:
            raise MadeToFail(f"{name} was made to fail")


def counts(manifest):
    changes = manifest.changes
    return changes.added, changes.updated, changes.unchanged, changes.removed


def take_delivered(folder):
    """Return the rows that have been delivered, and take their files away, as a consumer does."""
    rows = []
    for path in sorted(folder.glob("*.jsonl")):
        rows += map(json.loads, path.read_text("utf-8").splitlines())
        path.unlink()
    return rows
