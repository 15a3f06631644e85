"""What a workspace's settings make of the library's steps."""

from collections.abc import Iterator
from contextlib import contextmanager

from c45core.campaign.votes import month_votes
from c45core.engine.database import Database
from c45core.models.plan import TrainingPlan, plan_training
from c45core.scores.file import scores_select
from c45core.scores.ledger import Scoring
from c45core.scores.ranked_month import ranked_month
from flows.workspace.folder import Workspace


def plan(ws: Workspace, db: Database) -> TrainingPlan:
    """What would be trained on now."""
    settings = ws.settings
    return plan_training(db, settings.data, settings.training, settings.wanted_companions)


@contextmanager
def scores_rows(ws: Workspace, db: Database, scoring: Scoring) -> Iterator[tuple[str, str]]:
    """Yield the query for the scores file, and the name of its first column, the id."""
    settings = ws.settings
    with (
        ranked_month(db, scoring, settings.data, settings.language) as ranked,
        month_votes(db, ranked, settings.campaign, settings.data, settings.outcomes.horizon) as votes,
    ):
        yield scores_select(db, scoring, ranked, votes, settings.language), ranked.id_name
