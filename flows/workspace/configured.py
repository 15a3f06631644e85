"""What a workspace's settings make of the library's steps."""

from collections.abc import Iterator
from contextlib import contextmanager

from c45core.campaign.votes import month_votes, require_value_column
from c45core.data.contract import Contract
from c45core.data.snapshots import Snapshot
from c45core.engine.database import Database
from c45core.models.plan import TrainingPlan, plan_training
from c45core.scores.file import scores_select
from c45core.scores.ledger import Scoring
from c45core.scores.ranked_month import ranked_month
from flows.tracking.champion import champion_version
from flows.tracking.documents import read_model
from flows.workspace.folder import Workspace


def plan(ws: Workspace, db: Database) -> TrainingPlan:
    """What would be trained on now."""
    settings = ws.settings
    return plan_training(db, settings.data, settings.training, settings.wanted_companions)


def check_campaign(ws: Workspace, db: Database, snapshot: Snapshot, contract: Contract) -> None:
    """Refuse before any training what the month's votes and list would refuse after it."""
    campaign, is_alone = ws.settings.campaign, ws.settings.models == "c45"
    if is_alone and snapshot.labelled:
        return  # There may be neither votes nor a list.
    if campaign.value_column is not None:
        numbers = [
            name for name, kind in snapshot.columns.items() if "number" in (kind, contract.columns.get(name))
        ]
        require_value_column(campaign.value_column, numbers, snapshot)
    if is_alone and campaign.min_votes:
        champion = champion_version(ws.mlflow)
        if champion is None or read_model(ws.mlflow, db, champion).companions is None:
            campaign.votes_needed(voters=1)


@contextmanager
def scores_rows(ws: Workspace, db: Database, scoring: Scoring) -> Iterator[tuple[str, str]]:
    """Yield the query for the scores file, and the name of its first column, the id."""
    settings = ws.settings
    with (
        ranked_month(db, scoring, settings.data, settings.language) as ranked,
        month_votes(db, ranked, settings.campaign, settings.data, settings.outcomes.horizon) as votes,
    ):
        yield scores_select(db, scoring, ranked, votes, settings.language), ranked.id_name
