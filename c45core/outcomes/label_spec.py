"""How one snapshot is labelled: the source of its outcomes, and who is left out as having gone earlier."""

from dataclasses import asdict, dataclass, replace
from typing import Self

from c45core.engine.database import Database, TempTable
from c45core.outcomes.activity import months_to
from c45core.outcomes.months import MonthOutcome
from c45core.outcomes.sources import LabelContext, OutcomeSource, find_source
from c45core.outcomes.stopped import SilenceHistory
from c45core.reading.months import add_months
from c45core.wording import Message


@dataclass(frozen=True)
class PriorLeavers:
    """The sources that say who had left before the snapshot."""

    previous: OutcomeSource | None  # the source of the previous snapshot
    reported: list[tuple[OutcomeSource, str]]  # sources whose leavers have gone since, and by which month
    active: str | None  # a query for the subscribers who are not silent yet


@dataclass(frozen=True)
class GapLeavers:
    """The sources that say who left within the gap, before a campaign could act."""

    sources: list[OutcomeSource]
    active: list[str]  # for each month of the gap, a query for the subscribers who are not silent yet


@dataclass(frozen=True)
class LabelSpec:
    context: LabelContext
    source: OutcomeSource  # With a gap, this is the source of the month in which the gap ends.
    prior: PriorLeavers
    gap: GapLeavers | None

    @classmethod
    def of(cls, context: LabelContext) -> Self:
        settings, after_gap = context.settings, context.after(context.settings.gap)
        if after_gap is None:
            note = (
                None if context.can_match else Message("note_gap_undated", {"month": context.snapshot.name})
            )
            return cls(context, OutcomeSource(context, note=note), _prior_leavers(context), None)
        source, gap = find_source(after_gap), None
        if settings.gap and source.name:
            within = map(context.after, range(settings.gap - settings.horizon + 1))
            active = (_not_silent(context, months) for months in range(1, settings.gap + 1))
            gap = GapLeavers(_lasting_sources([*filter(None, within)]), [*filter(None, active)])
        return cls(context, source, _prior_leavers(context), gap)

    @property
    def history(self) -> SilenceHistory | None:
        return SilenceHistory.of(self.context, has_outcomes=self.source.name is not None)

    @property
    def basis(self) -> list[object]:
        """Fingerprints of everything that `derive` reads."""
        snapshot, settings, activity = self.context.snapshot, self.context.settings, self.context.activity
        sources = [self.source, self.prior.previous, *(source for source, _ in self.prior.reported)]
        sources += self.gap.sources if self.gap else []
        recent = snapshot.month and months_to(
            add_months(snapshot.month, settings.gap), settings.months_to_wait
        )
        return [
            [snapshot.fingerprint, snapshot.label_fingerprint, settings.model_dump()],
            [source.basis for source in sources if source],
            activity.basis(recent) if activity and recent else None,
            history.basis if (history := self.history) else None,
        ]

    def derive(self, db: Database, basis: str, month_notes: list[Message]) -> tuple[TempTable, MonthOutcome]:
        """Return a table with each subscriber's outcome, and the month's record with their totals."""
        snapshot, settings, source = self.context.snapshot, self.context.settings, self.source
        is_own_label = source.is_own_label and not settings.gap
        history, stopped = self.history, []
        silence = history.final_silence(db) if history else None
        if history and silence:
            stopped = [history.stopped(silence, step) for step in range(settings.gap + 1 if self.gap else 1)]
        rows = db.create_temp_table(
            "outcomes/derive",
            snapshot=snapshot,
            source=source,
            settings=settings,
            is_own_label=is_own_label,
            prior=self.prior,
            gap=self.gap,
            stopped=stopped,
        )
        totals, notes = db.row("outcomes/derived.totals", derived=rows), [*source.notes(db), *month_notes]
        about = {"month": snapshot.name, "of": snapshot.rows, "reasons": ", ".join(settings.exclude)}
        for kind in ("lingering", "left_early", "excluded"):
            if count := totals.pop(kind):
                notes.append(Message(f"note_{kind}", about | {"count": count}))
        if silence and stopped[0] and (count := db.row("outcomes/derived.count", select=stopped[0])["count"]):
            notes.append(Message("note_stopped", {"month": snapshot.name, "count": count, **asdict(silence)}))
        totals |= {"notes": tuple(notes), "basis": basis, "horizon": settings.horizon}
        return rows, MonthOutcome(snapshot.name, source.name, is_own_label, **totals)


def _prior_leavers(context: LabelContext) -> PriorLeavers:
    name, months, horizon = context.snapshot.name, context.months, context.settings.horizon
    if not context.can_match:
        return PriorLeavers(None, [], None)
    previous, active = max((month for month in months if month < name), default=None), _not_silent(context, 0)
    if previous is None:
        return PriorLeavers(None, [], active)
    due = [month for month in months if previous < add_months(month, horizon) <= name]
    sources = _lasting_sources([replace(context, snapshot=months[month]) for month in due])
    reported = [(source, add_months(source.context.snapshot.name, horizon)) for source in sources]
    return PriorLeavers(find_source(replace(context, snapshot=months[previous])), reported, active)


def _lasting_sources(months: list[LabelContext]) -> list[OutcomeSource]:
    """Return the months' sources whose leavers stay leavers even if they are still in later extracts.

    By contrast, a subscriber who was absent or silent and appears again has come back.
    """
    return [source for source in map(find_source, months) if source.name and not source.leavers_may_return]


def _not_silent(context: LabelContext, months_later: int) -> str | None:
    """Return a query for who was active in the `silent_months` up to a month, if the data covers them all."""
    months = months_to(add_months(context.snapshot.name, months_later), context.settings.horizon)
    activity = context.activity
    return activity.select(months) if activity and activity.covers(months) else None
