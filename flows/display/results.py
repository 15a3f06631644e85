"""The pipeline's results in words, and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import singledispatch

from c45core.ingest.events import EventBatch
from c45core.ingest.extracts import Load
from c45core.ingest.joins import LoadedJoin
from c45core.ingest.subscriptions import LoadedExport
from c45core.outcomes.months import MonthOutcome, newest_notes
from c45core.outcomes.settings import OutcomeSettings, Period
from c45core.outcomes.sources import source_of_outcome
from c45core.pipeline import (
    backtest,
    champion,
    contacts,
    deliver,
    events,
    forecast,
    ingest,
    join,
    monthly,
    outcomes,
    scheduled,
    score,
    subscriptions,
    train,
    trial,
)
from c45core.pipeline.retention import Dropped
from c45core.warehouse.contacts import ContactSummary
from c45core.wording import Message, tr
from flows.display.campaigns import campaign_summary, returns_summary
from flows.display.describe import drift_record, evaluation_message, month_span
from flows.display.joins import loaded_join_summary
from flows.display.lifetime import checked_summary, forecast_summary
from flows.display.models import backtest_summary, model_summary
from flows.display.summary import Summary, paragraph, short_path
from flows.display.uplift import uplift_summary

# With more months than this, one line sums up all but the newest.
MAX_MONTH_LINES = 2
MAX_DRIFT_NOTES = 2
# A monthly run leaves these to `churn train`, so that its summary fits on one screen.
TRAINING_DETAILS = ("members", "scorecard", "forecast_test")


@singledispatch
def summarise(result: object) -> Summary:
    """Describe a result. One with no function below, such as a version's number, has nothing to show."""
    return Summary()


@summarise.register(tuple)
@summarise.register(list)
def _in_order(results: Sequence[object]) -> Summary:
    """A flow's result is a named tuple of its steps' results."""
    summary = Summary()
    for result in results:
        summary.extend(summarise(result))
    return summary


@summarise.register
def _message(message: Message) -> Summary:
    return Summary(next_steps=[message]) if message.severity == "advice" else Summary(notes=[message])


@summarise.register
def _month(result: monthly.MonthlyResult) -> Summary:
    """The steps are summed up one by one, because a whole flow's next step is what this run does next."""
    training = result.training
    steps = [*result.data, result.activity, result.dropped, result.retirement]
    steps += training if isinstance(training, train.TrainResult) else [training]
    summary = _in_order([*steps, result.scoring, result.delivery, result.advice])
    summary.facts = [fact for fact in summary.facts if fact[0] not in TRAINING_DETAILS]
    summary.tables = []
    return summary


@summarise.register
def _inbox(result: scheduled.ScheduledResult) -> Summary:
    summary = Summary([("inbox", tr("summary_expected_month", month=result.scan.expected_month))])
    for run in result.runs:
        summary.next_steps = []  # The later run has taken them.
        summary.extend(summarise(run))
    return summary.extend(_in_order(result.messages))


@summarise.register(ingest.IngestResult)
@summarise.register(events.EventsResult)
@summarise.register(subscriptions.SubscriptionsResult)
@summarise.register(outcomes.OutcomesResult)
def _loading_command(result: Sequence[object]) -> Summary:
    summary = _in_order(result)
    summary.facts = summary.facts or [("outcomes", tr("summary_nothing_new"))]
    summary.next_steps = summary.next_steps or [Message("next_run")]
    return summary


@summarise.register
def _score_command(result: score.ScoreResult) -> Summary:
    summary = _in_order(result)
    if isinstance(result.targets, Message):
        summary.facts.append(("list", tr("summary_no_list", month=result.scored.month)))
    return summary


@summarise.register
def _train_command(result: train.TrainResult) -> Summary:
    summary = _in_order(result)
    summary.next_steps = summary.next_steps or [Message("next_score")]
    return summary


@summarise.register
def _contacts_command(result: contacts.ContactsResult) -> Summary:
    summary = _in_order(result)
    if not result.realised.scores:
        summary.next_steps.append(Message("next_outcomes", {"month": result.contacts.month}))
    return summary


