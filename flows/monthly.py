"""The monthly flow: ingest, evaluate, train, promote, score, report, deliver."""

from c45core.attributes.eligibility import eligibility_reads
from c45core.data.databases import DatabaseSource
from c45core.errors import InputError
from c45core.models.versions import list_versions, staleness
from c45core.outcomes.months import list_outcomes
from c45core.outcomes.settings import LabelMeaning
from c45core.tree.model import Mode
from c45core.warehouse.logs import list_logs
from c45core.warehouse.snapshots import list_snapshots, snapshot_named
from c45core.workspace.folder import Workspace
from flows.deliver import deliver
from flows.display.describe import month_span
from flows.display.summary import Summary
from flows.ingest import ingest
from flows.outcomes import derive_outcomes, measure_results, outcomes
from flows.runtime.decorators import churn_flow, retried_step, step
from flows.runtime.run_names import name_run
from flows.score import score
from flows.tracking.champion import NO_CHAMPION, champion_version
from flows.tracking.documents import read_model
from flows.tracking.registry import Registry
from flows.train import train
from flows.workspace.checks import checked_turn
from flows.workspace.remembering import remember_activity, remembering_outcome_flags
from flows.workspace.settings import Models, ReadingFlags
from flows.workspace.standing import is_settled, state_of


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
    silent_months: int | None = None,
    trends: bool | None = None,
    eligible: str | None = None,
    horizon: int | None = None,
    label_means: LabelMeaning | None = None,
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
        silent_months: Whoever shows no activity for so many months has left. The workspace remembers it.
        trends: Set each column against the subscriber's own earlier months. Remembered too.
        eligible: A condition on who can still be saved, such as spend > 0. Remembered too; empty lifts it.
        horizon: Churn is leaving within so many months after a snapshot. Remembered too.
        label_means: Whether the label marks those who leave after the row's month, or during it.
            Remembered too.
    """
    with checked_turn("monthly", locals()) as ws:
        folder = str(ws.root)
        summary = Summary()
        with remembering_outcome_flags(ws):
            if files or database or ws.settings.source:
                summary.extend(
                    ingest(
                        files,
                        month,
                        reading,
                        database,
                        default_month,
                        replace,
                        confirm,
                        True,
                        workspace=folder,
                    )
                )
                month = summary.data["month"]
                name_run(summary.data["month"])
            elif confirm:
                summary.extend(outcomes(confirm=True, workspace=folder))
            else:
                summary.extend(derive_outcomes(ws, confirm=False))
                summary.extend(measure_results(ws))
            summary.extend(check_settings(ws, month))
        # Only now is the input accepted, even an extract that was too large to try first.
        ws.save_flags("data", "trends")
        ws.save_flags("data", "eligible")
        summary.extend(settle_activity(ws))
        summary.extend(retire_stale_champion(ws))

        if needs_training(ws.with_flags({}), is_asked=mode is not None or models is not None):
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
            name_run(summary.data["scoring"]["month"])
            summary.extend(_deliver_if_asked(ws, summary))
        elif out is None and (summary.facts or summary.warnings or ws.settings.outcomes.silent_months):
            summary.advice.append(explain_no_model(ws, month))
        else:
            raise InputError(" ".join([NO_CHAMPION, *summary.warnings]))
        return summary


def _deliver_if_asked(ws: Workspace, scored: Summary) -> Summary:
    """A failure waits for the end of the run, so that the inbox is cleared and later months go on."""
    if ws.settings.deliver is None or "campaign" not in scored.data:  # Hindsight has no list.
        return Summary()
    month = scored.data["scoring"]["month"]
    try:
        return deliver(month=month, workspace=str(ws.root))
    except Exception as error:
        failure = (
            f"{month} is scored and its files are written, but it was not delivered. {error} "
            f"`churn deliver --month {month}` tries again, and shows the database's own words."
        )
        return Summary(failures=[failure], data={"delivery_error": str(error)})


@step
def check_settings(ws: Workspace, month: str | None) -> Summary:
    contract = ws.settings.data
    with ws.open() as db:
        eligibility_reads(db, contract, [snapshot_named(db, month)])
        followed = [one for one in list_snapshots(db) if one.month and one.has_ids and not one.is_from_logs]
    if contract.trends is not None or len(followed) < 2:
        return Summary()
    return Summary(
        advice=[
            "With two months stored, `churn run --trends` also learns from how each subscriber is changing."
        ]
    )


@step
def settle_activity(ws: Workspace) -> Summary:
    """Say which logs tell who left, where that is not plain."""
    remember_activity(ws)
    settings = ws.settings.outcomes
    if settings.silent_months is None:
        return Summary()
    with ws.open() as db:
        logs, counted = list_logs(db), settings.activity or []
    others = [name for name in logs if name not in counted]
    if len(counted) < 2 and not others:
        return Summary()
    text = ", ".join([*counted, *filter(None, [settings.active])])
    if others:
        text += f". For attributes only: {', '.join(others)}"
    return Summary(facts=[("Activity", f"{text}. `outcomes.activity` in churn.yml sets which logs count.")])


@step
def explain_no_model(ws: Workspace, month: str | None) -> str:
    settings = ws.settings.outcomes
    with ws.open() as db:
        held = [one.month for one in list_outcomes(db) if one.held]
    if held:
        return (
            f"There is no model yet, because the outcomes of {month_span(held)} await confirmation. If the "
            "data is incomplete, as the notes suggest, load it again with --replace. If it is right, run "
            "`churn run --confirm`."
        )
    if settings.silent_months:
        remedy = (
            f"Silence needs the {settings.silent_months} month(s) after a snapshot to be covered: load later "
            "events or extracts."
        )
    elif settings.label_means == "left_this_month":
        remedy = (
            f"A month's outcomes are the labels of the {settings.months_to_wait} month(s) after it: load "
            "those extracts, with --id and --month."
        )
    else:
        later = (
            "the next month's"
            if settings.months_to_wait == 1
            else f"those of {settings.months_to_wait} more months"
        )
        remedy = (
            f"Say who left with `churn outcomes FILE --month {month or 'M'}`, adding --label if a column of "
            f"the file tells. Or, if leavers drop out of the extracts, run {later}."
        )
    return f"There is no model yet, because no outcomes are known. {remedy}"


@step
def retire_stale_champion(ws: Workspace) -> Summary:
    """With nothing to train its successor on, no model is better than one that answers another question."""
    if (champion := champion_version(ws.mlflow)) is None:
        return Summary()
    with ws.open() as db:
        # In a registry that others share, the champion may be another workspace's.
        is_ours = ws.mlflow.has_own_registry or ((own := list_versions(db).get(champion)) and own.decision)
        stale = is_ours and staleness(db)(read_model(ws.mlflow, db, champion).training.sources)
        state, can_train = state_of(ws, db) if stale else ("", True)
    if can_train or (registry := Registry(ws.mlflow)).judged() == state:
        return Summary()
    registry.retire_champion()
    registry.mark_judged(state)
    return Summary(
        facts=[("Champion", f"none. Version {champion} {stale}, and no other can be trained yet.")],
        advice=[f"To use version {champion} all the same: `churn promote {champion}`."],
        data={"champion": None},
    )


@retried_step
def needs_training(ws: Workspace, is_asked: bool) -> bool:
    """Whether outcomes or settings have changed since a model was last trained and judged."""
    with ws.open() as db:
        if not any(outcome.is_accepted for outcome in list_outcomes(db)):
            return False
        state, can_train = state_of(ws, db)
        # Why nothing can be trained is for the train flow to report.
        return is_asked or not can_train or not is_settled(ws, db, Registry(ws.mlflow), state)
