"""`churn gains`: the gain table of a single file. Nothing is stored."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument

from c45core.attributes.inputs import Inputs
from c45core.attributes.screening import screen
from c45core.errors import InputError
from c45core.ingest.extracts import ingest
from c45core.reading.names import name_key
from c45core.tree.cases import Cases
from c45core.tree.growing.gain_table import AttributeGain, gain_table
from c45core.warehouse.contract import Contract
from c45core.wording import Message, tr
from c45core.workspace.folder import Workspace
from c45core.workspace.settings import Settings
from flows.cli import options as o
from flows.cli.groups import command
from flows.display.console import tell
from flows.display.describe import gains_table
from flows.display.summary import Summary, print_json
from flows.settings import ReadingFlags


@command
def gains(
    *,
    file: Annotated[Path, Argument(metavar="FILE", help="An extract that says who left.")],
    reading: ReadingFlags,
    month: o.ExtractMonth = None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    table, warnings = _gains_of_file(Workspace(ws.root, {"data": reading.as_layer()}), file, month)
    for warning in warnings:
        tell(f"{tr('topic_note')}: {warning.worded()}")
    if as_json:
        print_json([asdict(row) for row in table])
    else:
        Summary(tables=[gains_table(table)]).print()


def _gains_of_file(ws: Workspace, file: Path, month: str | None) -> tuple[list[AttributeGain], list[Message]]:
    """Return the table, best first, and the warnings of reading the file."""
    contract = _contract(ws)
    if contract.label is None:
        raise InputError("gains_need_label")
    with ws.open_empty() as db:
        ingested = ingest(db, [file], contract, month=month, confirm=True)
        snapshots = [load.snapshot for load in ingested.loads]
        if not any(snapshot.labelled for snapshot in snapshots):
            raise InputError("gains_without_labels", file=file, column=contract.label)
        inputs = Inputs.all_of(ingested.contract)
        with inputs.create_view(db, snapshots) as rows:
            # Only ids are left out, since their gain is meaningless. Leaks and constants are worth showing.
            findings = screen(db, rows, inputs.attributes, keep=contract.keep).findings
            ids = {f.column: f.message for f in findings if f.kind == "id-like" and f.left_out}
            columns = tuple(column for column in inputs.attributes if column.name not in ids)
            table = gain_table(db, Cases(rows, columns, classes=(0, 1), label="label"))
    return table, [*ingested.warnings, *ids.values()]


def _contract(ws: Workspace) -> Contract:
    """Return the workspace's contract. A file with another label is other data, and gets the default one."""
    contract, saved = ws.settings.data, ws.saved_settings.data
    if name_key(contract.label or "") == name_key(saved.label or ""):
        return contract
    return Settings.resolve(ws.churn_yml, {}, ws.flags).data
