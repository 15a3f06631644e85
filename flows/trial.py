"""The trial flow: a past randomised campaign shows whom each offer keeps, without months of waiting."""

from dataclasses import replace

from c45core.campaign.ranking import why_unused
from c45core.trials.copies import save_uplift
from c45core.trials.learning import learn_from_trial
from c45core.trials.ledger import remove_trial
from c45core.workspace.folder import Workspace
from flows.display.console import progress
from flows.display.describe import counted
from flows.display.summary import Summary
from flows.display.uplift import uplift_summary
from flows.runtime.decorators import churn_flow, step
from flows.runtime.run_names import name_run
from flows.tracking.runs import Tracking
from flows.workspace.checks import checked_turn
from flows.workspace.trial_loading import TrialRequest, load_requested_trial


@churn_flow("trial")
def trial(
    file: str | None = None,
    offer: str | None = None,
    control: str | None = None,
    label: str | None = None,
    positive: str | None = None,
    id: str | None = None,
    ignore: list[str] | None = None,
    name: str | None = None,
    month: str | None = None,
    remove: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    workspace: str | None = None,
) -> Summary:
    """Load a past randomised campaign, and learn an uplift tree from it.

    Args:
        file: Each subscriber's attributes before the offer, the offer, and the outcome.
        offer: The column with the offer that each was drawn for.
        control: Its value for those who got none.
        label: The column that says who left.
        positive: The label of those who left, if it is not Yes, 1 or the like.
        id: The column that identifies a subscriber. Unset: the workspace's, if the file has it.
        ignore: Columns that were recorded after the offer.
        name: It replaces a stored trial of this name. Unset: the file's.
        month: When the attributes were taken, if dates are among them.
        remove: The name of a trial to remove, in place of a file.
        encoding: Of text files, such as gb18030.
        sheet: The sheet of a workbook.
        decimal: The decimal mark, where 1,234 could mean either.
        date_format: Such as %d/%m/%Y, where 03/04/2026 could mean either.
        workspace: The workspace's folder.
    """
    with checked_turn("trial", parameters := dict(locals())) as ws:
        if remove is not None:
            return forget_trial(ws, remove)
        return study_trial(ws, TrialRequest(**parameters))


@step
def study_trial(ws: Workspace, request: TrialRequest) -> Summary:
    progress("Loading the trial")
    with ws.open() as db, db.local.transaction():
        loaded = load_requested_trial(ws, db, request)
        progress("Growing the uplift tree")
        model = learn_from_trial(db, loaded)
        save_uplift(db, model)
    run_id = Tracking(ws.mlflow).log_uplift(model)
    stored = loaded.trial
    name_run(stored.name)
    text = f"{stored.name}: {counted(len(stored.offers), 'offer')} against '{stored.control}'"
    summary = Summary(
        facts=[("Trial", text + " (replaced)" * loaded.is_replacement)],
        warnings=[*map(str, loaded.notes)],
        data={"trial": stored.name, "mlflow_run": run_id},
    )
    summary.extend(uplift_summary(model, ws.settings.language, ws.settings.data.names))
    if why := why_unused(replace(stored, unbalanced=model.unbalanced), ws.settings.campaign):
        summary.advice.append(why)
    return summary


@step
def forget_trial(ws: Workspace, name: str) -> Summary:
    with ws.open() as db:
        remove_trial(db, name)
    return Summary(
        facts=[("Trial", f"{name}: removed, with what was learnt from it")], data={"removed": name}
    )
