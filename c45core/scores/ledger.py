# OLD module -> c45core.scores.scorings
from c45core.scores.scorings import Scoring as Scoring
from c45core.scores.scorings import latest_scoring as latest_scoring
from c45core.scores.scorings import list_scorings as list_scorings
from c45core.scores.scorings import scorings_by_month as standing_scorings  # noqa: F401
