"""The commands that show the newest uplift tree. They need neither Prefect nor MLflow."""

from c45core.campaign.uplift_model import UpliftModel, newest_uplift
from c45core.errors import InputError
from c45core.workspace.folder import Workspace
from flows.cli import options as o
from flows.cli.groups import command
from flows.display.uplift import uplift_summary


@command
def uplift(*, as_json: o.Json = False, ws: Workspace) -> None:
    uplift_summary(_newest(ws), ws.settings.language, ws.settings.data.names).print(as_json)


def print_uplift_query(
    ws: Workspace, dialect: str, table: str, month: str | None, version: str | None
) -> None:
    if version is not None:
        raise InputError("An uplift tree has no versions. Leave --version out to export the newest.")
    print(_newest(ws).export_query(dialect, table, month))


def _newest(ws: Workspace) -> UpliftModel:
    if ws.warehouse.exists():
        with ws.open(read_only=True) as db:
            if model := newest_uplift(db):
                return model
    raise InputError(
        f"There is no uplift tree in {ws.root} yet. Load a past randomised campaign: "
        "`churn trial FILE --offer COLUMN --control VALUE --label COLUMN`."
    )
