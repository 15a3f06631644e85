"""The outcomes flow: who left, and so how good the scores and the campaigns were."""

from collections.abc import Sequence

from c45core.campaign.effect import campaign_effects
from c45core.campaign.returns import campaign_returns
from c45core.data.databases import DatabaseSource
from c45core.outcomes.files import read_outcomes, record_outcomes
from c45core.outcomes.months import MonthOutcome, newest_notes
from c45core.outcomes.period import Period
from c45core.outcomes.sources import LabelledFile, LeaverList
from c45core.reading.sources import Source
from c45core.scores.realised import list_realised, update_realised
from c45core.warehouse.snapshots import snapshot_named
from c45core.workspace.folder import Workspace
from flows.display.campaigns import returns_summary
from flows.display.console import progress
from flows.display.describe import describe_evaluation, describe_outcome, month_span
from flows.display.summary import Summary
from flows.runtime.decorators import churn_flow, retried_step, step
from flows.tracking.runs import Tracking
from flows.workspace.checks import checked_turn
from flows.workspace.configured import list_source, refresh
from flows.workspace.delivering import crm_source

OUTCOMES_SHOWN, HELD_SHOWN = 6, 3


@churn_flow("outcomes")
def outcomes(
    file: str | None = None,
    month: str | None = None,
    replace: bool = False,
    confirm: bool = False,
    workspace: str | None = None,
    label: str | None = None,
    positive: str | None = None,
    reason_column: str | None = None,
    database: DatabaseSource | None = None,
) -> Summary:
    """Record who left.

    Args:
        file: The ids of the leavers, or ids with a label. With none, only outcomes that wait for `confirm`
            are looked at.
        month: The month in whose extract they last appeared.
        replace: Replace another list for that month.
        confirm: Accept a jump in the churn rate.
        workspace: The workspace's folder.
        label: The file's column that says who left. Those whom the file does not name stay unknown.
        positive: The label of those who left, if it is not Yes, 1 or the like.
        reason_column: The file's column that says why each left. See `outcomes.exclude` in churn.yml.
        database: A table or query to read, in place of a file.
    """
    with checked_turn("outcomes", locals()) as ws:
        if (source := list_source(file, crm_source(ws, database))) is None:
            summary = derive_outcomes(ws, confirm)
        else:
            summary = load_leavers(ws, source, month, label, positive, reason_column, replace, confirm)
        summary.extend(measure_results(ws))
        summary.facts = summary.facts or [("Outcomes", "nothing new")]
        return summary


@retried_step
def load_leavers(
    ws: Workspace,
    source: Source,
    month: str | None,
    label: str | None,
    positive: str | None,
    reason_column: str | None,
    replace: bool,
    confirm: bool,
) -> Summary:
    progress("Recording the leavers")
    settings = ws.settings
    with ws.open() as db, db.temporary(table := "listed_outcomes"):
        snapshot = snapshot_named(db, month)
        read_outcomes(
            db,
            table,
            source,
            snapshot,
            settings.data,
            label,
            positive,
            reason_column,
            settings.schedule.timezone,
        )
        outcome = record_outcomes(
            db,
            snapshot.name,
            table,
            settings.outcomes,
            LeaverList if label is None else LabelledFile,
            replace=replace,
            confirm=confirm,
            contract=settings.data,
        )
    summary = _summarise(ws, [outcome])
    if not outcome.is_accepted:
        summary.facts.append(("Outcomes", f"{snapshot.name}: the file is recorded, and settles no month yet"))
    if reason_column and not any(note.key == "note_excluded" for note in outcome.notes):
        summary.warnings.append(
            "No reason in the file is under `outcomes.exclude` in churn.yml, so all count as churn."
        )
    return summary


@step
def derive_outcomes(ws: Workspace, confirm: bool, already_told: Sequence[str] = ()) -> Summary:
    """Bring the outcomes in line with the stored labels and months."""
    with ws.open() as db:
        return _summarise(ws, refresh(ws, db, confirm), already_told)


@retried_step
def measure_results(ws: Workspace) -> Summary:
    """Judge the scores and the campaign of each month whose outcomes have arrived."""
    with ws.open() as db:
        arrived = update_realised(db)
        results = list_realised(db)
        effects = campaign_effects(db) if arrived else None
        returns = campaign_returns(db, ws.settings.campaign, ws.settings.data) if arrived else None
    if results:
        # All of them, since an earlier run may have been killed between storing and logging.
        Tracking(ws.mlflow).log_realised(results)
    summary = Summary(data={"realised": []})
    for result in arrived:
        summary.facts.append(
            (
                "Realised",
                f"{result.month}, version {result.version}: {describe_evaluation(result.evaluation)}",
            )
        )
        summary.data["realised"].append(
            {"month": result.month, "version": result.version, **result.evaluation.metrics}
        )
    months = {result.month for result in arrived}
    if returns and (new := [month for month in returns.months if month in months]):
        summary.extend(returns_summary(returns, new))
    summary.warnings += [
        f"No contacts are recorded for {month}, so there is no verdict on its campaign. If the list was "
        f"used, record them with `churn contacts FILE --month {month}`."
        for month in (effects.unrecorded if effects else ())
        if month in months
    ]
    return summary


def _summarise(ws: Workspace, changes: Sequence[MonthOutcome], already_told: Sequence[str] = ()) -> Summary:
    shown = ("month", "source", "known", "churned", "held")
    summary = Summary(data={"outcomes": [{key: getattr(one, key) for key in shown} for one in changes]})
    held = {outcome.month: outcome.held for outcome in changes if outcome.held}
    summary.warnings += [*held.values()][:HELD_SHOWN]
    if more := [*held][HELD_SHOWN:]:
        summary.warnings.append(
            f"The outcomes of {len(more)} more month(s) await confirmation too: {', '.join(more)}. "
            "`churn status` gives the reason for each."
        )
    summary.warnings += map(str, newest_notes(note for outcome in changes for note in outcome.notes))
    told = [
        one for one in changes if one.is_accepted and not (one.is_own_label and one.month in already_told)
    ]
    if hidden := told[:-OUTCOMES_SHOWN]:
        summary.facts.append(("Outcomes", f"{month_span([one.month for one in hidden])}: see `churn status`"))
    period = Period.of(ws.settings.outcomes)
    summary.facts += [("Outcomes", describe_outcome(outcome, period)) for outcome in told[-OUTCOMES_SHOWN:]]
    return summary
