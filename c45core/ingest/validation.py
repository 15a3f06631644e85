"""A last look at a converted snapshot, beside the month before it."""

from collections.abc import Iterator, Sequence

from c45core.engine.database import FEW_ROWS, Database, Record
from c45core.errors import InputError, QuotingError
from c45core.reading.notices import Notice
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import Snapshot

MIN_COPIED_ROWS = 100  # fewer subscribers might truly not change
MIN_RESPELT_IDS = 10
SMALLEST_PLACEHOLDER, MIN_SHARED_PLACEHOLDER, MIN_ORDINARY_VALUES = 99, 10, 10
EXCEL_DAYS = (25_569, 54_789)  # 1970 to 2050

_WIDE = "".join(map(chr, range(0xFF01, 0xFF5F))) + "’‘“”–—"
_NARROW = "".join(map(chr, range(0x21, 0x7F))) + "''\"\"--"


def review(
    db: Database, arrived: Snapshot, stored: Sequence[Snapshot], contract: Contract, *, is_confirmed: bool
) -> list[Notice]:
    """Return what the user should know. What looks like a faulty export is refused unless confirmed."""
    months = [one for one in stored if one.month and arrived.month and one.month < arrived.month]
    if months and months[-1].has_ids and arrived.has_ids:
        _refuse_respelt_ids(db, arrived, months[-1])
    doubts = list(find_doubts(arrived, months[-1] if months else None, contract))
    for other in stored:
        is_other_month = arrived.month and other.month and other.month != arrived.month
        if is_other_month and other.fingerprint == arrived.fingerprint and arrived.rows >= MIN_COPIED_ROWS:
            text = (
                f"{arrived.name} has the same content as {other.name}: the export may not have been renewed."
            )
            doubts.append(Notice("copied_month", None, None, text))
    if doubts and not is_confirmed:
        raise InputError(f"{doubts[0]} If that is right, pass --confirm.")
    others = months or [one for one in stored if one.name != arrived.name]
    extremes = _extremes(db, arrived)
    return [
        *doubts,
        *_gaps(arrived, contract),
        *_similar_values(db, arrived, others[-1] if others else None, contract),
        *_placeholders(db, arrived, contract, extremes),
        *([] if others else _serial_dates(arrived, extremes)),
    ]


def find_doubts(arrived: Snapshot, last: Snapshot | None, contract: Contract) -> Iterator[Notice]:
    if last and abs(arrived.rows - last.rows) > contract.max_row_change * last.rows:
        text = (
            f"{arrived.name} has {arrived.rows:,} rows, and {last.name} had {last.rows:,} "
            f"({arrived.rows / last.rows - 1:+.0%}): a part may be missing or extra."
        )
        yield Notice("row_change", None, arrived.rows - last.rows, text)
    if arrived.labelled and arrived.churned in (0, arrived.labelled):
        text = (
            f"In {arrived.name} the label has only one class: {'all' if arrived.churned else 'nobody'} left. "
            "Outcomes that are not known yet must be blank."
        )
        yield Notice("one_class", contract.label, arrived.labelled, text)


def _refuse_respelt_ids(db: Database, arrived: Snapshot, last: Snapshot) -> None:
    """They would pass for leavers and newcomers, so no confirmation makes it right."""
    found = db.row("warehouse/ids.respelt", earlier=last.table, arrived=arrived.table)
    if found["respelt"] >= min(MIN_RESPELT_IDS, last.rows / 2):
        lacking = "No id matches" if found["gone"] == last.rows else f"{found['respelt']:,} ids do not match"
        raise QuotingError(
            f"{lacking} between {last.name} and {arrived.source}: they differ in zeros or letter case, so "
            "leading zeros may have been lost. Export the id column as text, and do not save the file from "
            f"Excel in between. If {last.name} is the faulty one, load it again with --replace.",
            "'{}' has become '{}'.".format(*found["example"]),
        )


