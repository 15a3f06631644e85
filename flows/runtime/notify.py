"""Telling the operator of a failed run."""

from typing import Any

from prefect import Flow, State
from prefect.blocks.core import Block
from prefect.client.schemas import FlowRun
from prefect.utilities.urls import url_for

from flows.display.console import tell
from flows.workspace.folder import Workspace


def on_failure(flow: Flow[..., Any], flow_run: FlowRun, state: State) -> None:
    """Send the cause, as the run history has it, through the block that `schedule.notify` names."""
    # A subflow's failure is told by its parent. Only a failed training leaves its parent running.
    if flow_run.parent_task_run_id is not None and not (flow.name == "train" and state.is_failed()):
        return
    if state.is_crashed() and "interrupt signal" in (state.message or ""):
        return  # Whoever pressed Ctrl-C knows.
    ws = Workspace.locate(flow_run.parameters.get("workspace"))
    subject = f"churn: the {flow.name} run {flow_run.name} {(state.name or 'failed').lower()}"
    if flow_run.deployment_id is not None:
        tell(f"{subject}. {state.message}")
    block_name = ws.settings.schedule.notify
    if block_name is None:
        return
    lines = [state.message, f"Workspace: {ws.root}", url_for(flow_run)]
    try:
        block: Any = Block.load(block_name)
        with block.raise_on_failure():  # Otherwise Slack's and Teams' blocks keep a failure to themselves.
            block.notify("\n".join(filter(None, lines)), subject=subject)
    except Exception as error:
        # Only its kind: the text can hold a webhook's secret address.
        tell(f"The notification through {block_name} was not sent ({type(error).__name__}).")
