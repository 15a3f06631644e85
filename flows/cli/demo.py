"""`churn demo`: months of synthetic subscribers, run as an operator would run them."""

from collections import defaultdict
from typing import Annotated

import pandas as pd
from typer import Option

from c45core.campaign.returns import campaign_returns
from c45core.errors import InputError
from c45core.ingest.demo import CHANGE_MONTH, DEMO_ID, NAMES, OFFERS, DemoWorld
from c45core.outcomes.settings import Period
from c45core.pipeline.context import Request, RunContext
from c45core.pipeline.monthly import MonthlyResult, TrainingFailure
from c45core.pipeline.score import ScoreResult, TargetList
from c45core.report.history import month_history
from c45core.warehouse.snapshots import list_snapshots
from c45core.wording import Message, tr
from c45core.workspace.folder import Workspace
from c45core.workspace.layers import Layer
from flows.cli.groups import command
from flows.display.campaigns import returns_summary
from flows.display.console import progress_section, tell
from flows.display.describe import months_table
from flows.display.results import summarise
from flows.display.summary import Summary, short_path
from flows.runtime.connecting import import_flow, prepare_flows
from flows.settings import ReadingFlags

# These months show a model at work, the change, and the recovery. The earlier ones are loaded as history.
RUNS = DemoWorld.months[3:7]
# So few subscribers need a large control group to show within three months that the campaign pays.
SETTINGS: dict[str, Layer] = {
    "data": {"value": "monthly_fee", "currency": "EUR", "names": NAMES},
    "campaign": {"offers": OFFERS, "contact_cost": 1, "value_months": 24, "control_share": 0.4},
}
# Each attribute already looks back over the months before its own.
WITH_LOGS: dict[str, Layer] = {"training": {"window": 1}}


@command
def demo(
    *,
    subscribers: Annotated[
        int, Option(min=1_000, metavar="N", help="The number of subscribers in the first month.")
    ] = 8_000,
    logs: Annotated[bool, Option("--logs", help="Add logs of top-ups and complaints, and trends.")] = False,
    ws: Workspace,
) -> None:
    with prepare_flows(ws, DemoRequest(), will_train=True):
        from prefect.context import SyncClientContext  # Prefect must not be imported sooner.

        with SyncClientContext.get_or_create():  # All the flows share one connection to its server.
            summary = _summarise(ws, _run_months(ws, DemoWorld(subscribers), logs))
    summary.print()


class DemoRequest(Request):
    def validate(self, context: RunContext) -> None:
        ws = context.workspace
        if (ws.warehouse.exists() or ws.churn_yml.exists()) and not ws.demo_extracts.exists():
            raise InputError("demo_needs_own_folder", workspace=ws.root)


def _run_months(ws: Workspace, world: DemoWorld, logs: bool) -> MonthlyResult | None:
    """Run each month and call its targets. Return the last month's result."""
    monthly, events, contacts = map(import_flow, ("monthly", "events", "contacts"))
    folder = str(ws.root)
    if not ws.demo_extracts.exists():
        ws.demo_extracts.mkdir()
        for section, values in (SETTINGS | (WITH_LOGS if logs else {})).items():
            ws.save_settings(section, values)
    with ws.open() as db:
        reached = max((snapshot.name for snapshot in list_snapshots(db)), default="")
    result, extracts, events_by_log = None, list[str](), defaultdict[str, list[str]](list)
    for month in world.months[: world.months.index(RUNS[-1]) + 1]:
        extracts.append(str(world.write_extract(ws.demo_extracts)))
        for name, path in world.write_logs(ws.demo_extracts).items() if logs else ():
            events_by_log[name].append(str(path))
        targets = ws.out(month) / "targets.csv"
        is_last = month == RUNS[-1]
        if month in RUNS:
            # A demo that is run again picks up where it stopped.
            if month >= reached:
                with progress_section(
                    tr("progress_demo", number=RUNS.index(month) + 1, count=len(RUNS), month=month)
                ):
                    for name, files in events_by_log.items():
                        events(files, name, DEMO_ID, "time", through=month, replace=True, workspace=folder)
                    reading = ReadingFlags(id=DEMO_ID)
                    result = monthly(extracts, reading=reading, workspace=folder, trends=logs or None)
                    if isinstance(result.training, TrainingFailure):
                        tell(result.training.message.worded())
                    if targets.exists() and not is_last:
                        calls = ws.demo_extracts / f"synthetic-contacts-{month}.csv"
                        world.calls(pd.read_csv(targets, dtype=str)).to_csv(calls, index=False)
                        contacts(str(calls), month, workspace=folder)
            extracts.clear()
            events_by_log.clear()
        if not is_last:
            called = pd.read_csv(targets, dtype=str) if targets.exists() else pd.DataFrame()
            called = called.reindex(columns=[DEMO_ID, "offer"])
            world.advance(called[DEMO_ID], called[DEMO_ID][called.offer == "data"])
    return result


def _summarise(ws: Workspace, last: MonthlyResult | None) -> Summary:
    """Show what the campaigns earned, the last month's list, and all months."""
    place = short_path(ws.demo_extracts)
    keys = ("summary_demo", "summary_demo_story", "summary_demo_settings")
    summary = Summary([("demo", tr(key, place=place, month=CHANGE_MONTH)) for key in keys])
    with ws.open() as db:
        history = months_table(month_history(db), Period.of(ws.settings.outcomes))
        returns = campaign_returns(db, ws.settings.campaign, ws.settings.data)
    if returns:
        earned = returns_summary(returns, [])
        summary.facts += earned.facts
        summary.tables += earned.tables
    summary.tables.append(history)
    if last and isinstance(scoring := last.scoring, ScoreResult):
        summary.facts += summarise((scoring.scored, scoring.targets, scoring.report)).facts
        if isinstance(scoring.targets, TargetList):
            summary.files.append(("targets", scoring.targets.files[0]))
        summary.files.append(("report", scoring.report.path))
    summary.next_steps.append(Message("next_after_demo", {"workspace": short_path(ws.root)}))
    return summary
