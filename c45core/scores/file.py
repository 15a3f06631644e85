"""The scores file: every subscriber of the month, riskiest first."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from c45core.campaign.settings import MODELS, CampaignSettings
from c45core.campaign.votes import month_votes
from c45core.data.contract import Contract
from c45core.data.snapshots import get_snapshot
from c45core.engine.duck import Database
from c45core.engine.queries import render
from c45core.scores.issue import scored_month
from c45core.scores.ledger import Scoring
from c45core.scores.writers import check_output, write_table
from c45core.tree.using.phrasing import Language
from c45core.tree.using.rules import rule_texts

VOTES = "scores_file_votes"


def write_scores(
    db: Database,
    scoring: Scoring,
    contract: Contract,
    campaign: CampaignSettings,
    path: Path,
    language: Language = "en",
    horizon: int = 1,
) -> None:
    check_output(path, scoring.rows)
    with scores_select(db, scoring, contract, campaign, language, horizon) as (select, id_name):
        write_table(db, path, select, [id_name, *db.connection.sql(select).columns[1:]])


@contextmanager
def scores_select(
    db: Database,
    scoring: Scoring,
    contract: Contract,
    campaign: CampaignSettings,
    language: Language,
    horizon: int,
) -> Iterator[tuple[str, str]]:
    """Yield the query for the file's rows, and the name of its first column, the id.

    Votes are counted now, since they depend on the campaign's size and on who may be contacted.
    """
    with scored_month(db, scoring, contract, language) as scored:
        try:
            if scored.companions:
                month_votes(db, scored, campaign, contract, VOTES, horizon)
            texts = rule_texts(scored.tree, language)
            select = render(
                "scores/file",
                scoring=scoring,
                month=get_snapshot(db, scoring.month).month,
                texts=[texts.get(rule_id, "") for rule_id in range(max(texts) + 1)],
                votes=scored.companions and VOTES,
                members=MODELS,
            )
            yield select, scored.id_name
        finally:
            db.drop(VOTES)
