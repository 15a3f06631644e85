"""What a model would be trained on now: its months, its inputs and its settings."""

from collections.abc import Sequence
from dataclasses import dataclass

from c45core.attributes.derived import Derived, derivable, read_fingerprints, sources_of
from c45core.attributes.eligibility import eligibility_reads
from c45core.attributes.formulas import Formula, read_formulas
from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.models.custom import importing
from c45core.models.settings import CompanionSettings, CustomModels, TrainingSettings
from c45core.models.training_set import labelled_snapshots
from c45core.models.versions import TrainedMonth
from c45core.outcomes.advice import how_to_get_outcomes
from c45core.outcomes.months import list_outcomes
from c45core.reading.labels import mean_the_same
from c45core.reading.names import find_name
from c45core.records import digest
from c45core.warehouse.contacts import contacts_fingerprint
from c45core.warehouse.contract import Contract
from c45core.warehouse.named_columns import stored_name
from c45core.warehouse.snapshots import Snapshot, current_series, get_snapshot, list_snapshots


@dataclass(frozen=True)
class TrainingPlan:
    snapshots: tuple[Snapshot, ...]
    sources: tuple[TrainedMonth, ...]
    contract: Contract  # with only the columns that may be trained on
    settings: TrainingSettings
    companions: CompanionSettings | None
    fingerprint: str  # of the data and the settings
    derivable: tuple[Derived, ...]  # the candidates for feature selection
    scorecard_rows: int | None  # the size of the scorecard's sample; None fits no scorecard
    formulas: tuple[Formula, ...]  # those whose columns the newest month has
    custom: CustomModels | None = None

    @property
    def inputs(self) -> Inputs:
        """All candidate attributes, before feature selection and screening."""
        return Inputs.all_of(self.contract, self.derivable, self.formulas)

    @property
    def row_key(self) -> tuple[str, ...]:
        """An undated snapshot is trained on alone, and its file's name must not change a sample."""
        return ("snapshot", "id") if self.snapshots[-1].month else ("id",)

    @property
    def has_ids(self) -> bool:
        return all(snapshot.has_ids for snapshot in self.snapshots)


def plan_training(
    db: Database,
    contract: Contract,
    settings: TrainingSettings,
    companions: CompanionSettings | None = None,
    months: Sequence[str] | None = None,
    scorecard_rows: int | None = None,
    custom: CustomModels | None = None,
) -> TrainingPlan:
    """Choose the months, by default the window of the newest labelled ones, and the columns."""
    if months is None:
        snapshots = current_series(labelled_snapshots(db))[-settings.window :]
    else:
        snapshots = [get_snapshot(db, month) for month in months]
    outcomes = {outcome.month: outcome for outcome in list_outcomes(db)}
    if not snapshots:
        raise InputError("training_no_outcomes", remedy=how_to_get_outcomes(db, list_snapshots(db)))
    _refuse_reversed_labels(snapshots, contract)
    names = [snapshot.name for snapshot in snapshots]
    churned = sum(outcomes[name].churned for name in names)
    if not 0 < churned < sum(outcomes[name].known for name in names):
        raise InputError(
            "training_everybody_left" if churned else "training_nobody_left", months=", ".join(names)
        )
    contract.check_ranges()
    formulas = tuple(formula for formula in read_formulas(contract) if formula.fits(snapshots[-1].columns))
    contract = _training_contract(contract, snapshots[-1])
    derived = derivable(db, contract, snapshots[-1])
    read = sources_of([*derived, *eligibility_reads(db, contract, snapshots)])
    horizon = outcomes[names[-1]].horizon
    sources = tuple(
        TrainedMonth(
            snapshot.name,
            snapshot.month,
            snapshot.fingerprint,
            outcomes[snapshot.name].fingerprint,
            horizon,
            read_fingerprints(db, snapshot.month, read),
        )
        for snapshot in snapshots
    )
    fingerprint = digest(
        [(s.month, s.snapshot_fingerprint, s.outcome_fingerprint, s.horizon, s.reads) for s in sources],
        contacts_fingerprint(db, names),
        [list(contract.columns.items()), sorted(contract.keep), contract.reading.missing, contract.ranges],
        [contract.eligible, contract.household, [attribute.name for attribute in derived]],
        settings.model_dump(exclude={"window"}),
        companions and _member_settings(companions, custom, sum(snapshot.rows for snapshot in snapshots)),
        *(formula.definition for formula in formulas),
    )
    return TrainingPlan(
        tuple(snapshots),
        sources,
        contract,
        settings,
        companions,
        fingerprint,
        derived,
        scorecard_rows,
        formulas,
        custom,
    )


def _member_settings(
    companions: CompanionSettings, custom: CustomModels | None, rows: int
) -> dict[str, object]:
    """Leave out what is not in use, so that a model of an earlier release keeps its fingerprint."""
    settings: dict[str, object] = {"sample_rows": companions.sample_size(rows)}
    if custom:
        settings["custom"] = importing.fingerprint(custom)
    return settings if custom and custom.is_alone else settings | companions.tuned


def _refuse_reversed_labels(snapshots: Sequence[Snapshot], contract: Contract) -> None:
    """Labels are stored as left or stayed, so correcting `positive` does not change months loaded earlier."""
    reversed_months = [
        snapshot.name
        for snapshot in snapshots
        if contract.positive
        and any(mean_the_same(contract.positive, cell) for cell in snapshot.stayer_labels)
    ]
    if reversed_months:
        raise InputError("training_labels_reversed", months=", ".join(reversed_months))


def _training_contract(contract: Contract, newest: Snapshot) -> Contract:
    """Keep the columns that may be trained on. One that the newest month lacks is probably gone for good."""
    household = contract.household and contract.find(
        stored_name(contract.household, newest, "data.household")
    )
    columns = {
        name: kind
        for name, kind in contract.columns.items()
        if kind != "ignore" and find_name(name, newest.columns) and name != household
    }
    formats = {name: format for name, format in contract.formats.items() if name in columns}
    return contract.model_copy(update={"columns": columns, "formats": formats})
