"""What can tell who left after a snapshot. Each source is a class, and SOURCES has their precedence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from c45core.engine.database import Database, Record
from c45core.engine.queries import render
from c45core.outcomes.activity import Activity, months_to
from c45core.outcomes.months import MonthOutcome
from c45core.outcomes.settings import OutcomeSettings
from c45core.reading.months import add_months
from c45core.warehouse.snapshots import Snapshot
from c45core.wording import Message

# Absence is held against this many further months, which may show that an extract had a hole.
MONTHS_TO_RETURN = 2
# Outcomes by silence await confirmation if a log's holes may have made this share of the leavers.
MAX_FALSE_LEAVERS = 0.05
# Given the snapshot that may be incomplete, if there is one, it says how the outcomes are out of line.
FindJump = Callable[[Snapshot | None], str | None]


@dataclass(frozen=True)
class Evidence:
    """All that is stored and could bear on one snapshot."""

    snapshot: Snapshot
    months: Mapping[str, Snapshot]  # those whose subscribers can be matched by id
    files: Mapping[str, Record]  # describes the file of outcomes that was given for each month
    settings: OutcomeSettings
    activity: Activity | None = None

    def after(self, steps: int) -> "Evidence | None":
        """The same for a later month, if that is stored."""
        if steps == 0:
            return self
        later = (
            self.months.get(add_months(self.snapshot.name, steps))
            if self.snapshot.name in self.months
            else None
        )
        return replace(self, snapshot=later) if later else None

    @property
    def later(self) -> list[Snapshot | None]:
        """The months of the horizon, with None for one that is not stored."""
        name, steps = self.snapshot.name, range(1, self.settings.horizon + 1)
        return [self.months.get(add_months(name, step)) if name in self.months else None for step in steps]

    @property
    def spanning_files(self) -> list[Record]:
        """The files whose horizons, one after the other, make up today's: two monthly lists serve for two."""
        found: list[Record] = []
        month, remaining = self.snapshot.name, self.settings.horizon
        while remaining > 0 and month in self.files:
            found.append(file := self.files[month])
            remaining -= file["horizon"]
            month = add_months(month, file["horizon"]) if self.snapshot.month else ""
        return found if remaining == 0 else []

    @property
    def labels_tell_the_past(self) -> bool:
        return self.settings.label_means == "left_this_month"

    def allows(self, source: type["OutcomeSource"]) -> bool:
        return self.settings.source in ("auto", source.setting)


@dataclass(frozen=True)
class OutcomeSource:
    """By itself it stands for no source: nothing tells who left, and `note` may say why."""

    evidence: Evidence
    later: tuple[Snapshot, ...] = ()  # the other snapshots that it reads
    note: Message | None = None

    name: ClassVar[str | None] = None  # on record
    setting: ClassVar[str | None] = None  # the `source` in churn.yml that allows it
    phrase: ClassVar[str] = ""  # for people
    query: ClassVar[str] = "outcomes/sources.unknown"  # gives each subscriber's `churned` and `reason`
    is_own_label: ClassVar[bool] = False
    leavers_may_return: ClassVar[bool] = False

    @classmethod
    def find(cls, evidence: Evidence) -> "OutcomeSource | None":
        """Return the source if the evidence holds it, or else one that rules out those that follow."""
        return cls(evidence)

    @property
    def answers(self) -> str:
        evidence = self.evidence
        return render(self.query, snapshot=evidence.snapshot, later=self.later, files=evidence.spanning_files)

    @property
    def basis(self) -> list[object]:
        """All that `answers` reads."""
        snapshots = [
            (one.name, one.fingerprint, one.label_fingerprint)
            for one in (self.evidence.snapshot, *self.later)
        ]
        return [self.name, str(self.note), snapshots, self.evidence.spanning_files]

    def notes(self, db: Database) -> list[Message]:
        return [self.note] if self.note else []

    def why_void(self, outcome: MonthOutcome, earlier: Sequence[MonthOutcome]) -> Message | None:
        """Say why what it gave is no outcome at all, if it is none."""
        return None

    def why_held(self, outcome: MonthOutcome, find_jump: FindJump) -> str | None:
        """Say why the outcomes need confirmation. Only a source that can be incomplete looks for a jump."""
        return None


