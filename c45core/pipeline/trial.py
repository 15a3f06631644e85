"""`churn trial`: a past randomised campaign shows whom each offer keeps, without months of waiting."""

from dataclasses import dataclass, replace
from pathlib import Path

from c45core.campaign.ranking import unused_trial_note
from c45core.campaign.uplift_model import UpliftModel, save_uplift
from c45core.campaign.uplift_training import train_on_trial
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.trials import LoadedTrial, TrialFile, load_trial
from c45core.pipeline.context import Request, RunContext
from c45core.pipeline.ingest import with_reading_flags
from c45core.reading.names import find_name
from c45core.reading.options import Reading
from c45core.warehouse.contract import Contract, DisplayName
from c45core.warehouse.trials import remove_trial
from c45core.wording import Language, Message, tr


@dataclass(frozen=True)
class TrialRequest(Request):
    needs = "other_sources"

    file: str | None = None
    offer: str | None = None
    control: str | None = None
    label: str | None = None
    positive: str | None = None
    id: str | None = None
    ignore: list[str] | None = None
    name: str | None = None
    month: str | None = None
    remove: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    date_format: str | None = None

    def validate(self, context: RunContext) -> None:
        if self.remove is not None and self.file is not None:
            raise InputError("trial_file_and_remove")
        with context.workspace.open_dry_run() as db:
            if self.remove is None:
                _load(context, db, self)
            else:
                remove_trial(db, self.remove)


@dataclass(frozen=True)
class AnalysedTrial:
    loaded: LoadedTrial
    model: UpliftModel
    mlflow_run: str
    why_unused: Message | None  # why target lists will not be ranked by it
    language: Language
    names: dict[str, DisplayName]


@dataclass(frozen=True)
class RemovedTrial:
    name: str


def analyse_trial(context: RunContext, request: TrialRequest) -> AnalysedTrial:
    context.progress(tr("progress_trial"))
    with context.open() as db, db.local.transaction():
        loaded = _load(context, db, request)
        context.progress(tr("progress_uplift"))
        model = train_on_trial(db, loaded)
        save_uplift(db, model)
    run_id, settings = context.tracker.connect().log_uplift(model), context.settings
    unused = unused_trial_note(replace(loaded.trial, unbalanced=model.unbalanced), settings.campaign)
    return AnalysedTrial(loaded, model, run_id, unused, settings.language, settings.data.names)


def delete_trial(context: RunContext, name: str) -> RemovedTrial:
    with context.open() as db:
        remove_trial(db, name)
    return RemovedTrial(name)


def _load(context: RunContext, db: Database, request: TrialRequest) -> LoadedTrial:
    """The flags describe this file alone, so they are not written to churn.yml."""
    if not (request.file and request.offer and request.label) or request.control is None:
        raise InputError("trial_needs_flags")
    zone, extracts = context.settings.schedule.timezone, context.settings.data
    path, inferrer = Path(request.file), context.workspace.session.inferrer
    file = TrialFile(
        path, request.offer, request.control, request.ignore or (), request.name, request.month, zone
    )
    # The sheet, delimiter and header line describe the extracts, and no other file.
    reading = Reading(**extracts.reading.model_dump(exclude={"sheet", "delimiter", "header_line"}))
    has_same_label = find_name(request.label, [extracts.label or ""])
    contract = Contract(
        id=request.id,
        label=request.label,
        positive=request.positive or (extracts.positive if has_same_label else None),
        reading=with_reading_flags(reading, request),
        columns={name: kind for name, kind in extracts.columns.items() if kind == "ignore"},
        ranges=extracts.ranges,
        keep=extracts.keep,
        names=extracts.names,
    )
    if request.id is None and extracts.id:
        id_column = find_name(extracts.id, inferrer.parts(path, contract)[0].fields)
        contract = contract.model_copy(update={"id": id_column})
    return load_trial(db, file, contract, inferrer)
