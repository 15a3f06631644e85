"""What churn.yml and mlflow.yml hold, and the flags that lie over them."""

from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BaseModel, ConfigDict, Field, field_validator

from c45core.campaign.settings import CampaignSettings
from c45core.data.contract import Contract
from c45core.evaluation.settings import DriftSettings, PromotionSettings
from c45core.models.settings import CompanionSettings, TrainingSettings
from c45core.outcomes.settings import OutcomeSettings
from c45core.reading.database_source import DatabaseSource
from c45core.reading.options import Reading
from c45core.settings import Section
from c45core.tree.model import Mode
from flows.workspace.layers import Layer, SettingsFile

Models = Literal["all", "c45"]
Engine = Literal["duckdb", "spark"]

MLFLOW_VARIABLES = {
    "MLFLOW_TRACKING_URI": "tracking_uri",
    "MLFLOW_REGISTRY_URI": "registry_uri",
    "MLFLOW_EXPERIMENT_NAME": "experiment",
}


class ScheduleSettings(Section):
    cron: str | None = Field(
        default="0 6 2 * *", description="When `churn serve` takes the inbox: minute hour day month weekday."
    )
    timezone: str = Field(
        default="UTC", description="The zone of the cron line and of months, such as Asia/Shanghai."
    )
    settle_seconds: float = Field(
        default=30, ge=0, description="A file counts as fully copied once it has not changed for this long."
    )
    retries: int = Field(
        default=72, ge=0, description="How often a scheduled run looks again for a late extract."
    )
    retry_minutes: float = Field(default=60, gt=0, description="The time between those looks.")
    notify: str | None = Field(
        default=None,
        pattern=r"^[a-z0-9-]+/[a-z0-9-]+$",
        description="A Prefect notification block that is told of failures, such as slack-webhook/churn.",
    )
    prefect_port: int = Field(default=4200, ge=1, le=65535, description="Prefect's port on 127.0.0.1.")
    mlflow_port: int = Field(default=5000, ge=1, le=65535, description="MLflow's port on 127.0.0.1.")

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
    master: str = Field(
        default="local[*]", description="Such as yarn or spark://host:7077. local[*] is this machine."
    )
    config: dict[str, str | int | float | bool] = Field(
        default={}, description="Spark's own properties, such as spark.executor.memory: 8g."
    )

    @property
    def is_local(self) -> bool:
        return self.master.startswith("local")


class Settings(SettingsFile):
    """churn.yml"""

    data: Contract = Field(
        default=Contract(), description="What the extracts hold. The first run fills it in."
    )
    source: DatabaseSource | None = Field(
        default=None,
        description="A database that `churn run` reads when given no file: url, and table or query.",
    )
    outcomes: OutcomeSettings = Field(default=OutcomeSettings(), description="How it becomes known who left.")
    models: Models = Field(
        default="all",
        description="all blends the tree with CART, a forest and a GBM; c45 keeps the tree alone.",
    )
    training: TrainingSettings = Field(default=TrainingSettings(), description="The tree, and its months.")
    companions: CompanionSettings = Field(default=CompanionSettings(), description="The other three models.")
    campaign: CampaignSettings = Field(default=CampaignSettings(), description="The target list.")
    drift: DriftSettings = Field(
        default=DriftSettings(), description="When a change in the data is warned of."
    )
    schedule: ScheduleSettings = Field(default=ScheduleSettings(), description="What `churn serve` does.")
    spark: SparkSettings = Field(default=SparkSettings(), description="The cluster of --engine spark.")
    language: Literal["en", "zh"] = Field(
        default="en", description="Of the report and the reasons: en or zh."
    )
    scores_format: Literal["csv", "parquet", "xlsx"] = Field(
        default="csv", description="The scores file in out/: csv, parquet or xlsx."
    )
    memory_limit: str | None = Field(
        default=None,
        pattern=r"(?i)^\d+(\.\d+)? ?[MGT]i?B$",
        description="Such as 2GB. It bounds a whole command: DuckDB gets all but 900MB, and spills the rest "
        "to disk in the workspace. Unset: DuckDB may take 80% of the memory.",
    )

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


class ReadingFlags(BaseModel):
    """What describes the data. The workspace remembers it, so it is needed once."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: str | None = None
    label: str | None = None
    positive: str | None = None
    month_column: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    date_format: str | None = None

    def as_layer(self) -> Layer:
        reading = set(Reading.model_fields)
        return {**self.model_dump(exclude=reading), "reading": self.model_dump(include=reading)}


def flags_of(
    reading: ReadingFlags | None = None,
    *,
    mode: Mode | None = None,
    models: Models | None = None,
    min_votes: int | str | None = None,
) -> Layer:
    """A flow's parameters in the shape of churn.yml."""
    data = (reading or ReadingFlags()).as_layer()
    return {"data": data, "training": {"mode": mode}, "models": models, "campaign": {"min_votes": min_votes}}
