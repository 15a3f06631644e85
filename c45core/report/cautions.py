"""What the reader should be wary of."""

from c45core.campaign.record import Campaign
from c45core.report.data import ReportData
from c45core.report.formatting import Formatter, count, decimals
from c45core.report.history import recent_notes

# An AUC that cannot be told from this ranks no better than a coin.
CHANCE = 0.5
# These are no faults of the data, and stand beside the month's outcome.
SHOWN_APART = ("note_excluded", "note_left_early")


def data_warnings(facts: ReportData, words: Formatter) -> list[str]:
    """Those of loading and screening are stored in English. Another language words them from their kind."""

    def reworded(key: str, english: str, **values: object) -> str:
        return words(key, **values) if key in words.sentences else english

    found = [
        reworded("warning_held", str(outcome.held), month=outcome.month) for outcome in facts.held_months
    ]
    notes = recent_notes(facts.history if facts.snapshot.month else [facts.this])
    notes += facts.model.training.repeats if facts.model else ()
    found += [note.worded(words.language) for note in notes if note.key not in SHOWN_APART]
    for notice in facts.snapshot.notices:
        size = count(abs(notice.count or 0))
        found.append(reworded(f"warning_{notice.kind}", notice.text, column=notice.column, count=size))
    for finding in facts.model.training.findings if facts.model else ():
        key = f"warning_{finding.kind}_{'out' if finding.left_out else 'used'}"
        found.append(reworded(key, str(finding), column=finding.column))
    return list(dict.fromkeys(found))


def cautions(facts: ReportData, warning_count: int, words: Formatter) -> list[tuple[str, str]]:
    """Return the lines that stand at the top of the page, each with the section that it points to."""
    found = []
    if facts.scoring and facts.scoring.is_stale:
        found.append(("history", words("caution_stale")))
    if facts.is_outdated:
        found.append(("history", words("caution_outdated")))
    if facts.model and facts.model.evaluation is None:
        found.append(("quality", words("caution_untested")))
    if facts.model and facts.model.evaluation and facts.model.evaluation.intervals["auc"][0] <= CHANCE:
        auc = decimals(facts.model.evaluation.metrics["auc"], 3)
        found.append(("quality", words("caution_weak", auc=auc)))
    if facts.last and facts.last.realised and facts.promised:
        realised, promised = facts.last.realised.evaluation.intervals, facts.promised.intervals
        if any(realised[metric][1] < promised[metric][0] for metric in ("auc", "top_decile_lift")):
            key = "caution_fall_mended" if facts.has_learnt_last else "caution_fall"
            found.append(("last", words(key, month=words.month(facts.last.name))))
    if drifted := [
        words("the_score") if row.is_score else words.label(row.column) for row in facts.drift if row.warning
    ]:
        names = words("comma").join(drifted[:4])
        names = words("rule_more", values=names, count=len(drifted) - 4) if drifted[4:] else names
        key = "caution_drift_followed" if is_drift_followed(facts) else "caution_drift"
        found.append(("drift", words(key, names=names)))
    for finding in facts.model.training.findings if facts.model else ():
        if finding.kind in ("leak", "suspect") and not finding.left_out:
            found.append(("warnings", words("caution_leak", column=finding.column)))
    if warning_count:
        found.append(("warnings", words("caution_warnings", count=warning_count)))
    return found


def shortfall(campaign: Campaign | None) -> str | None:
    """Return what may have kept a list below its budget."""
    if campaign is None or campaign.targets >= campaign.budget:
        return None
    if campaign.is_capped or campaign.ranked_by == "uplift":
        return "cost" if campaign.is_capped else "uplift"
    if campaign.ranked_by == "profit":
        return "profit_and_votes" if campaign.min_votes else "profit"
    return "votes" if campaign.min_votes else "excluded"


def is_drift_followed(facts: ReportData) -> bool:
    """Whether all that is marked was marked before, in a month that the model has learnt from since."""
    learnt = facts.model.training.months if facts.model else ()
    known = {
        row.column
        for month in facts.history[:-1]
        if month.name in learnt
        for row in month.drift
        if row.warning
    }
    marked = {row.column for row in facts.drift if row.warning and not row.is_score}
    return bool(marked) and marked <= known
