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
    """Load a past randomised campaign, and train an uplift tree on it.

    Args:
        file: A file with each subscriber's attributes before the offer, the offer, and the outcome.
        offer: The column with the offer that each subscriber was assigned at random.
        control: That column's value for those who got no offer.
        label: The column that says who left.
        positive: The label's value for those who left, if it is not Yes, 1 or the like.
        id: The column that identifies a subscriber. If it is empty, the workspace's id column is looked for.
        ignore: Columns that were recorded after the offer, and so must not be used.
        name: The trial's name, by default the file's. A stored trial of the same name is replaced.
        month: The month in which the attributes were taken. It is needed only if dates are among them.
        remove: The name of a stored trial to remove, in place of loading a file.
        encoding: The encoding of a text file that is not UTF-8, such as gb18030.
        sheet: The sheet to read from a workbook.
        decimal: The decimal mark, a point or a comma, if 1,234 could mean either.
        date_format: The format of dates, such as %d/%m/%Y, if 03/04/2026 could mean either.
        workspace: The workspace's folder. Leave it empty for the one that is served.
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
