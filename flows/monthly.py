"""The monthly flow: ingest, evaluate, train, promote, score, report."""

from c45core.errors import InputError
from c45core.outcomes.months import list_outcomes
from c45core.reading.database_source import DatabaseSource
from c45core.tree.model import Mode
from flows.display.summary import Summary
from flows.ingest import ingest
from flows.outcomes import outcomes
from flows.runtime.decorators import churn_flow, step
from flows.score import score
from flows.tracking.champion import NO_CHAMPION, champion_version
from flows.tracking.registry import Registry
from flows.train import train
from flows.workspace.checks import checked_turn
from flows.workspace.configured import plan
from flows.workspace.folder import Workspace
from flows.workspace.settings import Models, ReadingFlags


@churn_flow("monthly")
def monthly(
    files: list[str] | None = None,
    month: str | None = None,
    reading: ReadingFlags | None = None,
    mode: Mode | None = None,
    models: Models | None = None,
    out: str | None = None,
    min_votes: int | str | None = None,
    replace: bool = False,
    confirm: bool = False,
    database: DatabaseSource | None = None,
    default_month: str | None = None,
    workspace: str | None = None,
) -> Summary:
    """Take a month from its extract to its target list and report.

    Args:
        files: Files or folders. With none, the database under `source` in churn.yml is read, if there is one.
        month: The month of the extracts, such as 2026-03.
        reading: What describes the data. The workspace remembers it.
        mode: The kind of tree. Unset: as in churn.yml.
        models: all for the blend of four, c45 for the tree alone. Unset: as in churn.yml.
        out: A further place for the scores: .csv, .parquet or .xlsx.
        min_votes: List only those whom this many models vote for: a number, or all.
        replace: Replace a stored month whose content differs.
        confirm: Accept a large change in the number of rows, or in the churn rate.
        database: A database to read.
        default_month: The month of an extract that names none itself.
        workspace: The workspace's folder.
    """
    with checked_turn("monthly", locals()) as ws:
        folder = str(ws.root)
        summary = Summary()
        if files or database or ws.settings.source:
            summary.extend(
                ingest(
                    files, month, reading, database, default_month, replace, confirm, True, workspace=folder
                )
            )
            month = summary.data["month"]
        elif confirm:
            summary.extend(outcomes(confirm=True, workspace=folder))

        if needs_training(ws.unflagged, is_asked=mode is not None or models is not None):
            try:
                summary.extend(train(mode, models, workspace=folder))
            except Exception as error:
                if champion_version(ws.mlflow) is None:
                    raise
                summary.warnings.append(f"Training failed, so the champion scores this month. {error}")
                summary.advice.append("`churn train` tries again, and shows the whole error.")
                summary.data["training_error"] = str(error)

        if champion_version(ws.mlflow) is not None:
            summary.extend(score(month, out, min_votes, workspace=folder))
        elif out is None and summary.facts:
            summary.advice.append(
                "There is no model yet, because no outcomes are known. Say who left with "
                f"`churn outcomes FILE --month {month or 'M'}`, adding --label if a column of the file "
                "tells. Or, if leavers drop out of the extracts, run the next month's."
            )
        else:
            raise InputError(" ".join([NO_CHAMPION, *summary.warnings]))
        return summary


@step
def needs_training(ws: Workspace, is_asked: bool) -> bool:
    """Whether outcomes or settings have changed since a model was last trained and judged."""
    with ws.open() as db:
        if not any(outcome.is_accepted for outcome in list_outcomes(db)):
            return False
        try:
            fingerprint = plan(ws, db).fingerprint
        except InputError:
            return True  # The train flow is where that is reported.
    registry = Registry(ws.mlflow)
    tags = [version.tags for version in registry.versions().values()]
    is_judged = any(its.get("default_fingerprint") == fingerprint and "promotion" in its for its in tags)
    return is_asked or not is_judged or registry.champion() is None
