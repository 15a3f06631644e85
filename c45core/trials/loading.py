# OLD module -> c45core.ingest.trials
from c45core.ingest.trials import LoadedTrial as LoadedTrial
from c45core.ingest.trials import TrialFile as TrialFile
from c45core.ingest.trials import load_trial as load_trial
