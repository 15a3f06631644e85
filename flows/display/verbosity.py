"""Whether logs and tracebacks are shown. It lies in the environment, so that child processes follow."""

import os

VERBOSE_VARIABLE = "CHURN_VERBOSE"


def is_verbose() -> bool:
    return os.environ.get(VERBOSE_VARIABLE, "0") not in ("", "0")


def set_verbose(verbose: bool) -> None:
    if verbose:
        os.environ[VERBOSE_VARIABLE] = "1"
