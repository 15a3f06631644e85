"""The months to compare, and their subscribers with plain outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from c45core.attributes.eligibility import keep_eligible
from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.outcomes.months import ELSEWHERE, outcomes_by_month
from c45core.warehouse.snapshots import Snapshot, list_snapshots, snapshot_named

MONTHS_BEFORE = 3
SUBSCRIBERS, ELIGIBLE, CASES = "why_subscribers", "why_eligible", "why_cases"


class NothingToCompareError(InputError):
    """The warehouse lacks the months or the subscribers for a comparison."""


@dataclass(frozen=True)
class Months:
    earlier: tuple[Snapshot, ...]
    now: Snapshot

    @property
    def snapshots(self) -> list[Snapshot]:
        return [*self.earlier, self.now]


def choose_months(db: Database, month: str | None) -> Months:
    outcomes = outcomes_by_month(db)
    if not db.can.stored_months or any(one.fingerprint.startswith(ELSEWHERE) for one in outcomes.values()):
        raise NothingToCompareError(
            "Months on a cluster cannot be compared. Load them into a workspace with `churn ingest FILE`."
        )
    known = [
        one
        for one in list_snapshots(db)
        if one.month and one.name in outcomes and outcomes[one.name].is_known
    ]
    remedy = "Load the next month's extract, or record who left with `churn outcomes FILE --month M`."
    if month is None and not known:
        raise NothingToCompareError(
            f"No month's outcomes are known yet. {remedy} An undated file needs loading with --month."
        )
    now = known[-1] if month is None else snapshot_named(db, month)
    if now.month is None:
        raise NothingToCompareError(f"{now.name} has no month, so none is before it. Load it with --month.")
    if now not in known:
        raise NothingToCompareError(f"It is not known yet who left after {now.name}. {remedy}")
    earlier = known[: known.index(now)][-MONTHS_BEFORE:]
    if not earlier:
        raise NothingToCompareError(
            f"No month before {now.name} has known outcomes, so there is nothing to compare it with. "
            "Load an earlier month with `churn ingest FILE`, or wait for the next one's outcomes."
        )
    return Months(tuple(earlier), now)


def view_cases(db: Database, snapshots: Sequence[Snapshot], inputs: Inputs) -> None:
    """Name CASES, which reads SUBSCRIBERS and ELIGIBLE. The last snapshot is the one that `is_now`."""
    outcomes = [outcomes_by_month(db)[snapshot.name] for snapshot in snapshots]
    rows = {snapshot.name: snapshot.rows for snapshot in snapshots}
    joined = [outcome for outcome in outcomes if not outcome.is_own_label]
    inputs.view(db, SUBSCRIBERS, snapshots)
    db.view(
        CASES,
        "evaluation/why/cases",
        subscribers=SUBSCRIBERS,
        sources=[column.source for column in inputs.attributes],
        now=snapshots[-1].name,
        own_label_months=[outcome.month for outcome in outcomes if outcome.is_own_label],
        whole_months=[outcome.month for outcome in joined if outcome.known == rows[outcome.month]],
        partial_months=[outcome.month for outcome in joined if outcome.known != rows[outcome.month]],
        eligible=keep_eligible(db, ELIGIBLE, inputs.contract, snapshots),
    )


def contacts_only(db: Database, months: Months) -> Literal["now", "before"] | None:
    contacted = {row["month"] for row in db.local.rows("evaluation/why/counts.contacted_months")}
    is_before = any(snapshot.name in contacted for snapshot in months.earlier)
    if is_before == (months.now.name in contacted):
        return None
    return "before" if is_before else "now"
