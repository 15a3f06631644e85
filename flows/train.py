"""The train flow: a new model is grown, registered, and held against the champion."""

from dataclasses import asdict

from c45core.engine.database import Database
from c45core.evaluation.headline_rules import headline_rules
from c45core.evaluation.new_model import train_model
from c45core.evaluation.promotion import decide_promotion
from c45core.models.copies import save_model
from c45core.models.document import ChurnModel
from c45core.models.settings import MODELS
from c45core.models.versions import Decision, list_versions
from c45core.tree.model import Mode
from c45core.workspace.folder import Workspace
from flows.display.console import progress
from flows.display.describe import counted, describe_evaluation, month_span, rules_table
from flows.display.summary import Summary
from flows.outcomes import derive_outcomes
from flows.runtime.decorators import churn_flow, retried_step, step
from flows.runtime.run_names import name_run
from flows.tracking.documents import read_model
from flows.tracking.registry import Registry
from flows.tracking.runs import Tracking
from flows.workspace.checks import checked_turn
from flows.workspace.configured import plan
from flows.workspace.settings import Engine, Models, ReadingFlags
from flows.workspace.standing import is_settled, state_of


@churn_flow("train")
def train(
    mode: Mode | None = None,
    models: Models | None = None,
    engine: Engine = "duckdb",
    table: str | None = None,
    reading: ReadingFlags | None = None,
    workspace: str | None = None,
    promote: bool = True,
) -> Summary:
    """Train on the newest labelled months. The same data and settings add no second version.

    Args:
        mode: The kind of tree. Unset: as in churn.yml.
        models: all for the blend of four, c45 for the tree alone. Unset: as in churn.yml.
        engine: duckdb for the stored months, spark for `table`.
        table: A table's name or a Parquet path, on the cluster that churn.yml names.
        reading: What describes that table. The workspace remembers it.
        workspace: The workspace's folder.
        promote: False registers and compares the model, but leaves the champion as it is.
    """
    with checked_turn("train", locals()) as ws:
        if table is None:
            return _train(ws, derive_outcomes(ws, confirm=False), promote)
        from flows.runtime import spark, spark_steps  # an optional extra

        with spark.on_cluster(ws) as there:
            return _train(there, spark_steps.read_labelled_months(there, table), promote)


def _train(ws: Workspace, summary: Summary, promote: bool) -> Summary:
    version = find_version(ws) or train_and_register(ws)
    decision = (challenge_champion if promote else compare_with_champion)(ws, version)
    summary.extend(summarise_model(ws, version, decision, is_trial=not promote))
    return summary


@retried_step
def find_version(ws: Workspace) -> str | None:
    """Return the version that this data and these settings have already given."""
    with ws.open() as db:
        planned = plan(ws, db)
        for version, entry in reversed(Registry(ws.mlflow).versions().items()):
            if entry.tags.get("fingerprint") == planned.fingerprint:
                model = read_model(ws.mlflow, db, version)
                lacks_card = planned.scorecard_rows and model.scorecard is None
                is_obsolete = model.holds_rare_values or model.training.has_biased_split or lacks_card
                return None if is_obsolete else version
    return None


@step
def train_and_register(ws: Workspace) -> str:
    progress("Training")
    with ws.open() as db:
        planned = plan(ws, db)
        model = train_model(db, planned, ws.settings.campaign.share_of(planned.snapshots[-1].rows))
        # A later run without this run's flags must not take the same data for new.
        tags = {"default_fingerprint": plan(ws.with_flags({}), db).fingerprint}
        progress("Registering the model")
        version = Tracking(ws.mlflow).log_training(model, tags)
        save_model(db, version, model)
    return version


@retried_step
def challenge_champion(ws: Workspace, version: str) -> Decision | None:
    """Return None if there is nothing new to decide."""
    tracking = Tracking(ws.mlflow)
    registry, decision = tracking.registry, None
    champion, was_judged = registry.champion(), "promotion" in registry.versions()[version].tags
    with ws.open() as db:
        state, _ = state_of(ws, db)
        is_local = db.can.stored_months  # The state is that of the warehouse, which lacks a cluster's months.
        is_open = champion is None or (is_local and not is_settled(ws, db, registry, state))
        if not was_judged or (is_open and champion != version):
            decision = _decide(ws, db, version, champion)
    if decision is not None:
        if decision.promote:
            registry.make_champion(version)
        tracking.log_decision(version, decision)
    if is_local:
        registry.mark_judged(state)
    return decision


