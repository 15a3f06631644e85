"""`churn demo`: months of synthetic subscribers, run as an operator would run them."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from c45core.errors import InputError
from flows.cli import options as o

if TYPE_CHECKING:
    from flows.display.summary import Summary
    from flows.workspace.folder import Workspace

EXTRACTS = "synthetic"


def demo(
    subscribers: Annotated[
        int, Option(min=1_000, metavar="N", help="How many there are at the start.")
    ] = 8_000,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Generate months of synthetic subscribers and run them all."""
    from flows.workspace import checks
    from flows.workspace.folder import Workspace

    ws = Workspace.locate(workspace)

    def check() -> None:
        if (ws.warehouse.exists() or ws.churn_yml.exists()) and not (ws.root / EXTRACTS).exists():
            raise InputError(
                f"{ws.root} is in use. Give the demo a folder of its own: `--workspace churn-demo`."
            )

    with checks.ready_for_flows(ws, check):
        summary = _run_months(ws, subscribers)
    summary.print()


def refuse_mixing(ws: "Workspace") -> None:
    """The demo and a first real run both use the default workspace unless told otherwise."""
    if (ws.root / EXTRACTS).exists() and ws.settings.data.id != type(ws)(ws.root).settings.data.id:
        raise InputError(
            f"{ws.root} holds the demo's synthetic subscribers. "
            "Delete it, or name another folder with --workspace."
        )


def _run_months(ws: "Workspace", subscribers: int) -> "Summary":
    import pandas as pd

    from c45core.campaign.effect import campaign_effects
    from c45core.data.demo import DEMO_ID, DemoWorld
    from c45core.data.snapshots import list_snapshots
    from c45core.report.history import month_records, months_table
    from flows.contacts import contacts
    from flows.display.console import chapter, tell
    from flows.display.summary import Summary, short_path
    from flows.monthly import monthly
    from flows.workspace.settings import ReadingFlags

    world, folder = DemoWorld(subscribers), str(ws.root)
    (ws.root / EXTRACTS).mkdir(exist_ok=True)
    with ws.open() as db:
        reached = max((snapshot.name for snapshot in list_snapshots(db)), default="")
    last = Summary()
    for number, month in enumerate(world.months, start=1):
        extract = world.write_extract(ws.root / EXTRACTS)
        targets = ws.out(month) / "targets.csv"
        is_last = number == len(world.months)
        # A demo that is run again picks up where it stopped.
        if month >= reached:
            with chapter(f"Synthetic month {number} of {len(world.months)}, {month}"):
                last = monthly([str(extract)], reading=ReadingFlags(id=DEMO_ID), workspace=folder)
                if "training_error" in last.data:
                    tell(f"Training failed. {last.data['training_error']}")
                if targets.exists() and not is_last:
                    contacts(str(targets), month, workspace=folder)
        if not is_last:
            world.advance(pd.read_csv(targets, dtype=str)[DEMO_ID].tolist() if targets.exists() else [])

    with ws.open() as db:
        history, effect = months_table(month_records(db)), campaign_effects(db).pooled
    return Summary(
        facts=[
            (
                "Demo",
                f"every subscriber here is synthetic. The extracts are in {short_path(ws.root / EXTRACTS)}",
            ),
            *([("Campaign", str(effect))] if effect else []),
            *(fact for fact in last.facts if fact[0] in ("Scored", "List")),
        ],
        tables=[history],
        files=[file for file in last.files if file[0] in ("Targets", "Report")],
    )
