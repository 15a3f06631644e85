"""The report's warnings about the data, and its cautions about the model."""

from collections.abc import Iterator

from c45core.campaign.record import Campaign
from c45core.report.data import ReportData
from c45core.report.formatting import Formatter, decimals
from c45core.report.history import OUTCOME_NOTES, recent_notes
from c45core.wording import Message

RANDOM_AUC = 0.5
DRIFTED_NAMES_SHOWN = 4


def data_warnings(data: ReportData) -> Iterator[Message]:
    """Yield the warnings from outcomes, loading and screening. Some may repeat."""
    for month in data.history:
        if month.outcome_record and (reason := month.outcome_record.awaiting_confirmation):
            yield reason
    notes = recent_notes(data.history if data.snapshot.month else [data.current])
    yield from (note for note in notes if note.key not in OUTCOME_NOTES)
    yield from data.model.training.repeats if data.model else ()
    yield from data.snapshot.notices
    yield from (finding.message for finding in data.model.training.findings) if data.model else ()


def cautions(data: ReportData, warning_count: int, t: Formatter) -> Iterator[tuple[str, Message]]:
    """Yield the messages for the top of the page, each with the section that it links to."""
    model, previous = data.model, data.previous
    if data.scoring and data.scoring.is_stale:
        yield "history", Message("caution_stale")
    if data.is_model_outdated:
        yield "history", Message("caution_outdated")
    if model and model.evaluation is None:
        yield "quality", Message("caution_untested")
    if model and model.evaluation and model.evaluation.intervals["auc"][0] <= RANDOM_AUC:
        yield "quality", Message("caution_weak", {"auc": decimals(model.evaluation.metrics["auc"], 3)})
    if previous and previous.realised and data.previous_test:
        realised, tested = previous.realised.evaluation.intervals, data.previous_test.intervals
        if any(realised[metric][1] < tested[metric][0] for metric in ("auc", "top_decile_lift")):
            is_retrained = model and previous.name in model.training.months
            key = "caution_fall_mended" if is_retrained else "caution_fall"
            yield "last", Message(key, {"month": t.month(previous.name)})
    if drifted := [
        t("the_score") if row.is_score else t.label(row.column) for row in data.drift if row.message
    ]:
        names, others = t("comma").join(drifted[:DRIFTED_NAMES_SHOWN]), len(drifted) - DRIFTED_NAMES_SHOWN
        names = t("rule_more", values=names, count=others) if others > 0 else names
        key = "caution_drift_followed" if is_retrained_on_drift(data) else "caution_drift"
        yield "drift", Message(key, {"names": names})
    for finding in model.training.findings if model else ():
        if finding.kind in ("leak", "suspect") and not finding.left_out:
            yield "warnings", Message("caution_leak", {"column": finding.column})
    if warning_count:
        yield "warnings", Message("caution_warnings", {"count": warning_count})


def shortfall_cause(campaign: Campaign | None) -> str | None:
    """Return what may have kept a list below its budget, as the end of a `short_` key."""
    if campaign is None or campaign.targets >= campaign.budget:
        return None
    if campaign.is_capped or campaign.ranked_by == "uplift":
        return "cost" if campaign.is_capped else "uplift"
    if campaign.ranked_by == "profit":
        return "profit_and_votes" if campaign.min_votes else "profit"
    return "votes" if campaign.min_votes else "excluded"


def is_retrained_on_drift(data: ReportData) -> bool:
    """Whether every drifted attribute had already drifted in a month that the model was trained on."""
    trained_on = [
        month for month in data.history[:-1] if data.model and month.name in data.model.training.months
    ]
    drifted_before = {row.column for month in trained_on for row in month.drift if row.message}
    drifted_now = {row.column for row in data.drift if row.message and not row.is_score}
    return bool(drifted_now) and drifted_now <= drifted_before
