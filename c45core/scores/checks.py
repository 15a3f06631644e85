"""Refusing a month whose news is all in new columns, such as arpu_9 beside arpu_6 to arpu_8.

No model has learnt from such a column, so the month would be scored on the values of the month before.
"""

import re
from collections.abc import Sequence

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.outcomes.months import is_known
from c45core.reading.months import MONTH_NAMES
from c45core.reading.names import find_name, name_key
from c45core.scores.scorings import Scoring
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import Snapshot, get_snapshot, list_snapshots

# A few values may have been corrected.
MAX_CHANGED = 0.05
FLAG_VALUES = 2
PERIOD = "#"
_MONTH_WORDS = {*MONTH_NAMES, "sept", *(name[:3] for name in MONTH_NAMES)}
_WORD = re.compile(r"\d+|[一二三四五六七八九十]+(?=月)|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]")


def refuse_unchanged_columns(db: Database, snapshot: Snapshot, contract: Contract) -> None:
    """Refuse a snapshot that adds a column to a series, while the series' other columns stay as they were."""
    earlier = _previous(snapshot, list_snapshots(db))
    if earlier is None or snapshot.labelled == snapshot.rows or is_known(db, snapshot.name):
        return  # It is there to be learnt from, not to be listed.
    used = [name for name in snapshot.columns if contract.columns.get(name, "ignore") != "ignore"]
    old = _count_values(db, earlier, [name for name in used if find_name(name, earlier.columns)])
    words = {name: _words(name) for name in used}
    for new in _count_values(db, snapshot, [name for name in used if name not in old]):
        alike = [name for name in old if _are_alike(words[name], words[new])]
        amounts = [name for name in old if snapshot.columns[name] == "number" and old[name] > FLAG_VALUES]
        if series := [name for name in amounts if words[name] == words[new]]:
            is_frozen = not _have_changed(db, snapshot, earlier, series)
        else:
            # Such names need not be months, so only an extract in which nothing changed is refused.
            is_frozen = len(alike) > 1 and _have_changed(db, snapshot, earlier, [*old]) is False
        if is_frozen:
            raise InputError(_explain(snapshot, earlier, new, series or alike))


def _previous(snapshot: Snapshot, snapshots: Sequence[Snapshot]) -> Snapshot | None:
    """The month before or, among undated files, the last one loaded before it or with labels."""
    others = [one for one in snapshots if one.name != snapshot.name]
    months = [one for one in others if one.month and snapshot.month and one.month < snapshot.month]
    files = [one for one in others if not (one.month and snapshot.month)]
    files = [one for one in files if one.load < snapshot.load or one.labelled]
    return months[-1] if months else max(files, key=lambda one: one.load, default=None)


def _count_values(db: Database, snapshot: Snapshot, names: Sequence[str]) -> dict[str, int]:
    """Blank columns are left out: a table may have its columns for future months already."""
    if not names:
        return {}
    counts = db.row("scores/frozen.values", table=snapshot.table, sources=[*map(source_of, names)])
    return {name: count for name in names if (count := counts[source_of(name)])}


def _words(name: str) -> list[str]:
    """The words of a name, with PERIOD for each run of numbers and months."""
    words: list[str] = []
    for word in map(str.lower, _WORD.findall(name)):
        if not (word.isnumeric() or word in _MONTH_WORDS):
            words.append(word)
        elif words[-1:] != [PERIOD]:
            words.append(PERIOD)
    return words


def _are_alike(first: list[str], second: list[str]) -> bool:
    """Whether two names differ in at most one word, and share another."""
    return len(first) == len(second) > 1 and sum(a != b for a, b in zip(first, second, strict=True)) <= 1


def _have_changed(db: Database, snapshot: Snapshot, earlier: Snapshot, names: Sequence[str]) -> bool | None:
    """Return None if the two snapshots have no subscriber to compare."""
    if not (snapshot.has_ids and earlier.has_ids):
        return None
    found = db.row(
        "scores/frozen.changes", snapshot=snapshot, earlier=earlier, sources=[*map(source_of, names)]
    )
    return found["changed"] > MAX_CHANGED * found["compared"] if found["compared"] else None


def _explain(snapshot: Snapshot, earlier: Snapshot, new: str, series: Sequence[str]) -> str:
    listed = ", ".join(f"'{name}'" for name in series[-3:])
    return (
        f"{snapshot.source} cannot be scored. It adds the column '{new}', which no model has learnt from, "
        f"and shows no change since {earlier.name} in the columns that a model reads instead ({listed}). The "
        "scores would be those of the month before. Give the columns names that mean the same every month, "
        "such as this_month and last_month, and load all months again with --replace. Or export one row for "
        f"each subscriber and month, and use --month-column and --trends. If '{new}' is not a newer month, "
        "set it to ignore under `data.columns` in churn.yml."
    )


_USE = re.compile(
    r"spend|usage|revenue|arpu|min(ute)?s|duration|data|recharge|top.?up|消费|话费|流量|时长|充值"
)
_MONEY = re.compile(r"spend|revenue|arpu|消费|话费")
# A zero may as well be the end of a contract. Without a telling name, so many columns must agree.
MIN_UNNAMED = 3
MIN_VALUES = 10
SUBSCRIBERS = "idle_subscribers"


def find_inactive_targets(
    db: Database, scoring: Scoring, inputs: Inputs, listed: int
) -> tuple[str, float] | None:
    """Return a column of use that is zero for most of the `listed` riskiest, and for what share of them."""
    inputs = inputs.only(name for name in inputs.plain_columns if inputs.contract.type_of(name) == "number")
    if scoring.condition or not inputs.names or listed < MIN_VALUES:
        return None
    with db.temporary(SUBSCRIBERS):
        inputs.view(db, SUBSCRIBERS, [get_snapshot(db, scoring.month)])
        context = {"table": SUBSCRIBERS, "scoring": scoring, "listed": listed}
        on_list = db.row("scores/idle.on_list", sources=[one.source for one in inputs.attributes], **context)
        suspects = [one for one in inputs.attributes if (on_list[one.source] or 0) > 0.5]
        overall = (
            db.row("scores/idle.overall", table=SUBSCRIBERS, sources=[one.source for one in suspects])
            if suspects
            else {}
        )
    idle = [
        one
        for one in suspects
        if overall[one.source] < min(0.5, on_list[one.source] / 2)
        and overall[f"{one.source}_values"] >= MIN_VALUES
    ]
    named = [one for one in idle if _USE.search(name_key(one.name))]
    best = max(
        named or idle * (len(idle) >= MIN_UNNAMED),
        key=lambda one: (bool(_MONEY.search(name_key(one.name))), on_list[one.source] - overall[one.source]),
        default=None,
    )
    return (best.name, on_list[best.source]) if best else None
