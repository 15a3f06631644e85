"""The sources that can say who left after a snapshot. Each is a class, and SOURCES has their precedence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from c45core.engine.database import Database, Record
from c45core.engine.queries import render
from c45core.outcomes.activity import Activity, months_to
from c45core.outcomes.guard import JumpGuard
from c45core.outcomes.months import MonthOutcome
from c45core.outcomes.settings import OutcomeSettings
from c45core.reading.months import add_months
from c45core.warehouse.snapshots import Snapshot
from c45core.wording import Message

# Absent subscribers are looked for in this many further months. If many are back, an extract was incomplete.
MONTHS_TO_RETURN = 2
# Outcomes by silence await confirmation if a log's gaps may account for this share of the leavers.
MAX_FALSE_LEAVERS = 0.05


@dataclass(frozen=True)
class LabelContext:
    """A snapshot, with the stored data and the settings that its outcomes may be derived from."""

    snapshot: Snapshot
    months: Mapping[str, Snapshot]  # the dated snapshots with ids, whose subscribers can be matched
    files: Mapping[str, Record]  # by month, a description of the user's file of outcomes
    settings: OutcomeSettings
    activity: Activity | None
    first_kept: str = ""  # The earlier months have lost their rows to `data.keep_months`.

    @property
    def dropped_leavers_until(self) -> str | None:
        """The last month by which the leavers of a dropped month had gone."""
        return add_months(self.first_kept, self.settings.horizon - 1) if self.first_kept else None

    @property
    def can_match(self) -> bool:
        """Whether the snapshot's subscribers can be followed into other months."""
        return self.snapshot.name in self.months

    def at(self, month: str) -> Self:
        return replace(self, snapshot=self.months[month])

    def after(self, months: int) -> Self | None:
        """Return the context of a later month, if that month is stored."""
        if months == 0:
            return self
        month = add_months(self.snapshot.name, months) if self.can_match else ""
        return self.at(month) if month in self.months else None

    @property
    def spanning_files(self) -> list[Record]:
        """The files whose horizons add up to the current one. Two monthly lists serve a horizon of two."""
        files: list[Record] = []
        month, remaining = self.snapshot.name, self.settings.horizon
        while remaining > 0 and month in self.files:
            files.append(file := self.files[month])
            remaining -= file["horizon"]
            month = add_months(month, file["horizon"]) if self.snapshot.month else ""
        return files if remaining == 0 else []

    def allows(self, source: type["OutcomeSource"]) -> bool:
        return self.settings.source in ("auto", source.setting)


@dataclass(frozen=True)
class OutcomeSource:
    """The base class. An instance of it means that nothing says who left, and `note` may say why."""

    context: LabelContext
    later: tuple[Snapshot, ...] = ()  # the other snapshots that it reads
    note: Message | None = None

    name: ClassVar[str | None] = None  # as stored in MonthOutcome.source
    setting: ClassVar[str | None] = None  # the `source` in churn.yml that allows it
    phrase: ClassVar[Message]  # how a summary names it
    query: ClassVar[str] = "outcomes/sources.unknown"
    is_own_label: ClassVar[bool] = False
    # Its leavers stay leavers even if they are in later extracts. The absent or silent may come back.
    is_final: ClassVar[bool] = False

    @classmethod
    def find(cls, context: LabelContext) -> "OutcomeSource | None":
        """Return this source if it applies, None to try the next one, or the base class to try no other."""
        return cls(context)

    @property
    def select(self) -> str:
        """A query for each subscriber's `id`, `churned` and `reason`."""
        context = self.context
        return render(self.query, snapshot=context.snapshot, later=self.later, files=context.spanning_files)

    @property
    def basis(self) -> list[object]:
        """Fingerprints of everything that `select` reads."""
        snapshots = [
            (s.name, s.fingerprint, s.label_fingerprint) for s in (self.context.snapshot, *self.later)
        ]
        return [self.name, str(self.note), snapshots, self.context.spanning_files]

    def notes(self, db: Database) -> list[Message]:
        return [self.note] if self.note else []

    def why_invalid(self, outcome: MonthOutcome, earlier: Sequence[MonthOutcome]) -> Message | None:
        """Say why the derived outcomes are meaningless and must be discarded, if they are."""
        return None

    def why_suspicious(self, outcome: MonthOutcome, guard: JumpGuard) -> Message | None:
        """Say why the outcomes need confirmation. Only a source that can be incomplete looks for a jump."""
        return None


