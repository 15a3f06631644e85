"""`churn demo`: months of synthetic subscribers, run as an operator would run them."""

from typing import Annotated

import pandas as pd
from typer import Option

from c45core.campaign.returns import campaign_returns
from c45core.ingest.demo import DEMO_ID, NAMES, OFFERS, DemoWorld
from c45core.outcomes.period import Period
from c45core.report.history import month_history
from c45core.warehouse.snapshots import list_snapshots
from c45core.workspace.folder import Workspace
from c45core.workspace.layers import Layer
from flows.cli.groups import command
from flows.display.campaigns import returns_summary
from flows.display.console import chapter, tell
from flows.display.describe import months_table
from flows.display.summary import Summary, short_path
from flows.runtime.connecting import ready_for_flows
from flows.workspace.settings import ReadingFlags

SETTINGS: dict[str, Layer] = {
    "data": {"value": "monthly_fee", "names": NAMES},
    "campaign": {"offers": OFFERS, "contact_cost": 2, "value_months": 12},
}
# Each attribute already looks back over the months before its own.
WITH_LOGS: dict[str, Layer] = {"training": {"window": 2}}


@command
def demo(
    *,
    subscribers: Annotated[
        int, Option(min=1_000, metavar="N", help="How many there are at the start.")
    ] = 8_000,
    logs: Annotated[bool, Option("--logs", help="Add logs of top-ups and complaints, and trends.")] = False,
    ws: Workspace,
) -> None:
    with ready_for_flows(ws, "demo", {}) as ws:
        summary = _run_months(ws, subscribers, logs)
    summary.print()


def _run_months(ws: Workspace, subscribers: int, logs: bool) -> Summary:
    # Prefect's address is known only now.
    from flows.contacts import contacts
    from flows.events import events
    from flows.monthly import monthly

    world, folder = DemoWorld(subscribers), str(ws.root)
    if not ws.demo_extracts.exists():
        ws.demo_extracts.mkdir()
        for section, values in (SETTINGS | (WITH_LOGS if logs else {})).items():
            ws.save_settings(section, values)
    with ws.open() as db:
        reached = max((snapshot.name for snapshot in list_snapshots(db)), default="")
    last = Summary()
    for number, month in enumerate(world.months, start=1):
        extract = world.write_extract(ws.demo_extracts)
        targets = ws.out(month) / "targets.csv"
        is_last = number == len(world.months)
        # A demo that is run again picks up where it stopped.
        if month >= reached:
            with chapter(f"Synthetic month {number} of {len(world.months)}, {month}"):
                for name, path in world.write_logs(ws.demo_extracts).items() if logs else ():
                    events([str(path)], name, DEMO_ID, "time", through=month, replace=True, workspace=folder)
                last = monthly(
                    [str(extract)], reading=ReadingFlags(id=DEMO_ID), workspace=folder, trends=logs or None
                )
                if "training_error" in last.data:
                    tell(f"Training failed. {last.data['training_error']}")
                if targets.exists() and not is_last:
                    calls = ws.demo_extracts / f"synthetic-contacts-{month}.csv"
                    world.calls(pd.read_csv(targets, dtype=str)).to_csv(calls, index=False)
                    contacts(str(calls), month, workspace=folder)
        if not is_last:
            called = pd.read_csv(targets, dtype=str) if targets.exists() else pd.DataFrame()
            called = called.reindex(columns=[DEMO_ID, "offer"])
            world.advance(called[DEMO_ID], called[DEMO_ID][called.offer == "data"])

    with ws.open() as db:
        history = months_table(month_history(db), Period.of(ws.settings.outcomes))
        returns = campaign_returns(db, ws.settings.campaign, ws.settings.data)
    earned = returns_summary(returns, []) if returns else Summary()
    return Summary(
        facts=[
            (
                "Demo",
                f"every subscriber here is synthetic. The extracts are in {short_path(ws.demo_extracts)}",
            ),
            *earned.facts,
            *(
                fact
                for fact in last.facts
                if fact[0] in ("Scored", "At risk", "List", "Offers", "Ranking", "Expected")
            ),
        ],
        tables=[*earned.tables, history],
        files=[file for file in last.files if file[0] in ("Targets", "Report")],
    )
