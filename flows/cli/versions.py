"""The commands that compare versions of the model and choose among them."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from flows.cli import options as o

if TYPE_CHECKING:
    from c45core.evaluation.comparison import Comparison

NEWEST_COMPARED = 5


def compare(
    versions: Annotated[
        list[str] | None,
        Argument(metavar="VERSION", help="Default: the champion and the five newest.", show_default=False),
    ] = None,
    month: o.StoredMonth = None,
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Show versions side by side on the same test subscribers."""
    from c45core.evaluation.comparison import compare_models
    from c45core.models.versions import list_models
    from flows.display.describe import figures_of
    from flows.tracking.store import read_model, require_champion
    from flows.workspace.folder import Workspace
    from flows.workspace.loading import snapshot_named

    ws = Workspace.locate(workspace)
    with ws.open(read_only=True) as db:
        champion = require_champion(ws)
        newest = sorted((stored.version for stored in list_models(db)), key=int, reverse=True)
        chosen = dict.fromkeys(versions or [champion, *newest[:NEWEST_COMPARED]])
        models = {version: read_model(ws, db, version) for version in chosen}
        comparison = compare_models(db, models, None if month is None else snapshot_named(db, month).name)
    if not as_json:
        _print_comparison(comparison, champion)
        return
    o.print_json(
        [
            {
                "version": entry.version,
                "is_champion": entry.version == champion,
                "month": comparison.month,
                **figures_of(entry.evaluation),
                "difference": entry.difference,
                "note": entry.note,
            }
            for entry in comparison.entries
        ]
    )


def promote(
    version: Annotated[str, Argument(metavar="VERSION", help="A version that `churn compare` lists.")],
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Make a version the champion, or roll back to one."""
    from c45core.data.snapshots import require_columns
    from c45core.models.versions import save_model
    from flows.runtime.connecting import set_prefect_environment
    from flows.workspace.folder import Workspace
    from flows.workspace.loading import snapshot_named

    ws = Workspace.locate(workspace)
    ws.require_data()
    set_prefect_environment(ws, verbose)
    from flows.tracking.runs import Tracking

    with ws.open() as db:
        tracking = Tracking(ws)
        # From the registry, which proves that the version's files are there.
        model, before = tracking.registry.load(version), tracking.registry.champion()
        require_columns(snapshot_named(db, None), model.contract, list(model.needed_columns))
        save_model(db, version, model)
        if before != version:
            tracking.registry.make_champion(version)
            tracking.log_chosen(version, before)
    if before == version:
        print(f"Version {version} is the champion already.")
    else:
        instead = f", in place of version {before}" if before else ""
        print(
            f"Version {version} is now the champion{instead}. `churn score` scores the newest month with it."
        )


def _print_comparison(comparison: "Comparison", champion: str) -> None:
    from flows.display.describe import METRIC_HEADERS, metric_cells
    from flows.display.summary import Summary, Table

    first = next((entry.version for entry in comparison.entries if entry.evaluation), champion)
    rows = [
        [
            entry.version + " champion" * (entry.version == champion),
            *metric_cells(entry.evaluation),
            "{:+.3f} ({:+.2f} to {:+.2f})".format(*entry.difference["auc"]) if entry.difference else "-",
        ]
        for entry in comparison.entries
    ]
    headers = ["version", *METRIC_HEADERS, f"AUC minus version {first}'s"]
    title = f"On the same {comparison.rows:,} test subscribers of {comparison.month}"
    warnings = [f"Version {entry.version}: {entry.note}" for entry in comparison.entries if entry.note]
    Summary(tables=[Table(title, headers, rows, ("version",))], warnings=warnings).print()
