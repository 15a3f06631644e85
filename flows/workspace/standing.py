"""Whether the champion's place is open to question.

It is decided once for each state of the data and the settings. So running a month again never undoes a
rollback, and going back to an earlier state does not keep the model of the later one.
"""

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.evaluation.promotion import why_outdated
from c45core.outcomes.months import outcomes_by_month
from c45core.records import digest
from c45core.workspace.folder import Workspace
from flows.tracking.documents import read_model
from flows.tracking.registry import Registry
from flows.workspace.configured import plan


def state_of(ws: Workspace, db: Database) -> tuple[str, bool]:
    """Return its fingerprint without this run's flags, and whether a model can be trained in it."""
    try:
        return plan(ws.with_flags({}), db).fingerprint, True
    except InputError:
        learnt = [one.fingerprint for one in outcomes_by_month(db).values() if one.is_accepted]
        return digest(learnt, ws.settings.outcomes.model_dump()), False


def is_settled(ws: Workspace, db: Database, registry: Registry, state: str) -> bool:
    if (champion := registry.champion()) is None:
        return False
    if (judged := registry.judged()) is not None:
        return judged == state and not _awaits_fair_split(ws, db, registry, champion, state)
    # An older release marked only the versions, and let an outdated champion defend its place.
    tags = {version: entry.tags for version, entry in registry.versions().items()}
    was_judged = any(its.get("default_fingerprint") == state and "promotion" in its for its in tags.values())
    is_chosen = "promoted_by_hand" in tags[champion]
    return was_judged and (
        is_chosen or not why_outdated(db, read_model(ws.mlflow, db, champion), ws.settings.data)
    )


def _awaits_fair_split(ws: Workspace, db: Database, registry: Registry, champion: str, state: str) -> bool:
    """A champion with a biased split stays only if the user chose it over its retrained successor."""

    def is_biased(version: str) -> bool:
        return read_model(ws.mlflow, db, version).training.has_biased_split

    return is_biased(champion) and all(
        is_biased(version)
        for version, entry in registry.versions().items()
        if entry.tags.get("fingerprint") == state and "promotion" in entry.tags
    )
