"""What churn.yml and mlflow.yml hold."""

from datetime import datetime, timedelta
from typing import Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import ConfigDict, Field, field_validator, model_validator

from c45core.campaign.settings import CampaignSettings
from c45core.data.databases import DatabaseSource, check_url
from c45core.delivery.destination import Destination
from c45core.evaluation.settings import DriftSettings, PromotionSettings
from c45core.models.members import describe_members
from c45core.models.settings import CompanionSettings, TrainingSettings
from c45core.outcomes.settings import OutcomeSettings
from c45core.settings import Section, setting
from c45core.warehouse.contract import Contract
from c45core.workspace.layers import SettingsFile

Models = Literal["all", "c45"]
Engine = Literal["duckdb", "spark"]

MLFLOW_VARIABLES = {
    "MLFLOW_TRACKING_URI": "tracking_uri",
    "MLFLOW_REGISTRY_URI": "registry_uri",
    "MLFLOW_EXPERIMENT_NAME": "experiment",
}


class ScheduleSettings(Section):
    model_config = ConfigDict(hide_input_in_errors=True)

    cron: str | None = setting(
        "0 6 2 * *", "When `churn serve` takes the inbox: minute hour day month weekday."
    )
    timezone: str = setting(
        "UTC", "The zone of the cron line, of months and of events, such as Asia/Shanghai."
    )
    settle_seconds: float = setting(
        30, "A file counts as fully copied once it has not changed for this long.", ge=0
    )
    retries: int = setting(72, "How often a scheduled run looks again for a late extract.", ge=0)
    retry_minutes: float = setting(60, "The time between those looks.", gt=0)
    notify: str | None = setting(
        None,
        "A Prefect notification block that is told of failures, such as slack-webhook/churn.",
        pattern=r"^[a-z0-9-]+/[a-z0-9-]+$",
    )
    prefect_port: int = setting(4200, "Prefect's port on 127.0.0.1.", ge=1, le=65535)
    mlflow_port: int = setting(5000, "MLflow's port on 127.0.0.1.", ge=1, le=65535)
    pages_port: int = setting(
        4300,
        "The port of the analyst's pages on 127.0.0.1. If it is taken, they use another.",
        ge=1,
        le=65535,
    )
    databases: list[str] = setting(
        [],
        "The URLs of database servers that a run started through Prefect may use, besides those under "
        "`source` and `deliver`.",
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
            raise ValueError(f"'{name}' is not a time zone; write it like Europe/Berlin")
        return name

    def expected_month(self, scheduled: datetime) -> str:
        """Return the month before `scheduled`, as the operator's calendar has it."""
        local = scheduled.astimezone(ZoneInfo(self.timezone))
        return f"{local.replace(day=1) - timedelta(days=1):%Y-%m}"


class SparkSettings(Section):
    master: str = setting("local[*]", "Such as yarn or spark://host:7077. local[*] is this machine.")
    config: dict[str, str | int | float | bool] = setting(
        {}, "Spark's own properties, such as spark.executor.memory: 8g."
    )

    @property
    def is_local(self) -> bool:
        return self.master.startswith("local")


class Settings(SettingsFile):
    """churn.yml"""

    data: Contract = setting(Contract(), "What the extracts hold. The first run fills it in.")
    source: DatabaseSource | None = setting(
        None, "A database that `churn run` reads when given no file: url, and table or query."
    )
    outcomes: OutcomeSettings = setting(OutcomeSettings(), "How it becomes known who left.")
    models: Models = setting(
        "all", f"all blends the tree with {describe_members()}; c45 keeps the tree alone."
    )
    training: TrainingSettings = setting(TrainingSettings(), "The tree, and its months.")
    companions: CompanionSettings = setting(CompanionSettings(), "The other three models.")
    campaign: CampaignSettings = setting(CampaignSettings(), "The target list.")
    deliver: Destination | None = setting(
        None, "A table that each monthly run writes to: url, table, and what (targets or scores)."
    )
    drift: DriftSettings = setting(DriftSettings(), "When a change in the data is warned of.")
    schedule: ScheduleSettings = setting(ScheduleSettings(), "What `churn serve` does.")
    spark: SparkSettings = setting(SparkSettings(), "The cluster of --engine spark.")
    language: Literal["en", "zh"] = setting("en", "Of the report and the reasons: en or zh.")
    scores_format: Literal["csv", "parquet", "xlsx"] = setting(
        "csv", "The scores file in out/: csv, parquet or xlsx."
    )
    memory_limit: str | None = setting(
        None,
        "Such as 2GB. It bounds a whole command: DuckDB gets all but 900MB, and spills the rest "
        "to disk in the workspace. Unset: DuckDB may take 80% of the memory.",
        pattern=r"(?i)^\d+(\.\d+)? ?[MGT]i?B$",
    )

    @model_validator(mode="after")
    def _costs_need_a_value(self) -> Self:
        campaign = self.campaign
        has_use = campaign.revenue_value(self.data) or campaign.offers or campaign.max_cost
        if not has_use and (campaign.acceptance_rate or campaign.offer_cost or campaign.contact_cost):
            raise ValueError(
                "offer_cost, contact_cost and acceptance_rate need value_column, or `data.value`"
            )
        return self

    @property
    def wanted_companions(self) -> CompanionSettings | None:
        return self.companions if self.models == "all" else None


class TrackingSettings(SettingsFile):
    """mlflow.yml"""

    tracking_uri: str | None = None
    registry_uri: str | None = None
    experiment: str = Field(default="churn", min_length=1)
    model_name: str = Field(default="churn", pattern=r"^[\w -]+$")
    promotion: PromotionSettings = PromotionSettings()
