"""`churn score`: the champion ranks a month's subscribers, and the list and the report follow."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from c45core.atomic import atomic_path
from c45core.campaign.candidates import is_too_late, month_votes
from c45core.campaign.list_files import remove_archive_if_unchanged, write_targets
from c45core.campaign.offer_conclusions import OfferConclusion, offer_conclusions
from c45core.campaign.ranking import month_uplift
from c45core.campaign.record import Campaign, read_campaign
from c45core.campaign.returns import Estimate, campaign_returns
from c45core.campaign.targets import select_targets
from c45core.engine.database import Database
from c45core.engine.spark import beside
from c45core.evaluation.drift import Drift, measure_drift, stored_drift
from c45core.evaluation.promotion import why_outdated
from c45core.lifetime.record import Forecast
from c45core.models.document import ChurnModel, load_model
from c45core.outcomes.settings import Period
from c45core.pipeline.champion import record_alias_move
from c45core.pipeline.context import DataFlags, Request, RunContext, data_flags
from c45core.pipeline.engines import cluster_output, refuse_on_spark, validate_single_step
from c45core.pipeline.ingest import LoadedExtracts
from c45core.pipeline.outcomes import OutcomeUpdate
from c45core.pipeline.registry import read_model, require_champion
from c45core.pipeline.validation import require_scorable, require_writable_output
from c45core.scores.checks import find_inactive_targets
from c45core.scores.ranked_month import ranked_month, scores_select
from c45core.scores.score_snapshot import score_snapshot
from c45core.scores.scorings import Scoring, list_scorings
from c45core.scores.writers import write_table
from c45core.warehouse.joins import require_joined_rows, unjoined_warnings
from c45core.warehouse.logs import list_logs
from c45core.warehouse.snapshots import snapshot_named
from c45core.wording import Message, tr
from c45core.workspace.layers import Layer, without_unset
from c45core.workspace.settings import Engine, Settings

# The subfolder for the files of a month that is scored again after its outcomes are known.
RETROSPECTIVE = "retrospective"


@dataclass(frozen=True)
class ScoreRequest(Request):
    month: str | None = None
    out: str | None = None
    min_votes: int | str | None = None
    engine: Engine = "duckdb"
    table: str | None = None
    reading: DataFlags | None = None

    def flags(self) -> Layer:
        return {
            "data": data_flags(self.reading),
            "campaign": {"min_votes": self.min_votes},
            "spark": {"table": self.table},
        }

    def validate(self, context: RunContext) -> None:
        validate_single_step(context, self.engine, self.table, bool(without_unset(data_flags(self.reading))))
        registry, settings = context.tracker.registry, context.settings
        if context.is_on_cluster:
            cluster_output(context, self.out)
            refuse_on_spark("custom_models", registry.load(require_champion(registry)).custom_models)
            return
        require_writable_output(self.out)
        version = require_champion(registry)
        context.workspace.require_data()
        with context.open() as db:
            model, snapshot = read_model(registry, db, version), snapshot_named(db, self.month)
            model.inputs.require(snapshot)
            require_scorable(db, settings, snapshot, settings.data, model)


@dataclass(frozen=True)
class ScoredMonth:
    scoring: Scoring
    period: Period  # that of the model, which may differ from the settings after a manual promotion

    @property
    def month(self) -> str:
        return self.scoring.month


@dataclass(frozen=True)
class ScoresFile:
    path: Path


@dataclass(frozen=True)
class ClusterOutputs:
    month: str
    places: dict[str, str]  # the table or path of the scores, the targets and the control group


@dataclass(frozen=True)
class ModelCheck:
    warnings: list[Message]
    drift: list[Drift]


@dataclass(frozen=True)
class TargetList:
    campaign: Campaign
    expected_return: Estimate | None  # by the effect that was measured in earlier months
    period: Period
    files: list[Path]
    can_record_contacts: bool  # That takes a month, ids, and a record of the list.
    conclusions: list[OfferConclusion]


@dataclass(frozen=True)
class RevenueAtRisk:
    column: str
    at_risk: float
    total: float
    period: Period


@dataclass(frozen=True)
class Report:
    month: str
    path: Path
    list_url: str | None
    revenue: RevenueAtRisk | None


@dataclass(frozen=True)
class ArchivedFiles:
    folder: Path


@dataclass(frozen=True)
class MadeForecast:
    forecast: Forecast
    shown_months: int
    path: Path
    currency: str | None
    is_monthly: bool  # Each monthly run makes one.


@dataclass(frozen=True)
class CheckedForecasts:
    forecasts: list[Forecast]  # of which some months have passed, oldest first


class ScoreResult(NamedTuple):
    loaded: LoadedExtracts | None  # from a cluster's table
    data: OutcomeUpdate
    scored: ScoredMonth
    check: ModelCheck
    scores_file: ScoresFile | None
    targets: TargetList | Message  # or why there is none
    cluster_outputs: ClusterOutputs | None
    report: Report
    archived: ArchivedFiles | None
    forecast: MadeForecast | Message | None = None  # or why there is none
    checked: CheckedForecasts | None = None


def score_subscribers(context: RunContext, month: str | None) -> ScoredMonth:
    registry, settings = context.tracker.registry, context.settings
    version = require_champion(registry)
    record_alias_move(context.tracker)
    with context.open() as db:
        month = snapshot_named(db, month).name
        context.progress(tr("progress_scoring", month=month))
        model = read_model(registry, db, version)
        require_joined_rows(db, month, model.inputs.extract_columns)
        scoring = score_snapshot(db, model, version, month, settings.data)
    return ScoredMonth(scoring, Period.of(settings.outcomes).with_horizon(model.horizon))


def choose_folder(context: RunContext, month: str, out: str | None = None) -> Path:
    """Return the folder for the month's files. Retrospective ones never replace those issued in time."""
    with context.open() as db:
        in_time = any(other.month == month and not other.is_retrospective for other in list_scorings(db))
        if not db.keeps_records:
            from c45core.campaign.cluster_results import was_issued  # PySpark is an optional extra.

            in_time = was_issued(db, cluster_output(context, out), month)
        is_set_aside = is_too_late(db, month) and (in_time or read_campaign(db, month))
    folder = context.workspace.out(month)
    return folder / RETROSPECTIVE if is_set_aside else folder


