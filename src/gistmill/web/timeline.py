"""The topics' shares of the dated documents, period by period."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Floats, Ints
from gistmill.results.snapshot import Snapshot
from gistmill.runs.ledger.keys import column, document_keys, first
from gistmill.storage.objects import read_table

_MOST_TOPICS = 40
_FEWEST_PERIODS, _MOST_PERIODS = 4, 60
_DOCUMENTS_A_PERIOD = 30  # with fewer, a share is mostly chance
_USUAL_DATES = (0.02, 0.98)  # a few mistyped years must not stretch the axis
_NAMES = {
    "day": "{0.day} {0:%b %Y}",
    "week": "{0.day} {0:%b %Y}",
    "month": "{0:%b %Y}",
    "quarter": "Q{1} {0:%Y}",
    "year": "{0:%Y}",
}


@dataclass(frozen=True)
class Series:
    name: str
    counts: list[float]  # (periods,) the sum of the documents' weights
    shares: list[float | None]  # (periods,) None where there is no document


@dataclass(frozen=True)
class Timeline:
    unit: str
    periods: list[str]
    documents: list[int]  # (periods,)
    series: list[Series]


def read_timeline(snapshot: Snapshot, topics: list[dict[str, Any]]) -> Timeline | None:
    """Follow the first rows of the `topics` table. Return None without two different days."""
    topics = topics[:_MOST_TOPICS]
    days, sums = _daily_sums(snapshot, np.array([topic["topic"] for topic in topics], np.int64))
    if len(days) < 2:
        return None
    unit, periods = _periods(days, sums[:, -1])
    totals = np.zeros((len(periods), sums.shape[1]))
    np.add.at(totals, np.searchsorted(periods, days, side="right") - 1, sums)
    documents = totals[:, -1].round().astype(int).tolist()
    series = [
        Series(topic["name"], counts, list(map(_share, counts, documents)))
        for topic, counts in zip(topics, totals[:, :-1].T.round(3).tolist(), strict=True)
    ]
    starts: list[date] = periods.astype("datetime64[D]").tolist()
    names = [_NAMES[unit].format(start, (start.month + 2) // 3) for start in starts]
    return Timeline(unit, names, documents, series)


def _share(count: float, documents: int) -> float | None:
    return round(count / documents, 4) if documents else None


def _daily_sums(snapshot: Snapshot, topics: Ints) -> tuple[Ints, Floats]:
    """Return the distinct days, and (days, topics + 1) weights: each topic's, then that of all."""
    store, tables = snapshot.store, snapshot.manifest.tables
    days, sums = np.zeros(0, np.int64), np.zeros((0, len(topics) + 1))
    dated = snapshot.parts("documents", ["id", "source", "date"])
    for documents, ref in zip(dated, tables["document_topics"], strict=True):
        if documents["date"].null_count == len(documents):
            continue
        weights = read_table(store, ref)
        dates = documents["date"].take(
            pc.index_in(document_keys(weights), document_keys(documents))
        )
        weights = weights.select(["topic", "weight"]).filter(dates.is_valid())
        own_days = dates.drop_null().to_numpy().astype("datetime64[D]").astype(np.int64)
        earlier_days, earlier_sums = days, sums
        days = np.union1d(days, own_days)
        sums = np.zeros((len(days), len(topics) + 1))
        sums[np.searchsorted(days, earlier_days)] = earlier_sums
        rows, columns = np.searchsorted(days, own_days), first(column(weights, "topic"), topics)
        weight, followed = weights["weight"].to_numpy(), columns >= 0
        np.add.at(sums, (rows[followed], columns[followed]), weight[followed])
        np.add.at(sums, (rows, -1), weight)
    return days, sums


def _periods(days: Ints, documents: Floats) -> tuple[str, Ints]:
    """Return the finest unit whose periods are well filled, and each period's first day."""
    low, high = np.quantile(days, _USUAL_DATES, weights=documents, method="inverted_cdf")
    shown = pa.array(np.union1d(days, np.arange(low, high)).astype("datetime64[D]"))
    most = np.clip(documents.sum() / _DOCUMENTS_A_PERIOD, _FEWEST_PERIODS, _MOST_PERIODS)
    for unit in _NAMES:
        starts = pc.unique(pc.floor_temporal(shown, unit=unit))
        if len(starts) <= most:
            break
    return unit, starts.cast(pa.int32()).to_numpy().astype(np.int64)
