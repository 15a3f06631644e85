"""`churn status`."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from flows.cli import options as o

if TYPE_CHECKING:
    from c45core.engine.duck import Database
    from flows.display.summary import Summary
    from flows.workspace.folder import Workspace


def status(as_json: o.Json = False, workspace: o.Folder = None, verbose: o.Verbose = False) -> None:
    """Show the months, the champion and the newest files."""
    from flows.display.summary import Summary, short_path
    from flows.runtime.connecting import without_password
    from flows.workspace.folder import Workspace

    ws = Workspace.locate(workspace)
    ws.settings  # noqa: B018  A fault in churn.yml is part of the status.
    uri = without_password(ws.tracking_uri)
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
    o.print_summary(summary, as_json)


def _add_models(ws: "Workspace", db: "Database", summary: "Summary") -> None:
    from c45core.models.versions import list_models
    from flows.display.describe import month_span
    from flows.display.errors import ServiceError
    from flows.tracking.store import champion_version

    models = {stored.version: stored for stored in list_models(db)}
    summary.data["versions"] = [asdict(stored) for stored in models.values()]
    try:
        champion = summary.data["champion"] = champion_version(ws)
    except ServiceError as error:
        summary.facts.append(("Champion", "unknown"))
        summary.warnings.append(str(error))
        return
    text = "none yet" if champion is None else f"version {champion}"
    if champion in models:
        text += f" of {len(models)}, trained on {month_span(models[champion].months)}"
        if models[champion].is_stale:
            summary.warnings.append("The champion's training data has changed since. Run `churn train`.")
    summary.facts.append(("Champion", text))


def _add_months(ws: "Workspace", db: "Database", summary: "Summary") -> None:
    from c45core.report.history import month_records, months_table
    from c45core.scores.ledger import latest_scoring
    from flows.display.describe import counted
    from flows.workspace.inbox import waiting_files

    records = month_records(db)
    summary.data["months"] = [asdict(record) for record in records]
    summary.tables.append(months_table(records))
    summary.warnings += [record.outcomes_held for record in records if record.outcomes_held]
    if waiting := waiting_files(ws):
        summary.facts.append(("Inbox", f"{counted(len(waiting), 'file')} waiting"))
    if (scoring := latest_scoring(db)) is not None:
        for name in ("scores", "targets", "report"):
            summary.files += [(name.capitalize(), path) for path in ws.out(scoring.month).glob(f"{name}.*")]
