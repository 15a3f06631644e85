# OLD module -> flows.runtime.failed_runs
from flows.runtime.failed_runs import watched_run as watched_run
