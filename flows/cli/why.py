"""`churn why`: a month against those before it. It starts neither Prefect nor a server."""

from dataclasses import asdict
from typing import Annotated, Any

from c45core.attributes.inputs import Inputs
from c45core.attributes.vocabulary import Vocabulary
from c45core.engine.database import Database
from c45core.evaluation.why.cases import choose_months, column_inputs, model_inputs, screened_inputs
from c45core.evaluation.why.explain import explain_change
from c45core.evaluation.why.result import ChurnChange, Part, Segment
from c45core.pipeline.registry import read_model
from c45core.report.formatting import rate_change, signed
from c45core.report.why import WhyFormatter
from c45core.tree.model import Attribute, Condition
from c45core.warehouse.cluster import require_feature
from c45core.wording import Message, tr
from c45core.workspace.folder import Workspace
from flows.cli import options as o
from flows.cli.groups import command
from flows.display.summary import Summary, Table, print_json
from flows.tracking.tracker import open_tracker


@command
def why(
    *,
    month: Annotated[
        o.Text, o.flag("--month", "M", "A month whose outcomes are known. Default: the newest of them.")
    ] = None,
    by: Annotated[o.Text, o.flag("--by", "COLUMN", "Show all values or ranges of this column.")] = None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    with ws.open(read_only=True) as db:
        require_feature(db, "analyses")
        inputs = _inputs(ws, db, month, by)
        change = explain_change(db, inputs, month, by=by)
    language = ws.settings.language
    words = WhyFormatter(language, Vocabulary(inputs, language, ws.settings.data.names))
    if as_json:
        print_json(_record(change, words))
        return
    print(f"{words.headline(change)}\n{words.split(change)}\n")
    Summary(
        tables=[_table(change, words)] if change.by or change.segments else [],
        notes=[Message("text", {"text": note}) for note in [*words.notes(change), tr("why_method")]],
    ).print()


def _inputs(ws: Workspace, db: Database, month: str | None, by: str | None) -> Inputs:
    months = choose_months(db, month)
    if by is not None:
        return column_inputs(db, ws.settings.data, months, by)
    registry = open_tracker(ws).registry
    if (champion := registry.champion()) is None:
        return screened_inputs(db, ws.settings.data, months)
    return model_inputs(read_model(registry, db, champion), ws.settings.data)


def _table(change: ChurnChange, words: WhyFormatter) -> Table:
    headers = [*map(words, ("segment", "why_share", "churn_rate", "why_mix", "why_rate", "why_leavers")), ""]
    rows = [
        [
            words.segment(part),
            rate_change(part.share_before, part.share_now),
            rate_change(*part.rates),
            *map(signed, (part.of_mix, part.of_rate, part.more_leavers)),
            words(f"why_kind_{part.kind}") if part.stands_out else "",
        ]
        for part in change.parts
    ]
    return Table(words("heading_why"), headers, rows, (0, len(headers) - 1))


def _record(change: ChurnChange, words: WhyFormatter) -> dict[str, Any]:
    return asdict(change) | {
        "rate_before": change.before.rate,
        "rate_now": change.now.rate,
        "more_leavers": change.more_leavers,
        "of_mix": change.of_mix,
        "of_rate": change.of_rate,
        "parts": [_part_record(part, words) for part in change.parts],
        "headline": words.headline(change),
        "notes": words.notes(change),
    }


def _part_record(part: Part, words: WhyFormatter) -> dict[str, Any]:
    def records(segment: Segment) -> list[dict[str, Any]]:
        return [_condition_record(condition, part.attributes[condition.attribute]) for condition in segment]

    record = {"segment": words.segment(part), "kind": part.kind, "more_leavers": part.more_leavers}
    record |= {name: value for name, value in asdict(part).items() if name != "attributes"}
    return record | {"conditions": records(part.conditions), "excluded": [*map(records, part.excluded)]}


def _condition_record(condition: Condition, attribute: Attribute) -> dict[str, Any]:
    """Return a condition with its attribute's name and its value, in place of their positions."""
    is_other = attribute.others in condition.among
    values = [(attribute.values or ())[position] for position in condition.among if not is_other]
    return {
        "attribute": attribute.name,
        "value": values[0] if values else condition.equal_to,
        "above": condition.above,
        "up_to": condition.up_to,
        "is_missing": condition.only_missing,
        "is_other": is_other,
    }
