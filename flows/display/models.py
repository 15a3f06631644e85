"""A trained model and a backtest, as the summaries give them."""

from dataclasses import asdict

from c45core.attributes.screening import Finding
from c45core.models.members import describe_members
from c45core.pipeline.backtest import Replay
from c45core.pipeline.champion import Promotion
from c45core.pipeline.train import TrainedModel
from flows.display.describe import (
    METRIC_HEADERS,
    counted,
    describe_evaluation,
    evaluation_record,
    metric_cells,
    month_span,
    rules_table,
    weighting,
)
from flows.display.summary import Summary, Table


def model_summary(model: TrainedModel) -> Summary:
    promotion, evaluation = model.promotion, model.evaluation
    months, top = model.training.months, model.top_rules
    version, champion, decision = promotion.version, promotion.champion, promotion.decision
    text = f"a {model.mode} tree of {model.leaves:,} {'leaf' if model.leaves == 1 else 'leaves'}"
    if len(model.members) > 1:
        text += f" blended with {describe_members(model.members)}"
    summary = Summary(
        [("Model", f"version {version}: {text}, from {month_span(months)}")],
        warnings=[*map(str, model.warnings)],
    )
    if evaluation is not None:
        summary.facts.append(("Held out", describe_evaluation(evaluation, months)))
    if len(model.member_auc) > 1:
        summary.facts.append(
            ("AUC alone", ", ".join(f"{name} {auc:.3f}" for name, auc in model.member_auc.items()))
        )
    if model.scorecard:
        rules, auc = model.scorecard
        summary.facts.append(
            ("Scorecard", f"{counted(rules, 'rule')}, AUC {auc:.3f}. `churn scorecard` prints it.")
        )
    summary.facts.append(("Champion", _describe_promotion(promotion)))
    if decision and decision.warning:
        summary.warnings.append(decision.warning)
    if champion != version:
        summary.advice.append(f"To use version {version} all the same: `churn promote {version}`.")
    if top.rules:
        title = "Riskiest rules" if champion == version else f"Riskiest rules of version {top.version}"
        summary.tables.append(rules_table(top.rules, title, top.training))
    summary.data = {
        "version": version,
        "champion": champion,
        "held_out": None if evaluation is None else evaluation.metrics,
        "member_auc": model.member_auc,
        "promotion": asdict(decision) if decision and not promotion.dry_run else None,
        "trial": asdict(decision) if decision and promotion.dry_run else None,
        "rules": [asdict(rule) for rule in top.rules],
    }
    return summary


def _describe_promotion(promotion: Promotion) -> str:
    version, champion, decision = promotion.version, promotion.champion, promotion.decision
    if decision is None:
        return f"version {champion}. Nothing is new since version {version} was trained."
    if promotion.dry_run:
        state = "there is none yet" if champion is None else f"version {champion} stays, as asked"
        return f"{state}. Version {version} would {'win' if decision.promote else 'lose'}. {decision.reason}"
    return f"version {champion} {'is now' if decision.promote else 'stays'} the champion. {decision.reason}"


def backtest_summary(replay: Replay) -> Summary:
    headers, rows, records = ["month", "trained on", "model", *METRIC_HEADERS], [], []
    for result in replay.months:
        model = "new" if result.promoted else "kept"
        rows.append([result.month, month_span(result.trained_on), model, *metric_cells(result.evaluation)])
        records.append(
            {
                "month": result.month,
                "trained_on": result.trained_on,
                "promoted": result.promoted,
                **evaluation_record(result.evaluation),
                "left_out": [finding.column for finding in result.findings if finding.left_out],
            }
        )
    title = "Each month as scored by a model that knew only the months before it"
    title += weighting(result.evaluation for result in replay.months)
    table = Table(title, headers, rows, tuple(headers[:3]))
    return Summary(tables=[table], warnings=_screening_notes(replay), data={"months": records})


def _screening_notes(replay: Replay) -> list[str]:
    """Return one note for each column, as the newest model worded it, with how many months it holds for."""
    by_column: dict[tuple[str, str], list[Finding]] = {}
    for result in replay.months:
        for finding in result.findings:
            by_column.setdefault((finding.column, finding.kind), []).append(finding)
    notes, months = [], len(replay.months)
    for findings in by_column.values():
        scope = "" if len(findings) == months else f"For {len(findings)} of the {months} months, "
        notes.append(f"{scope}{findings[-1].message}")
    return notes