def _gaps(arrived: Snapshot, contract: Contract) -> Iterator[Notice]:
    if 0 < (blank := arrived.rows - arrived.labelled) < arrived.rows:
        text = f"{arrived.name}: the label is blank in {blank:,} row(s), whose outcome counts as unknown."
        yield Notice("blank_labels", contract.label, blank, text)
    for name, kind in arrived.columns.items():
        if kind == "date" and arrived.month is None:
            text = (
                f"{arrived.name} has no month, so the dates of '{name}' cannot be used. Load it with --month."
            )
            yield Notice("undated_dates", name, None, text)


def _similar_values(
    db: Database, arrived: Snapshot, other: Snapshot | None, contract: Contract
) -> Iterator[Notice]:
    """Categories that are spelled in more than one way stay apart, since letter case can carry meaning."""
    names = {source_of(name): name for name in arrived.columns if contract.columns[name] == "category"}
    if not names:
        return
    tables = {arrived.table: list(names)}
    if other:
        its = (source_of(name) for name, kind in other.columns.items() if kind == "category")
        tables[other.table] = [source for source in its if source in names]
    context = {"is_one_scan": arrived.rows <= FEW_ROWS, "wide": _WIDE, "narrow": _NARROW}
    for row in db.rows("ingest/validation.similar_values", tables=tables, **context):
        name = names[row["source"]]
        text = (
            f"{arrived.name}, column '{name}': {row['similar']:,} value(s) differ from another"
            f"{f', here or in {other.name},' if other else ''} only in letter case, width or punctuation. "
            "They count as different categories."
        )
        yield Notice("similar_values", name, row["similar"], text)


def _extremes(db: Database, arrived: Snapshot) -> Record:
    sources = [source_of(name) for name, kind in arrived.columns.items() if kind == "number"]
    return db.row("ingest/validation.extremes", table=arrived.table, sources=sources) if sources else {}


def _serial_dates(arrived: Snapshot, extremes: Record) -> Iterator[Notice]:
    for name in arrived.columns:
        ends = (extremes.get(f"{source_of(name)}_{end}") for end in ("lowest", "highest"))
        if all(end is not None and EXCEL_DAYS[0] <= end <= EXCEL_DAYS[1] for end in ends):
            text = (
                f"{arrived.name}, column '{name}' is read as a number, but looks like Excel's count of days. "
                "If it holds dates, set its type to date in churn.yml."
            )
            yield Notice("serial_dates", name, None, text)


def _placeholders(db: Database, arrived: Snapshot, contract: Contract, extremes: Record) -> Iterator[Notice]:
    """Such as -999, or the days since 1970 where a date was blank."""
    numbers = [name for name, kind in arrived.columns.items() if kind == contract.columns[name] == "number"]
    names = {source_of(name): name for name in numbers if not contract.range_of(name)}
    if not names or arrived.rows < MIN_COPIED_ROWS:
        return
    ends = [
        {"source": source, "end": end, "sign": sign}
        for source in names
        for sign, end in ((1, extremes[f"{source}_highest"]), (-1, extremes[f"{source}_lowest"]))
        if end is not None and sign * end >= SMALLEST_PLACEHOLDER
    ]
    counts = db.row("ingest/validation.far_values", table=arrived.table, ends=ends) if ends else {}
    found = {
        names[one["source"]]: (tally["far"], one)
        for one, tally in zip(ends, counts.values(), strict=True)
        if not tally["between"]
        and tally["near_values"] >= MIN_ORDINARY_VALUES
        and tally["far"] >= max(MIN_SHARED_PLACEHOLDER, arrived.rows / 100)
    }
    if not found:
        return
    (name, (count, one)), *others = found.items()
    limit = int(float(format(one["end"] / 2, ".1g")))
    bounds = f"[null, {limit}]" if one["sign"] > 0 else f"[{limit}, null]"
    text = (
        f"{arrived.name}, column '{name}': {count:,} values lie far from all others, and look like a "
        f"placeholder. To count them as missing, add `{name}: {bounds}` under `data.ranges` in churn.yml."
    )
    more = [f"'{other}'" for other, _ in others[:3]] + [f"{len(others) - 3} more"] * (len(others) > 3)
    yield Notice("placeholder", name, count, text + f" The same goes for {', '.join(more)}." * bool(more))
