"""`churn status`."""

from dataclasses import asdict

from c45core.engine.database import Database
from c45core.errors import ServiceError
from c45core.models.versions import list_versions
from c45core.outcomes.settings import Period
from c45core.pipeline.registry import ForeignModelError
from c45core.report.history import month_history, recent_notes
from c45core.scores.scorings import latest_scoring
from c45core.warehouse.joins import list_joins
from c45core.warehouse.logs import list_logs
from c45core.wording import Message, tr
from c45core.workspace.folder import Workspace
from c45core.workspace.inbox import list_inbox
from flows.cli import options as o
from flows.cli.groups import command
from flows.display.describe import month_record, month_span, months_table
from flows.display.joins import stored_join_summary
from flows.display.summary import Summary, short_path
from flows.tracking.store import without_password
from flows.tracking.tracker import open_tracker


@command
def status(*, as_json: o.Json = False, ws: Workspace) -> None:
    ws.settings  # noqa: B018  A fault in churn.yml is part of the status.
    uri = without_password(open_tracker(ws).store.tracking_uri)
    summary = Summary(
        facts=[("workspace", short_path(ws.root))],
        data={"workspace": str(ws.root), "tracking_uri": uri, "champion": None, "versions": [], "months": []},
    )
    if ws.warehouse.exists():
        with ws.open(read_only=True) as db:
            _add_models(ws, db, summary)
            _add_months(ws, db, summary)
        summary.facts.append(("mlflow", uri))
    else:
        summary.next_steps.append(Message("next_first_run"))
    summary.print(as_json)


def _add_models(ws: Workspace, db: Database, summary: Summary) -> None:
    models, registry = list_versions(db), open_tracker(ws).registry
    summary.data["versions"] = [asdict(stored) for stored in models.values()]
    try:
        champion = summary.data["champion"] = registry.champion()
    except ServiceError as error:
        summary.facts.append(("champion", tr("summary_champion_unknown")))
        summary.notes.append(error.message)
        return
    text = tr("summary_no_champion" if champion is None else "summary_champion_foreign", version=champion)
    if champion in models:
        text = tr(
            "summary_champion",
            version=champion,
            count=len(models),
            months=month_span(models[champion].months),
        )
        if (own := models[champion].horizon) not in (None, horizon := ws.settings.outcomes.horizon):
            summary.notes.append(Message("champion_other_horizon", {"own": own, "horizon": horizon}))
        elif models[champion].is_stale:
            summary.notes.append(Message("champion_stale"))
    elif champion is not None:
        try:
            registry.require_own(champion)
        except ForeignModelError as error:
            summary.notes.append(error.message)
    summary.facts.append(("champion", text))


def _add_months(ws: Workspace, db: Database, summary: Summary) -> None:
    months = month_history(db)
    summary.data["months"] = [month_record(month) for month in months]
    summary.tables.append(months_table(months, Period.of(ws.settings.outcomes)))
    outcomes = [month.outcome_record for month in months if month.outcome_record]
    summary.notes += [outcome.awaiting_confirmation for outcome in outcomes if outcome.awaiting_confirmation]
    summary.notes += recent_notes(months)
    logs = list_logs(db).values()
    spans = [
        {
            "name": log.name,
            "first": str(log.days[0].day),
            "through": str(log.days[-1].day),
            "events": sum(one.events for one in log.days),
        }
        for log in logs
    ]
    for span in spans:
        values = {
            "log": span["name"],
            "count": span["events"],
            "first": span["first"],
            "last": span["through"],
        }
        summary.facts.append(("events", tr("summary_events", **values)))
    summary.data["logs"] = spans
    summary.data["joins"] = []
    for join in list_joins(db).values():
        summary.extend(stored_join_summary(join))
    if waiting := list_inbox(ws.inbox):
        summary.facts.append(("inbox", tr("summary_inbox", count=len(waiting))))
    if (scoring := latest_scoring(db)) is not None:
        for name in ("scores", "targets", "report"):
            summary.files += [(name, path) for path in ws.out(scoring.month).glob(f"{name}.*")]