@summarise.register
def _extracts(loaded: ingest.LoadedExtracts) -> Summary:
    loads = loaded.loads
    records = [
        {
            "month": load.snapshot.name,
            "action": load.action,
            "rows": load.snapshot.rows,
            "labelled": load.snapshot.labelled,
            "churned": load.snapshot.churned,
        }
        for load in loads
    ]
    lines = [_describe_load(load, loaded.outcome_settings) for load in loads]
    if len(loads) > MAX_MONTH_LINES:
        lines[:-1] = [_describe_loads(loads, loaded.outcome_settings)]
    summary = Summary([("data", line) for line in lines], data={"loads": records, "month": loaded.month})
    return summary.extend(_in_order(loaded.warnings))


def _label_period(settings: OutcomeSettings) -> Message:
    is_past = settings.label_means == "left_this_month"
    return Message("summary_during_month") if is_past else Period.of(settings).message


def _describe_loads(loads: Sequence[Load], settings: OutcomeSettings) -> str:
    snapshots, (action, *others) = [load.snapshot for load in loads], {load.action for load in loads}
    labelled, churned = (sum(getattr(each, count) for each in snapshots) for count in ("labelled", "churned"))
    return paragraph(
        tr(
            "summary_loads",
            months=month_span([each.name for each in snapshots]),
            count=len(loads),
            rows=sum(each.rows for each in snapshots),
            action=tr(f"summary_action_{'mixed' if others else action}"),
        ),
        labelled and tr("summary_loads_labelled", rate=churned / labelled, period=_label_period(settings)),
    )


def _describe_load(load: Load, settings: OutcomeSettings) -> str:
    snapshot = load.snapshot
    subscribers, action = tr("summary_subscribers", count=snapshot.rows), tr(f"summary_action_{load.action}")
    if not snapshot.labelled:
        return tr("summary_load", month=snapshot.name, subscribers=subscribers, action=action)
    return tr(
        "summary_load_labelled" if snapshot.labelled == snapshot.rows else "summary_load_partly_labelled",
        month=snapshot.name,
        subscribers=subscribers,
        labelled=snapshot.labelled,
        rate=snapshot.churned / snapshot.labelled,
        period=_label_period(settings),
        action=action,
    )


@summarise.register
def _export(loaded: LoadedExport) -> Summary:
    newest, counts = loaded.newest, {"periods": loaded.periods, "customers": loaded.customers}
    export = paragraph(
        tr("summary_export", through=loaded.through, **counts),
        tr("summary_export_months", months=month_span(loaded.months))
        if loaded.months
        else tr("summary_export_no_month"),
    )
    customers = paragraph(
        tr("summary_export_newest", month=newest.name, count=newest.rows),
        loaded.revenue is not None and tr("summary_export_revenue", revenue=loaded.revenue),
    )
    record = counts | {
        "through": str(loaded.through),
        "months": loaded.months,
        "left_out": loaded.settings.left_out,
        "monthly_revenue": loaded.revenue,
    }
    data = {"subscriptions": record, "month": newest.name}
    return Summary([("export", export), ("data", customers)], notes=[*loaded.notes], data=data)


@summarise.register
def _removed_join(removed: join.RemovedJoin) -> Summary:
    return Summary(
        [("joined", tr("summary_join_removed", join=removed.name))], data={"removed": removed.name}
    )


@summarise.register
def _events(batch: EventBatch) -> Summary:
    known = 0 if batch.replaced_days else batch.events - batch.added
    text = paragraph(
        tr("summary_events", log=batch.log, count=batch.events, first=batch.first, last=batch.through),
        batch.replaced_days and tr("summary_events_replaced", count=batch.replaced_days),
        known > 0 and tr("summary_events_known", count=known),
    )
    record = asdict(batch) | {"first": str(batch.first), "through": str(batch.through)}
    del record["notes"]
    return Summary([("events", text)], data={"events": [record]}).extend(_in_order(batch.notes))


@summarise.register
def _contacts(stored: ContactSummary) -> Summary:
    text = paragraph(
        tr("summary_contacts", month=stored.month, count=stored.contacted, targets=stored.targets),
        stored.answered
        and tr("summary_contacts_accepted", accepted=stored.accepted, answered=stored.answered),
        stored.cost is not None and tr("summary_contacts_cost", cost=stored.cost),
    )
    record = asdict(stored) | {"notes": [*map(str, stored.notes)]}
    return Summary([("contacts", text)], notes=[*stored.notes], data={"contacts": record})


@summarise.register
def _derived_outcomes(update: outcomes.OutcomeUpdate) -> Summary:
    return _outcomes(update.changes, update.period, update.just_loaded).extend(_in_order(update.notes))