def keep_archive_if_changed(folder: Path, archive: Path | None) -> ArchivedFiles | None:
    return ArchivedFiles(archive) if archive and not remove_archive_if_unchanged(folder, archive) else None


def write_scores_file(context: RunContext, scoring: Scoring, folder: Path, out: str | None) -> ScoresFile:
    context.progress(tr("progress_scores"))
    stored = folder / f"scores.{context.settings.scores_format}"
    requested = stored if out is None else Path(out).resolve()
    is_same_format = requested.suffix == stored.suffix
    with context.open() as db, scores_query(db, context.settings, scoring) as (select, id_name):
        for path in [stored] if is_same_format else [stored, requested]:
            write_table(db, path, select, id_name, ranks=scoring.rows)
    if is_same_format and requested != stored:
        with atomic_path(requested) as partial:
            shutil.copyfile(stored, partial)
    return ScoresFile(requested)


def check_cluster_output(context: RunContext, out: str | None) -> None:
    """Refuse a place for the results that already holds other data."""
    from c45core.campaign.cluster_results import check_results  # PySpark is an optional extra.

    with context.open() as db:
        check_results(db, cluster_output(context, out))


def write_cluster_tables(
    context: RunContext, scoring: Scoring, folder: Path, out: str | None
) -> ClusterOutputs:
    """Write what would otherwise be the month's files of scores, targets and controls."""
    from c45core.campaign.cluster_results import write_cluster_scores, write_lists

    context.progress(tr("progress_scores"))
    place, is_set_aside = cluster_output(context, out), folder != context.workspace.out(scoring.month)
    places = {"scores": beside(place, RETROSPECTIVE) if is_set_aside else place}
    with context.open() as db:
        with scores_query(db, context.settings, scoring) as (select, id_name):
            write_cluster_scores(db, select, id_name, places["scores"], scoring.month)
        if not is_set_aside and (campaign := read_campaign(db, scoring.month)):
            places |= write_lists(db, campaign, place)
    return ClusterOutputs(scoring.month, places)


