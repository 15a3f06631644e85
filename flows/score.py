"""The score flow: the champion ranks a month's subscribers, and the list and the report follow."""

from pathlib import Path

from c45core.campaign.list_files import archive_issued_files
from c45core.pipeline.context import RunContext
from c45core.pipeline.forecast import check_earlier_forecasts, forecast_if_possible, has_forecasts
from c45core.pipeline.outcomes import derive_outcomes
from c45core.pipeline.score import (
    RETROSPECTIVE,
    CheckedForecasts,
    MadeForecast,
    Report,
    ScoredMonth,
    ScoreRequest,
    ScoreResult,
    check_model,
    choose_folder,
    cut_target_list,
    keep_archive_if_changed,
    publish_report,
    score_subscribers,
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
    with open_run(request, workspace) as context:
        if table is not None:
            return _score_on_cluster(context, table, month, request.cluster_output(context))
        outcomes = step(derive_outcomes)(context)
        scored = _score(context, month)
        folder = step(choose_folder)(context, scored.month)
        archive = archive_issued_files(folder)
        scores_file = step(write_scores_file)(context, scored.scoring, folder, out)
        check = step(check_model)(
            context, scored.scoring, with_drift=folder == context.workspace.out(scored.month)
        )
        forecast, checked = _forecast(context, scored)
        targets = step(cut_target_list)(context, scored, folder)
        report = _report(context, scored, folder)
        archived = keep_archive_if_changed(folder, archive)
        return ScoreResult(
            outcomes, scored, check, scores_file, targets, None, report, archived, forecast, checked
        )


def _score_on_cluster(context: RunContext, table: str, month: str | None, out: str) -> ScoreResult:
    from c45core.pipeline.cluster import read_month, would_replace_issued, write_results  # needs PySpark
    from flows.runtime.spark import open_spark

    with open_spark(context) as cluster:
        context = context.on_cluster(cluster)
        read = step(read_month)(context, cluster, table, month, out)
        scored = _score(context, month)
        check = step(check_model)(context, scored.scoring, with_drift=True)
        targets = step(cut_target_list)(context, scored, folder=None)
        set_aside = step(would_replace_issued)(cluster, scored.month, out)
        outputs = step(write_results)(context, cluster, scored.scoring, out, set_aside)
        folder = context.workspace.out(scored.month)
        report = _report(context, scored, folder / RETROSPECTIVE if set_aside else folder)
        skipped = Message("forecast_on_spark") if context.settings.wants_lifetimes else None
        return ScoreResult(read, scored, check, None, targets, outputs, report, None, skipped)


def _score(context: RunContext, month: str | None) -> ScoredMonth:
    scored = retried_step(score_subscribers)(context, month)
    name_run(scored.month)
    return scored


def _forecast(
    context: RunContext, scored: ScoredMonth
) -> tuple[MadeForecast | Message | None, CheckedForecasts | None]:
    """A workspace that never forecasts gets neither task."""
    made = retried_step(forecast_if_possible)(context, scored) if context.settings.wants_lifetimes else None
    return made, retried_step(check_earlier_forecasts)(context) if has_forecasts(context) else None


def _report(context: RunContext, scored: ScoredMonth, folder: Path) -> Report:
    list_url = pages_link(context.workspace.root, context.settings.schedule.pages_port, scored.month)
    return retried_step(publish_report)(context, scored, folder, list_url)
