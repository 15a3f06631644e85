# OLD module -> c45core.scores.checks
from c45core.scores.checks import find_inactive_targets as find_idle  # noqa: F401
