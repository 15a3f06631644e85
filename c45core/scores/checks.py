"""Two checks for scores that would be useless: on unchanged columns, and on inactive targets."""

import re
from collections.abc import Sequence

from c45core.attributes.inputs import Inputs, quoted
from c45core.attributes.personal import count_values
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.outcomes.months import is_known
from c45core.reading.months import MONTH_NAMES
from c45core.reading.names import find_name, name_key
from c45core.scores.scorings import Scoring
from c45core.tree.cases import Column
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import Snapshot, get_snapshot, list_snapshots

# A column counts as unchanged even if this share of its values was corrected.
MAX_CHANGED = 0.05
FLAG_VALUES = 2  # A column with so few values is a flag, not an amount.
PERIOD = "#"
_MONTH_WORDS = {*MONTH_NAMES, "sept", *(name[:3] for name in MONTH_NAMES)}
_WORD = re.compile(r"\d+|[一二三四五六七八九十]+(?=月)|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]")

_USAGE = re.compile(
    r"spend|usage|revenue|arpu|min(ute)?s|duration|data|recharge|top.?up|消费|话费|流量|时长|充值"
)
_MONEY = re.compile(r"spend|revenue|arpu|消费|话费")
# A zero may also mean that a contract has ended. Unless a name suggests usage, this many columns must agree.
MIN_UNNAMED = 3
MIN_VALUES = 10


def refuse_unchanged_columns(db: Database, snapshot: Snapshot, contract: Contract) -> None:
    """Refuse a snapshot that adds arpu_9, say, while arpu_6 to arpu_8 stay as they were.

    No model was trained on the new column, so the month would be scored on the previous month's values.
    """
    earlier = _previous(snapshot, list_snapshots(db))
    if earlier is None or snapshot.labelled == snapshot.rows or is_known(db, snapshot.name):
        return  # A labelled snapshot is for training, and gets no target list.
    used = [name for name in snapshot.columns if contract.columns.get(name, "ignore") != "ignore"]
    if all(find_name(name, earlier.columns) for name in used):
        return
    old = _count_values(db, earlier, [name for name in used if find_name(name, earlier.columns)])
    words = {name: _words(name) for name in used}
    for new in _count_values(db, snapshot, [name for name in used if name not in old]):
        alike = [name for name in old if _are_alike(words[name], words[new])]
        amounts = [name for name in old if snapshot.columns[name] == "number" and old[name] > FLAG_VALUES]
        if series := [name for name in amounts if words[name] == words[new]]:
            is_unchanged = not _have_changed(db, snapshot, earlier, series)
        else:
            # Such names need not be months, so only an extract in which nothing changed is refused.
            is_unchanged = len(alike) > 1 and _have_changed(db, snapshot, earlier, [*old]) is False
        if is_unchanged:
            columns = quoted((series or alike)[-3:])
            raise InputError(
                "scoring_unchanged_columns",
                source=snapshot.source,
                new=new,
                earlier=earlier.name,
                columns=columns,
            )


def _previous(snapshot: Snapshot, snapshots: Sequence[Snapshot]) -> Snapshot | None:
    """Return the month before. Among undated files, return the last that is older or has labels."""
    others = [other for other in snapshots if other.name != snapshot.name]
    months = [other for other in others if other.month and snapshot.month and other.month < snapshot.month]
    files = [other for other in others if not (other.month and snapshot.month)]
    files = [other for other in files if other.load < snapshot.load or other.labelled]
    return months[-1] if months else max(files, key=lambda other: other.load, default=None)


def _count_values(db: Database, snapshot: Snapshot, names: Sequence[str]) -> dict[str, int]:
    """Count each column's distinct values. Empty columns, which may await future months, are left out."""
    columns = [Column(name, source_of(name), is_numeric=False) for name in names]
    counts = count_values(db, snapshot.table, columns) if columns else {}
    return {column.name: count.values for column, count in counts.items() if count.values}


def _words(name: str) -> list[str]:
    """Split a name into words, with PERIOD for each run of numbers and months."""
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
    """Whether the columns' values differ, or None if the snapshots have no subscriber in common."""
    if not (snapshot.has_ids and earlier.has_ids):
        return None
    counts = db.row(
        "scores/checks.changes", snapshot=snapshot, earlier=earlier, sources=[*map(source_of, names)]
    )
    return counts["changed"] > MAX_CHANGED * counts["compared"] if counts["compared"] else None


def find_inactive_targets(
    db: Database, scoring: Scoring, inputs: Inputs, listed: int
) -> tuple[str, float] | None:
    """Return a usage column that is zero for most of the `listed` riskiest subscribers, and their share.

    Such subscribers have already stopped. They are easy to predict, and it is too late to call them.
    """
    inputs = inputs.only(name for name in inputs.plain_columns if inputs.contract.type_of(name) == "number")
    if scoring.condition or not inputs.names or listed < MIN_VALUES:
        return None
    with inputs.create_view(db, [get_snapshot(db, scoring.month)]) as table:
        context = {"table": table, "scoring": scoring, "listed": listed}
        on_list = db.row("scores/checks.zeros_on_list", columns=inputs.attributes, **context)
        suspects = [column for column in inputs.attributes if (on_list[column.source] or 0) > 0.5]
        overall = db.row("scores/checks.zeros_overall", table=table, columns=suspects) if suspects else {}
    # By name: the share of zeros on the list, and overall.
    shares = {
        column.name: (on_list[column.source], overall[column.source])
        for column in suspects
        if overall[column.source] < min(0.5, on_list[column.source] / 2)
        and overall[f"{column.source}_values"] >= MIN_VALUES
    }
    names = [name for name in shares if _USAGE.search(name_key(name))]
    if not names and len(shares) < MIN_UNNAMED:
        return None
    best = max(
        names or shares,
        key=lambda name: (bool(_MONEY.search(name_key(name))), shares[name][0] - shares[name][1]),
    )
    return best, shares[best][0]