@summarise.register
def _recorded_outcomes(recorded: outcomes.RecordedOutcomes) -> Summary:
    summary, outcome = _outcomes([recorded.outcome], recorded.period, just_loaded=()), recorded.outcome
    if not outcome.is_accepted:
        summary.facts.append(("outcomes", tr("summary_outcomes_pending", month=outcome.month)))
    return summary.extend(_in_order(recorded.warnings))


def _outcomes(changes: Sequence[MonthOutcome], period: Period, just_loaded: Sequence[str]) -> Summary:
    records = [
        {
            "month": each.month,
            "source": each.source,
            "known": each.known,
            "churned": each.churned,
            "held": each.awaiting_confirmation and str(each.awaiting_confirmation),
        }
        for each in changes
    ]
    notes = [each.awaiting_confirmation for each in changes if each.awaiting_confirmation]
    notes += newest_notes(note for outcome in changes for note in outcome.notes)
    news = [
        each for each in changes if each.is_accepted and not (each.is_own_label and each.month in just_loaded)
    ]
    lines = [_describe_outcome(outcome, period) for outcome in news]
    if len(news) > MAX_MONTH_LINES:
        earlier = news[:-1]
        rate = sum(each.churned for each in earlier) / sum(each.known for each in earlier)
        months = month_span([each.month for each in earlier])
        lines[:-1] = [tr("summary_earlier_outcomes", months=months, rate=rate, period=period.message)]
    return Summary([("outcomes", line) for line in lines], notes=notes, data={"outcomes": records})


def _describe_outcome(outcome: MonthOutcome, period: Period) -> str:
    return tr(
        "summary_outcomes",
        month=outcome.month,
        left=outcome.churned,
        known=outcome.known,
        rate=outcome.churned / outcome.known,
        period=period.message,
        source=source_of_outcome(outcome).phrase,
    )


@summarise.register
def _realised(results: outcomes.RealisedResults) -> Summary:
    summary = Summary(data={"realised": []})
    for each in results.scores:
        about = {"month": each.month, "version": each.version}
        text = tr("summary_realised", evaluation=evaluation_message(each.evaluation), **about)
        summary.facts.append(("realised", text))
        summary.data["realised"].append(about | each.evaluation.metrics)
    arrived, returns = {each.month for each in results.scores}, results.returns
    if returns and (months := [month for month in returns.months if month in arrived]):
        summary.extend(returns_summary(returns, months))
    return summary.extend(_in_order(results.warnings))


@summarise.register
def _activity(sources: monthly.ActivitySources) -> Summary:
    text = paragraph(
        tr("summary_activity", sources=", ".join(sources.activity)),
        sources.other_logs and tr("summary_other_logs", logs=", ".join(sources.other_logs)),
    )
    return Summary([("activity", text)])


@summarise.register
def _retirement(retired: champion.Retirement) -> Summary:
    return Summary(
        [("champion", tr("summary_retired", version=retired.version, reason=retired.reason))],
        next_steps=[Message("next_promote", {"version": retired.version})],
        data={"champion": None},
    )


@summarise.register
def _dropped(dropped: Dropped) -> Summary:
    text = tr("summary_dropped", rows=dropped.rows, files=dropped.files, month=dropped.first_month)
    return Summary([("dropped", text)], data={"dropped": dict(vars(dropped))})


summarise.register(LoadedJoin, loaded_join_summary)
summarise.register(train.TrainedModel, model_summary)
summarise.register(backtest.Replay, backtest_summary)


@summarise.register
def _training_failure(failure: monthly.TrainingFailure) -> Summary:
    return Summary(
        notes=[failure.message],
        next_steps=[Message("next_train_again")],
        data={"training_error": str(failure.error)},
    )


@summarise.register
def _scored(scored: score.ScoredMonth) -> Summary:
    scoring = scored.scoring
    subscribers = tr("summary_subscribers", count=scoring.rows)
    forecast = {"count": scoring.expected_leavers, "period": scored.period.message}
    sentences = [tr("summary_scored", month=scoring.month, subscribers=subscribers, version=scoring.version)]
    if scoring.eligible is not None:
        sentences.append(tr("summary_eligible", count=scoring.eligible))
    if not scoring.is_retrospective:
        if scoring.left_already:
            sentences.append(tr("summary_left_already", count=scoring.left_already))
        key = "summary_forecast" if scoring.expected_low is None else "summary_forecast_range"
        sentences.append(tr(key, low=scoring.expected_low, high=scoring.expected_high, **forecast))
    return Summary([("scored", paragraph(*sentences))], data={"scoring": asdict(scoring)})


