# OLD module -> c45core.scores.score_snapshot
from c45core.scores.score_snapshot import score_snapshot as issue_scores  # noqa: F401
