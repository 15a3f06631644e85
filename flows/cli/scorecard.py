"""`churn scorecard`: who leaves, in a few rules that are worth points."""

from dataclasses import asdict

from c45core.models.scorecard_summary import Band, RuleSummary, summarise_scorecard
from c45core.wording import tr
from c45core.workspace.folder import Workspace
from flows.cli import options as o
from flows.cli.groups import command
from flows.cli.showing import open_with_scorecard
from flows.display.describe import counted_title, evaluation_message, evaluation_record, figure
from flows.display.summary import Summary, Table, headers, print_json


@command
def scorecard(*, as_json: o.Json = False, version: o.Version = None, ws: Workspace) -> None:
    model = open_with_scorecard(ws, version)
    summary = summarise_scorecard(model, model.vocabulary(ws.settings.language, ws.settings.data.names))
    assert summary is not None and model.scorecard is not None
    evaluation, months = model.held_out.get("scorecard"), model.training.months
    if as_json:
        risks = [{"points": points, "risk": risk} for points, risk in model.scorecard.risks.items()]
        print_json(asdict(summary) | {"risks": risks, "held_out": evaluation_record(evaluation) or None})
        return
    title = counted_title(tr("summary_rules"), evaluation is not None, model.is_weighted)
    rules = [
        [f"{rule.points:+d}", _leavers(rule), figure(rule.churn_rate, ".0%"), rule.text]
        for rule in summary.rules
    ]
    bands = [
        [
            _between(str(band.lowest), str(band.highest)),
            _between(*(f"{risk:.1%}" for risk in band.risks)),
            _leavers(band),
            f"{band.churners / band.cases:.1%}",
        ]
        for band in summary.bands
    ]
    Summary(
        facts=[("test", evaluation_message(evaluation, months).worded())] if evaluation else [],
        tables=[
            Table(title, headers("points", "left", "churn_rate", "rule"), rules, (3,)),
            Table(tr("summary_points_title"), headers("points", "risk", "left", "churn_rate"), bands),
        ],
    ).print()


def _leavers(row: RuleSummary | Band) -> str:
    return tr("summary_part_of", part=f"{row.churners:,.0f}", whole=f"{row.cases:,.0f}")


def _between(low: str, high: str) -> str:
    return low if low == high else tr("summary_range", first=low, last=high)
