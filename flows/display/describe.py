"""Results in words, as the summaries give them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from c45core.evaluation.drift import Drift
from c45core.models.statistics import Evaluation
from c45core.outcomes.months import MonthOutcome
from c45core.outcomes.settings import OutcomeSettings, Period
from c45core.outcomes.sources import source_of_outcome
from c45core.report.history import Month
from flows.display.summary import Table

if TYPE_CHECKING:
    from c45core.ingest.extracts import Load
    from c45core.models.document import Training
    from c45core.tree.growing.gain_table import AttributeGain
    from c45core.tree.using.rules import Rule

METRIC_HEADERS = ["AUC (95%)", "lift (95%)", "Brier"]
WEIGHTED = ", weighted so that the control group stands for the targets"
ACTIONS = {
    "loaded": "",
    "unchanged": " (already loaded)",
    "labelled": " (labels added)",
    "replaced": " (replaced)",
}


def month_span(months: Sequence[str]) -> str:
    return " and ".join(months) if len(months) <= 2 else f"{months[0]} to {months[-1]}"


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def figure(value: float | None, pattern: str) -> str:
    return "-" if value is None else format(value, pattern)


def describe_load(load: "Load", settings: OutcomeSettings) -> str:
    snapshot = load.snapshot
    period = "during the month" if settings.label_means == "left_this_month" else Period.of(settings)
    text = f"{snapshot.name}: {counted(snapshot.rows, 'subscriber')}"
    if snapshot.labelled:
        known = "" if snapshot.labelled == snapshot.rows else f" of the {snapshot.labelled:,} with a label"
        text += f", {snapshot.churned / snapshot.labelled:.1%}{known} left {period}"
    return text + ACTIONS[load.action]


def describe_outcome(outcome: MonthOutcome, period: Period) -> str:
    rate, source = outcome.churned / outcome.known, source_of_outcome(outcome).phrase
    return f"{outcome.month}: {outcome.churned:,} of {outcome.known:,} left ({rate:.1%}) {period}, {source}"


def row_unit(months: Sequence[str]) -> str:
    """Over several months, one subscriber has several rows."""
    return "subscriber-month" if len(months) > 1 else "subscriber"


def describe_evaluation(evaluation: Evaluation, months: Sequence[str] = ()) -> str:
    metrics = evaluation.metrics
    low, high = evaluation.intervals["auc"]
    rows = counted(evaluation.rows, row_unit(months))
    return (
        f"AUC {metrics['auc']:.3f} ({low:.2f} to {high:.2f}) on {rows}; "
        f"the riskiest 10% hold {metrics['top_decile_lift'] / 10:.0%} of the leavers "
        f"(lift {metrics['top_decile_lift']:.1f}){weighting([evaluation])}"
    )


def rules_table(rules: Sequence["Rule"], title: str, training: "Training", in_full: bool = False) -> Table:
    headers = ["risk", "left", "lift", "support", "", "rule"] if in_full else ["risk", "left", "rule"]
    rows, held_out = [], training.holds_out
    for rule in rules:
        cells = {
            "risk": f"{rule.probability:.0%}",
            "left": f"{round(rule.churners, 1):,.10g} of {round(rule.cases, 1):,.10g}",
            "lift": figure(rule.lift, ".1f"),
            "support": f"{rule.support:.1%}",
            # On real data nearly every leaf is impure, and the mark would say nothing.
            "": "impure" if rule.is_impure and not held_out else "",
            "rule": rule.text,
        }
        rows.append([cells[header] for header in headers])
    counted_on = f"held-out {row_unit(training.months)}s" if held_out else "the training rows"
    if any(rule.is_weighted for rule in rules):
        counted_on += WEIGHTED
        headers[1] = "left (weighted)"
    return Table(f"{title}, with counts from {counted_on}", headers, rows, ("rule",))


def gains_table(gains: Sequence["AttributeGain"]) -> Table:
    headers = [
        "attribute",
        "entropy",
        "conditional",
        "gain",
        "split info",
        "gain ratio",
        "threshold",
        "known",
    ]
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
    return Table("Attributes by gain ratio", headers, rows, ("attribute",))


def metric_cells(evaluation: Evaluation | None) -> list[str]:
    """The cells under METRIC_HEADERS. The other metrics are in the JSON: a terminal has 80 columns."""
    if evaluation is None:
        return ["-"] * len(METRIC_HEADERS)
    metrics, intervals = evaluation.metrics, evaluation.intervals
    return [
        "{:.3f} ({:.2f}-{:.2f})".format(metrics["auc"], *intervals["auc"]),
        "{:.1f} ({:.1f}-{:.1f})".format(metrics["top_decile_lift"], *intervals["top_decile_lift"]),
        f"{metrics['brier']:.3f}",
    ]


def weighting(evaluations: Iterable[Evaluation | None]) -> str:
    """Return the words that follow these metrics if any of them is weighted."""
    return WEIGHTED if any(evaluation and evaluation.is_weighted for evaluation in evaluations) else ""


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
    headers = ["month", "subscribers", "left", "version", "AUC", "lift", "notes"]
    rows = []
    for month, record in zip(months, map(month_record, months), strict=True):
        notes = {
            "outcomes held back": record["outcomes_held"],
            "partly labelled": record["churn_rate"] is not None and not record["outcomes_known"],
            "retrospective": record["is_retrospective"],
            "AUC and lift weighted": month.realised and month.realised.evaluation.is_weighted,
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
                ", ".join(note for note, applies in notes.items() if applies),
            ]
        )
    period = period.with_horizon(
        next((month.outcome_record.horizon for month in months if month.outcome_record), None)
    )
    title = f"Months, with the share who left {period}, and the AUC and lift that their scores reached"
    return Table(title, headers, rows, ("month", "notes"))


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