@summarise.register
def _made_forecast(made: score.MadeForecast) -> Summary:
    summary = forecast_summary(made.forecast, made.shown_months, made.currency)
    summary.files.append(("lifetimes", made.path))
    if not made.is_monthly:
        summary.next_steps.append(Message("next_forecast_monthly"))
    return summary


@summarise.register
def _checked_forecasts(checked: score.CheckedForecasts) -> Summary:
    return checked_summary(checked.forecasts)


@summarise.register
def _forecast_command(result: forecast.ForecastResult) -> Summary:
    summary = _in_order(result)
    summary.facts = [fact for fact in summary.facts if fact[0] != "at_risk"]
    return summary


@summarise.register
def _model_check(check: score.ModelCheck) -> Summary:
    drifted = [entry.message for entry in check.drift if entry.message]
    if (hidden := len(drifted) - MAX_DRIFT_NOTES) > 0:
        drifted[MAX_DRIFT_NOTES:] = [Message("more_drift", {"count": hidden})]
    return Summary(notes=[*check.warnings, *drifted], data={"drift": [*map(drift_record, check.drift)]})


@summarise.register
def _scores_file(file: score.ScoresFile) -> Summary:
    return Summary(files=[("scores", file.path)])


@summarise.register
def _cluster_outputs(outputs: score.ClusterOutputs) -> Summary:
    facts = [(name, f"{place}, month={outputs.month}") for name, place in outputs.places.items()]
    return Summary(facts, data={"written": outputs.places})


@summarise.register
def _target_list(targets: score.TargetList) -> Summary:
    summary = campaign_summary(targets.campaign, targets.expected_return, targets.period, targets.conclusions)
    if targets.campaign.targets and not targets.campaign.contacted:
        key = "next_contacts" if targets.can_record_contacts else "next_contacts_unrecorded"
        summary.next_steps.append(Message(key, {"month": targets.campaign.month}))
    summary.files += [(path.stem, path) for path in targets.files]
    return summary


@summarise.register
def _report(report: score.Report) -> Summary:
    summary = Summary(files=[("report", report.path)])
    if report.list_url:
        summary.links.append((tr("summary_list_link", month=report.month), report.list_url))
    if revenue := report.revenue:
        values = {"at_risk": revenue.at_risk, "total": revenue.total, "column": revenue.column}
        summary.facts.append(("at_risk", tr("summary_at_risk", period=revenue.period.message, **values)))
        summary.data["revenue_at_risk"] = revenue.at_risk
    return summary


@summarise.register
def _archived_files(archived: score.ArchivedFiles) -> Summary:
    return Summary(notes=[Message("files_archived", {"folder": short_path(archived.folder)})])


@summarise.register
def _delivery(delivery: deliver.Delivery) -> Summary:
    month, destination = delivery.month, delivery.destination
    text = paragraph(
        tr(
            f"summary_delivered_{destination.what}", month=month, count=delivery.rows, destination=destination
        ),
        delivery.replaced > 0 and tr("summary_delivery_replaced", count=delivery.replaced),
    )
    record = {"month": month, "what": destination.what, "table": destination.table}
    data = {"deliveries": [record | {"rows": delivery.rows, "replaced": delivery.replaced}]}
    return Summary([("delivered", text)], notes=[*delivery.warnings], data=data)


@summarise.register
def _delivery_failure(failure: monthly.DeliveryFailure) -> Summary:
    return Summary(failures=[failure.message], data={"delivery_error": str(failure.error)})


@summarise.register
def _trial(result: trial.AnalysedTrial) -> Summary:
    stored = result.loaded.trial
    action = tr("summary_action_replaced" if result.loaded.is_replacement else "summary_action_loaded")
    text = tr(
        "summary_trial", name=stored.name, count=len(stored.offers), control=stored.control, action=action
    )
    data = {"trial": stored.name, "mlflow_run": result.mlflow_run}
    summary = Summary([("trial", text)], notes=[*result.loaded.notes], data=data)
    summary.next_steps += [result.why_unused] if result.why_unused else []
    return summary.extend(uplift_summary(result.model, result.language, result.names))


@summarise.register
def _removed_trial(removed: trial.RemovedTrial) -> Summary:
    return Summary(
        [("trial", tr("summary_trial_removed", name=removed.name))], data={"removed": removed.name}
    )
