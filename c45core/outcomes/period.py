# OLD module -> c45core.outcomes.settings
from c45core.outcomes.settings import Period as Period
