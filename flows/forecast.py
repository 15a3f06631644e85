"""The forecast flow: how long a month's subscribers will stay, and what they are worth."""

from c45core.pipeline.forecast import (
    SHOWN_MONTHS,
    ForecastRequest,
    ForecastResult,
    check_earlier_forecasts,
    forecast_lifetimes,
    report_to_renew,
)
from c45core.pipeline.outcomes import derive_outcomes
from c45core.pipeline.score import publish_report
from flows.runtime.decorators import churn_flow, open_run, retried_step, step
from flows.runtime.processes import pages_link
from flows.runtime.run_names import name_run


@churn_flow("forecast")
def forecast(
    months: int = SHOWN_MONTHS, out: str | None = None, month: str | None = None, workspace: str | None = None
) -> ForecastResult:
    """Forecast each subscriber's lifetime and value, and the subscribers and revenue of the coming months.

    Args:
        months: How many coming months to show.
        out: A further file to write each subscriber's forecast to: .csv, .parquet or .xlsx.
        month: A stored month to forecast from, with only what was known then. If it is empty, the newest.
        workspace: The workspace's folder. Leave it empty for the one that is served.
    """
    request = ForecastRequest(months, out, month)
    with open_run(request, workspace) as context:
        outcomes = step(derive_outcomes)(context)
        made = retried_step(forecast_lifetimes)(context, request)
        name_run(month := made.forecast.month)
        checked, report = retried_step(check_earlier_forecasts)(context), None
        if scored := step(report_to_renew)(context, month):
            list_url = pages_link(context.workspace.root, context.settings.schedule.pages_port, month)
            report = retried_step(publish_report)(context, scored, context.workspace.out(month), list_url)
        return ForecastResult(outcomes, made, checked, report)
