"""The score flow: the champion ranks a month's subscribers, and the list and the report follow."""

import shutil
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from c45core.atomic import atomic_path
from c45core.campaign.issued import drop_if_same, keep_issued
from c45core.campaign.list_files import write_targets
from c45core.campaign.ranking import month_uplift
from c45core.campaign.record import read_campaign
from c45core.campaign.returns import campaign_returns
from c45core.campaign.targets import select_targets
from c45core.campaign.votes import is_too_late
from c45core.engine.database import Database
from c45core.evaluation.drift import measure_drift
from c45core.evaluation.drift_record import stored_drift
from c45core.evaluation.promotion import why_outdated
from c45core.models.copies import load_model
from c45core.models.document import ChurnModel
from c45core.outcomes.period import Period
from c45core.report.page import write_report
from c45core.scores.idle import find_idle
from c45core.scores.issue import issue_scores
from c45core.scores.ledger import Scoring, list_scorings
from c45core.scores.ranked_month import ranked_month
from c45core.scores.writers import write_table
from c45core.warehouse.logs import list_logs
from c45core.warehouse.snapshots import snapshot_named
from c45core.workspace.folder import Workspace
from flows.display.campaigns import campaign_summary
from flows.display.console import progress
from flows.display.describe import counted
from flows.display.summary import Summary, short_path
from flows.outcomes import derive_outcomes
from flows.runtime.decorators import churn_flow, retried_step, step
from flows.runtime.processes import pages_link
from flows.runtime.run_names import name_run
from flows.tracking.champion import require_champion
from flows.tracking.documents import read_model
from flows.tracking.runs import Tracking
from flows.workspace.checks import checked_turn, scores_place
from flows.workspace.configured import scores_rows
from flows.workspace.settings import Engine, ReadingFlags

DRIFT_WARNINGS_SHOWN = 3


@churn_flow("score")
def score(
    month: str | None = None,
    out: str | None = None,
    min_votes: int | str | None = None,
    engine: Engine = "duckdb",
    table: str | None = None,
    reading: ReadingFlags | None = None,
    workspace: str | None = None,
) -> Summary:
    """Score a month with the champion, and write its scores, target list and report.

    Args:
        month: A stored month, or the name of an undated extract. Unset: the newest.
        out: A further place for the scores: .csv, .parquet or .xlsx. On Spark, their table or Parquet path.
        min_votes: List only those whom this many models vote for: a number, or all.
        engine: duckdb for a stored month, spark for a month of `table`.
        table: A table's name or a Parquet path, on the cluster that churn.yml names.
        reading: What describes that table. The workspace remembers it.
        workspace: The workspace's folder.
    """
    with checked_turn("score", locals()) as ws:
        if table is not None:
            return _score_on_cluster(ws, table, month, scores_place(ws, out))
        summary = derive_outcomes(ws, confirm=False)
        scoring = score_subscribers(ws, month)
        folder = choose_folder(ws, scoring)
        is_aside, kept = folder != ws.out(scoring.month), keep_issued(folder)
        summary.extend(write_scores_file(ws, scoring, folder, out))
        summary.extend(check_model(ws, scoring, with_drift=not is_aside))
        summary.extend(cut_target_list(ws, scoring, folder))
        summary.extend(publish_report(ws, scoring, folder))
        if kept and not drop_if_same(folder, kept):
            summary.warnings.append(f"The files that were issued before are kept in {short_path(kept)}.")
        return summary


def _score_on_cluster(here: Workspace, table: str, month: str | None, place: str) -> Summary:
    from flows.runtime import spark, spark_steps  # an optional extra

    with spark.on_cluster(here) as ws:
        summary = spark_steps.read_month(ws, table, month, place)
        scoring = score_subscribers(ws, month)
        summary.extend(_describe_scoring(ws, scoring))
        summary.extend(check_model(ws, scoring, with_drift=True))
        summary.extend(cut_target_list(ws, scoring, folder=None))
        is_aside = spark_steps.is_hindsight(ws, scoring, place)
        summary.extend(spark_steps.write_results(ws, scoring, place, is_aside))
        folder = ws.out(scoring.month)
        summary.extend(publish_report(ws, scoring, folder / "retrospective" if is_aside else folder))
    return summary


@retried_step
def score_subscribers(ws: Workspace, month: str | None) -> Scoring:
    version = require_champion(ws.mlflow)
    with ws.open() as db:
        snapshot = snapshot_named(db, month)
        name_run(snapshot.name)
        progress(f"Scoring {snapshot.name}")
        return issue_scores(db, read_model(ws.mlflow, db, version), version, snapshot.name, ws.settings.data)


@step
def choose_folder(ws: Workspace, scoring: Scoring) -> Path:
    """Hindsight never overwrites the files that were issued in time."""
    with ws.open() as db:
        in_time = any(one.month == scoring.month and not one.is_retrospective for one in list_scorings(db))
        is_aside = is_too_late(db, scoring.month) and (in_time or read_campaign(db, scoring.month))
    return ws.out(scoring.month) / ("retrospective" if is_aside else "")


@step
def write_scores_file(ws: Workspace, scoring: Scoring, folder: Path, out: str | None) -> Summary:
    progress("Writing the scores")
    kept = folder / f"scores.{ws.settings.scores_format}"
    shown = kept if out is None else Path(out).resolve()
    with ws.open() as db, scores_rows(ws, db, scoring) as (select, id_name):
        for path in [kept] if shown.suffix == kept.suffix else [kept, shown]:
            write_table(db, path, select, id_name, ranks=scoring.rows)
    if shown.suffix == kept.suffix and shown != kept:
        with atomic_path(shown) as partial:
            shutil.copyfile(kept, partial)
    return replace(_describe_scoring(ws, scoring), files=[("Scores", shown)])


