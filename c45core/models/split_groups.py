# OLD module -> c45core.models.training_set
from c45core.models.training_set import SplitGroups as SplitGroups
