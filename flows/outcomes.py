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
    """Record who left.

    Args:
        file: The ids of the leavers, or ids with a label. With none, only outcomes that wait for `confirm`
            are looked at.
        month: The month in whose extract they last appeared.
        replace: Replace another list for that month.
        confirm: Accept a jump in the churn rate.
        workspace: The workspace's folder.
        label: The file's column that says who left. Those whom the file does not name stay unknown.
        positive: The label of those who left, if it is not Yes, 1 or the like.
        reason_column: The file's column that says why each left. See `outcomes.exclude` in churn.yml.
        database: A table or query to read, in place of a file.
    """
    request = OutcomesRequest(file, month, replace, confirm, label, positive, reason_column, database)
    with open_run(request, workspace) as context:
        recorded = (
            step(derive_outcomes)(context, confirm)
            if file is None and database is None
            else retried_step(load_outcomes)(context, request)
        )
        return OutcomesResult(recorded, retried_step(measure_results)(context))
