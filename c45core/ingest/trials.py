"""Loading a trial, which is a past randomised campaign, into the warehouse in one transaction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from c45core.engine.database import Database, Record
from c45core.errors import InputError
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.ingest.snapshot_rows import group_by_snapshot
from c45core.ingest.snapshot_tables import store_snapshot
from c45core.reading.months import parse_month
from c45core.reading.names import find_name, name_key
from c45core.reading.options import ColumnType
from c45core.reading.parts import Part
from c45core.records import digest
from c45core.uplift.cases import MAX_OFFERS
from c45core.warehouse.contract import MIN_SHARING, Contract, source_of
from c45core.warehouse.snapshots import Snapshot, snapshots_select
from c45core.warehouse.trials import Trial, list_trials, record_trial, remove_trial
from c45core.wording import Message


@dataclass(frozen=True)
class TrialFile:
    path: Path
    offer: str  # the column that names each subscriber's offer
    control: str  # the value in that column for the control group
    ignore: Sequence[str] = ()
    name: str | None = None
    month: str | None = None
    zone: str = "UTC"  # of a month column of timestamps


@dataclass(frozen=True)
class LoadedTrial:
    trial: Trial
    contract: Contract  # of the file's own columns
    is_replacement: bool
    notes: list[Message]


def load_trial(db: Database, file: TrialFile, contract: Contract, inferrer: SchemaInferrer) -> LoadedTrial:
    """Store a trial. `contract` names the file's id, label and ignored columns, and says how to read it."""
    first_part = inferrer.parts(file.path, contract)[0]
    offer, contract = _with_roles(first_part, file, contract)
    contract, parts = inferrer.infer(db, [file.path], contract, needs_label=True)
    name = file.name or first_part.origin.group
    with db.local.transaction():
        if is_replacement := any(trial.name == name for trial in list_trials(db)):
            remove_trial(db, name)
        groups = group_by_snapshot(db, parts, contract, file.zone, file.month and parse_month(file.month))
        snapshots = [
            store_snapshot(db, f"trial_{digest(name)}_{position}", group, contract, load=0, kind="trial")
            for position, group in enumerate(groups)
        ]
        select = snapshots_select(db, snapshots, contract, [offer])
        arms = db.rows("campaign/trials.arms", select=select, offer=source_of(offer))
        control, offers = _control_and_offers(first_part.title, offer, arms, file.control)
        columns = tuple(column.name for column in contract.typed_columns() if column.name != offer)
        trial = Trial(name, offer, control, offers, columns, tuple(snapshots))
        record_trial(db, trial)
    # Every column of a trial is new to its contract, so that needs no note.
    notes = [
        notice for snapshot in snapshots for notice in snapshot.notices if notice.key != "load_new_column"
    ]
    notes += _unused_data_notes(arms, offer, snapshots, contract)
    return LoadedTrial(trial, contract, is_replacement, list(dict.fromkeys(notes)))


def _with_roles(part: Part, file: TrialFile, contract: Contract) -> tuple[str, Contract]:
    """Return the file's spelling of the offer column, and a contract that types it as a category."""
    offer = part.require_column(file.offer, "--offer")
    ignored = [part.require_column(name, "--ignore") for name in file.ignore]
    others = {"--label": contract.label, "--id": contract.id, "--ignore": find_name(offer, ignored)}
    for role, name in others.items():
        if name and name_key(name) == name_key(offer):
            raise InputError("trial_offer_column_taken", flag=role, column=offer)
    ignored += [name for name in part.fields if contract.find(name) and contract.type_of(name) == "ignore"]
    columns: dict[str, ColumnType] = {**dict.fromkeys(ignored, "ignore"), offer: "category"}
    return offer, contract.with_columns(columns)


def _control_and_offers(
    source: str, column: str, arms: list[Record], control: str
) -> tuple[str, tuple[str, ...]]:
    """Return the file's spelling of the control group, and the offers."""
    labelled = {arm["value"]: arm["labelled"] for arm in arms if arm["value"] is not None}
    found = _quoted(list(labelled)[:MAX_OFFERS])
    listing = Message("quote_values", {"values": found}) if found else Message("quote_only_blanks")
    if len(labelled) > MAX_OFFERS + 1:
        raise InputError("trial_too_many_offers", source=source, column=column, limit=MAX_OFFERS)
    spelling = control if control in labelled else find_name(control, labelled)
    if spelling is None:
        has_blanks = any(arm["value"] is None for arm in arms)
        raise InputError(
            "trial_control_may_be_blank" if has_blanks else "trial_control_missing",
            listing,
            source=source,
            column=column,
            control=control,
        )
    if len(labelled) == 1:
        raise InputError("trial_has_only_control", source=source, column=column, control=control)
    if len(set(map(name_key, labelled))) < len(labelled):
        raise InputError("trial_group_spelt_twice", listing, source=source, column=column)
    if few := [value for value, count in labelled.items() if count < MIN_SHARING]:
        raise InputError(
            "trial_control_too_small" if spelling in few else "trial_offer_too_small",
            Message("quote_small_groups", {"values": _quoted(few)}),
            source=source,
            column=column,
            limit=MIN_SHARING,
        )
    return spelling, tuple(sorted(labelled.keys() - {spelling}))


def _quoted(values: Sequence[str]) -> str:
    return ", ".join(f"'{value}'" for value in values)


def _unused_data_notes(
    arms: list[Record], offer: str, snapshots: Sequence[Snapshot], contract: Contract
) -> Iterator[Message]:
    if blank := sum(arm["cases"] for arm in arms if arm["value"] is None):
        yield Message("trial_rows_without_offer", {"count": blank, "column": offer})
    if unknown := sum(arm["cases"] - arm["labelled"] for arm in arms if arm["value"] is not None):
        yield Message("trial_rows_without_outcome", {"count": unknown, "column": contract.label})
    dates = [name for name, kind in contract.columns.items() if kind == "date"]
    if dates and any(snapshot.month is None for snapshot in snapshots):
        yield Message("trial_dates_need_month", {"columns": _quoted(dates)})
