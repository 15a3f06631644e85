"""Finding the columns that a model must not learn from: leaks of the label, ids and constants."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from c45core.engine.database import Database
from c45core.reading.names import find_name
from c45core.tree.cases import Column

Kind = Literal["leak", "id-like", "personal", "constant", "suspect"]

SAMPLE_ROWS = 200_000
COLUMNS_PER_QUERY, CELLS_PER_QUERY = 100, 2_000_000
LEAK_AUC = 0.98
SUSPECT_AUC = 0.9
MIN_SUBSCRIBERS = 20  # among fewer, an honest column can be perfect, or unique, by chance
MIN_NUMBERED = 10
MIN_CLASS = 5
# A value marks leavers if this share of its subscribers left. A real flag has a few wrong or late entries.
MARKING_RATE = 0.95


@dataclass(frozen=True)
class Finding:
    column: str
    kind: Kind
    reason: str
    left_out: bool

    def __str__(self) -> str:
        if self.kind == "suspect":
            return (
                f"'{self.column}' is used, but {self.reason}. If it is known only after the subscriber "
                "left, set it to ignore in churn.yml."
            )
        if self.left_out and self.kind == "constant":
            return f"'{self.column}' is left out: {self.reason} in the rows that the model learns from."
        if self.left_out:
            return (
                f"'{self.column}' is left out: {self.reason}. To use it, list it under `keep` in churn.yml."
            )
        return f"'{self.column}' is used because `keep` lists it, although {self.reason}."


@dataclass(frozen=True)
class Screening:
    kept: tuple[Column, ...]
    findings: list[Finding]


def screen(
    db: Database,
    table: str,
    columns: Sequence[Column],
    *,
    label: str = "label",
    id: str = "id",
    keep: Sequence[str] = (),
    personal: Collection[Column] = (),
) -> Screening:
    """Judge each column by the labelled rows of `table`, or by a fixed sample of its subscribers."""
    context = {"table": table, "label": label}
    total = db.fetch("attributes/screened.count", **context)["rows"][0].as_py()
    share = min(1.0, SAMPLE_ROWS / max(total, 1))
    sources = [column.source for column in columns]
    db.keep_local("screened", "attributes/screened.sample", id=id, sources=sources, share=share, **context)
    with db.temporary("screened"):
        findings, measured = [], _measure(db.local, columns, min(total, SAMPLE_ROWS))
        for column in columns:
            figures = measured.get(column, {"values": 0})
            if figures["values"] <= 1 and share < 1:  # A sample can miss a rare value.
                figures |= db.row("attributes/screened.variety", source=column.source, **context)
            kind, reason = _judge(column, figures, total, column in personal) or (None, "")
            is_kept = find_name(column.name, keep) is not None
            if kind is not None and not (is_kept and kind == "suspect"):
                findings.append(Finding(column.name, kind, reason, kind != "suspect" and not is_kept))
    left_out = {finding.column for finding in findings if finding.left_out}
    return Screening(tuple(column for column in columns if column.name not in left_out), findings)


def _measure(db: Database, columns: Sequence[Column], rows: int) -> dict[Column, dict[str, Any]]:
    """An empty sample gives no figures."""
    found, step = {}, max(1, min(COLUMNS_PER_QUERY, CELLS_PER_QUERY // max(rows, 1)))
    for is_numeric in (True, False):
        alike = [column for column in columns if column.is_numeric == is_numeric]
        for group in (alike[start : start + step] for start in range(0, len(alike), step)):
            sources = [column.source for column in group]
            subscribers = db.row("attributes/screened.subscribers", sources=sources)
            for row in db.rows(
                "attributes/screening", sources=sources, is_numeric=is_numeric, marking=MARKING_RATE
            ):
                column = group[row["attribute"]]
                found[column] = row | {"filled_subscribers": subscribers[column.source]}
    return found


def _judge(column: Column, figures: dict[str, Any], total: int, is_personal: bool) -> tuple[Kind, str] | None:
    if not figures["values"]:
        return "constant", "it has no values"
    if figures["values"] == 1 and not figures["has_missing"]:
        return "constant", "it has the same value for everyone"
    leak = _leak(figures)
    if leak and leak[0] == "leak":
        return leak
    if _is_id_like(column, figures, total):
        return "id-like", "nearly every subscriber has a value of their own, as with an id"
    if is_personal:
        return "personal", "few subscribers share each of its values, as with names, addresses or ids"
    return leak


def _leak(figures: dict[str, Any]) -> tuple[Kind, str] | None:
    left, stayed = figures["leavers"], figures["stayers"]
    if min(left, stayed) < MIN_CLASS or left + stayed < MIN_SUBSCRIBERS:
        return None
    filled_left, filled_stayed = figures["filled_leavers"], figures["filled_stayers"]
    # Such as a reason for leaving, even if it was noted for only some of the leavers.
    for which, its_left, its_stayed in (
        ("filled in", filled_left, filled_stayed),
        ("blank", left - filled_left, stayed - filled_stayed),
    ):
        if its_left >= max(MIN_SUBSCRIBERS, 0.2 * left) and its_stayed <= 0.01 * min(its_left, stayed):
            return "leak", f"it gives the label away, being {which} only for those who left"
    auc, marked = figures["auc"], figures["marked_leavers"]
    if auc >= LEAK_AUC:
        return "leak", f"it gives the label away (AUC {auc:.3f} on its own)"
    if marked >= max(MIN_SUBSCRIBERS, 0.5 * left) and figures["marked_stayers"] <= 0.01 * stayed:
        return (
            "leak",
            f"it gives the label away, marking {marked / left:.0%} of the leavers and hardly any stayer",
        )
    if auc >= SUSPECT_AUC:
        return "suspect", f"it predicts the label unusually well (AUC {auc:.3f} on its own)"
    return None


def _is_id_like(column: Column, figures: dict[str, Any], total: int) -> bool:
    values, subscribers = figures["values"], figures["filled_subscribers"]
    if subscribers < MIN_SUBSCRIBERS:
        # Among so few, only a name for each or a plain numbering is beyond chance.
        if not values == subscribers >= MIN_NUMBERED:
            return False
        return not column.is_numeric or (
            figures["is_whole"] and figures["highest"] - figures["lowest"] + 1 == values
        )
    if not column.is_numeric:
        return values > subscribers / 2
    # Amounts are unique too, but they are no serial numbers, nor all of one great length like phone numbers.
    low, high = figures["lowest"], figures["highest"]
    is_serial = high - low < 3 * total and values >= 0.999 * subscribers
    is_phone_like = low >= 1e6 and len(f"{low:.0f}") == len(f"{high:.0f}")
    return figures["is_whole"] and 0.98 <= values / subscribers <= 1.02 and (is_serial or is_phone_like)
