"""Recognising the footer that a database client or a report prints below the rows, and a truncated file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from c45core.errors import InputError
from c45core.reading.phrases import quote_line
from c45core.wording import Message

MAX_FOOTER_LINES = 20

_COUNT = r"(\d+(?:[,. ]\d{3})*)"
_ROWS = r"(?:rows?|records?|row\(s\)|record\(s\)|zeilen|lignes|filas)"
# As SQL*Plus, SQL Server, psql, MySQL, Db2, Salesforce and billing systems state the number of rows.
_ROW_COUNT = re.compile(
    rf"(?i)(?:(?:grand )?totals?:? )?\(?{_COUNT} {_ROWS}"
    r"(?: (?:selected|affected|returned|fetched|exported|in set|ausgewählt|betroffen))?\)?\.?(?: \(.*\))?"
    rf"|(?:(?:total|number of) {_ROWS}|(?:row|record)[ _]?count|trailer|trl)[:= ]+{_COUNT}"
    rf"|\({_COUNT} ?行受影响\)|已选择 ?{_COUNT} ?行。?"
    rf"|(?:共计?|合计|总计)[:： ]*{_COUNT} ?[条行](?:记录|数据)?。?"
)
_REMARK = re.compile(
    r"(?i)(SQL>|(completion time|elapsed|time taken|完成时间|已用时间)[:：]).*|time: [\d.,]+ ms.*"
    r"|no rows selected|[-*= ]*end of (report|file|data)[-*= ]*|(共.{0,3}\d|合计|总计).{0,20}"
)
_FAILURE = re.compile(
    r"(?i)^(error\b|ORA-\d|SP2-\d|Msg \d+,? Level)|query (was |has been )?cancel|truncated|exceeded"
)
_PROSE = re.compile(r"[^\W\d].*\w:? \w|：|[\u4e00-\u9fff]{4}")


@dataclass(frozen=True)
class Line:
    """A line with few cells. It has an `error` if its number of fields differs from the header's."""

    number: int
    text: str
    error: InputError | None = None


def is_known_remark(text: str) -> bool:
    """Whether a line is one that programs are known to print between or below the rows."""
    text = text.strip()
    return bool(_ROW_COUNT.fullmatch(text) or _REMARK.fullmatch(text))


def with_fewer_rows(line: str, removed: int) -> str | None:
    """Return a line that states the number of rows with that many fewer, or None for any other line."""
    text = line.strip(' \t\r\n",;|')
    if (match := _ROW_COUNT.fullmatch(text)) is None:
        return None
    start, end = (line.index(text) + at for at in match.span(match.lastindex or 0))
    count = int(re.sub(r"\D", "", line[start:end]))
    return f"{line[:start]}{count - removed}{line[end:]}" if count >= removed else None


def find_footer(last_lines: Sequence[Line], line_before: int, is_list: bool, has_gaps: bool) -> list[Line]:
    """Return the footer among a table's last short lines. `line_before` is the number of the last full row.

    A truncated file ends right below its rows. So a footer begins with a known remark or, unless the rows
    themselves have gaps between them, with prose below an empty line.
    """
    for position, line in enumerate(last_lines):
        rest = last_lines[position:]
        if is_list:  # Any other text in a table of one column is an id.
            begins = all(is_known_remark(later.text) for later in rest)
        else:
            is_set_apart = line.number > line_before + 1 and not has_gaps
            begins = is_known_remark(line.text) or (
                is_set_apart and any(_PROSE.search(later.text) for later in rest)
            )
        if begins:
            return list(rest)
        line_before = line.number
    return []


def check_footer(source: str, footer: Sequence[Line], row_counts: range) -> Message:
    """Return the warning about a footer. Refuse one with an error, or a row count outside `row_counts`."""
    for line in footer:
        if _FAILURE.search(line.text):
            raise InputError("read_export_failed", quote_line(line.text), source=source, line=line.number)
    matches = {line.number: _ROW_COUNT.fullmatch(line.text.strip()) for line in footer}
    stated = {
        number: int(re.sub(r"\D", "", match[match.lastindex or 0]))
        for number, match in matches.items()
        if match
    }
    # Exports that were joined state a count each. So does each statement of a script.
    if stated and not any(count in row_counts for count in (*stated.values(), sum(stated.values()))):
        number, count = max(stated.items())
        raise InputError(
            "read_footer_disagrees", source=source, line=number, count=count, rows=row_counts.start
        )
    key = "load_footer_lines" if len(footer) > 1 else "load_footer_line"
    return Message(key, {"source": source, "line": footer[0].number, "count": len(footer)})
