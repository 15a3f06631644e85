"""`churn status`."""

from dataclasses import asdict

from c45core.engine.database import Database
from c45core.errors import ServiceError
from c45core.models.versions import list_versions
from c45core.outcomes.settings import Period
from c45core.pipeline.registry import ForeignModelError
from c45core.report.history import month_history, recent_notes
from c45core.scores.scorings import latest_scoring
from c45core.warehouse.logs import list_logs
from c45core.workspace.folder import Workspace
from c45core.workspace.inbox import list_inbox
from flows.cli import options as o
from flows.cli.groups import command
from flows.display.describe import counted, month_record, month_span, months_table
from flows.display.summary import Summary, short_path
from flows.tracking.store import without_password
from flows.tracking.tracker import open_tracker


@command
def status(*, as_json: o.Json = False, ws: Workspace) -> None:
    ws.settings  # noqa: B018  A fault in churn.yml is part of the status.
    uri = without_password(open_tracker(ws).store.tracking_uri)
    summary = Summary(
        facts=[("Workspace", short_path(ws.root))],
        data={"workspace": str(ws.root), "tracking_uri": uri, "champion": None, "versions": [], "months": []},
    )
    if ws.warehouse.exists():
        with ws.open(read_only=True) as db:
            _add_models(ws, db, summary)
            _add_months(ws, db, summary)
        summary.facts.append(("MLflow", uri))
    else:
        summary.advice.append(
            "There is no data yet. Start with `churn run FILE --id ID --label LABEL`, or try `churn demo`."
        )
    summary.print(as_json)


def _add_models(ws: Workspace, db: Database, summary: Summary) -> None:
    models, registry = list_versions(db), open_tracker(ws).registry
    summary.data["versions"] = [asdict(stored) for stored in models.values()]
    try:
        champion = summary.data["champion"] = registry.champion()
    except ServiceError as error:
        summary.facts.append(("Champion", "unknown"))
        summary.warnings.append(str(error))
        return
    text = "none yet" if champion is None else f"version {champion}"
    if champion in models:
        text += f" of {len(models)}, trained on {month_span(models[champion].months)}"
        if (own := models[champion].horizon) not in (None, horizon := ws.settings.outcomes.horizon):
            summary.warnings.append(
                f"The champion answers for a horizon of {own}, not {horizon}. Run `churn run`."
            )
        elif models[champion].is_stale:
            summary.warnings.append("The champion's training data has changed since. Run `churn train`.")
    elif champion is not None:
        try:
            registry.require_own(champion)
        except ForeignModelError as error:
            summary.warnings.append(str(error))
    summary.facts.append(("Champion", text))


def _add_months(ws: Workspace, db: Database, summary: Summary) -> None:
    months = month_history(db)
    summary.data["months"] = [month_record(month) for month in months]
    summary.tables.append(months_table(months, Period.of(ws.settings.outcomes)))
    summary.warnings += [
        record["outcomes_held"] for record in summary.data["months"] if record["outcomes_held"]
    ]
    summary.warnings += map(str, recent_notes(months))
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
    summary.facts += [
        ("Log", "{name}: {events:,} events from {first} to {through}".format(**span)) for span in spans
    ]
    summary.data["logs"] = spans
    if waiting := list_inbox(ws.inbox):
        summary.facts.append(("Inbox", f"{counted(len(waiting), 'file')} waiting"))
    if (scoring := latest_scoring(db)) is not None:
        for name in ("scores", "targets", "report"):
            summary.files += [(name.capitalize(), path) for path in ws.out(scoring.month).glob(f"{name}.*")]
