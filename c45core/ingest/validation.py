"""Validating a converted snapshot, alone and against the previous month."""

from collections.abc import Iterator, Sequence

from c45core.engine.database import FEW_ROWS, Database, Record
from c45core.errors import InputError
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import Snapshot
from c45core.wording import Message

MIN_ROWS = 100  # Fewer subscribers may really stay the same for a month, and say little about outliers.
# A few ids may resemble last month's by chance. This many show that the export's format changed.
MIN_REFORMATTED_IDS = 10
SMALLEST_PLACEHOLDER, MIN_PLACEHOLDER_ROWS, MIN_ORDINARY_VALUES = 99, 10, 10
EXCEL_DAYS = (25_569, 54_789)  # 1970 to 2050

# Full-width and typographic characters, and their ASCII equivalents.
_WIDE = "".join(map(chr, range(0xFF01, 0xFF5F))) + "’‘“”–—"
_NARROW = "".join(map(chr, range(0x21, 0x7F))) + "''\"\"--"


def validate_snapshot(
    db: Database, snapshot: Snapshot, stored: Sequence[Snapshot], contract: Contract, *, is_confirmed: bool
) -> list[Message]:
    """Return the warnings about a new snapshot. Refuse a probably faulty export, unless confirmed."""
    previous = _previous(snapshot, stored)
    if previous and previous.has_ids and snapshot.has_ids:
        _refuse_reformatted_ids(db, snapshot, previous)
    anomalies = check_anomalies(snapshot, stored, contract, is_confirmed=is_confirmed)
    reference = previous or next((other for other in reversed(stored) if other.name != snapshot.name), None)
    numbers = [source_of(name) for name, kind in snapshot.columns.items() if kind == "number"]
    extremes = db.row("ingest/validation.extremes", table=snapshot.table, sources=numbers) if numbers else {}
    return [
        *anomalies,
        *_unusable_values(snapshot),
        *_similar_values(db, snapshot, reference, contract),
        *_placeholders(db, snapshot, contract, extremes),
        *([] if reference else _serial_dates(snapshot, extremes)),
    ]


def check_anomalies(
    snapshot: Snapshot, stored: Sequence[Snapshot], contract: Contract, *, is_confirmed: bool
) -> list[Message]:
    """Refuse what is probably a wrong export. Once the user has confirmed it, return it as warnings."""
    anomalies = [
        *find_anomalies(snapshot, _previous(snapshot, stored), contract),
        *_copied_months(snapshot, stored),
    ]
    if anomalies and not is_confirmed:
        raise InputError("load_needs_confirming", problem=anomalies[0])
    return anomalies


def _previous(snapshot: Snapshot, stored: Sequence[Snapshot]) -> Snapshot | None:
    earlier = [other for other in stored if snapshot.month and other.month and other.month < snapshot.month]
    return earlier[-1] if earlier else None


def find_anomalies(snapshot: Snapshot, previous: Snapshot | None, contract: Contract) -> Iterator[Message]:
    """Warn of a jump in the number of rows, and of a label with only one class."""
    if previous and abs(snapshot.rows - previous.rows) > contract.max_row_change * previous.rows:
        yield _warning(
            "load_row_change",
            snapshot,
            rows=snapshot.rows,
            previous=previous.name,
            previous_rows=previous.rows,
            change=snapshot.rows / previous.rows - 1,
        )
    if snapshot.labelled and snapshot.churned in (0, snapshot.labelled):
        yield _warning("load_all_left" if snapshot.churned else "load_nobody_left", snapshot)


def _warning(key: str, snapshot: Snapshot, **values: object) -> Message:
    return Message(key, {"snapshot": snapshot.name, **values})


def _copied_months(snapshot: Snapshot, stored: Sequence[Snapshot]) -> Iterator[Message]:
    for other in stored:
        is_other_month = snapshot.month and other.month and other.month != snapshot.month
        if is_other_month and other.fingerprint == snapshot.fingerprint and snapshot.rows >= MIN_ROWS:
            yield _warning("load_copied_month", snapshot, other=other.name)


