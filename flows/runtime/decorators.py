"""Prefect's decorators, set up so that no subscriber's id or row reaches the run history."""

import os
from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

from prefect import Flow, State, Task, flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE

from flows.display.errors import UnfinishedError, for_the_record, is_interrupt, may_pass
from flows.display.summary import Summary
from flows.runtime.allowed_databases import require_allowed_databases
from flows.runtime.killed_runs import watched_run
from flows.runtime.notify import on_failure
from flows.runtime.processes import STARTED_IN
from flows.runtime.run_logs import log_results, set_up_logs
from flows.runtime.run_names import first_name, open_runs, opened_run

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

RETRY_SECONDS: list[float] = [2, 10]

set_up_logs()


def step(function: Callable[Parameters, Result]) -> Task[Parameters, Result]:
    """A task that always runs: the same path may hold a corrected file."""

    @wraps(function)
    def logged(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        result = function(*args, **kwargs)
        if isinstance(result, Summary):
            log_results(result)
        return result

    name = function.__name__.replace("_", "-")
    return task(name=name, cache_policy=NO_CACHE, persist_result=False)(_discreet(logged))


def retried_step(function: Callable[Parameters, Result]) -> Task[Parameters, Result]:
    """A step that needs another database or MLflow, and does no harm if it is repeated."""
    return step(function).with_options(
        retries=len(RETRY_SECONDS), retry_delay_seconds=RETRY_SECONDS, retry_condition_fn=_is_worth_retrying
    )


def _is_worth_retrying(task: Any, task_run: Any, state: State[Any]) -> bool:
    return isinstance(state.data, Exception) and may_pass(state.data)


def churn_flow(name: str) -> Callable[[Callable[Parameters, Summary]], Flow[Parameters, Summary]]:
    """A flow that leaves its summary as an artifact, and tells the notification block if it fails."""

    def decorate(function: Callable[Parameters, Summary]) -> Flow[Parameters, Summary]:
        @wraps(function)
        def summarised(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Summary:
            if folder := os.environ.get(STARTED_IN):
                os.chdir(folder)
            with watched_run(), opened_run() as run:
                if run.record.deployment_id:
                    require_allowed_databases(signature(function).bind(*args, **kwargs).arguments)
                summary = function(*args, **kwargs)
                log_results(summary)
            about = f"Summary of {run.record.name}: {summary.contents or 'nothing new'}"
            create_markdown_artifact(summary.to_markdown(), key=f"churn-{name}", description=about)
            if summary.failures and not open_runs():
                raise UnfinishedError(summary)
            return summary

        hooks: list[Any] = [on_failure]
        return flow(
            name=name, flow_run_name=first_name, persist_result=False, on_failure=hooks, on_crashed=hooks
        )(_discreet(summarised))

    return decorate


def _discreet(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    @wraps(function)
    def guarded(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        try:
            return function(*args, **kwargs)
        except Exception as error:
            stand_in = KeyboardInterrupt() if is_interrupt(error) else for_the_record(error)
        # Raised out here, so that the logged traceback does not lead back to the original.
        raise stand_in

    return guarded
