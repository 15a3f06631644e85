# OLD module -> c45core.evaluation.drift
from c45core.evaluation.drift import Drift as Drift
from c45core.evaluation.drift import Shift as Shift
from c45core.evaluation.drift import stored_drift as stored_drift