def _refuse_reformatted_ids(db: Database, snapshot: Snapshot, previous: Snapshot) -> None:
    """Ids that changed in zeros or letter case would count as leavers, so --confirm does not allow them."""
    ids = db.row("ingest/validation.reformatted_ids", previous=previous.table, current=snapshot.table)
    if (count := ids["reformatted"]) >= min(MIN_REFORMATTED_IDS, previous.rows / 2):
        before, after = ids["example"]
        raise InputError(
            "load_all_ids_reformatted" if ids["gone"] == previous.rows else "load_ids_reformatted",
            Message("quote_changed_id", {"before": before, "after": after}),
            count=count,
            previous=previous.name,
            source=snapshot.source,
        )


def _unusable_values(snapshot: Snapshot) -> Iterator[Message]:
    """Warn of blank labels, and of dates that have no month to be counted from."""
    if 0 < (blank := snapshot.rows - snapshot.labelled) < snapshot.rows:
        yield _warning("load_blank_labels", snapshot, count=blank)
    for name, kind in snapshot.columns.items():
        if kind == "date" and snapshot.month is None:
            yield _warning("load_undated_dates", snapshot, column=name)


def _similar_values(
    db: Database, snapshot: Snapshot, other: Snapshot | None, contract: Contract
) -> Iterator[Message]:
    """Warn of categories with several spellings. They are not merged, since letter case can carry meaning."""
    names = {source_of(name): name for name in snapshot.columns if contract.columns[name] == "category"}
    if not names:
        return
    tables = {snapshot.table: list(names)}
    if other:
        categories = (source_of(name) for name, kind in other.columns.items() if kind == "category")
        tables[other.table] = [source for source in categories if source in names]
    key = "load_similar_values_across" if other else "load_similar_values"
    context = {"is_one_scan": snapshot.rows <= FEW_ROWS, "wide": _WIDE, "narrow": _NARROW}
    for row in db.rows("ingest/validation.similar_values", tables=tables, **context):
        column = names[row["source"]]
        yield _warning(key, snapshot, column=column, count=row["similar"], other=other and other.name)


def _serial_dates(snapshot: Snapshot, extremes: Record) -> Iterator[Message]:
    """Warn of numeric columns whose values could all be Excel's serial numbers of dates."""
    for name in snapshot.columns:
        ends = (extremes.get(f"{source_of(name)}_{end}") for end in ("lowest", "highest"))
        if all(end is not None and EXCEL_DAYS[0] <= end <= EXCEL_DAYS[1] for end in ends):
            yield _warning("load_serial_dates", snapshot, column=name)


def _placeholders(
    db: Database, snapshot: Snapshot, contract: Contract, extremes: Record
) -> Iterator[Message]:
    """Warn of values that stand for "missing", such as -999, or the days since 1970 for a blank date."""
    numbers = [name for name, kind in snapshot.columns.items() if kind == contract.columns[name] == "number"]
    candidates = [
        (name, end)
        for name in numbers
        if not contract.range_of(name)
        for sign, side in ((1, "highest"), (-1, "lowest"))
        if (end := extremes[f"{source_of(name)}_{side}"]) is not None and sign * end >= SMALLEST_PLACEHOLDER
    ]
    if not candidates or snapshot.rows < MIN_ROWS:
        return
    ends = [(source_of(name), end) for name, end in candidates]
    outliers = db.row("ingest/validation.outliers", table=snapshot.table, ends=ends)
    placeholders = {
        name: (counts["far"], end)
        for (name, end), counts in zip(candidates, outliers.values(), strict=True)
        if not counts["between"]
        and counts["near_values"] >= MIN_ORDINARY_VALUES
        and counts["far"] >= max(MIN_PLACEHOLDER_ROWS, snapshot.rows / 100)
    }
    if not placeholders:
        return
    name, *others = placeholders
    count, end = placeholders[name]
    limit = int(float(format(end / 2, ".1g")))
    bounds = f"[null, {limit}]" if end > 0 else f"[{limit}, null]"
    key = "load_many_placeholders" if others[3:] else "load_placeholders" if others else "load_placeholder"
    listed = ", ".join(f"'{other}'" for other in others[:3])
    yield _warning(
        key, snapshot, column=name, count=count, bounds=bounds, others=listed, more=len(others[3:])
    )
