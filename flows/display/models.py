"""A trained model and a backtest, as the summaries give them."""

from dataclasses import asdict
from typing import Any

from c45core.attributes.screening import Finding
from c45core.models.members import TREE, describe_members
from c45core.models.versions import Decision
from c45core.pipeline.backtest import Replay
from c45core.pipeline.champion import Promotion
from c45core.pipeline.train import TrainedModel
from c45core.wording import Message, tr
from flows.display.describe import (
    METRIC_COLUMNS,
    evaluation_message,
    evaluation_record,
    metric_cells,
    month_span,
    rules_table,
    weighting,
)
from flows.display.summary import Summary, Table, headers, paragraph


def model_summary(model: TrainedModel) -> Summary:
    promotion, evaluation = model.promotion, model.evaluation
    months, top = model.training.months, model.top_rules
    version, champion, decision = promotion.version, promotion.champion, promotion.decision
    values = {"version": version, "mode": model.mode, "leaves": model.leaves, "months": month_span(months)}
    if len(model.members) > 1:
        text = tr("summary_model_blend", members=describe_members(model.members), **values)
    elif model.members != (TREE,):
        text = tr("summary_model_custom", name=model.members[0], **values)
    else:
        text = tr("summary_model_tree", **values)
    summary = Summary(
        [("model", text), ("champion", _describe_promotion(promotion))], notes=[*model.warnings]
    )
    if evaluation is not None:
        summary.facts.append(("test", evaluation_message(evaluation, months).worded()))
    if len(model.member_auc) > 1:
        aucs = [f"{name} {auc:.3f}" for name, auc in model.member_auc.items()]
        summary.facts.append(("members", ", ".join(aucs)))
    if model.scorecard:
        rules, auc = model.scorecard
        summary.facts.append(("scorecard", tr("summary_scorecard", count=rules, auc=auc)))
    if decision and decision.warning:
        summary.notes.append(decision.warning_message or Message("text", {"text": decision.warning}))
    if champion != version:
        summary.next_steps.append(Message("next_promote", {"version": version}))
    if top.rules:
        title = tr("summary_riskiest_rules", version=top.version)
        summary.tables.append(rules_table(top.rules, title, top.training))
    summary.data = {
        "version": version,
        "champion": champion,
        "held_out": None if evaluation is None else evaluation.metrics,
        "member_auc": model.member_auc,
        "promotion": _decision_record(decision) if decision and not promotion.dry_run else None,
        "trial": _decision_record(decision) if decision and promotion.dry_run else None,
        "rules": [asdict(rule) for rule in top.rules],
    }
    return summary


def _decision_record(decision: Decision) -> dict[str, Any]:
    return {name: value for name, value in asdict(decision).items() if not name.endswith("_message")}


def _describe_promotion(promotion: Promotion) -> str:
    versions, decision = {"version": promotion.version, "champion": promotion.champion}, promotion.decision
    if decision is None:
        return tr("summary_unchanged_champion", **versions)
    reason = decision.reason_message or decision.reason
    if promotion.dry_run:
        return tr(
            "summary_would_win" if decision.promote else "summary_would_lose", reason=reason, **versions
        )
    return tr("summary_promoted" if decision.promote else "summary_rejected", reason=reason, **versions)


def backtest_summary(replay: Replay) -> Summary:
    rows, records = [], []
    for result in replay.months:
        model = tr("summary_backtest_new" if result.promoted else "summary_backtest_kept")
        trained_on = month_span(result.trained_on).worded()
        rows.append([result.month, trained_on, model, *metric_cells(result.evaluation)])
        records.append(
            {
                "month": result.month,
                "trained_on": result.trained_on,
                "promoted": result.promoted,
                **evaluation_record(result.evaluation),
                "left_out": [finding.column for finding in result.findings if finding.left_out],
            }
        )
    title = paragraph(tr("summary_backtest_title"), weighting(month.evaluation for month in replay.months))
    table = Table(title, headers("month", "trained_on", "model", *METRIC_COLUMNS), rows, (0, 1, 2))
    return Summary(tables=[table], notes=_screening_notes(replay), data={"months": records})


def _screening_notes(replay: Replay) -> list[Message]:
    """Return one note for each column, as the newest model worded it, with how many months it holds for."""
    by_column: dict[tuple[str, str], list[Finding]] = {}
    for result in replay.months:
        for finding in result.findings:
            by_column.setdefault((finding.column, finding.kind), []).append(finding)
    notes, months = [], len(replay.months)
    for findings in by_column.values():
        note, count = findings[-1].message, len(findings)
        scoped = Message("summary_backtest_scope", {"note": note, "count": count, "months": months})
        notes.append(note if count == months else scoped)
    return notes
