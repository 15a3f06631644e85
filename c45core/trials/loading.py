"""Loading a past randomised campaign into the warehouse: all of it, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from c45core.engine.database import Database, Record
from c45core.errors import InputError, QuotingError
from c45core.ingest.extracts import store_apart
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.ingest.store import rounded_id_error
from c45core.reading.names import find_name, name_key, require_name
from c45core.reading.options import ColumnType
from c45core.reading.parts import Part
from c45core.records import digest
from c45core.trials.ledger import Trial, list_trials, record_trial, remove_trial
from c45core.uplift.cases import MOST_OFFERS
from c45core.warehouse.contract import MIN_SHARING, Contract, source_of
from c45core.warehouse.snapshots import Snapshot, snapshots_select


@dataclass(frozen=True)
class TrialFile:
    path: Path
    offer: str  # the column
    control: str
    ignore: Sequence[str] = ()
    name: str | None = None
    month: str | None = None
    zone: str = "UTC"  # of a month column of timestamps


@dataclass(frozen=True)
class LoadedTrial:
    trial: Trial
    contract: Contract  # of the file's own columns
    is_replacement: bool
    notes: list[str]


def load_trial(db: Database, file: TrialFile, given: Contract, examiner: SchemaInferrer) -> LoadedTrial:
    """`given` says how to read the file and which are its id and label. Its ignored columns stay ignored."""
    first = examiner.parts(file.path, given)[0]
    offer, contract = _with_roles(first, file, given)
    contract, parts = examiner.examine(db, [file.path], contract, needs_label=True)
    name = file.name or first.origin.group
    with db.local.transaction():
        if is_replacement := any(trial.name == name for trial in list_trials(db)):
            remove_trial(db, name)
        draws = store_apart(db, f"trial_{digest(name)}", parts, contract, file.month, file.zone)
        id_notes = _check_ids(db, first.title, draws)
        rows = snapshots_select(db, draws, contract, [offer])
        arms = db.rows("trials/cases.arms", rows=rows, offer=source_of(offer))
        control, offers = _arms(f"{first.title}, column '{offer}'", arms, file.control)
        columns = tuple(column.name for column in contract.typed_columns() if column.name != offer)
        trial = Trial(name, offer, control, offers, columns, tuple(draws))
        record_trial(db, trial)
    # Each column but the offer's is new to the contract, which is no news.
    notes = [notice.text for draw in draws for notice in draw.notices if notice.kind != "new_column"]
    notes += [*id_notes, *_left_out(arms, offer, draws, contract)]
    return LoadedTrial(trial, contract, is_replacement, list(dict.fromkeys(notes)))


def _with_roles(part: Part, file: TrialFile, given: Contract) -> tuple[str, Contract]:
    names = list(part.fields)
    offer = require_name(part.title, file.offer, names, "Name the column with --offer.")
    ignored = [require_name(part.title, name, names, "Check --ignore.") for name in file.ignore]
    for role, name in (("--label", given.label), ("--id", given.id), ("--ignore", find_name(offer, ignored))):
        if name and name_key(name) == name_key(offer):
            raise InputError(f"--offer and {role} both name '{offer}'. The offer needs a column of its own.")
    ignored += [name for name in names if given.find(name) and given.type_of(name) == "ignore"]
    columns: dict[str, ColumnType] = {**dict.fromkeys(ignored, "ignore"), offer: "category"}
    return offer, given.with_columns(columns)


def _check_ids(db: Database, title: str, draws: Sequence[Snapshot]) -> list[str]:
    faults = [db.row("warehouse/ids.faults", table=draw.table) for draw in draws if draw.has_ids]
    for fault in faults:
        if fault["rounded"]:
            raise rounded_id_error(title, fault["rounded_id"])
    repeated = sum(fault["repeated"] for fault in faults)
    return [f"{repeated:,} id(s) have several rows, which are held out together."] if repeated else []


def _arms(where: str, arms: list[Record], control: str) -> tuple[str, tuple[str, ...]]:
    """Return the file's spelling of the control group, and the offers."""
    known = {arm["value"]: arm["known"] for arm in arms if arm["value"] is not None}
    found = "Found: " + (", ".join(f"'{value}'" for value in list(known)[:MOST_OFFERS]) or "only blanks")
    if len(known) > MOST_OFFERS + 1:
        raise InputError(
            f"{where} has more than {MOST_OFFERS} offers. Merge those that are alike, or name another column "
            "with --offer."
        )
    spelling = control if control in known else find_name(control, known)
    if spelling is None:
        blanks = " A blank is unknown: write a word there." * any(arm["value"] is None for arm in arms)
        raise QuotingError(
            f"{where} never holds '{control}', so the trial has no control group. Give --control the value "
            f"of those who were drawn to get no offer.{blanks}",
            found,
        )
    if len(known) == 1:
        raise InputError(f"{where} holds only '{control}', so nobody got an offer. Check --offer.")
    if len(set(map(name_key, known))) < len(known):
        raise QuotingError(f"{where} spells one group in two ways. Make them the same.", found)
    if few := [value for value, count in known.items() if count < MIN_SHARING]:
        raise QuotingError(
            f"{where}: {'the control group' if spelling in few else 'an offer'} has fewer than {MIN_SHARING} "
            "subscribers with a known outcome. Correct a misspelt value, fill in the outcomes, or delete "
            "the rows of an offer that was hardly tried.",
            "Too few: " + ", ".join(f"'{value}'" for value in few),
        )
    return spelling, tuple(sorted(known.keys() - {spelling}))


def _left_out(arms: list[Record], offer: str, draws: Sequence[Snapshot], contract: Contract) -> list[str]:
    notes = []
    if blank := sum(arm["cases"] for arm in arms if arm["value"] is None):
        notes.append(f"{blank:,} row(s) have nothing in '{offer}', and are left out.")
    if unknown := sum(arm["cases"] - arm["known"] for arm in arms if arm["value"] is not None):
        notes.append(f"{unknown:,} row(s) have no outcome in '{contract.label}', and are left out.")
    dates = [f"'{name}'" for name, kind in contract.columns.items() if kind == "date"]
    if dates and any(draw.month is None for draw in draws):
        notes.append(f"To learn from the dates in {', '.join(dates)}, give the trial's month with --month.")
    return notes
