"""The scores file: every subscriber of the month, riskiest first."""

from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.scores.ledger import Scoring
from c45core.scores.ranked_month import RankedMonth
from c45core.tree.using.rules import rule_texts
from c45core.warehouse.snapshots import get_snapshot
from c45core.wording import Language


def scores_select(
    db: Database, scoring: Scoring, ranked: RankedMonth, votes: str | None, language: Language
) -> str:
    """`votes` is the table of the members' votes, which a tree that stands alone has not."""
    texts = rule_texts(ranked.vocabulary.tree(ranked.tree), language)
    return render(
        "scores/file",
        scoring=scoring,
        month=get_snapshot(db, scoring.month).month,
        texts=[texts.get(rule_id, "") for rule_id in range(max(texts) + 1)],
        votes=votes,
        members=ranked.models,
    )