def _forecast_period(ws: Workspace, scoring: Scoring) -> Period:
    """A version that was promoted by hand may answer for another horizon than the settings name."""
    with ws.open() as db:
        return Period.of(ws.settings.outcomes).with_horizon(load_model(db, scoring.version).horizon)


def _describe_scoring(ws: Workspace, scoring: Scoring) -> Summary:
    text = f"{scoring.month}: {counted(scoring.rows, 'subscriber')} by version {scoring.version}"
    if scoring.eligible is not None:
        text += f"; {scoring.eligible:,} are eligible"
    if not scoring.is_retrospective:
        if scoring.left_already:
            text += f"; {scoring.left_already:,} have left already"
        text += (
            f"; about {scoring.expected_leavers:,.0f} are expected to leave {_forecast_period(ws, scoring)}"
        )
        if scoring.expected_low is not None:
            text += f" (90% range {scoring.expected_low:,} to {scoring.expected_high:,})"
    return Summary(facts=[("Scored", text)], data={"scoring": asdict(scoring)})


@step
def check_model(ws: Workspace, scoring: Scoring, with_drift: bool) -> Summary:
    """Hindsight does not replace the drift that was found in time."""
    month, version, drift = scoring.month, scoring.version, []
    with ws.open() as db:
        model = load_model(db, version)
        cautions = [*_gaps_in_logs(db, model, month), *_idle_list(ws, db, model, scoring)]
        outdated = why_outdated(db, model, ws.settings.data)
        if with_drift:
            drift = measure_drift(db, model, version, month, scoring.scoring_id, ws.settings.drift)
    warnings = [entry.warning for entry in drift if entry.warning]
    if (hidden := len(warnings) - DRIFT_WARNINGS_SHOWN) > 1:
        warnings[DRIFT_WARNINGS_SHOWN:] = [f"{hidden} more attributes have drifted: see the report."]
    if outdated:
        warnings.insert(0, f"Version {version}, which gave these scores, {outdated}.")
    return Summary(warnings=[*cautions, *warnings], data={"drift": [asdict(entry) for entry in drift]})


def _gaps_in_logs(db: Database, model: ChurnModel, month: str) -> Iterator[str]:
    logs = list_logs(db)
    for name in dict.fromkeys(one.log for one in model.inputs.derived.values() if one.log):
        if name not in logs or not logs[name].covers(month):
            yield (
                f"The log '{name}' does not cover {month}, so its attributes are missing and the scores "
                "poorer. Load it with `churn events`, and score again."
            )


def _idle_list(ws: Workspace, db: Database, model: ChurnModel, scoring: Scoring) -> Iterator[str]:
    listed = max(1, round(ws.settings.campaign.share_of(scoring.rows) * scoring.rows))
    if idle := find_idle(db, scoring, model.learnt, listed):
        name, share = idle
        column = name if name.isidentifier() else '\\"' + name + '\\"'
        yield (
            f"{share:.0%} of the {listed:,} riskiest show no use at all ('{name}' is 0), and may have gone "
            "already. "
            f'To learn from and list only those who can still be saved: `churn run --eligible "{column} > '
            '0"`.'
        )


@step
def cut_target_list(ws: Workspace, scoring: Scoring, folder: Path | None) -> Summary:
    """With no folder, the list is left on the cluster."""
    settings = ws.settings
    with ws.open() as db:
        if is_too_late(db, scoring.month):
            return Summary(
                advice=[
                    f"Who left in {scoring.month} is already known, so these scores are retrospective and "
                    "there is no target list. For a list, run the current extract: `churn run FILE`."
                ]
            )
        progress("Choosing the targets")
        with ranked_month(db, scoring, settings.data, settings.language) as ranked:
            campaign = select_targets(
                db, ranked, settings.campaign, settings.data, settings.outcomes.months_to_wait
            )
        paths = write_targets(db, scoring.month, folder, settings.campaign.format) if folder else []
        returns = campaign_returns(db, settings.campaign, settings.data, scoring.month)
        uplift = month_uplift(db, scoring.month) if campaign.ranking else None
    if uplift:
        Tracking(ws.mlflow).log_uplift(uplift)
    summary = campaign_summary(campaign, returns.expected if returns else None, _forecast_period(ws, scoring))
    return replace(summary, files=[(path.stem.capitalize(), path) for path in paths])


@retried_step
def publish_report(ws: Workspace, scoring: Scoring, folder: Path) -> Summary:
    progress("Writing the report")
    report = folder / "report.html"
    with ws.open() as db:
        settings = ws.settings
        has_list = db.can.campaign_history and read_campaign(
            db, scoring.month
        )  # A cluster's list stays there.
        link = pages_link(ws.root, settings.schedule.pages_port, scoring.month) if has_list else None
        gap = settings.outcomes.gap
        outlook = write_report(
            db, report, scoring.month, settings.language, settings.data, settings.campaign, link, gap
        ).outlook
        drift = stored_drift(db, scoring.month, scoring.version)
    Tracking(ws.mlflow).log_month(
        scoring.version, scoring.month, drift, report, ws.out(""), settings.drift.psi_warning
    )
    summary = Summary(
        files=[("Report", report)], links=[(f"The list of {scoring.month}", link)] if link else []
    )
    if outlook and (worth := outlook.worth) and not scoring.is_retrospective:
        at_risk, revenue = outlook.in_all.at_risk, outlook.in_all.revenue
        leavers = f"those who leave {_forecast_period(ws, scoring)}"
        summary.facts.append(
            ("At risk", f"about {at_risk:,.0f} of the {revenue:,.0f} in {worth}, from {leavers}")
        )
        summary.data["revenue_at_risk"] = at_risk
    return summary