class LeaverList(OutcomeSource):
    """A list of all who left."""

    name, setting, query = "leavers", "leavers", "outcomes/sources.given"
    phrase, title, entries = "by the list of leavers", "list of leavers", "listed leavers"

    @classmethod
    def find(cls, evidence: Evidence) -> OutcomeSource | None:
        files = evidence.spanning_files
        return cls(evidence) if files and files[0]["source"] == cls.name else None

    def notes(self, db: Database) -> list[Message]:
        snapshot = self.evidence.snapshot
        unmatched = db.row("outcomes/files.matches", snapshot=snapshot)["unmatched"]
        note = Message(f"note_unmatched_{self.name}", {"month": snapshot.name, "count": unmatched})
        return [note] * bool(unmatched)

    def why_held(self, outcome: MonthOutcome, find_jump: FindJump) -> str | None:
        return (jump := find_jump(None)) and (
            f"The {self.title} for {outcome.month} does not count yet: by it, {jump}. "
            "If this is right, give it to `churn outcomes` with --confirm."
        )


class LabelledFile(LeaverList):
    """Ids with a label. It speaks only of those."""

    name = "file"
    phrase, title, entries = "by the file of outcomes", "file of outcomes", "labelled ids"

    def notes(self, db: Database) -> list[Message]:
        snapshot = self.evidence.snapshot
        unnamed = snapshot.rows - db.row("outcomes/files.matches", snapshot=snapshot)["matched"]
        note = Message("note_unnamed", {"month": snapshot.name, "count": unnamed})
        return super().notes(db) + [note] * bool(unnamed)


class Silence(OutcomeSource):
    """Whoever shows no activity in all the months of the horizon has left."""

    name, setting, query = "silence", "silence", "outcomes/sources.silence"
    phrase = "by silence"
    leavers_may_return = True

    @classmethod
    def find(cls, evidence: Evidence) -> OutcomeSource | None:
        if evidence.activity is None:
            return None
        is_told = evidence.snapshot.name in evidence.months and evidence.activity.covers(cls(evidence).months)
        return cls(evidence) if is_told else OutcomeSource(evidence)

    @property
    def months(self) -> list[str]:
        horizon = self.evidence.settings.horizon
        return months_to(add_months(self.evidence.snapshot.name, horizon), horizon)

    @property
    def activity(self) -> Activity:
        assert self.evidence.activity is not None
        return self.evidence.activity

    @property
    def answers(self) -> str:
        return render(self.query, snapshot=self.evidence.snapshot, active=self.activity.select(self.months))

    @property
    def basis(self) -> list[object]:
        return [
            *super().basis,
            self.activity.basis(self.months),
            str(self.activity.longest_hole(self.months)),
        ]

    def notes(self, db: Database) -> list[Message]:
        hole = self.activity.longest_hole(self.months)
        return (
            [Message("note_log_hole", {"log": hole[1], "first": str(hole[2]), "last": str(hole[3])})]
            if hole
            else []
        )

    def why_held(self, outcome: MonthOutcome, find_jump: FindJump) -> str | None:
        hole, hidden = self.activity.longest_hole(self.months), self.activity.hidden(self.months)
        if hole and outcome.churned and hidden >= max(1, MAX_FALSE_LEAVERS * outcome.churned):
            when = f"on {hole[2]}" if hole[2] == hole[3] else f"from {hole[2]} to {hole[3]}"
            cause: str | None = (
                f"the log '{hole[1]}' seems to lack events {when}, so about "
                f"{min(hidden, outcome.churned):,.0f} of the {outcome.churned:,} leavers may have been active"
            )
        else:
            cause = (jump := find_jump(None)) and f"by silence, {jump}"
        return cause and (
            f"The outcomes of {outcome.month} are on hold: {cause}. If some activity is missing, load it "
            "again with --replace. If this is right, run `churn outcomes --confirm`."
        )


