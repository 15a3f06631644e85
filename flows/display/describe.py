"""Results in words, as the summaries give them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from c45core.evaluation.drift import Drift
from c45core.models.statistics import Evaluation
from c45core.outcomes.settings import Period
from c45core.report.history import Month
from c45core.wording import Message, tr
from flows.display.summary import Table, headers, paragraph

if TYPE_CHECKING:
    from c45core.models.document import Training
    from c45core.tree.growing.gain_table import AttributeGain
    from c45core.tree.using.rules import Rule

METRIC_COLUMNS = ("auc_interval", "lift_interval", "brier")


def month_span(months: Sequence[str]) -> Message:
    if len(months) == 1:
        return Message("text", {"text": months[0]})
    ends = {"first": months[0], "last": months[-1]}
    return Message("summary_two_months" if len(months) == 2 else "summary_range", ends)


def figure(value: float | None, pattern: str) -> str:
    return "-" if value is None else format(value, pattern)


def evaluation_message(evaluation: Evaluation, months: Sequence[str] = ()) -> Message:
    """Over several `months`, one subscriber has several rows."""
    lift, (low, high) = evaluation.metrics["top_decile_lift"], evaluation.intervals["auc"]
    unit = "summary_subscriber_months" if len(months) > 1 else "summary_subscribers"
    values = {"auc": evaluation.metrics["auc"], "low": low, "high": high, "lift": lift, "caught": lift / 10}
    message = Message("summary_evaluation", values | {"rows": Message(unit, {"count": evaluation.rows})})
    return (
        Message("summary_evaluation_weighted", {"evaluation": message}) if evaluation.is_weighted else message
    )


def counted_title(title: str, is_test_set: bool, is_weighted: bool) -> str:
    """Add to a table's title on which rows its numbers were counted."""
    return paragraph(
        tr("summary_counted_on_test" if is_test_set else "summary_counted_on_training", title=title),
        is_weighted and tr("summary_weighted"),
    )


def rules_table(rules: Sequence["Rule"], title: str, training: "Training", in_full: bool = False) -> Table:
    columns = ["risk", "left", "lift", "support", "", "rule"] if in_full else ["risk", "left", "rule"]
    rows = []
    for rule in rules:
        part, whole = (f"{round(count, 1):,.10g}" for count in (rule.churners, rule.cases))
        cells = {
            "risk": f"{rule.probability:.0%}",
            "left": tr("summary_part_of", part=part, whole=whole),
            "lift": figure(rule.lift, ".1f"),
            "support": f"{rule.support:.1%}",
            # On real data nearly every leaf is impure, and the mark would say nothing.
            "": tr("summary_impure") if rule.is_impure and not training.holds_out else "",
            "rule": rule.text,
        }
        rows.append([cells[column] for column in columns])
    title = counted_title(title, training.holds_out, any(rule.is_weighted for rule in rules))
    return Table(title, headers(*columns), rows, (len(columns) - 1,))


def gains_table(gains: Sequence["AttributeGain"]) -> Table:
    rows = [
        [
            row.attribute,
            *(f"{value:.6f}" for value in (row.entropy, row.conditional_entropy, row.gain, row.split_info)),
            f"{row.gain_ratio:.6f}",
            figure(row.threshold, ".10g"),
            f"{row.known_share:.1%}",
        ]
        for row in gains
    ]
    columns = (
        "attribute",
        "entropy",
        "conditional",
        "gain",
        "split_info",
        "gain_ratio",
        "threshold",
        "known",
    )
    return Table(tr("summary_gains_title"), headers(*columns), rows, (0,))


def metric_cells(evaluation: Evaluation | None) -> list[str]:
    """The cells of METRIC_COLUMNS. The other metrics are in the JSON: a terminal has 80 columns."""
    if evaluation is None:
        return ["-"] * len(METRIC_COLUMNS)
    metrics, intervals = evaluation.metrics, evaluation.intervals
    return [
        "{:.3f} ({:.2f}-{:.2f})".format(metrics["auc"], *intervals["auc"]),
        "{:.1f} ({:.1f}-{:.1f})".format(metrics["top_decile_lift"], *intervals["top_decile_lift"]),
        f"{metrics['brier']:.3f}",
    ]


def weighting(evaluations: Iterable[Evaluation | None]) -> str:
    """Return the sentence that follows these metrics if any of them is weighted."""
    return tr("summary_weighted") if any(each and each.is_weighted for each in evaluations) else ""


def evaluation_record(evaluation: Evaluation | None) -> dict[str, Any]:
    """Return an evaluation as JSON."""
    if evaluation is None:
        return {}
    counts = {
        "rows": evaluation.rows,
        "churn_rate": evaluation.churn_rate,
        "is_weighted": evaluation.is_weighted,
    }
    return {**counts, **evaluation.metrics, "intervals": evaluation.intervals}


def drift_record(drift: Drift) -> dict[str, Any]:
    """Return an attribute's drift as JSON."""
    record = {"warning" if name == "message" else name: value for name, value in asdict(drift).items()}
    return record | {"warning": drift.message and str(drift.message)}


def months_table(months: Sequence[Month], period: Period) -> Table:
    rows = []
    for month, record in zip(months, map(month_record, months), strict=True):
        notes = {
            "unconfirmed": record["outcomes_held"],
            "partly_labelled": record["churn_rate"] is not None and not record["outcomes_known"],
            "retrospective": record["is_retrospective"],
            "weighted": month.realised and month.realised.evaluation.is_weighted,
            "stale": month.is_stale,
            "drift": record["drift_warnings"],
        }
        rows.append(
            [
                month.name,
                f"{month.subscribers:,}",
                figure(month.churn_rate, ".1%"),
                record["scored_by"] or "-",
                figure(record["realised_auc"], ".3f"),
                figure(record["realised_lift"], ".1f"),
                tr("comma").join(tr(f"summary_mark_{note}") for note, applies in notes.items() if applies),
            ]
        )
    period = period.with_horizon(
        next((month.outcome_record.horizon for month in months if month.outcome_record), None)
    )
    columns = headers("month", "subscribers", "left", "version", "auc", "lift", "notes")
    return Table(tr("summary_months_title", period=period.message), columns, rows, (0, 6))


def month_record(month: Month) -> dict[str, Any]:
    """Return a month as JSON. Unlike the table, it gives the churn rate of a partly labelled month."""
    outcome = month.outcome_record
    scoring, metrics = month.last_scoring, month.realised.evaluation.metrics if month.realised else {}
    return {
        "month": month.name,
        "subscribers": month.subscribers,
        "churn_rate": outcome.churned / outcome.known if outcome and outcome.is_accepted else None,
        "outcomes_known": month.outcome is not None,
        "outcomes_held": str(outcome.awaiting_confirmation)
        if outcome and outcome.awaiting_confirmation
        else None,
        "scored_by": scoring.version if scoring else None,
        "is_retrospective": bool(scoring and scoring.is_retrospective),
        "is_stale": month.is_stale,
        "drift_warnings": sum(entry.message is not None for entry in month.drift),
        "realised_auc": metrics.get("auc"),
        "realised_lift": metrics.get("top_decile_lift"),
        "is_weighted": bool(month.realised and month.realised.evaluation.is_weighted),
    }