def _decide(ws: Workspace, db: Database, version: str, champion: str | None) -> Decision:
    challenger = read_model(ws.mlflow, db, version)
    # Being champion already, it is the winner of a run that was killed before it could say so.
    rival = None if champion in (None, version) else read_model(ws.mlflow, db, str(champion))
    stored = list_versions(db).get(version)
    decision = stored.decision if stored and champion == version else None
    decision = decision or decide_promotion(db, challenger, rival, ws.tracking.promotion)
    save_model(db, version, challenger, decision)
    return decision


@step
def compare_with_champion(ws: Workspace, version: str) -> Decision | None:
    """What promotion would decide. It is not recorded, so the version can still be judged in earnest."""
    champion = Registry(ws.mlflow).champion()
    if champion == version:
        return None
    with ws.open() as db:
        rival = None if champion is None else read_model(ws.mlflow, db, champion)
        return decide_promotion(db, read_model(ws.mlflow, db, version), rival, ws.tracking.promotion)


@step
def summarise_model(ws: Workspace, version: str, decision: Decision | None, is_trial: bool) -> Summary:
    champion = Registry(ws.mlflow).champion()
    with ws.open() as db:
        model = read_model(ws.mlflow, db, version)
        # The rules stand beside the champion's scores. A trial scores nothing, and shows its own.
        shown = version if is_trial else champion or version
        ruling = model if shown == version else read_model(ws.mlflow, db, shown)
    training, evaluation = model.training, model.evaluation
    name_run(f"v{version} on {month_span(training.months)}")
    summary = Summary(warnings=[*map(str, training.findings), *training.notes])
    if (companions := model.companions) and companions.sample_rows < companions.total_rows:
        summary.warnings.append(
            f"The tree learnt from every row, and the other three models from a sample of "
            f"{companions.sample_rows:,} out of {companions.total_rows:,}."
        )
    summary.facts.append(("Model", f"version {version}: {_describe_model(model)}"))
    if evaluation is not None:
        summary.facts.append(("Held out", describe_evaluation(evaluation, training.months)))
    members = {name: model.held_out[name].metrics["auc"] for name in MODELS if name in model.held_out}
    if len(members) > 1:
        summary.facts.append(("AUC alone", ", ".join(f"{name} {auc:.3f}" for name, auc in members.items())))
    if model.scorecard and (tested := model.held_out.get("scorecard")):
        size, auc = counted(len(model.scorecard.rules), "rule"), tested.metrics["auc"]
        summary.facts.append(("Scorecard", f"{size}, AUC {auc:.3f}. `churn scorecard` prints it."))
    summary.facts.append(("Champion", _describe_decision(version, champion, decision, is_trial)))
    summary.warnings += [decision.warning] if decision and decision.warning else []
    if champion != version:
        summary.advice.append(f"To use version {version} all the same: `churn promote {version}`.")
    if rules := headline_rules(ruling.tree, ruling.rules(ws.settings.language, ws.settings.data.names)):
        title = "Riskiest rules" + f" of version {shown}" * (champion != version)
        summary.tables.append(rules_table(rules, title, ruling.training))
    summary.data = {
        "version": version,
        "champion": champion,
        "held_out": None if evaluation is None else evaluation.metrics,
        "member_auc": members,
        "promotion": asdict(decision) if decision and not is_trial else None,
        "trial": asdict(decision) if decision and is_trial else None,
        "rules": [asdict(rule) for rule in rules],
    }
    return summary


def _describe_decision(version: str, champion: str | None, decision: Decision | None, is_trial: bool) -> str:
    if decision is None:
        return f"version {champion}. Nothing is new since version {version} was trained."
    if is_trial:
        standing = "there is none yet" if champion is None else f"version {champion} stays, as asked"
        return (
            f"{standing}. Version {version} would {'win' if decision.promote else 'lose'}. {decision.reason}"
        )
    return f"version {champion} {'is now' if decision.promote else 'stays'} the champion. {decision.reason}"


def _describe_model(model: ChurnModel) -> str:
    leaves = len(model.tree.leaves)
    text = f"a {model.tree.mode} tree of {leaves:,} {'leaf' if leaves == 1 else 'leaves'}"
    if model.companions is not None:
        text += " blended with CART, a forest and a GBM"
    return f"{text}, from {month_span(model.training.months)}"
