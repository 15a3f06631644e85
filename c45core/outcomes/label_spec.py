"""How one snapshot is labelled: the source of its outcomes, and who is left out as having gone earlier."""

from dataclasses import dataclass, replace
from typing import Self

from c45core.engine.database import Database, TempTable
from c45core.engine.queries import render
from c45core.outcomes.activity import months_to
from c45core.outcomes.months import MonthOutcome
from c45core.outcomes.sources import LabelContext, OutcomeSource, find_source
from c45core.outcomes.stopped import SilenceHistory
from c45core.reading.months import add_months
from c45core.wording import Message


@dataclass(frozen=True)
class LabelSpec:
    context: LabelContext
    source: OutcomeSource  # With a gap, this is the source of the month in which the gap ends.

    @classmethod
    def of(cls, context: LabelContext) -> Self:
        if after_gap := context.after(context.settings.gap):
            source = find_source(after_gap)
            # Until there are outcomes, the month is described by its own subscribers.
            return cls(context, source if source.name else replace(source, context=context))
        note = None if context.can_match else Message("note_gap_undated", {"month": context.snapshot.name})
        return cls(context, OutcomeSource(context, note=note))

    @property
    def gap(self) -> int:
        """The months before a campaign could act. They do not matter until the month has a source."""
        return self.context.settings.gap if self.source.name else 0

    @property
    def previous(self) -> OutcomeSource | None:
        """The source of the previous snapshot."""
        context = self.context
        earlier = [month for month in context.months if month < context.snapshot.name]
        return find_source(context.at(max(earlier))) if earlier and context.can_match else None

    @property
    def reported(self) -> dict[str, OutcomeSource]:
        """The sources whose leavers have gone since the previous snapshot, by their horizon's last month."""
        if (previous := self.previous) is None:
            return {}
        context, since = self.context, previous.context.snapshot.name
        ends = {add_months(month, context.settings.horizon): month for month in context.months}
        due = [end for end in ends if since < end <= context.snapshot.name]
        sources = {end: find_source(context.at(ends[end])) for end in due}
        return {end: source for end, source in sources.items() if source.is_final}

    @property
    def within_gap(self) -> list[OutcomeSource]:
        """The sources that say who left within the gap."""
        months = map(self.context.after, range(self.gap - self.context.settings.horizon + 1))
        return [source for source in map(find_source, filter(None, months)) if source.is_final]

    @property
    def history(self) -> SilenceHistory | None:
        return SilenceHistory.of(self.context, has_outcomes=self.source.name is not None)

    @property
    def basis(self) -> list[object]:
        """Fingerprints of everything that `derive` reads."""
        snapshot, settings, activity = self.context.snapshot, self.context.settings, self.context.activity
        sources = [self.source, self.previous, *self.reported.values(), *self.within_gap]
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
        is_own_label, history = source.is_own_label and not settings.gap, self.history
        silence = history.final_silence(db) if history else None
        # Each list has one entry for the snapshot's month, and one for each month of the gap.
        steps = range(self.gap + 1)
        silent = [self._silent(step) for step in steps]
        stopped = [history.stopped(silence["length"], step) for step in steps] if history and silence else []
        rows = db.create_temp_table(
            "outcomes/derive", spec=self, is_own_label=is_own_label, silent=silent, stopped=stopped
        )
        totals, notes = db.row("outcomes/derived.totals", derived=rows), [*source.notes(db), *month_notes]
        about = {"month": snapshot.name, "of": snapshot.rows, "reasons": ", ".join(settings.exclude)}
        for kind in ("lingering", "left_early", "excluded"):
            if count := totals.pop(kind):
                notes.append(Message(f"note_{kind}", about | {"count": count}))
        if silence and stopped[0] and (count := db.count_selected(stopped[0])):
            notes.append(Message("note_stopped", {"month": snapshot.name, "count": count, **silence}))
        totals |= {"notes": tuple(notes), "basis": basis, "horizon": settings.horizon}
        return rows, MonthOutcome(snapshot.name, source.name, is_own_label, **totals)

    def _silent(self, months_later: int) -> str | None:
        """Return a query for who was inactive in the `silent_months` up to a month, if all are covered."""
        snapshot, activity = self.context.snapshot, self.context.activity
        if not (activity and self.context.can_match):
            return None
        months = months_to(add_months(snapshot.name, months_later), self.context.settings.horizon)
        if not activity.covers(months):
            return None
        return render("outcomes/silence.silent", snapshot=snapshot, active=activity.select(months))
