# OLD module -> c45core.models.ensemble_training
from c45core.models.ensemble_training import ensemble_in_training as companions_in_training  # noqa: F401
