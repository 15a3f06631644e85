"""Recognising a table of subscriptions that was given as an extract, to suggest the right command."""

import re
import shlex
from collections.abc import Sequence

from c45core.engine.duck import open_duckdb
from c45core.engine.queries import render
from c45core.ingest.schema_inference import infer_schema
from c45core.reading.options import convert_query
from c45core.reading.parts import Part
from c45core.warehouse.contract import Contract, source_of

# The likelier words come first.
START_WORDS = ("start", "from", "begin", "issue", "activ", "sign", "join", "creat", "开始", "入网", "生效")
END_WORDS = (
    "end",
    "termin",
    "cancel",
    "churn",
    "stop",
    "clos",
    "until",
    "expir",
    r"to\b",
    "结束",
    "离网",
    "到期",
)
MIN_SHARE_IN_ORDER = 0.95


def suggest_subscriptions(part: Part, id: str | None, contract: Contract) -> str | None:
    """Return the flags for `churn subscriptions`, if the part has starts and later ends."""
    with open_duckdb() as db:
        plain = Contract(id=id, reading=contract.reading)
        inferred, (typed,) = infer_schema(db, [part], plain, needs_label=False, has_months=False)
        dates = [name for name, kind in inferred.columns.items() if kind == "date"]
        start = _likeliest(dates, START_WORDS)
        end = _likeliest([name for name in dates if name != start], END_WORDS)
        if not (start and end):
            return None
        cells = render("ingest/periods.cells", path=part.path, id=part.fields[id or start], part=0)
        rows = convert_query(cells, ["id"], [typed.conversions[start], typed.conversions[end]], plain.reading)
        shape = db.row("ingest/periods.shape", select=rows, start=source_of(start), end=source_of(end))
    if shape["in_order"] < MIN_SHARE_IN_ORDER:
        return None
    # Terms are known in advance, so each has an end, and the ends of running terms differ.
    role = "--paid-until" if shape["are_all_filled"] and not shape["share_one_end"] else "--end"
    return shlex.join(["--id", id or "COLUMN", "--start", start, role, end])


def _likeliest(names: Sequence[str], words: Sequence[str]) -> str | None:
    return next((name for word in words for name in names if re.search(word, name, re.IGNORECASE)), None)
