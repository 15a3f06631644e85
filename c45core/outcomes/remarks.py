"""What the user should know of a month, whatever its outcomes come from."""

from collections.abc import Sequence

from c45core.outcomes.sources import Evidence
from c45core.reading.months import add_months
from c45core.warehouse.snapshots import Snapshot
from c45core.wording import Message


def remarks(evidence: Evidence, snapshots: Sequence[Snapshot]) -> list[Message]:
    return [note for note in (_skipped_months(evidence, snapshots), _unused_file(evidence)) if note]


def _skipped_months(evidence: Evidence, snapshots: Sequence[Snapshot]) -> Message | None:
    """Quarterly extracts skip nothing if the horizon is a quarter."""
    month = evidence.snapshot.month or ""
    previous = max((one.month for one in snapshots if one.month and one.month < month), default=None)
    if previous is None or month in (
        add_months(previous, 1),
        add_months(previous, evidence.settings.horizon),
    ):
        return None
    first, last = add_months(previous, 1), add_months(month, -1)
    return Message("note_skipped", {"months": first if first == last else f"{first} – {last}"})


def _unused_file(evidence: Evidence) -> Message | None:
    name = evidence.snapshot.name
    if name not in evidence.files or evidence.spanning_files:
        return None
    horizons = {"given": evidence.files[name]["horizon"], "horizon": evidence.settings.horizon}
    return Message("note_other_horizon", {"month": name, **horizons})
