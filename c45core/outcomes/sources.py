"""What can tell who left after a snapshot. Each source is a class, and SOURCES has their precedence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from c45core.data.snapshots import Snapshot
from c45core.engine.database import Database, Record
from c45core.outcomes.months import MonthOutcome
from c45core.outcomes.settings import OutcomeSettings
from c45core.reading.months import add_months


@dataclass(frozen=True)
class Evidence:
    """All that is stored and could bear on one snapshot."""

    snapshot: Snapshot
    months: Mapping[str, Snapshot]  # those whose subscribers can be matched by id
    file: Record | None  # describes the file of outcomes that was given for it
    settings: OutcomeSettings

    @property
    def later(self) -> list[Snapshot | None]:
        """The months of the horizon, with None for one that is not stored."""
        name, steps = self.snapshot.name, range(1, self.settings.horizon + 1)
        return [self.months.get(add_months(name, step)) if name in self.months else None for step in steps]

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
    note: str | None = None

    name: ClassVar[str | None] = None  # on record
    setting: ClassVar[str | None] = None  # the `source` in churn.yml that allows it
    phrase: ClassVar[str] = ""  # for people
    query: ClassVar[str] = "outcomes/sources.unknown"  # gives each subscriber's `churned`
    is_own_label: ClassVar[bool] = False
    leavers_may_return: ClassVar[bool] = False

    @classmethod
    def find(cls, evidence: Evidence) -> "OutcomeSource | None":
        """Return the source if the evidence holds it, or else one that rules out those that follow."""
        return cls(evidence)

    def notes(self, db: Database) -> list[str]:
        return [self.note] if self.note else []

    def why_void(self, outcome: MonthOutcome, earlier: Sequence[MonthOutcome]) -> str | None:
        """Say why what it gave is no outcome at all, if it is none."""
        return None

    def why_held(self, outcome: MonthOutcome, find_jump: Callable[[], str | None]) -> str | None:
        """Say why the outcomes need confirmation. Only a source that can be incomplete looks for a jump."""
        return None


class LeaverList(OutcomeSource):
    """A list of all who left."""

    name, setting, query = "leavers", "leavers", "outcomes/sources.leaver_list"
    phrase, title, entries = "by the list of leavers", "list of leavers", "listed leavers"

    @classmethod
    def find(cls, evidence: Evidence) -> OutcomeSource | None:
        return cls(evidence) if evidence.file and evidence.file["source"] == cls.name else None

    def notes(self, db: Database) -> list[str]:
        snapshot = self.evidence.snapshot
        unmatched = db.row("outcomes/files.matches", snapshot=snapshot)["unmatched"]
        return [f"The extract of {snapshot.name} lacks {unmatched:,} of the {self.entries}."] * bool(
            unmatched
        )

    def why_held(self, outcome: MonthOutcome, find_jump: Callable[[], str | None]) -> str | None:
        return (jump := find_jump()) and (
            f"The {self.title} for {outcome.month} does not count yet: by it, {jump}. "
            "If this is right, give it to `churn outcomes` with --confirm."
        )


class LabelledFile(LeaverList):
    """Ids with a label. It speaks only of those."""

    name, query = "file", "outcomes/sources.labelled_file"
    phrase, title, entries = "by the file of outcomes", "file of outcomes", "labelled ids"

    def notes(self, db: Database) -> list[str]:
        snapshot = self.evidence.snapshot
        unnamed = snapshot.rows - db.row("outcomes/files.matches", snapshot=snapshot)["matched"]
        note = f"The file says nothing of {unnamed:,} subscribers of {snapshot.name}, who stay unknown."
        return super().notes(db) + [note] * bool(unnamed)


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
            note = (
                f"The labels of {snapshot.name} are not used: they say who left during a month, and "
                "pairing them with the month before needs --month and --id."
            )
        # Such extracts keep the month's leavers, so absence would come a month late.
        return OutcomeSource(evidence, note=note)


class Absence(OutcomeSource):
    """Whoever is missing from the last month of the horizon has left."""

    name, setting, query = "absence", "absence", "outcomes/sources.absence"
    phrase = "by absence later on"
    leavers_may_return = True

    @classmethod
    def find(cls, evidence: Evidence) -> OutcomeSource | None:
        last = evidence.later[-1]
        labels_tell = evidence.allows(OwnLabels) and evidence.snapshot.is_mostly_labelled
        return cls(evidence, (last,)) if last and not labels_tell else None

    def why_void(self, outcome: MonthOutcome, earlier: Sequence[MonthOutcome]) -> str | None:
        if outcome.churned or any(one.source == self.name and one.is_accepted for one in earlier):
            return None
        return (
            f"Nobody of {outcome.month} is missing from {self.later[0].name}, so these extracts do not show "
            f"who left, and {outcome.month} stays unknown."
        )

    def why_held(self, outcome: MonthOutcome, find_jump: Callable[[], str | None]) -> str | None:
        later = self.later[0].name
        remedy = (
            f"If {later} is incomplete or the wrong file, load it again with --replace. "
            "If this is right, run `churn outcomes --confirm`."
            if outcome.churned
            else f"If the extracts now keep their leavers, run `churn outcomes FILE --month {outcome.month}`."
        )
        return (jump := find_jump()) and (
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


SOURCES = (LeaverList, LabelledFile, LaterLabels, Absence, OwnLabels)


def find_source(evidence: Evidence) -> OutcomeSource:
    found = (source.find(evidence) for source in SOURCES if evidence.allows(source))
    return next(filter(None, found), OutcomeSource(evidence))


def source_of_outcome(outcome: MonthOutcome) -> type[OutcomeSource]:
    kind = (outcome.source, outcome.is_own_label)
    return next((one for one in SOURCES if (one.name, one.is_own_label) == kind), OutcomeSource)