@contextmanager
def scores_query(db: Database, settings: Settings, scoring: Scoring) -> Iterator[tuple[str, str]]:
    """Yield the query for the scores file, and the name of its first column, the id."""
    with (
        ranked_month(db, scoring, settings.data, settings.language) as ranked,
        month_votes(db, ranked, settings.campaign, settings.data, settings.outcomes.months_to_wait) as votes,
    ):
        yield scores_select(db, scoring, ranked, votes), ranked.id_name


def check_model(context: RunContext, scoring: Scoring, with_drift: bool) -> ModelCheck:
    """Look for reasons to distrust the scores. A retrospective run keeps the drift that was found in time."""
    settings, month, version = context.settings, scoring.month, scoring.version
    with context.open() as db:
        model = load_model(db, version)
        warnings = [*_uncovered_logs(db, model, month), *_inactive_targets(db, settings, model, scoring)]
        warnings += unjoined_warnings(db, month)
        if reason := why_outdated(db, model, settings.data):
            warnings.append(Message("scored_by_outdated", {"version": version, "reason": reason}))
        drift = (
            measure_drift(db, model, version, month, scoring.scoring_id, settings.drift) if with_drift else []
        )
    return ModelCheck(warnings, drift)


def _uncovered_logs(db: Database, model: ChurnModel, month: str) -> Iterator[Message]:
    logs = list_logs(db)
    for name in dict.fromkeys(derived.log for derived in model.inputs.derived.values() if derived.log):
        if name not in logs or not logs[name].covers(month):
            yield Message("log_uncovered", {"log": name, "month": month})


def _inactive_targets(
    db: Database, settings: Settings, model: ChurnModel, scoring: Scoring
) -> Iterator[Message]:
    listed = max(1, round(settings.campaign.share_of(scoring.rows) * scoring.rows))
    if inactive := find_inactive_targets(db, scoring, model.training_inputs, listed):
        name, share = inactive
        quoted = name if name.isidentifier() else f'\\"{name}\\"'
        yield Message(
            "targets_inactive", {"share": share, "listed": listed, "column": name, "quoted": quoted}
        )


def cut_target_list(context: RunContext, scored: ScoredMonth, folder: Path | None) -> TargetList | Message:
    """Select the targets and write their files. With no folder, the list stays on the cluster."""
    settings, month = context.settings, scored.month
    with context.open() as db:
        if is_too_late(db, month):
            return Message("retrospective_scores", {"month": month}, "advice")
        context.progress(tr("progress_targets"))
        with ranked_month(db, scored.scoring, settings.data, settings.language) as ranked:
            campaign = select_targets(
                db, ranked, settings.campaign, settings.data, settings.outcomes.months_to_wait
            )
        files = write_targets(db, month, folder, settings.campaign.format) if folder else []
        returns = campaign_returns(db, settings.campaign, settings.data, month)
        snapshot = snapshot_named(db, month)
        can_record = db.keeps_records and snapshot.has_ids and snapshot.month is not None
        uplift = month_uplift(db, month) if campaign.ranking else None
    if uplift:
        context.tracker.connect().log_uplift(uplift)
    conclusions = offer_conclusions(settings.campaign.offers, returns, uplift)
    expected = returns.expected if returns else None
    return TargetList(campaign, expected, scored.period, files, can_record, conclusions)


def publish_report(context: RunContext, scored: ScoredMonth, folder: Path, list_url: str | None) -> Report:
    """Write the report and log it. `list_url` is the month's page, where `churn serve` shows the list."""
    # Validation should not wait for the report's imports.
    from c45core.report.data import load_report_data
    from c45core.report.page import write_report

    context.progress(tr("progress_report"))
    settings, path = context.settings, folder / "report.html"
    month, version = scored.month, scored.scoring.version
    with context.open() as db:
        if not (db.can.use("analyses") and read_campaign(db, month)):
            list_url = None
        data = load_report_data(db, month, settings.data, settings.campaign, settings.outcomes.gap)
        write_report(path, data, settings.language, list_url)
        drift = stored_drift(db, month, version)
    context.tracker.connect().log_month(
        version, month, drift, path, context.workspace.out(""), settings.drift.psi_warning
    )
    forecast, revenue = data.forecast, None
    if forecast and forecast.value_column and not scored.scoring.is_retrospective:
        revenue = RevenueAtRisk(
            str(forecast.value_column), forecast.total.at_risk, forecast.total.revenue, scored.period
        )
    return Report(month, path, list_url, revenue)
