"""The join flow: a further table gives the subscribers more columns."""

from c45core.data.databases import DatabaseSource
from c45core.pipeline.join import JoinRequest, JoinResult, forget_join, next_step, store_join
from c45core.pipeline.outcomes import derive_outcomes
from flows.runtime.decorators import churn_flow, open_run, retried_step, step


@churn_flow("join")
def join(
    files: list[str] | None = None,
    name: str = "",
    id: str | None = None,
    month: str | None = None,
    month_column: str | None = None,
    database: DatabaseSource | None = None,
    replace: bool = False,
    remove: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    workspace: str | None = None,
) -> JoinResult:
    """Join a table with one row for each subscriber, or for each subscriber and month.

    Args:
        files: The paths of files or folders on the server, which are loaded together as one table.
        name: The table's name, such as customers. Give the same name for its later files.
        id: The column that identifies a subscriber. If it is empty, it is named as in the extracts. The
            workspace remembers it.
        month: The month of all the rows, such as 2026-03. If it is empty, the month column or the file's
            name decides. A table with neither is used for every month.
        month_column: The column with each row's month, or two columns such as year,month. The workspace
            remembers it.
        database: A database and its table or query, to read in place of files.
        replace: Replace what is stored: a month whose content differs, or all exports of a table without
            months.
        remove: The name of a joined table to remove, in place of loading one. Leave all else empty.
        encoding: The encoding of a text file that is not UTF-8, such as gb18030.
        sheet: The sheet to read from a workbook.
        decimal: The decimal mark, a point or a comma, if 1,234 could mean either.
        date_format: The format of dates, such as %d/%m/%Y, if 03/04/2026 could mean either.
        workspace: The workspace's folder. Leave it empty for the one that is served.
    """
    request = JoinRequest(
        files, name, id, month, month_column, database, replace, remove, encoding, sheet, decimal, date_format
    )
    with open_run(request, workspace) as context:
        table = (
            retried_step(store_join)(context, request)
            if remove is None
            else step(forget_join)(context, remove)
        )
        return JoinResult(table, step(derive_outcomes)(context), next_step(context))
