"""The pipeline's results in words, and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import singledispatch

from c45core.ingest.events import EventBatch
from c45core.outcomes.months import MonthOutcome, newest_notes
from c45core.outcomes.settings import Period
from c45core.pipeline import (
    backtest,
    champion,
    deliver,
    ingest,
    monthly,
    outcomes,
    scheduled,
    score,
    train,
    trial,
)
from c45core.warehouse.contacts import ContactSummary
from c45core.wording import Message
from flows.display.campaigns import campaign_summary, returns_summary
from flows.display.describe import (
    counted,
    describe_evaluation,
    describe_load,
    describe_outcome,
    drift_record,
    month_span,
)
from flows.display.models import backtest_summary, model_summary
from flows.display.summary import Summary, short_path
from flows.display.uplift import uplift_summary

OUTCOMES_SHOWN, UNCONFIRMED_SHOWN, DRIFT_WARNINGS_SHOWN = 6, 3, 3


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
    return (
        Summary(advice=[str(message)]) if message.severity == "advice" else Summary(warnings=[str(message)])
    )


def _with_messages(summary: Summary, messages: Sequence[Message]) -> Summary:
    summary.extend(_in_order(messages))
    return summary


@summarise.register
def _extracts(loaded: ingest.LoadedExtracts) -> Summary:
    records = [
        {
            "month": load.snapshot.name,
            "action": load.action,
            "rows": load.snapshot.rows,
            "labelled": load.snapshot.labelled,
            "churned": load.snapshot.churned,
        }
        for load in loaded.loads
    ]
    facts = [("Data", describe_load(load, loaded.outcome_settings)) for load in loaded.loads]
    return _with_messages(Summary(facts, data={"loads": records, "month": loaded.month}), loaded.warnings)


@summarise.register
def _cluster_table(read: train.TableRead) -> Summary:
    text = f"{month_span(read.months)}: {counted(read.rows, 'row')} on Spark"
    return _with_messages(Summary([("Read", text)]), read.warnings)


@summarise.register
def _events(batch: EventBatch) -> Summary:
    text = f"{batch.log}: {counted(batch.events, 'event')} from {batch.first} to {batch.through}"
    if batch.replaced_days:
        text += f" ({counted(batch.replaced_days, 'day')} replaced)"
    elif batch.added < batch.events:
        text += f" ({batch.events - batch.added:,} already loaded)"
    record = asdict(batch) | {"first": str(batch.first), "through": str(batch.through)}
    del record["notes"]
    return _with_messages(Summary([("Events", text)], data={"events": [record]}), batch.notes)


@summarise.register
def _contacts(stored: ContactSummary) -> Summary:
    text = f"{stored.month}: {stored.contacted:,} recorded, {stored.targets:,} of them on the list"
    if stored.answered:
        text += f"; {stored.accepted:,} of {stored.answered:,} accepted"
    if stored.cost is not None:
        text += f"; cost {stored.cost:,.0f}"
    notes = [*map(str, stored.notes)]
    return Summary([("Contacts", text)], warnings=notes, data={"contacts": asdict(stored) | {"notes": notes}})


@summarise.register
def _outcomes_command(result: outcomes.OutcomesResult) -> Summary:
    summary = _in_order(result)
    summary.facts = summary.facts or [("Outcomes", "nothing new")]
    return summary


@summarise.register
def _derived_outcomes(update: outcomes.OutcomeUpdate) -> Summary:
    return _outcomes(update.changes, update.period, update.just_loaded)


@summarise.register
def _recorded_outcomes(recorded: outcomes.RecordedOutcomes) -> Summary:
    summary, outcome = _outcomes([recorded.outcome], recorded.period, just_loaded=()), recorded.outcome
    if not outcome.is_accepted:
        summary.facts.append(("Outcomes", f"{outcome.month}: the file is recorded, and settles no month yet"))
    return _with_messages(summary, recorded.warnings)


def _outcomes(changes: Sequence[MonthOutcome], period: Period, just_loaded: Sequence[str]) -> Summary:
    unconfirmed = {
        each.month: str(each.awaiting_confirmation) for each in changes if each.awaiting_confirmation
    }
    records = [
        {
            "month": each.month,
            "source": each.source,
            "known": each.known,
            "churned": each.churned,
            "held": unconfirmed.get(each.month),
        }
        for each in changes
    ]
    summary = Summary(warnings=[*unconfirmed.values()][:UNCONFIRMED_SHOWN], data={"outcomes": records})
    if more := [*unconfirmed][UNCONFIRMED_SHOWN:]:
        summary.warnings.append(
            f"The outcomes of {len(more)} more month(s) await confirmation too: {', '.join(more)}. "
            "`churn status` gives the reason for each."
        )
    summary.warnings += map(str, newest_notes(note for outcome in changes for note in outcome.notes))
    news = [
        each for each in changes if each.is_accepted and not (each.is_own_label and each.month in just_loaded)
    ]
    if hidden := [outcome.month for outcome in news[:-OUTCOMES_SHOWN]]:
        summary.facts.append(("Outcomes", f"{month_span(hidden)}: see `churn status`"))
    summary.facts += [("Outcomes", describe_outcome(outcome, period)) for outcome in news[-OUTCOMES_SHOWN:]]
    return summary


@summarise.register
def _realised(results: outcomes.RealisedResults) -> Summary:
    scores, returns = results.scores, results.returns
    summary = Summary(
        [
            ("Realised", f"{each.month}, version {each.version}: {describe_evaluation(each.evaluation)}")
            for each in scores
        ],
        data={
            "realised": [
                {"month": each.month, "version": each.version, **each.evaluation.metrics} for each in scores
            ]
        },
    )
    arrived = {each.month for each in scores}
    if returns and (months := [month for month in returns.months if month in arrived]):
        summary.extend(returns_summary(returns, months))
    return _with_messages(summary, results.warnings)


@summarise.register
def _activity(sources: monthly.ActivitySources) -> Summary:
    text = ", ".join(sources.activity)
    if sources.other_logs:
        text += f". For attributes only: {', '.join(sources.other_logs)}"
    return Summary([("Activity", f"{text}. `outcomes.activity` in churn.yml sets which logs count.")])


@summarise.register
def _retirement(retired: champion.Retirement) -> Summary:
    version = retired.version
    return Summary(
        [("Champion", f"none. Version {version} {retired.reason}, and no other can be trained yet.")],
        advice=[f"To use version {version} all the same: `churn promote {version}`."],
        data={"champion": None},
    )


summarise.register(train.TrainedModel, model_summary)
summarise.register(backtest.Replay, backtest_summary)


@summarise.register
def _training_failure(failure: monthly.TrainingFailure) -> Summary:
    return Summary(
        warnings=[f"Training failed, so the champion scores this month. {failure.error}"],
        advice=["`churn train` tries again, and shows the whole error."],
        data={"training_error": failure.error},
    )


@summarise.register
def _scored(scored: score.ScoredMonth) -> Summary:
    scoring = scored.scoring
    text = f"{scoring.month}: {counted(scoring.rows, 'subscriber')} by version {scoring.version}"
    if scoring.eligible is not None:
        text += f"; {scoring.eligible:,} are eligible"
    if not scoring.is_retrospective:
        if scoring.left_already:
            text += f"; {scoring.left_already:,} have left already"
        text += f"; about {scoring.expected_leavers:,.0f} are expected to leave {scored.period}"
        if scoring.expected_low is not None:
            text += f" (90% range {scoring.expected_low:,} to {scoring.expected_high:,})"
    return Summary([("Scored", text)], data={"scoring": asdict(scoring)})


@summarise.register
def _model_check(check: score.ModelCheck) -> Summary:
    drifted = [str(entry.message) for entry in check.drift if entry.message]
    if (hidden := len(drifted) - DRIFT_WARNINGS_SHOWN) > 1:
        drifted[DRIFT_WARNINGS_SHOWN:] = [f"{hidden} more attributes have drifted: see the report."]
    records = [*map(drift_record, check.drift)]
    return Summary(warnings=[*map(str, check.warnings), *drifted], data={"drift": records})


@summarise.register
def _scores_file(file: score.ScoresFile) -> Summary:
    return Summary(files=[("Scores", file.path)])


@summarise.register
def _cluster_outputs(outputs: score.ClusterOutputs) -> Summary:
    facts = [(name.capitalize(), f"{place}, month={outputs.month}") for name, place in outputs.places.items()]
    return Summary(facts, data={"written": outputs.places})


@summarise.register
def _target_list(targets: score.TargetList) -> Summary:
    summary = campaign_summary(targets.campaign, targets.expected_return, targets.period)
    summary.files += [(path.stem.capitalize(), path) for path in targets.files]
    return summary


@summarise.register
def _report(report: score.Report) -> Summary:
    summary = Summary(files=[("Report", report.path)])
    if report.list_url:
        summary.links.append((f"The list of {report.month}", report.list_url))
    if revenue := report.revenue:
        text = f"about {revenue.at_risk:,.0f} of the {revenue.total:,.0f} in {revenue.column}"
        summary.facts.append(("At risk", f"{text}, from those who leave {revenue.period}"))
        summary.data["revenue_at_risk"] = revenue.at_risk
    return summary


@summarise.register
def _archived_files(archived: score.ArchivedFiles) -> Summary:
    return Summary(warnings=[f"The files that were issued before are kept in {short_path(archived.folder)}."])


@summarise.register
def _delivery(delivery: deliver.Delivery) -> Summary:
    destination = delivery.destination
    text = f"{delivery.month}: {counted(delivery.rows, destination.what.removesuffix('s'))} to {destination}"
    if delivery.replaced > 0:
        text += f", in place of {counted(delivery.replaced, 'row')}"
    record = {"month": delivery.month, "what": destination.what, "table": destination.table}
    data = {"deliveries": [record | {"rows": delivery.rows, "replaced": delivery.replaced}]}
    return _with_messages(Summary([("Delivered", text)], data=data), delivery.warnings)


@summarise.register
def _delivery_failure(failure: monthly.DeliveryFailure) -> Summary:
    return Summary(failures=[str(failure.message)], data={"delivery_error": failure.error})


@summarise.register
def _trial(result: trial.AnalysedTrial) -> Summary:
    stored = result.loaded.trial
    text = f"{stored.name}: {counted(len(stored.offers), 'offer')} against '{stored.control}'"
    summary = Summary(
        [("Trial", f"{text} (replaced)" if result.loaded.is_replacement else text)],
        warnings=[*map(str, result.loaded.notes)],
        data={"trial": stored.name, "mlflow_run": result.mlflow_run},
    )
    summary.extend(uplift_summary(result.model, result.language, result.names))
    if result.why_unused:
        summary.advice.append(str(result.why_unused))
    return summary


@summarise.register
def _removed_trial(removed: trial.RemovedTrial) -> Summary:
    text = f"{removed.name}: removed, with what was learnt from it"
    return Summary([("Trial", text)], data={"removed": removed.name})


@summarise.register
def _inbox(scan: scheduled.InboxScan) -> Summary:
    return Summary([("Expected month", scan.expected_month)])
