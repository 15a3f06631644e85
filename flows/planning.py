"""What a workspace's settings would train on now."""

from c45core.campaign.settings import CompanionSettings
from c45core.engine.duck import Database
from c45core.models.training import TrainingPlan, plan_training
from c45core.tree.model import Mode
from flows.workspace.folder import Workspace
from flows.workspace.settings import Layer, Models, Settings


def training_flags(mode: Mode | None, models: Models | None) -> Layer:
    return {"training": {"mode": mode}, "models": models}


def companions_of(settings: Settings) -> CompanionSettings | None:
    return settings.companions if settings.models == "all" else None


def plan(ws: Workspace, db: Database) -> TrainingPlan:
    settings = ws.settings
    return plan_training(db, settings.data, settings.training, companions_of(settings), settings.campaign)
