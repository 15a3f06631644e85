"""The pipeline as Prefect's flows and tasks, set up so that no subscriber's id or row reaches the history."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import partial, wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

from prefect import Flow, State, flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext

from c45core.errors import InputError
from c45core.models.custom.importing import may_run_code
from c45core.pipeline.context import Request, RunContext, start_run
from c45core.pipeline.monthly import MonthlyResult
from c45core.pipeline.scheduled import ScheduledResult
from c45core.wording import tr, user_language
from c45core.workspace.folder import Workspace
from c45core.workspace.layers import Layer
from flows.display.console import language_of, progress
from flows.display.errors import UnfinishedError, is_interrupt, is_transient, redacted
from flows.display.notes import with_prefect_advice
from flows.display.results import summarise
from flows.runtime.allowed_databases import require_allowed_databases
from flows.runtime.failed_runs import on_failure, watched_run
from flows.runtime.processes import STARTED_IN
from flows.runtime.run_logs import log_results, set_up_logs
from flows.runtime.run_names import first_name, open_runs, opened_run
from flows.tracking.tracker import open_tracker

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

RETRY_SECONDS = (2, 10)

_inherited_flags: ContextVar[Layer] = ContextVar("inherited_flags")

set_up_logs()


@contextmanager
def open_run(request: Request, workspace: str | None) -> Iterator[RunContext]:
    """Start a flow's work. Unless the flow runs within another run, this validates and takes the lock."""
    located = Workspace.locate(workspace).with_flags(_inherited_flags.get({}) | request.flags())
    context = RunContext(located, open_tracker, progress)
    with start_run(context, request):
        yield context


def subflow(flow: Flow[..., Result], context: RunContext, request: Request) -> Result:
    """Run another flow within this one.

    It inherits the flags that define churn or name Spark's table, which reach churn.yml only after the load.
    """
    token = _inherited_flags.set(
        {name: context.workspace.flags.get(name, {}) for name in ("outcomes", "spark")}
    )
    try:
        run = flow if open_runs() else flow.fn
        return run(**vars(request), workspace=str(context.workspace.root))
    finally:
        _inherited_flags.reset(token)


def step(
    function: Callable[Parameters, Result], retries: Sequence[float] = ()
) -> Callable[Parameters, Result]:
    """Make a step a task of the current flow run. It is never cached, since a file may be corrected."""
    if not open_runs():
        return function

    @wraps(function)
    def logged(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        log_results(summarise(result := function(*args, **kwargs)))
        return result

    return task(
        name=function.__name__.replace("_", "-"),
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=len(retries),
        retry_delay_seconds=[*retries],
        retry_condition_fn=_is_worth_retrying,
    )(_with_private_errors(logged))


def retried_step(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Make a task of a step that needs another database or MLflow, and does no harm if it is repeated."""
    return step(function, RETRY_SECONDS)


def _is_worth_retrying(task: Any, task_run: Any, state: State[Any]) -> bool:
    return isinstance(state.data, Exception) and is_transient(state.data)


def churn_flow(name: str) -> Callable[[Callable[Parameters, Result]], Flow[Parameters, Result]]:
    """Make a flow that leaves its summary as an artifact, and tells the notification block if it fails.

    Its `fn` runs the same procedure with no Prefect server: steps and subflows are then plain calls.
    """

    def decorate(function: Callable[Parameters, Result]) -> Flow[Parameters, Result]:
        @wraps(function)
        def run(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
            result = (recorded if FlowRunContext.get() else function)(*args, **kwargs)
            is_subflow = _inherited_flags.get(None) is not None
            if isinstance(result, MonthlyResult | ScheduledResult) and result.errors and not is_subflow:
                raise UnfinishedError(result, result.errors)
            return result

        def recorded(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
            if folder := os.environ.get(STARTED_IN):
                os.chdir(folder)
            parameters = signature(function).bind(*args, **kwargs).arguments
            ws = Workspace.locate(parameters.get("workspace"))
            user_language.set(language_of(ws))
            with opened_run() as current, watched_run(current.record, ws):
                if current.record.deployment_id:
                    require_allowed_databases(parameters)
                    # The `workspace` parameter must not choose code, through another folder's custom models.
                    may_run_code.set(
                        ws.root == Workspace.locate(os.environ.get("CHURN_WORKSPACE") or ws.root).root
                    )
                result = function(*args, **kwargs)
                log_results(summary := summarise(result))
            about = tr("summary_artifact", run=current.record.name, contents=summary.contents)
            markdown = summary.to_markdown(partial(with_prefect_advice, deployment=ws.tracking.model_name))
            create_markdown_artifact(markdown, key=f"churn-{name}", description=about)
            return result

        hooks: list[Any] = [on_failure]
        return flow(
            name=name, flow_run_name=first_name, persist_result=False, on_failure=hooks, on_crashed=hooks
        )(_in_own_context(_with_private_errors(run)))

    return decorate


def _advice_if_served(text: str) -> str:
    """Whoever started a run of `churn serve` reads its error in Prefect, and may have no terminal."""
    if STARTED_IN in os.environ:
        with suppress(InputError):  # The error may be about mlflow.yml itself.
            return with_prefect_advice(text, Workspace.locate().tracking.model_name)
    return text


def _with_private_errors(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Replace an error, which may quote a cell, by one that is safe for the run history."""

    @wraps(function)
    def guarded(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        try:
            return function(*args, **kwargs)
        except Exception as error:
            stand_in = KeyboardInterrupt() if is_interrupt(error) else redacted(error, _advice_if_served)
        # Raised out here, so that the logged traceback does not lead back to the original.
        raise stand_in

    return guarded


def _in_own_context(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Keep the language that a flow sets from outlasting it in the calling program."""

    @wraps(function)
    def isolated(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        return copy_context().run(function, *args, **kwargs)

    return isolated
