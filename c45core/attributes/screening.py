"""Screening out the columns that a model must not be trained on: leaks of the label, ids and constants."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from c45core.attributes.formulas import Formula
from c45core.engine.database import Database, Record, Relation
from c45core.reading.names import find_name
from c45core.tree.cases import Column
from c45core.warehouse.subscriptions import DATE_ATTRIBUTES, TERM_ATTRIBUTES, stored_export
from c45core.wording import Message

Kind = Literal["leak", "id-like", "personal", "constant", "suspect"]

# A leak shows clearly in this many rows, so reading more would only take longer.
SAMPLE_ROWS = 200_000
COLUMNS_PER_QUERY, CELLS_PER_QUERY = 100, 2_000_000
# Hardly any column that is known in advance predicts so well alone. A suspect may still be real.
LEAK_AUC, SUSPECT_AUC = 0.98, 0.9
MIN_SUBSCRIBERS = 20  # Among fewer, an innocent column can be a perfect predictor, or unique, by chance.
# A gapless numbering, or a distinct name for each row, is unlikely to be chance from this many rows.
MIN_NUMBERED = 10
MIN_CLASS = 5
# A value marks leavers if this share of its subscribers left. A real flag has a few wrong or late entries.
MARKING_RATE = 0.95


@dataclass(frozen=True)
class Finding:
    """What screening found in a column. It is stored with the model."""

    column: str
    kind: Kind
    reason: Message | str
    left_out: bool
    is_inherited: bool = False  # It is about a formula, and the fault is in a column that the formula reads.

    @property
    def message(self) -> Message:
        if self.is_inherited:
            key = "formula_left_out"
        elif self.kind == "suspect":
            key = "screening_suspect"
        elif self.left_out and self.kind == "leak":
            key = "screening_leak_left_out"
        elif self.left_out:
            key = "screening_constant" if self.kind == "constant" else "screening_left_out"
        else:
            key = "screening_kept"
        return Message(key, {"column": self.column, "reason": self.reason})

    def __str__(self) -> str:
        return str(self.message)


@dataclass(frozen=True)
class Screening:
    kept: tuple[Column, ...]
    findings: list[Finding]


def screen(
    db: Database,
    table: Relation,
    columns: Sequence[Column],
    *,
    label: str = "label",
    id: str = "id",
    keep: Sequence[str] = (),
    personal: Collection[Column] = (),
    formulas: Collection[Formula] = (),
) -> Screening:
    """Check each column on the labelled rows of `table`, or on a fixed sample of its subscribers.

    Each of the `formulas` among the columns is also left out if it would bring back a column that is unsafe.
    """
    context = {"table": table, "label": label}
    total = db.row("attributes/screening_rows.count", **context)["rows"]
    share = min(1.0, SAMPLE_ROWS / max(total, 1))
    sampling = {"id": id, "sources": [column.source for column in columns], "share": share}
    with db.create_local_table("attributes/screening_rows.sample", **sampling, **context) as sample:
        measured = _measure(db.local, sample, columns, min(total, SAMPLE_ROWS))
    findings, trusted = [], (*DATE_ATTRIBUTES, *TERM_ATTRIBUTES) if stored_export(db) else ()
    for column in columns:
        stats = measured.get(column, {"values": 0})
        if stats["values"] <= 1 and share < 1:  # A sample can miss a rare value.
            stats |= db.row("attributes/screening_rows.cardinality", source=column.source, **context)
        if problem := _find_problem(column, stats, total, column in personal):
            kind, reason = problem
            is_kept = find_name(column.name, keep) is not None
            if kind in ("leak", "suspect") and column.name in trusted:
                continue
            if not (is_kept and kind == "suspect"):
                findings.append(Finding(column.name, kind, reason, kind != "suspect" and not is_kept))
    inherited = {f.name: found for f in formulas if (found := _inherited_finding(f, findings, personal))}
    findings = [*(finding for finding in findings if finding.column not in inherited), *inherited.values()]
    left_out = {finding.column for finding in findings if finding.left_out}
    return Screening(tuple(column for column in columns if column.name not in left_out), findings)


def _inherited_finding(
    formula: Formula, findings: Sequence[Finding], personal: Collection[Column]
) -> Finding | None:
    # Models see a personal number that the user keeps only after rounding, which a formula would undo.
    for column in personal:
        if column.is_numeric and column.name in formula.columns:
            reason = Message("formula_reads_personal_number", {"column": column.name})
            return Finding(formula.name, "personal", reason, left_out=True, is_inherited=True)
    for finding in findings:
        if finding.left_out and finding.kind != "constant" and finding.column in formula.columns:
            reason = Message("formula_reads_left_out", {"column": finding.column})
            return Finding(formula.name, finding.kind, reason, left_out=True, is_inherited=True)
    return None


def _measure(db: Database, sample: Relation, columns: Sequence[Column], rows: int) -> dict[Column, Record]:
    """Return each column's statistics. An empty sample gives none."""
    stats, step = {}, max(1, min(COLUMNS_PER_QUERY, CELLS_PER_QUERY // max(rows, 1)))
    for is_numeric in (True, False):
        same_type = [column for column in columns if column.is_numeric == is_numeric]
        for batch in (same_type[start : start + step] for start in range(0, len(same_type), step)):
            context = {"sample": sample, "sources": [column.source for column in batch]}
            subscribers = db.row("attributes/screening_rows.subscribers", **context)
            for row in db.rows(
                "attributes/screening", is_numeric=is_numeric, marking=MARKING_RATE, **context
            ):
                column = batch[row["attribute"]]
                stats[column] = row | {"filled_subscribers": subscribers[column.source]}
    return stats


def _find_problem(
    column: Column, stats: Record, total: int, is_personal: bool
) -> tuple[Kind, Message] | None:
    if not stats["values"]:
        return "constant", Message("screening_no_values")
    if stats["values"] == 1 and not stats["has_missing"]:
        return "constant", Message("screening_one_value")
    leak = _find_leak(stats)
    if leak and leak[0] == "leak":
        return leak
    if _is_id_like(column, stats, total):
        return "id-like", Message("screening_id_like")
    if is_personal:
        return "personal", Message("screening_personal")
    return leak


def _find_leak(stats: Record) -> tuple[Kind, Message] | None:
    leavers, stayers = stats["leavers"], stats["stayers"]
    if min(leavers, stayers) < MIN_CLASS or leavers + stayers < MIN_SUBSCRIBERS:
        return None
    # This finds a column such as the reason for leaving, even if it was noted for only some of the leavers.
    for key, left, stayed in (
        ("screening_leak_filled", stats["filled_leavers"], stats["filled_stayers"]),
        ("screening_leak_blank", leavers - stats["filled_leavers"], stayers - stats["filled_stayers"]),
    ):
        if left >= max(MIN_SUBSCRIBERS, 0.2 * leavers) and stayed <= 0.01 * min(left, stayers):
            return "leak", Message(key)
    # The AUC is rounded because it is stored, and the last digits of a parallel sum vary from run to run.
    auc, marked = {"auc": round(stats["auc"], 3)}, stats["marked_leavers"]
    if stats["auc"] >= LEAK_AUC:
        return "leak", Message("screening_leak_auc", auc)
    if marked >= max(MIN_SUBSCRIBERS, 0.5 * leavers) and stats["marked_stayers"] <= 0.01 * stayers:
        return "leak", Message("screening_leak_marks", {"share": marked / leavers})
    return ("suspect", Message("screening_high_auc", auc)) if stats["auc"] >= SUSPECT_AUC else None


def _is_id_like(column: Column, stats: Record, total: int) -> bool:
    values, subscribers = stats["values"], stats["filled_subscribers"]
    if subscribers < MIN_SUBSCRIBERS:
        # Among so few subscribers, only a distinct name for each, or a gapless numbering, is not chance.
        if not values == subscribers >= MIN_NUMBERED:
            return False
        return not column.is_numeric or (
            stats["is_whole"] and stats["highest"] - stats["lowest"] + 1 == values
        )
    if not column.is_numeric:
        return values > subscribers / 2
    # Amounts are unique too, but are neither serial numbers nor all of one great length like phone numbers.
    low, high = stats["lowest"], stats["highest"]
    is_serial = high - low < 3 * total and values >= 0.999 * subscribers
    is_phone_like = low >= 1e6 and len(f"{low:.0f}") == len(f"{high:.0f}")
    return stats["is_whole"] and 0.98 <= values / subscribers <= 1.02 and (is_serial or is_phone_like)
