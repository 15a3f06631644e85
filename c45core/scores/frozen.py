# OLD module -> c45core.scores.checks
from c45core.scores.checks import refuse_unchanged_columns as refuse_frozen_columns  # noqa: F401
