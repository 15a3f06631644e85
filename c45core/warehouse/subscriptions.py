"""How a table of subscriptions is read, and the record of the export that was loaded last."""

from dataclasses import dataclass
from datetime import date

from pydantic import ConfigDict, field_validator

from c45core.engine.database import Database
from c45core.records import parsed
from c45core.settings import Section, setting
from c45core.warehouse.conditions import check_condition

# These are made from what was known at a month's end. However well they predict, they are no leak.
DATE_ATTRIBUTES = ("tenure_months", "days_to_renewal", "renewals", "earlier_cancellations", "open_periods")
TERM_ATTRIBUTES = ("term_days",)
REVENUE = "monthly_revenue"
# The table with the columns of each customer's first period. It has the shape of a snapshot's table.
FIRST_PERIODS = "subscription_first_periods"


class SubscriptionSettings(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    start: str | None = setting(None, "The column with the day on which a period starts.")
    end: str | None = setting(
        None, "The column with the day on which service stopped. It is blank while a subscription runs."
    )
    paid_until: str | None = setting(
        None, "The column with the end of the period's term, as it was known when the period began."
    )
    fee: str | None = setting(None, "The column with the price per month.")
    amount: str | None = setting(None, "The column with the price of the whole term, in place of `fee`.")
    reason_column: str | None = setting(
        None, "The column that says why a subscription ended, for `outcomes.exclude`."
    )
    where: str | None = setting(None, "A condition, such as valid = 1. Only the rows that meet it are read.")
    grace: int = setting(
        0, "A customer has left once no period has covered them for more than this many days.", ge=0, le=730
    )
    end_day_counts: bool | None = setting(
        None,
        "Whether a period still covers the day of its end. If it is empty, the table's renewals decide, and "
        "without renewals the day does not count.",
    )
    months: int = setting(
        36, "How many months back the first export is turned into snapshots. Later exports add to them.", ge=2
    )
    left_out: list[str] = setting(
        [],
        "The columns that describe the day of export, such as a status, and so are not used. Each load adds "
        "those that it finds, except for the columns under `data.keep`.",
    )
    formats: dict[str, str] = setting(
        {}, "The date format or decimal mark that the columns above had in the last export."
    )

    @field_validator("where")
    @classmethod
    def _is_a_condition(cls, text: str | None) -> str | None:
        return check_condition(text)


@dataclass(frozen=True)
class StoredExport:
    definition: str  # a fingerprint of the settings that decide who is a customer, and their attributes
    through: date


def stored_export(db: Database) -> StoredExport | None:
    """Return None unless the workspace's snapshots are made from a table of subscriptions."""
    records = db.local.records("subscription_export")
    return parsed(StoredExport, records[0]) if records else None
