"""The subscriptions flow: an export of subscriptions or invoices becomes month-end snapshots and outcomes."""

from c45core.data.databases import DatabaseSource
from c45core.pipeline.outcomes import derive_outcomes, measure_results
from c45core.pipeline.subscriptions import SubscriptionsRequest, SubscriptionsResult, load_export
from c45core.wording import tr
from flows.runtime.decorators import churn_flow, open_run, retried_step, step
from flows.runtime.run_names import name_run


@churn_flow("subscriptions")
def subscriptions(
    files: list[str] | None = None,
    id: str | None = None,
    start: str | None = None,
    end: str | None = None,
    paid_until: str | None = None,
    fee: str | None = None,
    amount: str | None = None,
    through: str | None = None,
    grace: int | None = None,
    where: str | None = None,
    reason_column: str | None = None,
    database: DatabaseSource | None = None,
    replace: bool = False,
    confirm: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    workspace: str | None = None,
) -> SubscriptionsResult:
    """Load a whole export of subscriptions. The workspace remembers the columns, `grace` and `where`.

    Args:
        files: The paths of the export's files or folders. If there are none, `source` in churn.yml is read.
        id: The column that identifies a customer, who may have many rows.
        start: The column with the day on which a period starts.
        end: The column with the day on which service stopped. It is blank while a subscription runs.
        paid_until: The column with the end of the period's term, as it was known when the period began.
        fee: The column with the price per month.
        amount: The column with the price of the whole term, in place of `fee`.
        through: The last day that the export knows about. If it is empty, that is its last start or end.
        grace: A customer has left once no period has covered them for more than this many days.
        where: A condition, such as valid = 1. Only the rows that meet it are read.
        reason_column: The column that says why a subscription ended, for `outcomes.exclude` in churn.yml.
        database: A database and its table or query, to read in place of files.
        replace: Make the stored months again from this export.
        confirm: Accept an export that lacks many known customers or recent renewals.
        encoding: The encoding of a text file that is not UTF-8, such as gb18030.
        sheet: The sheet to read from a workbook.
        decimal: The decimal mark, a point or a comma, if 1,234 could mean either.
        date_format: The format of dates, such as %d/%m/%Y, if 03/04/2026 could mean either.
        workspace: The workspace's folder. Leave it empty for the one that is served.
    """
    columns = (id, start, end, paid_until, fee, amount)
    request = SubscriptionsRequest(
        files,
        *columns,
        through,
        grace,
        where,
        reason_column,
        database,
        replace,
        confirm,
        encoding,
        sheet,
        decimal,
        date_format,
    )
    with open_run(request, workspace) as context:
        context.progress(tr("progress_subscriptions"))
        loaded = retried_step(load_export)(context, request)
        name_run(loaded.month)
        outcomes = step(derive_outcomes)(context, confirm)
        return SubscriptionsResult(loaded, outcomes, retried_step(measure_results)(context))
