# OLD module -> c45core.campaign.uplift_training
from c45core.campaign.uplift_training import train_on_trial as learn_from_trial  # noqa: F401
