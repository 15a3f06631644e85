"""`churn subscriptions`."""

from typing import Annotated

from c45core.data.databases import DatabaseSource
from c45core.pipeline.subscriptions import SubscriptionsRequest
from c45core.workspace.folder import Workspace
from flows.cli import options as o
from flows.cli.groups import command
from flows.cli.running import path_names, run_flow
from flows.display.results import summarise

START = "The column with the day on which a period starts."
END = "The column with the day on which service stopped. It is blank while a subscription runs."
PAID_UNTIL = "The column with the end of the period's term, as it was known when the period began."
THROUGH = "The last day that the export knows about. Default: its last start or past end."
GRACE = "A customer has left once no period has covered them for more than DAYS days. Default: 0."
WHERE = 'Read only the rows that meet this, such as "valid = 1". "" removes it.'
REASON = "The column that says why a subscription ended, for `outcomes.exclude`."


@command
def subscriptions(
    *,
    files: o.Files = None,
    id: o.Id = None,
    start: Annotated[o.Text, o.flag("--start", "COLUMN", START, o.DATA)] = None,
    end: Annotated[o.Text, o.flag("--end", "COLUMN", END, o.DATA)] = None,
    paid_until: Annotated[o.Text, o.flag("--paid-until", "COLUMN", PAID_UNTIL, o.DATA)] = None,
    fee: Annotated[o.Text, o.flag("--fee", "COLUMN", "The column with the price per month.", o.DATA)] = None,
    amount: Annotated[
        o.Text, o.flag("--amount", "COLUMN", "The column with the price of the whole term.", o.DATA)
    ] = None,
    through: Annotated[o.Text, o.flag("--through", "DATE", THROUGH)] = None,
    grace: Annotated[int | None, o.flag("--grace", "DAYS", GRACE, o.DATA)] = None,
    where: Annotated[o.Text, o.flag("--where", "CONDITION", WHERE, o.DATA)] = None,
    reason_column: Annotated[o.Text, o.flag("--reason-column", "COLUMN", REASON, o.DATA)] = None,
    replace: Annotated[
        bool, o.flag("--replace", "", "Make the stored months again from this export.")
    ] = False,
    confirm: Annotated[
        bool, o.flag("--confirm", "", "Accept an export that lacks many known customers or recent renewals.")
    ] = False,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    date_format: o.DateFormat = None,
    database: DatabaseSource | None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    columns = (id, start, end, paid_until, fee, amount)
    request = SubscriptionsRequest(
        path_names(files),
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
    summarise(run_flow("subscriptions", ws, request)).print(as_json)
