"""The cases that were drawn at random before a month: the workspace's own campaigns, and past trials."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.models.split_groups import SplitGroups
from c45core.reading.names import find_name
from c45core.records import digest
from c45core.trials.cases import keep_trial_cases
from c45core.trials.ledger import Trial
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import Snapshot, list_snapshots

CASES, DRAWN, SUBSCRIBERS, UNITS, TRIALS = (
    f"draws_{part}" for part in ("cases", "drawn", "subscribers", "units", "trials")
)
RISK = "churn_probability"
MONTHS_LEARNT = 12
LOOKS_IN_A_YEAR = 12
# With fewer controls in all, the campaigns alone are not worth a tree.
FEWEST_CONTROLS = 50


@dataclass(frozen=True)
class Draws:
    """CASES holds them."""

    inputs: Inputs
    offers: tuple[str, ...]  # that some case got
    trials: tuple[str, ...]
    fingerprint: str
    looks: int  # how often in a year the cases change, and so are tested again


@contextmanager
def drawn_cases(
    db: Database,
    snapshot: Snapshot,
    inputs: Inputs,
    offers: Sequence[str],
    trials: Sequence[Trial],
    contract: Contract,
) -> Iterator[Draws | None]:
    """A campaign's case has its risk as one more attribute, so that an effect may follow the risk."""
    earlier = [
        one for one in list_snapshots(db) if one.month and one.has_ids and one.month < (snapshot.month or "")
    ]
    earlier = earlier[-MONTHS_LEARNT:]
    with db.temporary(CASES, DRAWN, SUBSCRIBERS, UNITS, TRIALS):
        db.keep(DRAWN, "campaign/uplift.drawn", offers=offers, months=[one.name for one in earlier])
        months = {row["snapshot"]: row for row in db.rows("campaign/uplift.months", drawn=DRAWN)}
        if not trials and sum(row["controls"] for row in months.values()) < FEWEST_CONTROLS:
            yield None
            return
        earlier = [one for one in earlier if one.name in months]
        shared = keep_trial_cases(db, TRIALS, trials, inputs) if trials else inputs
        if earlier:
            inputs.view(db, SUBSCRIBERS, earlier, among=DRAWN)
        if households := contract.household and earlier:
            SplitGroups.of_households(str(contract.household)).keep_units(db, UNITS, earlier, contract)
        has_risk = bool(earlier) and not inputs.contract.find(RISK)
        db.keep(
            CASES,
            "campaign/uplift.cases",
            drawn=earlier and DRAWN,
            subscribers=SUBSCRIBERS,
            units=households and UNITS,
            trials=trials and TRIALS,
            spellings={name: find_name(name, offers) or name for one in trials for name in one.offers},
            sources=[one.source for one in inputs.attributes],
            risk=has_risk and source_of(RISK),
        )
        inputs = inputs if earlier else shared
        if has_risk:
            typed = inputs.contract.with_columns(inputs.contract.columns | {RISK: "number"})
            inputs = replace(inputs, contract=typed, names=(*inputs.names, RISK))
        looks = LOOKS_IN_A_YEAR if earlier else 1
        fingerprint = digest(
            [*months.values()],
            [one.fingerprint for one in earlier] + [one.fingerprint for one in trials],
            [inputs.table_columns, inputs.contract.ranges, contract.household, offers, looks],
        )
        yield Draws(
            inputs,
            tuple(db.row("campaign/uplift.offers", cases=CASES)["offers"]),
            tuple(one.name for one in trials),
            fingerprint,
            looks,
        )
