"""Whether the list can be trusted: the model's test, last month's results, drift and the data warnings."""

from collections.abc import Iterator
from dataclasses import replace

from c45core.models.statistics import Evaluation
from c45core.report.data import ReportData
from c45core.report.formatting import Formatter, decimals
from c45core.report.history import OUTCOME_NOTES, recent_notes
from c45core.report.verdict import Caution, Verdict, verdict
from c45core.wording import Message

RANDOM_AUC = 0.5
DRIFTED_NAMES_SHOWN = 4
# These notes say how something was dealt with. Any other warning casts doubt until somebody has read it.
SETTLED_NOTES = (
    "note_hole",
    "note_label_is_past",
    "note_lingering",
    "note_returned",
    "note_stopped",
    "load_new_column",
    "erased_rows_skipped",
    "retention_rows_skipped",
    "load_totals_row",
)


def can_it_be_trusted(data: ReportData, t: Formatter) -> Verdict:
    """The gravest finding decides. A check that could not run never counts as passed."""
    cautions = tuple(sorted(_cautions(data, t), key=lambda caution: not caution.is_grave))
    if data.model is None:
        return Verdict(t("trust_no_model"), cautions=cautions)
    test, realised = data.model.evaluation, _realised(data)
    evidence = [t("trust_test", **_lift(test)) if test else None, _last_month(data, t)]
    if any(caution.is_grave for caution in cautions):
        answer = verdict(t("trust_no"), *evidence, tone="bad")
    elif test is None:
        answer = verdict(t("trust_untested"), t("caution_untested"), *evidence, tone="bad")
    elif not _beats_chance(test):
        weak = t("caution_weak", auc=decimals(test.metrics["auc"], 3))
        answer = verdict(t("trust_unproven"), weak, *evidence, tone="bad")
    elif cautions:
        answer = verdict(t("trust_with_care"), *evidence, tone="care")
    else:
        is_confirmed = realised is not None and _beats_chance(realised)
        answer = verdict(t("trust_yes" if is_confirmed else "trust_by_test"), *evidence, tone="good")
    return replace(answer, cautions=cautions)


def data_warnings(data: ReportData) -> list[Message]:
    """Return the warnings from outcomes, loading and screening. Those that need a look come first."""
    training = data.model.training if data.model else None
    settled = [*training.repeats, *(finding.message for finding in training.findings)] if training else []
    return sorted(_file_warnings(data), key=lambda note: note.key in SETTLED_NOTES) + settled


def is_retrained_on_drift(data: ReportData) -> bool:
    """Whether every drifted attribute had already drifted in a month that the model was trained on."""
    trained_on = [
        month for month in data.history[:-1] if data.model and month.name in data.model.training.months
    ]
    drifted_before = {row.column for month in trained_on for row in month.drift if row.message}
    drifted_now = {row.column for row in data.drift if row.message and not row.is_score}
    return bool(drifted_now) and drifted_now <= drifted_before


def _cautions(data: ReportData, t: Formatter) -> Iterator[Caution]:
    model = data.model
    if data.scoring and data.scoring.is_stale:
        yield Caution("history", t("caution_stale"), is_grave=True)
    if data.is_model_outdated:
        yield Caution("history", t("caution_outdated"))
    yield from _fall(data, t)
    yield from _drift(data, t)
    for finding in model.training.findings if model else ():
        if finding.kind in ("leak", "suspect") and not finding.left_out:
            yield Caution("warnings", t("caution_leak", column=finding.column))
    if unsettled := {str(note) for note in _file_warnings(data) if note.key not in SETTLED_NOTES}:
        yield Caution("warnings", t("caution_warnings", count=len(unsettled)))


def _fall(data: ReportData, t: Formatter) -> Iterator[Caution]:
    """Yield a caution if the last scores that could be checked did clearly worse than their model's test."""
    previous, realised, test = data.previous, _realised(data), data.previous_test
    if not (previous and realised and test):
        return
    if any(realised.intervals[name][1] < test.intervals[name][0] for name in ("auc", "top_decile_lift")):
        month = t.month(previous.name)
        if data.model and previous.name in data.model.training.months:
            yield Caution("quality", t("caution_fall_mended", month=month))
        elif _beats_chance(realised):
            yield Caution("quality", t("caution_fall", month=month))
        else:
            yield Caution("quality", t("caution_fall_to_chance", month=month), is_grave=True)


def _drift(data: ReportData, t: Formatter) -> Iterator[Caution]:
    drifted = [t("the_score") if row.is_score else t.label(row.column) for row in data.drift if row.message]
    if drifted:
        names, others = t("comma").join(drifted[:DRIFTED_NAMES_SHOWN]), len(drifted) - DRIFTED_NAMES_SHOWN
        names = t("names_and_more", names=names, count=others) if others > 0 else names
        key = "caution_drift_followed" if is_retrained_on_drift(data) else "caution_drift"
        yield Caution("drift", t(key, names=names))
    elif data.model and not data.drift and not data.model.training.includes(data.snapshot):
        yield Caution("drift", t("caution_drift_unmeasured"))


def _file_warnings(data: ReportData) -> Iterator[Message]:
    for month in data.history:
        if month.outcome_record and (reason := month.outcome_record.awaiting_confirmation):
            yield reason
    notes = recent_notes(data.history if data.snapshot.month else [data.current])
    yield from (note for note in notes if note.key not in OUTCOME_NOTES)
    yield from data.snapshot.notices


def _realised(data: ReportData) -> Evaluation | None:
    """Return how well the scores of the last month with outcomes did, unless its data has changed since."""
    realised = data.previous.realised if data.previous else None
    return realised.evaluation if realised and not realised.is_stale else None


def _last_month(data: ReportData, t: Formatter) -> str | None:
    if data.previous and (realised := _realised(data)):
        return t("trust_realised", month=t.month(data.previous.name), **_lift(realised))
    was_checked = any(month.realised for month in data.history)
    return None if was_checked else t("trust_unchecked")


def _beats_chance(evaluation: Evaluation) -> bool:
    return evaluation.intervals["auc"][0] > RANDOM_AUC


def _lift(evaluation: Evaluation) -> dict[str, float]:
    low, high = evaluation.intervals["top_decile_lift"]
    return {"lift": evaluation.metrics["top_decile_lift"], "low": low, "high": high}
