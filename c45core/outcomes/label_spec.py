"""One snapshot's question, who of it left, with all that the answer is put together from."""

from dataclasses import asdict, dataclass, replace
from typing import Self

from c45core.engine.database import Database
from c45core.outcomes.activity import months_to
from c45core.outcomes.months import MonthOutcome
from c45core.outcomes.sources import Evidence, OutcomeSource, find_source
from c45core.outcomes.stopped import SilenceHistory
from c45core.reading.months import add_months
from c45core.wording import Message

DERIVED = "derived_outcomes"


@dataclass(frozen=True)
class Past:
    """What tells who had left before the snapshot."""

    previous: OutcomeSource | None
    reported: list[tuple[OutcomeSource, str]]  # those whose leavers have gone since then, and by which month
    active: str | None  # a query for those who are not silent yet


@dataclass(frozen=True)
class Gap:
    """What tells who left before a campaign could act."""

    sources: list[OutcomeSource]
    active: list[str]


@dataclass(frozen=True)
class LabelSpec:
    evidence: Evidence
    source: OutcomeSource  # with a gap, that of the month at its end
    past: Past
    gap: Gap | None

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        settings, later = evidence.settings, evidence.after(evidence.settings.gap)
        if later is None:
            is_matched = evidence.snapshot.name in evidence.months
            note = None if is_matched else Message("note_gap_undated", {"month": evidence.snapshot.name})
            return cls(evidence, OutcomeSource(evidence, note=note), _past(evidence), None)
        source, gap = find_source(later), None
        if settings.gap and source.name:
            within = [evidence.after(step) for step in range(settings.gap - settings.horizon + 1)]
            active = [_not_silent(evidence, step) for step in range(1, settings.gap + 1)]
            gap = Gap(_reporting([one for one in within if one]), [one for one in active if one])
        return cls(evidence, source, _past(evidence), gap)

    @property
    def history(self) -> SilenceHistory | None:
        return SilenceHistory.of(self.evidence, is_answered=self.source.name is not None)

    @property
    def basis(self) -> list[object]:
        evidence, past, gap = self.evidence, self.past, self.gap
        sources = [
            self.source,
            past.previous,
            *(one for one, _ in past.reported),
            *(gap.sources if gap else ()),
        ]
        activity, month, settings = evidence.activity, evidence.snapshot.month, evidence.settings
        recent = month and months_to(add_months(month, settings.gap), settings.months_to_wait)
        return [
            [evidence.snapshot.fingerprint, evidence.snapshot.label_fingerprint, settings.model_dump()],
            [one.basis for one in sources if one],
            activity.basis(recent) if activity and recent else None,
            history.basis if (history := self.history) else None,
        ]

    def answer(self, db: Database, basis: str, remarks: list[Message]) -> MonthOutcome:
        """Keep each subscriber's outcome as DERIVED, and return what they add up to."""
        snapshot, settings, source = self.evidence.snapshot, self.evidence.settings, self.source
        is_own_label = source.is_own_label and not settings.gap
        history, stopped = self.history, []
        silence = history.final_silence(db) if history else None
        if history and silence:
            stopped = [history.stopped(silence, step) for step in range(settings.gap + 1 if self.gap else 1)]
        db.keep(
            DERIVED,
            "outcomes/derive",
            snapshot=snapshot,
            answers=source.answers,
            is_own_label=is_own_label,
            past=self.past,
            gap=self.gap,
            stopped=stopped,
            is_answered=source.name is not None,
            exclude=settings.exclude,
            lingering_since=settings.lingering_since(snapshot.month) if snapshot.month else "",
            labels_tell_the_past=self.evidence.labels_tell_the_past,
        )
        totals, notes = db.row("outcomes/derived.totals", derived=DERIVED), [*source.notes(db), *remarks]
        about: dict[str, str | int] = {
            "month": snapshot.name,
            "of": snapshot.rows,
            "reasons": ", ".join(settings.exclude),
        }
        for kind in ("lingering", "left_early", "excluded"):
            notes += (
                [Message(f"note_{kind}", about | {"count": count})] if (count := totals.pop(kind)) else []
            )
        if silence and stopped[0] and (count := db.row("outcomes/derived.count", select=stopped[0])["count"]):
            notes.append(Message("note_stopped", {"month": snapshot.name, "count": count, **asdict(silence)}))
        return MonthOutcome(
            snapshot.name,
            source.name,
            is_own_label,
            **totals,
            held=None,
            notes=tuple(notes),
            basis=basis,
            horizon=settings.horizon,
        )


def _past(evidence: Evidence) -> Past:
    name, months, horizon = evidence.snapshot.name, evidence.months, evidence.settings.horizon
    if name not in months:
        return Past(None, [], None)
    previous = max((month for month in months if month < name), default=None)
    if previous is None:
        return Past(None, [], _not_silent(evidence, 0))
    due = [
        replace(evidence, snapshot=one)
        for month, one in months.items()
        if previous < add_months(month, horizon) <= name
    ]
    reported = [(source, add_months(source.evidence.snapshot.name, horizon)) for source in _reporting(due)]
    return Past(find_source(replace(evidence, snapshot=months[previous])), reported, _not_silent(evidence, 0))


def _reporting(months: list[Evidence]) -> list[OutcomeSource]:
    """The sources whose leavers may linger. Whoever was absent or silent, and is here again, is back."""
    return [source for source in map(find_source, months) if source.name and not source.leavers_may_return]


def _not_silent(evidence: Evidence, steps: int) -> str | None:
    """A query for those who were active in the `silent_months` up to a month, if they are all covered."""
    months = months_to(add_months(evidence.snapshot.name, steps), evidence.settings.horizon)
    activity = evidence.activity
    return activity.select(months) if activity and activity.covers(months) else None