class LeaverList(OutcomeSource):
    """A file that lists everybody who left."""

    name, setting, query = "leavers", "leavers", "outcomes/sources.from_files"
    phrase = Message("outcomes_by_leavers")
    is_final = True

    @classmethod
    def find(cls, context: LabelContext) -> OutcomeSource | None:
        files = context.spanning_files
        return cls(context) if files and files[0]["source"] == cls.name else None

    def notes(self, db: Database) -> list[Message]:
        snapshot = self.context.snapshot
        matches = db.row("outcomes/files.matches", snapshot=snapshot)
        counts = {f"note_unmatched_{self.name}": matches["unmatched"]}
        if isinstance(self, LabelledFile):
            counts["note_unnamed"] = db.count_rows(snapshot.table) - matches["matched"]
        return [Message(key, {"month": snapshot.name, "count": n}) for key, n in counts.items() if n]

    def why_suspicious(self, outcome: MonthOutcome, guard: JumpGuard) -> Message | None:
        jump = guard.find_jump()
        return jump and Message(f"confirm_{self.name}", {"month": outcome.month, "jump": jump})


class LabelledFile(LeaverList):
    """A file of ids with a label. The outcome of a subscriber who is not in it stays unknown."""

    name = "file"
    phrase = Message("outcomes_by_file")


class Silence(OutcomeSource):
    """Whoever shows no activity in all the months of the horizon has left."""

    name, setting, query = "silence", "silence", "outcomes/sources.silence"
    phrase = Message("outcomes_by_silence")

    @classmethod
    def find(cls, context: LabelContext) -> OutcomeSource | None:
        if context.activity is None:
            return None
        is_covered = context.can_match and context.activity.covers(cls(context).months)
        return cls(context) if is_covered else OutcomeSource(context)

    @property
    def months(self) -> list[str]:
        horizon = self.context.settings.horizon
        return months_to(add_months(self.context.snapshot.name, horizon), horizon)

    @property
    def activity(self) -> Activity:
        assert self.context.activity is not None
        return self.context.activity

    @property
    def select(self) -> str:
        return render(self.query, snapshot=self.context.snapshot, active=self.activity.select(self.months))

    @property
    def basis(self) -> list[object]:
        return [*super().basis, self.activity.basis(self.months), self.activity.longest_gap(self.months)]

    def notes(self, db: Database) -> list[Message]:
        gap = self.activity.longest_gap(self.months)
        return [Message("note_log_hole", gap._asdict())] if gap else []

    def why_suspicious(self, outcome: MonthOutcome, guard: JumpGuard) -> Message | None:
        gap, false_leavers = self.activity.longest_gap(self.months), self.activity.falsely_silent(self.months)
        if gap and outcome.churned and false_leavers >= max(1, MAX_FALSE_LEAVERS * outcome.churned):
            counts = {"active": round(min(false_leavers, outcome.churned)), "leavers": outcome.churned}
            key = "cause_missing_day" if gap.first == gap.last else "cause_missing_days"
            cause = Message(key, gap._asdict() | counts)
        elif jump := guard.find_jump():
            cause = Message("cause_silence", {"jump": jump})
        else:
            return None
        return Message("confirm_silence", {"month": outcome.month, "cause": cause})


class Subscriptions(OutcomeSource):
    """Whoever is without a subscription for longer than the grace has left, even if they come back."""

    name, query = "subscriptions", "outcomes/sources.spells"
    phrase = Message("outcomes_by_subscriptions")

    @classmethod
    def find(cls, context: LabelContext) -> OutcomeSource | None:
        if not context.snapshot.is_from_subscriptions:
            return None
        months = [context.after(step) for step in range(1, context.settings.horizon + 1)]
        later = tuple(month.snapshot for month in months if month)
        return cls(context, later) if months[-1] else OutcomeSource(context)


