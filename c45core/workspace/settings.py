"""What churn.yml and mlflow.yml hold."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import ConfigDict, field_validator, model_validator

from c45core.campaign.settings import CampaignSettings
from c45core.data.databases import DatabaseSource, check_url
from c45core.delivery.destination import Destination
from c45core.errors import InputError
from c45core.evaluation.settings import DriftSettings, PromotionSettings
from c45core.lifetime.settings import LifetimeSettings
from c45core.models.members import describe_members
from c45core.models.settings import (
    CompanionSettings,
    CustomModels,
    CustomModelSettings,
    TrainingSettings,
    check_custom_name,
)
from c45core.outcomes.settings import OutcomeSettings
from c45core.settings import Section, setting
from c45core.warehouse.contract import Contract
from c45core.warehouse.subscriptions import SubscriptionSettings
from c45core.workspace.layers import SettingsFile

Models = str  # all, c45, or a name under `custom_models`. It is never an import path.
Engine = Literal["duckdb", "spark"]

MLFLOW_VARIABLES = {
    "MLFLOW_TRACKING_URI": "tracking_uri",
    "MLFLOW_REGISTRY_URI": "registry_uri",
    "MLFLOW_EXPERIMENT_NAME": "experiment",
}


class ScheduleSettings(Section):
    model_config = ConfigDict(hide_input_in_errors=True)

    cron: str | None = setting(
        "0 6 2 * *",
        "When to process the files in inbox/, as a cron line of minute, hour, day, month and weekday. The "
        "default means 06:00 on the 2nd of each month, and an empty value turns the schedule off.",
    )
    timezone: str = setting(
        "UTC",
        "Your time zone, such as Asia/Shanghai. It applies to the schedule, and decides in which day and "
        "month an event falls.",
    )
    settle_seconds: float = setting(
        30,
        "How many seconds a file in inbox/ must stay unchanged before it is loaded, so that a file is not "
        "read while it is still being copied.",
        ge=0,
    )
    retries: int = setting(
        72, "How many more times a scheduled run checks for a late extract before it fails.", ge=0
    )
    retry_minutes: float = setting(60, "How many minutes a scheduled run waits between those checks.", gt=0)
    notify: str | None = setting(
        None,
        "The Prefect notification block that is told when a run fails, written as type/name, such as "
        "slack-webhook/churn.",
        pattern=r"^[a-z0-9-]+/[a-z0-9-]+$",
    )
    prefect_port: int = setting(
        4200, "The port on 127.0.0.1 for Prefect's web interface, which shows the runs.", ge=1, le=65535
    )
    mlflow_port: int = setting(
        5000, "The port on 127.0.0.1 for MLflow's web interface, which shows the models.", ge=1, le=65535
    )
    pages_port: int = setting(
        4300,
        "The port on 127.0.0.1 for the pages that show target lists and reports. If it is in use, a free "
        "port is chosen.",
        ge=1,
        le=65535,
    )
    databases: list[str] = setting(
        [],
        "The URLs of other database servers that a run may use when it is started through Prefect. The "
        "servers under `source` and `deliver` are always allowed.",
    )

    @field_validator("databases")
    @classmethod
    def _without_passwords(cls, urls: list[str]) -> list[str]:
        for url in urls:
            check_url(url)
        return urls

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        if name != "UTC" and name not in available_timezones():
            raise InputError("invalid_timezone")
        return name

    def expected_month(self, scheduled: datetime) -> str:
        """Return the month before `scheduled`, as the operator's calendar has it."""
        local = scheduled.astimezone(ZoneInfo(self.timezone))
        return f"{local.replace(day=1) - timedelta(days=1):%Y-%m}"


class SparkSettings(Section):
    master: str = setting(
        "local[*]",
        "The Spark cluster to connect to, such as yarn or spark://host:7077. The default runs Spark on "
        "this machine.",
    )
    config: dict[str, str | int | float | bool] = setting(
        {}, "Properties to pass to Spark, such as {spark.executor.memory: 8g}."
    )
    table: str | None = setting(
        None,
        "The table or Parquet path that holds the subscribers' months. `churn run --engine spark --table` "
        "sets it, and every later run then reads it.",
    )
    out: str | None = setting(
        None,
        "The table or Parquet path for the scores. `churn run --out` sets it. If Spark runs on this machine, "
        "the default is out/scores.parquet.",
    )

    @property
    def is_local(self) -> bool:
        return self.master.startswith("local")


