"""The result of `churn erase`. It names the unknown ids, so it is only for the terminal."""

from c45core.pipeline.erase import Erasure
from c45core.wording import Message, tr
from flows.display.summary import Summary, Table, headers, paragraph, short_path

MAX_UNKNOWN_SHOWN = 20


def erasure_summary(erasure: Erasure) -> Summary:
    files, rows, unknown = erasure.files, sum(erasure.rows.values()), erasure.unknown
    counts = {"rows": rows, "tables": len(erasure.rows), "files": len(files.rows)}
    text = paragraph(
        tr("erase_done", count=erasure.erased, **counts) if erasure.erased else tr("erase_nobody"),
        erasure.erased_before and tr("erase_again", count=erasure.erased_before),
    )
    unreached = [
        Message(f"erase_file_{obstacle}", {"path": short_path(path)})
        for path, obstacle in files.not_reached.items()
    ]
    # They are facts and not notes, of which only the first of each kind would be shown.
    facts = [("not_reached", note.worded()) for note in (*unreached, *erasure.out_of_reach)]
    summary = Summary([("erased", text), *facts])
    if files.rows:
        lines = [[short_path(path), f"{count:,}"] for path, count in files.rows.items()]
        summary.tables.append(
            Table(tr("erase_files_title"), headers("erased_file", "erased_rows"), lines, (0,))
        )
    if unknown:
        shown = ", ".join(unknown[:MAX_UNKNOWN_SHOWN]) + (", …" if unknown[MAX_UNKNOWN_SHOWN:] else "")
        summary.notes.append(Message("erase_unknown", {"count": len(unknown), "ids": shown}))
    summary.data = {
        "erased": erasure.erased,
        "erased_before": erasure.erased_before,
        "unknown": unknown,
        "rows_by_table": erasure.rows,
        "rows_by_file": {str(path): count for path, count in files.rows.items()},
        "files_not_reached": {str(path): obstacle for path, obstacle in files.not_reached.items()},
        "not_reached": [*map(str, (*unreached, *erasure.out_of_reach))],
    }
    return summary
