"""Joined tables in words, and as JSON."""

from c45core.ingest.joins import LoadedJoin
from c45core.warehouse.joins import Join
from c45core.wording import tr
from flows.display.describe import month_span
from flows.display.summary import Summary, paragraph


def loaded_join_summary(loaded: LoadedJoin) -> Summary:
    action, *others = set(loaded.actions)
    name, match = "mixed" if others else action, loaded.match
    share = match.matched / match.subscribers if match else None
    text = paragraph(
        _describe(loaded.name, loaded.months, loaded.rows, len(loaded.attributes), name),
        match and tr("summary_join_matched", share=share, months=month_span(match.months)),
    )
    record = {
        "name": loaded.name,
        "months": loaded.months,
        "rows": loaded.rows,
        "columns": loaded.attributes,
        "action": name,
        "matched_share": share,
    }
    return Summary([("joined", text)], notes=[*loaded.notes], data={"joins": [record]})


def stored_join_summary(join: Join) -> Summary:
    """A table without months is described by its newest export."""
    tables = [table.content for table in (join.tables if join.is_monthly else join.tables[-1:])]
    rows, columns = (
        sum(table.rows for table in tables),
        [join.attributes[name] for name in tables[-1].columns],
    )
    record = {"name": join.name, "months": join.months, "rows": rows, "columns": columns}
    text = _describe(join.name, join.months, rows, len(columns), "loaded")
    return Summary([("joined", text)], data={"joins": [record]})


def _describe(name: str, months: list[str], rows: int, columns: int, action: str) -> str:
    values = {"join": name, "rows": rows, "columns": columns, "action": tr(f"summary_action_{action}")}
    if months:
        return tr("summary_join_monthly", months=month_span(months), **values)
    return tr("summary_join_undated", **values)
