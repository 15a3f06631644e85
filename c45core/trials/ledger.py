# OLD module -> c45core.warehouse.trials
from c45core.warehouse.trials import list_trials as list_trials
from c45core.warehouse.trials import remove_trial as remove_trial
