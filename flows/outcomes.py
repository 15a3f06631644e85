"""The outcomes flow: who left, and so how good the scores and the campaigns were."""

from c45core.data.databases import DatabaseSource
from c45core.pipeline.outcomes import (
    OutcomesRequest,
    OutcomesResult,
    derive_outcomes,
    load_outcomes,
    measure_results,
)
from flows.runtime.decorators import churn_flow, open_run, retried_step, step


@churn_flow("outcomes")
def outcomes(
    file: str | None = None,
    month: str | None = None,
    replace: bool = False,
    confirm: bool = False,
    workspace: str | None = None,
    label: str | None = None,
    positive: str | None = None,
    reason_column: str | None = None,
    database: DatabaseSource | None = None,
) -> OutcomesResult:
    """Record who left, or confirm outcomes that await confirmation.

    Args:
        file: A file with the ids of the leavers, or with ids and a label. Leave it empty to only confirm.
        month: The month in whose extract the leavers last appeared, such as 2026-03.
        replace: Replace the file that was given for that month before.
        confirm: Accept a jump in the churn rate, once you have checked it.
        workspace: The workspace's folder. Leave it empty for the one that is served.
        label: The file's column that says who left. Subscribers who are not in the file then stay unknown.
        positive: The label's value for those who left, if it is not Yes, 1 or the like.
        reason_column: The column that says why each left, for `outcomes.exclude` in churn.yml.
        database: A database and its table or query, to read in place of files.
    """
    request = OutcomesRequest(file, month, replace, confirm, label, positive, reason_column, database)
    with open_run(request, workspace) as context:
        recorded = (
            step(derive_outcomes)(context, confirm)
            if file is None and database is None
            else retried_step(load_outcomes)(context, request)
        )
        return OutcomesResult(recorded, retried_step(measure_results)(context))
