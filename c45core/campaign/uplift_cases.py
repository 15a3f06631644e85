"""The training cases of an uplift tree: subscribers whose offer was assigned at random.

They come from the workspace's own campaigns, and from stored trials.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database, Record, TempTable
from c45core.engine.queries import render
from c45core.models.training_set import SplitGroups
from c45core.reading.names import find_name
from c45core.records import digest
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.published import rows_as_published
from c45core.warehouse.snapshots import Snapshot, list_snapshots, snapshots_select
from c45core.warehouse.trials import Trial

RISK = "churn_probability"
# Effects need many cases, but older campaigns say less about today's offers.
TRAINING_MONTHS = 12
# With fewer controls in total, and no trial, the campaigns are too small for a tree.
MIN_CONTROLS = 50
# It is part of each fingerprint, so that a tree which an earlier release trained alone is trained again.
METHOD = "blend"


@dataclass(frozen=True)
class UpliftCases:
    table: TempTable  # `id`, the attributes, and the columns that `c45core.uplift.cases` describes
    inputs: Inputs
    offers: tuple[str, ...]
    trials: tuple[str, ...]
    fingerprint: str
    tests_per_year: int = 1  # how often the cases change, so that the tree is tested against risk again
    has_ids: bool = True


@contextmanager
def cases_before(
    db: Database,
    snapshot: Snapshot,
    inputs: Inputs,
    offers: Sequence[str],
    trials: Sequence[Trial],
    contract: Contract,
) -> Iterator[UpliftCases | None]:
    """Yield the cases of the trials and of the campaigns before a month, or None if there are too few.

    A campaign's case has its risk as one more attribute, so that an offer's effect may depend on the risk.
    """
    dated = [stored for stored in list_snapshots(db) if stored.month and stored.has_ids]
    earlier = [stored for stored in dated if str(stored.month) < (snapshot.month or "")][-TRAINING_MONTHS:]
    names = [stored.name for stored in earlier]
    with db.create_temp_table("campaign/uplift_cases.randomised", offers=offers, months=names) as randomised:
        months = randomised_months(db, randomised, names)
        if not trials and sum(row["controls"] for row in months.values()) < MIN_CONTROLS:
            yield None
            return
        earlier = [stored for stored in earlier if stored.name in months]
        has_risk = bool(earlier) and not inputs.contract.find(RISK)
        household = contract.household if earlier else None
        groups = SplitGroups.of_households(household) if household else None
        with (
            inputs.create_view(db, earlier, among=randomised) if earlier else nullcontext() as subscribers,
            groups.create_unit_table(db, earlier, contract) if groups else nullcontext() as units,
        ):
            # The cases are no more than the lists, and the blend is fitted on this machine.
            table = db.create_local_table(
                "campaign/uplift_cases.cases",
                randomised=randomised,
                subscribers=subscribers,
                units=units,
                trials=trials and trial_cases_select(db, trials, inputs),
                spellings={
                    name: find_name(name, offers) or name for trial in trials for name in trial.offers
                },
                sources=[column.source for column in inputs.attributes],
                risk=has_risk and source_of(RISK),
            )
    with table:
        if has_risk:
            with_risk = inputs.contract.with_columns(inputs.contract.columns | {RISK: "number"})
            inputs = replace(inputs, contract=with_risk, names=(*inputs.names, RISK))
        elif not earlier:
            in_trials = {source_of(name) for trial in trials for name in trial.columns}
            inputs = inputs.only(name for name in inputs.names if source_of(name) in in_trials)
        tests_per_year = 12 if earlier else 1
        fingerprint = digest(
            METHOD,
            [*months.values()],
            [stored.fingerprint for stored in earlier] + [trial.fingerprint for trial in trials],
            [inputs.table_columns, inputs.contract.ranges, contract.household, offers, tests_per_year],
            *(formula.definition for formula in inputs.used_formulas.values()),
        )
        made = db.local.row("campaign/uplift_cases.offers", cases=table)["offers"]
        tried = tuple(offer for offer in offers if offer in made)
        yield UpliftCases(
            table, inputs, tried, tuple(trial.name for trial in trials), fingerprint, tests_per_year
        )


def randomised_months(db: Database, randomised: TempTable, names: Sequence[str]) -> dict[str, Record]:
    """Return each month's controls and a digest of its cases, neither of which an erasure changes."""
    rows = db.rows("campaign/uplift_cases.months", randomised=randomised)
    rows = rows_as_published(db, "randomised", rows, key="snapshot")
    return {row["snapshot"]: row for row in rows if row["snapshot"] in names}


def trial_cases_select(db: Database, trials: Sequence[Trial], inputs: Inputs) -> str:
    """Return a query for the trials' cases, with the attributes of `inputs` under its names and types.

    An attribute is missing for the cases of a trial that lacks or ignores it.
    """
    return render(
        "campaign/trials.cases",
        trials=[(trial, _trial_select(db, trial, inputs), source_of(trial.offer_column)) for trial in trials],
        sources=[column.source for column in inputs.attributes],
    )


def _trial_select(db: Database, trial: Trial, inputs: Inputs) -> str:
    offer = source_of(trial.offer_column)
    usable = {offer, *map(source_of, trial.columns)}
    snapshots = []
    for snapshot in trial.draws:
        columns = tuple(column for column in snapshot.stored_columns if source_of(column.name) in usable)
        snapshots.append(replace(snapshot, stored_columns=columns))
    # The workspace may have an attribute with the same name as the offer's column.
    others = {name: inputs.contract.type_of(name) for name in inputs.names if source_of(name) != offer}
    contract = inputs.contract.with_columns(others | {trial.offer_column: "category"})
    return snapshots_select(db, snapshots, contract, None)
