"""The trial flow: a past randomised campaign shows whom each offer keeps, without months of waiting."""

from c45core.pipeline.trial import AnalysedTrial, RemovedTrial, TrialRequest, analyse_trial, delete_trial
from flows.runtime.decorators import churn_flow, open_run, step
from flows.runtime.run_names import name_run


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
) -> AnalysedTrial | RemovedTrial:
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
    request = TrialRequest(
        file,
        offer,
        control,
        label,
        positive,
        id,
        ignore,
        name,
        month,
        remove,
        encoding,
        sheet,
        decimal,
        date_format,
    )
    with open_run(request, workspace) as context:
        if remove is not None:
            return step(delete_trial)(context, remove)
        analysed = step(analyse_trial)(context, request)
        name_run(analysed.loaded.trial.name)
        return analysed
