"""What `churn trial` is asked to do, which is rehearsed before it is done."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.reading.names import find_name
from c45core.reading.options import Reading
from c45core.trials.ledger import remove_trial
from c45core.trials.loading import LoadedTrial, TrialFile, load_trial
from c45core.warehouse.contract import Contract
from c45core.workspace.folder import Workspace


class TrialRequest(BaseModel):
    """The parameters of the flow `trial`."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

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


def rehearse_trial(ws: Workspace, request: TrialRequest) -> None:
    if request.remove is not None and request.file is not None:
        raise InputError("Give a file to load, or --remove with a trial's name, and not both.")
    with ws.open_dry_run() as db:
        if request.remove is None:
            load_requested_trial(ws, db, request)
        else:
            remove_trial(db, request.remove)


def load_requested_trial(ws: Workspace, db: Database, request: TrialRequest) -> LoadedTrial:
    """The flags describe this file alone, so the workspace does not remember them."""
    if not (request.file and request.offer and request.label) or request.control is None:
        raise InputError(
            "Name the file, the column of offers, its value for the control group, and the column that says "
            "who left: `churn trial FILE --offer offer --control none --label churned`."
        )
    file = TrialFile(
        Path(request.file),
        request.offer,
        request.control,
        request.ignore or (),
        request.name,
        request.month,
        ws.settings.schedule.timezone,
    )
    own, examiner = ws.settings.data, ws.session.inferrer
    contract = Contract(
        id=request.id,
        label=request.label,
        positive=request.positive or (own.positive if find_name(request.label, [own.label or ""]) else None),
        reading=_reading(own.reading, request),
        columns={name: kind for name, kind in own.columns.items() if kind == "ignore"},
        ranges=own.ranges,
        keep=own.keep,
        names=own.names,
    )
    if request.id is None and own.id:
        its_id = find_name(own.id, examiner.parts(file.path, contract)[0].fields)
        contract = contract.model_copy(update={"id": its_id})
    return load_trial(db, file, contract, examiner)


def _reading(of_extracts: Reading, request: TrialRequest) -> Reading:
    """The sheet, delimiter and header line describe the extracts, and no other file."""
    shared = of_extracts.model_dump(exclude={"sheet", "delimiter", "header_line"})
    try:
        return Reading(**shared | request.model_dump(include=set(Reading.model_fields), exclude_none=True))
    except ValidationError as error:
        fault = error.errors()[0]
        flag = str(fault["loc"][0]).replace("_", "-")
        raise InputError(f"--{flag}: {fault['msg'].removeprefix('Value error, ')}.") from None
