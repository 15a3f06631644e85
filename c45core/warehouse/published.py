"""Aggregates that stay as they were published, although some of their subscribers' rows are gone.

Whoever removes rows computes each aggregate before and after, and stores the pair. As long as the remaining
rows give that second result, a reader gets the first. Corrected data gives another result, which is shown.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from c45core.engine.database import Database, Record
from c45core.records import digest

Results = dict[tuple[str, str], Any]  # plain JSON data, by an aggregate's name and key

_recording: ContextVar[Results | None] = ContextVar("recording", default=None)


def as_published(db: Database, name: str, results: Mapping[str, Any]) -> dict[str, Any]:
    """Return `results` as they were published. A key comes back if all its rows were removed."""
    published = dict(results)
    for row in db.local.records("published_results", name=name):
        if row["remaining"] == digest(results.get(row["key"])):
            published[row["key"]] = json.loads(row["published"])
    if (recorded := _recording.get()) is not None:
        recorded |= {(name, key): result for key, result in published.items()}
    return published


def one_as_published(db: Database, name: str, key: str, result: Any) -> Any:
    return as_published(db, f"{name} {key}", {"": result})[""]


def rows_as_published(db: Database, name: str, rows: Sequence[Record], key: str = "month") -> list[Record]:
    """Return a query's rows as they were published, in the order of the column `key`."""
    groups: dict[str, list[Record]] = {}
    for row in rows:
        groups.setdefault(row[key], []).append(row)
    return [row for _, group in sorted(as_published(db, name, groups).items()) for row in group]


@contextmanager
def recording_results() -> Iterator[Results]:
    """Collect every aggregate that is read within the block."""
    results: Results = {}
    token = _recording.set(results)
    try:
        yield results
    finally:
        _recording.reset(token)


def keep_published(db: Database, published: Results, read: Callable[[Database], Results]) -> None:
    """Keep what `read` gave before rows were removed. What it no longer reads stays as it is stored."""
    earlier = db.local.records("published_results")
    db.local.store_records("published_results", {}, [])
    remaining = read(db)
    records = [
        {"name": name, "key": key, "remaining": digest(now), "published": json.dumps(before)}
        for (name, key), before in published.items()
        if digest(now := remaining.get((name, key))) != digest(before)
    ]
    records += [row for row in earlier if (row["name"], row["key"]) not in published]
    db.local.store_records("published_results", {}, records)