class LaterLabels(OutcomeSource):
    """Labels that say who left during their own month, paired with the rows of the months before."""

    name, setting, query = "label", "label", "outcomes/sources.later_labels"
    phrase = "by its labels"

    @classmethod
    def find(cls, evidence: Evidence) -> OutcomeSource | None:
        if not evidence.labels_tell_the_past:
            return None
        snapshot, labelled = evidence.snapshot, tuple(one for one in evidence.later if one and one.labelled)
        if len(labelled) == evidence.settings.horizon:
            return cls(evidence, labelled)
        note = None
        if snapshot.labelled and snapshot.name not in evidence.months:
            note = Message("note_unpaired_labels", {"month": snapshot.name})
        # Such extracts keep the month's leavers, so absence would come a month late.
        return OutcomeSource(evidence, note=note)


class Absence(OutcomeSource):
    """Whoever is missing from the last month of the horizon has left, unless many are soon back together."""

    name, setting, query = "absence", "absence", "outcomes/sources.absence"
    phrase = "by absence later on"
    leavers_may_return = True

    @classmethod
    def find(cls, evidence: Evidence) -> OutcomeSource | None:
        last = evidence.later[-1]
        labels_tell = evidence.allows(OwnLabels) and evidence.snapshot.is_mostly_labelled
        if last is None or labels_tell:
            return None
        following = [one for month, one in evidence.months.items() if month > last.name]
        return cls(evidence, (last, *following[:MONTHS_TO_RETURN]))

    def notes(self, db: Database) -> list[Message]:
        if len(self.later) == 1:
            return []
        snapshot = self.evidence.snapshot
        months = {"month": snapshot.name, "later": self.later[0].name}
        return [
            Message("note_hole" if row.pop("is_hole") else "note_returned", months | row)
            for row in db.rows("outcomes/sources.returns", snapshot=snapshot, later=self.later)
        ]

    def why_void(self, outcome: MonthOutcome, earlier: Sequence[MonthOutcome]) -> Message | None:
        months: dict[str, str | int] = {"month": outcome.month, "later": self.later[0].name}
        if outcome.churned == outcome.known:
            return Message("note_no_id_matches", months)
        if outcome.churned or any(one.source == self.name and one.is_accepted for one in earlier):
            return None
        return Message("note_nobody_absent", months)

    def why_held(self, outcome: MonthOutcome, find_jump: FindJump) -> str | None:
        later = self.later[0].name
        remedy = (
            f"If {later} is incomplete or the wrong file, load it again with --replace. "
            "If this is right, run `churn outcomes --confirm`."
            if outcome.churned
            else f"If the extracts now keep their leavers, run `churn outcomes FILE --month {outcome.month}`."
        )
        return (jump := find_jump(self.later[0])) and (
            f"The outcomes of {outcome.month} are on hold: by absence from {later}, {jump}. {remedy}"
        )


class OwnLabels(OutcomeSource):
    """Labels that say who left after their row's month."""

    name, setting, query = "label", "label", "outcomes/sources.own_labels"
    phrase = "by its labels"
    is_own_label = True

    @classmethod
    def find(cls, evidence: Evidence) -> OutcomeSource | None:
        return cls(evidence) if evidence.snapshot.labelled else None


SOURCES = (LeaverList, LabelledFile, Silence, LaterLabels, Absence, OwnLabels)


def find_source(evidence: Evidence) -> OutcomeSource:
    found = (source.find(evidence) for source in SOURCES if evidence.allows(source))
    return next(filter(None, found), OutcomeSource(evidence))


def source_of_outcome(outcome: MonthOutcome) -> type[OutcomeSource]:
    kind = (outcome.source, outcome.is_own_label)
    return next((one for one in SOURCES if (one.name, one.is_own_label) == kind), OutcomeSource)