class LaterLabels(OutcomeSource):
    """Labels that say who left during their own month, paired with the rows of the months before."""

    name, setting, query = "label", "label", "outcomes/sources.later_labels"
    phrase = Message("outcomes_by_labels")
    is_final = True

    @classmethod
    def find(cls, context: LabelContext) -> OutcomeSource | None:
        if not context.settings.labels_describe_past:
            return None
        snapshot, horizon = context.snapshot, context.settings.horizon
        later = [month.snapshot for month in map(context.after, range(1, horizon + 1)) if month]
        if len(later) == horizon and all(month.labelled for month in later):
            return cls(context, tuple(later))
        is_unpaired = snapshot.labelled and not context.can_match
        note = Message("note_unpaired_labels", {"month": snapshot.name}) if is_unpaired else None
        # Such extracts still include the month's leavers, so absence would find them a month late.
        return OutcomeSource(context, note=note)


class Absence(OutcomeSource):
    """Whoever is missing from the last month of the horizon has left, unless many are soon back together."""

    name, setting, query = "absence", "absence", "outcomes/sources.absence"
    phrase = Message("outcomes_by_absence")

    @classmethod
    def find(cls, context: LabelContext) -> OutcomeSource | None:
        last = context.after(context.settings.horizon)
        if last is None or (context.allows(OwnLabels) and context.snapshot.is_mostly_labelled):
            return None
        later = [snapshot for month, snapshot in context.months.items() if month >= last.snapshot.name]
        return cls(context, tuple(later[: 1 + MONTHS_TO_RETURN]))

    def notes(self, db: Database) -> list[Message]:
        if len(self.later) == 1:
            return []
        snapshot = self.context.snapshot
        months = {"month": snapshot.name, "later": self.later[0].name}
        return [
            Message("note_hole" if row.pop("was_incomplete") else "note_returned", months | row)
            for row in db.rows("outcomes/sources.returns", snapshot=snapshot, later=self.later)
        ]

    def why_invalid(self, outcome: MonthOutcome, earlier: Sequence[MonthOutcome]) -> Message | None:
        months = {"month": outcome.month, "later": self.later[0].name}
        if outcome.churned == outcome.known:
            return Message("note_no_id_matches", months)
        if outcome.churned or any(month.source == self.name and month.is_accepted for month in earlier):
            return None
        return Message("note_nobody_absent", months)

    def why_suspicious(self, outcome: MonthOutcome, guard: JumpGuard) -> Message | None:
        if (jump := guard.find_jump(self.later[0])) is None:
            return None
        values = {"month": outcome.month, "later": self.later[0].name, "jump": jump}
        if outcome.churned:
            return Message("confirm_absence", values)
        # With a gap, a list of leavers is recorded for the month in which the gap ends.
        return Message("confirm_nobody_absent", values | {"file_month": self.context.snapshot.name})


class OwnLabels(OutcomeSource):
    """Labels that say who left after their row's month."""

    name, setting, query = "label", "label", "outcomes/sources.own_labels"
    phrase = Message("outcomes_by_labels")
    is_own_label = is_final = True

    @classmethod
    def find(cls, context: LabelContext) -> OutcomeSource | None:
        return cls(context) if context.snapshot.labelled else None


SOURCES = (LeaverList, LabelledFile, Silence, Subscriptions, LaterLabels, Absence, OwnLabels)


def find_source(context: LabelContext) -> OutcomeSource:
    candidates = (source.find(context) for source in SOURCES if context.allows(source))
    return next(filter(None, candidates), OutcomeSource(context))


def source_of_outcome(outcome: MonthOutcome) -> type[OutcomeSource]:
    kind = (outcome.source, outcome.is_own_label)
    return next((source for source in SOURCES if (source.name, source.is_own_label) == kind), OutcomeSource)
