"""What is refused at once, with the workspace as it was.

Each flow has one check here, which takes the flow's own parameters.
A typed command runs it before Prefect starts, and a flow that is called in any other way runs it itself.
The flows within a run are not checked again.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from c45core.data.databases import DatabaseSource
from c45core.delivery.destination import What
from c45core.engine.database import Database
from c45core.engine.spark.places import check_place
from c45core.errors import InputError
from c45core.outcomes.activity import require_activity
from c45core.outcomes.derive import update_inputs
from c45core.outcomes.files import read_outcomes
from c45core.outcomes.label_meaning import refuse_ever_left
from c45core.scores.writers import check_output
from c45core.warehouse.logs import list_logs
from c45core.warehouse.snapshots import list_snapshots, snapshot_named
from c45core.workspace.folder import Workspace
from flows.tracking.champion import require_champion
from flows.tracking.documents import read_model
from flows.workspace.configured import check_month, keep_contacts, list_source, plan, refresh
from flows.workspace.delivering import check_delivery, destination_of
from flows.workspace.loading import LoadRequest, rehearse
from flows.workspace.log_loading import LogRequest, rehearse_log
from flows.workspace.remembering import keep_released_activity, remember_activity, with_pending_flags
from flows.workspace.settings import Engine, ReadingFlags, flags_of
from flows.workspace.trial_loading import TrialRequest, rehearse_trial

CHECKED = "checked_ids"


@contextmanager
def checked_turn(flow: str, parameters: Mapping[str, Any]) -> Iterator[Workspace]:
    """How every run begins: its parameters are checked, and it has its turn in a workspace that exists."""
    parameters = {**parameters, **dict(parameters.get("options") or {})}
    ws = Workspace.locate(parameters["workspace"]).with_flags(with_pending_flags(flags_of(**parameters)))
    if ws.session.is_locked:
        yield ws
        return
    excluded = ws.settings.campaign.do_not_contact
    if excluded is not None and not excluded.exists():
        raise InputError(f"There is no file {excluded}, which `do_not_contact` in churn.yml names.")
    ws.require_writable()
    ws.mlflow.require_reachable()
    with closing(ws.session):
        # Even taking a turn would leave a folder behind.
        if is_new := not ws.warehouse.exists():
            CHECKS[flow](ws, **parameters)
        with ws.lock():
            if not is_new:
                keep_released_activity(ws)
                CHECKS[flow](ws, **parameters)
            ws.create()
            if flow == "train":  # The monthly flow does this once it has loaded its extracts.
                remember_activity(ws)
            yield ws


def _scheduled(ws: Workspace, out: str | None = None, **_: Any) -> None:
    _refuse_mixing(ws)
    _refuse_other_horizon(ws)
    _check_out(out)


def _monthly(ws: Workspace, out: str | None, **parameters: Any) -> None:
    _refuse_mixing(ws)
    _refuse_other_horizon(ws)
    request = LoadRequest.of(ws, **parameters)
    _check_out(out, request.files)
    if request.sources:
        rehearse(ws, request.model_copy(update={"purpose": "score" if out else "run"}))
    else:
        ws.require_data()
        with ws.open_dry_run() as db:
            require_activity(db, ws.settings.outcomes, ws.settings.data)
            update_inputs(db, ws.settings.outcomes, ws.settings.data)
            require_a_month(ws, db)
            check_month(ws, db, snapshot_named(db, request.month), ws.settings.data)


def require_a_month(ws: Workspace, db: Database) -> None:
    if list_logs(db) and not list_snapshots(db):
        raise InputError(
            "The logs cover no month to its end yet. Load later events or, if there were none, give "
            "--through."
            if ws.settings.outcomes.silent_months
            else "There are logs and no extract. Say how long a silence means that someone has left: "
            "`churn run --silent-months 3`."
        )


def _events(ws: Workspace, engine: Engine, table: str | None, **parameters: Any) -> None:
    if (engine == "spark") != (table is not None) or (
        table and (parameters["files"] or parameters["database"])
    ):
        raise InputError("Give files, or --database with --table or --query, or --engine spark with --table.")
    if table is not None:
        _require_spark(table)
    rehearse_log(ws, LogRequest(table=table, **parameters))


def _ingest(ws: Workspace, **parameters: Any) -> None:
    _refuse_mixing(ws)
    rehearse(ws, LoadRequest.of(ws, **parameters))


def _outcomes(
    ws: Workspace,
    file: str | None,
    month: str | None,
    label: str | None,
    positive: str | None,
    reason_column: str | None,
    database: DatabaseSource | None = None,
    **_: Any,
) -> None:
    source = list_source(file, database)
    if source is None and (label or positive or reason_column):
        raise InputError(
            "--label, --positive and --reason-column describe a file: `churn outcomes FILE --month 2026-03`."
        )
    if source is not None and month is None:
        raise InputError("Name the month in whose extract these leavers last appeared, with --month.")
    ws.require_data()
    with ws.open() as db, db.temporary(CHECKED):
        if database is not None:  # It is read only once, by the run itself.
            snapshot_named(db, month)
        elif file is not None:
            read_outcomes(
                db,
                CHECKED,
                Path(file),
                snapshot_named(db, month),
                ws.settings.data,
                label,
                positive,
                reason_column,
                ws.settings.schedule.timezone,
            )


def _contacts(
    ws: Workspace,
    file: str | None,
    month: str | None,
    database: DatabaseSource | None = None,
    **parameters: Any,
) -> None:
    if list_source(file, database) is None or month is None:
        raise InputError(
            "Name those contacted and the month of their list: `churn contacts FILE --month 2026-03`. "
            "In place of a file, give --database with --table or --query."
        )
    ws.require_data()
    named = {role: parameters.get(f"{role}_column") for role in ("offer", "accepted", "cost")}
    with ws.open() as db, db.temporary(CHECKED):
        name = snapshot_named(db, month).name
        if file is not None:
            keep_contacts(ws, db, CHECKED, Path(file), name, named)


def _deliver(
    ws: Workspace, database: DatabaseSource | None, month: str | None, what: What | None, **_: Any
) -> None:
    check_delivery(ws, destination_of(ws, database, what), month)


def _trial(ws: Workspace, **parameters: Any) -> None:
    rehearse_trial(ws, TrialRequest(**parameters))


def _train(ws: Workspace, **parameters: Any) -> None:
    if not _is_on_spark(ws, **parameters):
        ws.require_data()
        with ws.open_dry_run() as db:
            require_activity(db, ws.settings.outcomes, ws.settings.data)
            refresh(ws, db)
            require_a_month(ws, db)
            refuse_ever_left(db, ws.settings.outcomes, ws.settings.training.window)
            plan(ws, db)


def _score(ws: Workspace, month: str | None, out: str | None, **parameters: Any) -> None:
    if _is_on_spark(ws, **parameters):
        scores_place(ws, out)
        require_champion(ws.mlflow)
        return
    _check_out(out)
    version = require_champion(ws.mlflow)
    ws.require_data()
    with ws.open() as db:
        model, snapshot = read_model(ws.mlflow, db, version), snapshot_named(db, month)
        model.inputs.require(snapshot)
        check_month(ws, db, snapshot, ws.settings.data, model)


def _demo(ws: Workspace, **_: Any) -> None:
    if (ws.warehouse.exists() or ws.churn_yml.exists()) and not ws.demo_extracts.exists():
        raise InputError(f"{ws.root} is in use. Give the demo a folder of its own: `--workspace churn-demo`.")


CHECKS: dict[str, Callable[..., None]] = {
    "scheduled": _scheduled,
    "monthly": _monthly,
    "ingest": _ingest,
    "events": _events,
    "outcomes": _outcomes,
    "contacts": _contacts,
    "trial": _trial,
    "train": _train,
    "backtest": _train,
    "score": _score,
    "deliver": _deliver,
    "demo": _demo,
}


def scores_place(ws: Workspace, out: str | None) -> str:
    """Where Spark writes the scores."""
    if out is None and not ws.settings.spark.is_local:
        raise InputError("The cluster cannot write into the workspace. Name a table or a path with --out.")
    place = out or str(ws.out("scores.parquet"))
    check_place(place)
    return place


def _is_on_spark(
    ws: Workspace,
    engine: Engine = "duckdb",
    table: str | None = None,
    reading: ReadingFlags | None = None,
    **_: Any,
) -> bool:
    """Refuse what can be refused before Spark starts."""
    if engine == "duckdb":
        if table is not None or (reading or ReadingFlags()) != ReadingFlags():
            raise InputError(
                "--table and the flags that name columns need --engine spark here. "
                "Without Spark, load the data with `churn ingest` first."
            )
        return False
    _require_spark(table)
    _refuse_mixing(ws)
    if ws.settings.data.id is None:
        raise InputError("On Spark, rows have no order to tell them apart. Name the id column with --id.")
    outcomes = ws.settings.outcomes
    if outcomes.source not in ("auto", "label") or outcomes.label_means == "left_this_month":
        raise InputError(
            "On Spark, outcomes come from a label column that says who left after the row's month. "
            "Under `outcomes` in churn.yml, set `source` to auto or label, and `label_means` to will_leave."
        )
    if outcomes.gap or outcomes.silent_months or ws.settings.data.trends or ws.settings.data.logs:
        raise InputError(
            "On Spark, `train` and `score` read one table, with no trends, logs, silence or gap. Turn "
            "those off in churn.yml, or train on DuckDB: `churn events --engine spark` leaves a log's "
            "events on the cluster."
        )
    campaign = ws.settings.campaign
    if (
        campaign.offers
        or campaign.budget_by
        or campaign.include
        or campaign.explore
        or ws.settings.data.household
    ):
        raise InputError(
            "On Spark, a list has no offers, budget_by, include, explore or household. Turn those off in "
            "churn.yml, or score on DuckDB."
        )
    return True


def _require_spark(table: str | None) -> None:
    if find_spec("pyspark") is None:
        raise InputError(
            "--engine spark needs PySpark and Java 17 or later. Install it: pip install 'c45churn[spark]'"
        )
    if table is None:
        raise InputError("--engine spark needs --table: a table's name, or the path of Parquet files.")
    check_place(table)


def _refuse_mixing(ws: Workspace) -> None:
    """The demo and a first real run both use the default workspace unless told otherwise."""
    if ws.demo_extracts.exists() and ws.settings.data.id != ws.saved_settings.data.id:
        raise InputError(
            f"{ws.root} holds the demo's synthetic subscribers. Delete it, or name another folder with "
            "--workspace."
        )


def _refuse_other_horizon(ws: Workspace) -> None:
    horizon, silence = ws.flags["outcomes"]["horizon"], ws.settings.outcomes.silent_months
    if silence and horizon not in (None, silence):
        raise InputError(
            f"--horizon {horizon} cannot be used here. Outcomes come from a silence of {silence} month(s), "
            f"which is also the horizon. Leave out --horizon, or use --silent-months {horizon}."
        )


def _check_out(name: str | None, inputs: Sequence[str] = ()) -> None:
    if name is None:
        return
    check_output(out := Path(name))
    if out.exists() and any(path.exists() and out.samefile(path) for path in map(Path, inputs)):
        raise InputError(f"--out would overwrite the extract {out}. Name another file.")
    folder = next(parent for parent in out.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"No file can be written at {out}. Name another place with --out.")
