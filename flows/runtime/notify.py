# OLD module -> flows.runtime.failed_runs
from flows.runtime.failed_runs import on_failure as on_failure
