"""Keeping like-for-like metrics in the tracker: all that it shows for a month come from the same subscribers.

The registry remembers, for each version and month, the fingerprint of the comparison that was logged. Once
the month's fingerprint differs, as after a correction, those metrics are measured again or withdrawn.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from c45core.engine.database import Database
from c45core.errors import UserError
from c45core.evaluation.comparison import Comparison, Entry, compare_models, comparison_fingerprint
from c45core.models.document import ChurnModel
from c45core.models.training_set import labelled_snapshots
from c45core.models.versions import list_versions
from c45core.pipeline.context import RunContext
from c45core.pipeline.registry import RegisteredVersion, Tracker, read_model
from c45core.warehouse.snapshots import current_series, list_snapshots
from c45core.wording import Message, tr

NEWEST_COMPARED = 5
# After a change that touches many months, only the newest are measured again, so that the cost is bounded.
MONTHS_RENEWED = 3


def versions_to_compare(champion: str, versions: Iterable[str]) -> list[str]:
    """Return the champion, and then the newest of these versions."""
    return [*dict.fromkeys([champion, *sorted(versions, key=int, reverse=True)[:NEWEST_COMPARED]])]


def compare_versions(context: RunContext) -> list[Message]:
    """Bring the logged comparisons up to date. A refusal is only a warning, and the month goes on."""
    with context.open() as db:
        if not db.can.use("analyses") or len(stored := list_versions(db)) < 2:
            return []
        try:
            _update(context, db, {version: entry.fingerprint for version, entry in stored.items()})
        except UserError as error:
            return [Message("compare_not_logged", {"error": error.message})]
    return []


def log_comparison(tracker: Tracker, comparison: Comparison) -> None:
    """Log a comparison, and withdraw the month's metrics that were measured on other subscribers."""
    versions, month = tracker.registry.versions(), comparison.month
    current = {entry.version for entry in comparison.entries}
    stale = _stale_versions(versions, month, comparison.fingerprint)
    logger = tracker.connect()
    logger.withdraw_comparison(month, [version for version in stale if version not in current])
    logger.log_comparison(comparison)


def _update(context: RunContext, db: Database, stored: Mapping[str, str]) -> None:
    tracker, contract = context.tracker, context.settings.data
    if (champion := tracker.registry.champion()) is None:
        return
    versions, first = tracker.registry.versions(), read_model(tracker.registry, db, champion)
    own = [version for version, entry in versions.items() if entry.fingerprint == stored.get(version, "")]
    labelled = {snapshot.name: snapshot for snapshot in labelled_snapshots(db)}
    newest = [snapshot.name for snapshot in current_series([*labelled.values()])[-1:]]
    logged = {month for entry in versions.values() for month in entry.compared_on}
    earlier = [snapshot.name for snapshot in reversed(list_snapshots(db)) if snapshot.name in logged]
    for position, month in enumerate(dict.fromkeys([*newest, *earlier])):
        snapshot = labelled.get(month)
        fingerprint = comparison_fingerprint(db, snapshot, first, contract) if snapshot else None
        stale = _stale_versions(versions, month, fingerprint)
        if month in newest:
            wanted = versions_to_compare(champion, own)
            pending = [each for each in wanted if versions[each].compared_on.get(month) != fingerprint]
        elif snapshot and position < MONTHS_RENEWED:
            pending = [each for each in versions_to_compare(champion, stale) if each in stale]
        else:
            pending = []
        if pending:
            context.progress(tr("progress_comparing", month=month))
            log_comparison(tracker, _measure(context, db, pending, month, first))
        elif stale:
            tracker.connect().withdraw_comparison(month, stale)


def _stale_versions(
    versions: Mapping[str, RegisteredVersion], month: str, fingerprint: str | None
) -> list[str]:
    return [name for name, each in versions.items() if each.compared_on.get(month) not in (None, fingerprint)]


def _measure(
    context: RunContext, db: Database, versions: Iterable[str], month: str, first: ChurnModel
) -> Comparison:
    models, unreadable = {}, []
    for version in versions:
        try:
            models[version] = read_model(context.tracker.registry, db, version)
        except UserError as error:
            unreadable.append(Entry(version, None, message=error.message))
    comparison = compare_models(db, models, month, context.settings.data, first=first)
    return replace(comparison, entries=(*comparison.entries, *unreadable))
