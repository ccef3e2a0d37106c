"""What a finished run tells its user."""

from typing import Any

from gistmill.results.snapshot import Snapshot
from gistmill.storage.manifest import Changes, Manifest, Tally
from gistmill.storage.objects import Value, read_table
from gistmill.storage.plan import Plan
from gistmill.storage.store import REPORT, Store
from gistmill.web.problems import read_problems


class Summary(Value):
    run: str
    store: str
    snapshot: int = 0
    computed: bool = False  # false if the snapshot is an earlier run's
    refit: str | None = None  # why the topics were fitted again
    changes: Changes = Changes()
    tally: Tally = Tally()
    topics: list[dict[str, Any]] = []  # rows of the `topics` table, the largest first
    method: str | None = None  # that gave the labels
    leaderboard: list[dict[str, Any]] = []  # method, validation, micro_f1, macro_f1; the best first
    profiles: tuple[str, ...] = ()
    failures: list[dict[str, str]] = []  # the first few: id, reason
    notes: list[str] = []
    report: str = ""
    delivered: list[str] = []
    tasks: dict[str, str] = {}  # how each task ended


def summarise(store: Store, manifest: Manifest, plan: Plan, delivered: list[str]) -> Summary:
    """A retry tells of the snapshot that the run before it made."""
    own, labels = manifest.run in (plan.run, *plan.retries), manifest.models.labels
    topics = read_table(store, manifest.tables["topics"][0])
    problems = read_problems(Snapshot(store, manifest), ["outdated", "failed"])
    failed = [row for rows in problems.values() for row in rows]
    return Summary(
        run=plan.run,
        store=str(store),
        snapshot=manifest.snapshot,
        computed=own,
        refit=manifest.refit if own else None,
        changes=manifest.changes if own else Changes(unchanged=manifest.documents.count),
        tally=manifest.tally,
        topics=topics.sort_by([("share", "descending")]).to_pylist(),
        method=labels.chosen if labels else None,
        leaderboard=_leaderboard(store, manifest),
        profiles=manifest.settings.filter.labels,
        failures=[{"id": row["id"], "reason": row["reason"]} for row in failed],
        notes=manifest.notes if own else [],
        report=f"{store}/{REPORT}",
        delivered=delivered,
    )


def empty_summary(store: Store, plan: Plan) -> Summary:
    """Return that of a store that still waits for its first file."""
    return Summary(run=plan.run, store=str(store), notes=["There is no file to read yet."])


def _leaderboard(store: Store, manifest: Manifest) -> list[dict[str, Any]]:
    if (labels := manifest.models.labels) is None:
        return []
    rows = read_table(store, labels.metrics).to_pylist()
    f1 = {(row["method"], row["average"]): row["f1"] for row in rows if row["language"] is None}
    return [
        {
            "method": method,
            "validation": score,
            "micro_f1": f1.get((method, "micro")),
            "macro_f1": f1.get((method, "macro")),
        }
        for method, score in sorted(labels.validation.items(), key=lambda pair: -pair[1])
    ]
