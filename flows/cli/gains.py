"""The gain table of a lone file. Nothing is stored."""

from pathlib import Path

from c45core.attributes.screening import screen
from c45core.data.contract import Contract, name_key
from c45core.data.extracts import read_extract
from c45core.errors import InputError
from c45core.tree.cases import Cases
from c45core.tree.growing.gain_table import AttributeGain, gain_table
from flows.workspace.folder import Workspace
from flows.workspace.settings import Settings, resolve


def gains_of_file(ws: Workspace, file: Path, month: str | None) -> tuple[list[AttributeGain], list[str]]:
    """Return the table, best first, and the warnings of reading the file."""
    contract = _contract(ws)
    if contract.label is None:
        raise InputError("Name the column that says who left, with --label.")
    with ws.open_empty() as db:
        extract = read_extract(db, "extract", file, contract, month=month)
        if not extract.labelled:
            raise InputError(f"{file} has no labels in a column '{contract.label}'.")
        # An id tells its subscriber's label and nobody else's. A leak or a constant is there to be seen.
        findings = screen(db, "extract", extract.columns, keep=contract.keep).findings
        ids = [finding for finding in findings if finding.kind == "id-like" and finding.left_out]
        columns = tuple(one for one in extract.columns if all(one.name != found.column for found in ids))
        table = gain_table(db, Cases("extract", columns, classes=(0, 1), label="label"))
    return table, [str(warning) for warning in (*extract.warnings, *ids)]


def _contract(ws: Workspace) -> Contract:
    """With another label than the workspace's, the file is taken for other data."""
    contract, remembered = ws.settings.data, Workspace(ws.root).settings.data
    if name_key(contract.label or "") == name_key(remembered.label or ""):
        return contract
    return resolve(Settings, "", {}, ws.flags).data
