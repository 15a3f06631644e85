"""The score flow: the champion ranks a month's subscribers, and the list and the report follow."""

from pathlib import Path

from c45core.campaign.list_files import archive_issued_files
from c45core.pipeline.context import RunContext
from c45core.pipeline.engines import publish_campaigns, single_step
from c45core.pipeline.forecast import check_earlier_forecasts, forecast_if_possible, has_forecasts
from c45core.pipeline.ingest import ScoredMonths, load_extracts
from c45core.pipeline.outcomes import derive_outcomes
from c45core.pipeline.score import (
    CheckedForecasts,
    MadeForecast,
    Report,
    ScoredMonth,
    ScoreRequest,
    ScoreResult,
    check_cluster_output,
    check_model,
    choose_folder,
    cut_target_list,
    keep_archive_if_changed,
    publish_report,
    score_subscribers,
    write_cluster_tables,
    write_scores_file,
)
from c45core.wording import Message
from c45core.workspace.settings import Engine
from flows.runtime.decorators import churn_flow, open_run, retried_step, step
from flows.runtime.processes import pages_link
from flows.runtime.run_names import name_run
from flows.settings import ReadingFlags


@churn_flow("score")
def score(
    month: str | None = None,
    out: str | None = None,
    min_votes: int | str | None = None,
    engine: Engine = "duckdb",
    table: str | None = None,
    reading: ReadingFlags | None = None,
    workspace: str | None = None,
) -> ScoreResult:
    """Score a month with the champion, and write its scores, target list and report.

    Args:
        month: A stored month, or the name of an extract without a month. If it is empty, the newest is
            scored.
        out: A further file to write the scores to. On Spark, it is their table or Parquet path.
        min_votes: List only subscribers whom this many members of the blend rank as risky: a number, or all.
        engine: duckdb scores a month that is stored in the workspace, and spark scores a month of `table`.
        table: For Spark, a table's name or a Parquet path on the cluster that churn.yml names.
        reading: For Spark, the table's id and month columns. The workspace remembers them.
        workspace: The workspace's folder. Leave it empty for the one that is served.
    """
    request = ScoreRequest(month, out, min_votes, engine, table, reading)
    with open_run(request, workspace) as opened, single_step(opened) as context:
        # On a cluster, tables take the place of the files of scores and lists.
        if has_tables := context.is_on_cluster:
            step(check_cluster_output)(context, out)
        loaded = None if table is None else retried_step(load_extracts)(context, ScoredMonths(month=month))
        outcomes = step(derive_outcomes)(context, just_loaded=loaded.labelled_months if loaded else ())
        scored = retried_step(score_subscribers)(context, loaded.month if loaded else month)
        name_run(scored.month)
        folder = step(choose_folder)(context, scored.month, out)
        archive = archive_issued_files(folder)
        file = None if has_tables else step(write_scores_file)(context, scored.scoring, folder, out)
        check = step(check_model)(
            context, scored.scoring, with_drift=folder == context.workspace.out(scored.month)
        )
        forecast, checked = _forecast(context, scored)
        targets = step(cut_target_list)(context, scored, None if has_tables else folder)
        tables = step(write_cluster_tables)(context, scored.scoring, folder, out) if has_tables else None
        publish_campaigns(context)
        report = _report(context, scored, folder)
        archived = keep_archive_if_changed(folder, archive)
        return ScoreResult(
            loaded, outcomes, scored, check, file, targets, tables, report, archived, forecast, checked
        )


def _forecast(
    context: RunContext, scored: ScoredMonth
) -> tuple[MadeForecast | Message | None, CheckedForecasts | None]:
    """A workspace that never forecasts gets neither task."""
    if context.is_on_cluster:
        return Message("forecast_on_spark") if context.settings.wants_lifetimes else None, None
    made = retried_step(forecast_if_possible)(context, scored) if context.settings.wants_lifetimes else None
    return made, retried_step(check_earlier_forecasts)(context) if has_forecasts(context) else None


def _report(context: RunContext, scored: ScoredMonth, folder: Path) -> Report:
    list_url = pages_link(context.workspace.root, context.settings.schedule.pages_port, scored.month)
    return retried_step(publish_report)(context, scored, folder, list_url)