class Settings(SettingsFile):
    """churn.yml"""

    data: Contract = setting(
        Contract(),
        "What your extracts (the monthly files of subscribers) contain, and how to read them. The first "
        "run fills this in.",
    )
    source: DatabaseSource | None = setting(
        None,
        "The database that `churn run` reads when you give it no file. Give a `url` and either a `table` "
        "or a `query`, and put the password in the environment variable CHURN_DB_PASSWORD.",
    )
    subscriptions: SubscriptionSettings = setting(
        SubscriptionSettings(),
        "Only for a table of subscriptions with start and end dates. `churn subscriptions` fills this in, "
        "and a change takes effect at its next load.",
    )
    outcomes: OutcomeSettings = setting(
        OutcomeSettings(),
        "What counts as churn, and how each subscriber's outcome (left or stayed) becomes known.",
    )
    models: Models = setting(
        "all",
        f"Which models to train: all blends the C4.5 tree with {describe_members()}, which usually ranks "
        "subscribers better. c45 trains only the tree, which is faster. The name of a custom model lets "
        "that model score alone.",
    )
    training: TrainingSettings = setting(
        TrainingSettings(), "How the C4.5 decision tree is grown, and which months all models are trained on."
    )
    companions: CompanionSettings = setting(
        CompanionSettings(), "The other members of the blend, which are trained when `models` is all."
    )
    custom_models: dict[str, CustomModelSettings] = setting(
        {},
        "Your own scikit-learn-style classifiers, which join the blend, such as {logistic: {estimator: "
        "'sklearn.linear_model:LogisticRegression', params: {C: 0.5}}}. An estimator may also come from a "
        "Python file in the workspace.",
    )
    campaign: CampaignSettings = setting(
        CampaignSettings(),
        "The monthly target list: who is on it, how long it is, and what contacts and offers cost.",
    )
    lifetime: LifetimeSettings | None = setting(
        None,
        "Fill this in, as in {months: 36, discount_rate: 0.1}, to forecast each subscriber's lifetime and "
        "value with every monthly run. `churn forecast` does it once, and needs no setting.",
    )
    deliver: Destination | None = setting(
        None,
        "A database table, such as your CRM's, that each monthly run writes to. Give a `url`, a `table` "
        "and `what` to write (targets or scores).",
    )
    drift: DriftSettings = setting(
        DriftSettings(),
        "When to warn of drift, which means that a month's data differs from the data that the model was "
        "trained on.",
    )
    schedule: ScheduleSettings = setting(
        ScheduleSettings(), "The scheduled monthly run and the web interfaces, which `churn serve` starts."
    )
    spark: SparkSettings = setting(SparkSettings(), "The Spark cluster that is used with --engine spark.")
    language: Literal["en", "zh"] = setting(
        "en",
        "The language of the report, the pages and the reasons on the target list: en (English) or zh "
        "(Chinese). It also sets the language of the commands' summaries, notes and errors.",
    )
    scores_format: Literal["csv", "parquet", "xlsx"] = setting(
        "csv", "The format of the file in out/ that holds every subscriber's score: csv, parquet or xlsx."
    )
    memory_limit: str | None = setting(
        None,
        "The most memory that a command should use, such as 2GB; about 900MB of it goes to Python, and "
        "DuckDB uses the disk for work that does not fit in the rest. If it is empty, DuckDB may use 80% "
        "of the machine's memory.",
        pattern=r"(?i)^\d+(\.\d+)? ?[MGT]i?B$",
    )

    _folder: Path | None = None

    @field_validator("custom_models")
    @classmethod
    def _check_custom_names(cls, models: dict[str, CustomModelSettings]) -> dict[str, CustomModelSettings]:
        for name in models:
            check_custom_name(name)
        return models

    @model_validator(mode="after")
    def _models_are_known(self) -> Self:
        if self.models not in (choices := ("all", "c45", *self.custom_models)):
            raise InputError("custom_unknown_models", choices=", ".join(f"`{name}`" for name in choices))
        return self

    @model_validator(mode="after")
    def _costs_need_a_value(self) -> Self:
        campaign = self.campaign
        has_use = campaign.revenue_value(self.data) or campaign.offers or campaign.max_cost
        if not has_use and (campaign.acceptance_rate or campaign.offer_cost or campaign.contact_cost):
            raise InputError("campaign_costs_need_value")
        return self

    @property
    def wants_lifetimes(self) -> bool:
        return self.lifetime is not None or self.campaign.lifetime_value

    @property
    def wanted_companions(self) -> CompanionSettings | None:
        return None if self.models == "c45" else self.companions

    @property
    def wanted_custom_models(self) -> CustomModels | None:
        wanted = {name: model for name, model in self.custom_models.items() if self.models in ("all", name)}
        return CustomModels(wanted, self.models != "all", self._folder) if wanted else None

    def with_modules_in(self, folder: Path) -> Self:
        """Return the settings with the folder from which custom models may import the user's own modules."""
        settings = self.model_copy()
        settings._folder = folder
        return settings


class TrackingSettings(SettingsFile):
    """mlflow.yml"""

    tracking_uri: str | None = setting(
        None,
        "The MLflow server that records each training run, such as http://mlflow.example.com:5000. If it is "
        "empty, runs are kept in the workspace's mlflow/ folder.",
    )
    registry_uri: str | None = setting(
        None, "The MLflow server that stores the model's versions. If it is empty, `tracking_uri` is used."
    )
    experiment: str = setting("churn", "The name of the MLflow experiment that holds the runs.", min_length=1)
    model_name: str = setting(
        "churn",
        "The name under which the model is registered in MLflow. The version in use is called the champion, "
        "and its address is models:/<model_name>@champion.",
        pattern=r"^[\w -]+$",
    )
    promotion: PromotionSettings = setting(
        PromotionSettings(),
        "When a newly trained model replaces the champion. The two are compared on a test set of subscribers "
        "that neither was trained on.",
    )
