"""What a Prefect server has on record."""

from tests.commands import eventually
from tests.flows.runtime.serving import ask


def newest_run(churn, flow):
    query = {"flows": {"name": {"any_": [flow]}}, "sort": "START_TIME_DESC", "limit": 1}
    return ask(f"{churn.prefect_url}/flow_runs/filter", query)[0]


def logs_of(churn, run):
    """The lines of a run that has ended."""
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all()
    query = {"logs": {"flow_run_id": {"any_": [run["id"]]}}, "sort": "TIMESTAMP_ASC"}
    return [line["message"] for line in eventually(lambda: ask(f"{churn.prefect_url}/logs/filter", query))]


def artifact_of(churn, run):
    query = {"artifacts": {"flow_run_id": {"any_": [run["id"]]}, "type": {"any_": ["markdown"]}}}
    (artifact,) = ask(f"{churn.prefect_url}/artifacts/filter", query)
    return artifact
