"""What the pipeline needs from a model registry and an experiment tracker.

`flows.tracking` implements the protocols with MLflow. Tests can implement them in memory.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from c45core.errors import InputError, SettingsError
from c45core.models.versions import Decision, list_versions

if TYPE_CHECKING:  # Commands that only read should not wait for these imports.
    from c45core.campaign.uplift_model import UpliftModel
    from c45core.engine.database import Database
    from c45core.evaluation.backtest import BacktestMonth
    from c45core.evaluation.comparison import Comparison
    from c45core.evaluation.drift import Drift
    from c45core.lifetime.record import Forecast
    from c45core.models.document import ChurnModel
    from c45core.scores.realised import Realised


class ForeignModelError(SettingsError):
    """Somebody registered another kind of model under the workspace's model name."""


@dataclass(frozen=True)
class RegisteredVersion:
    version: str
    fingerprint: str | None  # of the training data and settings; a foreign model has none
    has_decision: bool  # whether the version has been promoted or rejected
    compared_on: dict[str, str] = field(default_factory=dict)  # by month, the logged comparison's fingerprint


class Registry(Protocol):
    """The numbered versions of the model, and which of them is the champion."""

    @property
    def belongs_to_workspace(self) -> bool:
        """False for a configured registry, which other workspaces may share."""

    def champion(self) -> str | None:
        """Return the champion's version. This is quick, and changes nothing."""

    def recorded_champion(self) -> str | None:
        """Return the champion as it was last set or recorded here. A user may have moved the alias since."""

    def record_champion(self, version: str) -> None: ...

    def set_champion(self, version: str) -> None:
        """Make a version the champion, and record that."""

    def clear_champion(self) -> None: ...

    def versions(self) -> dict[str, RegisteredVersion]:
        """Return every version, oldest first."""

    def load(self, version: str) -> ChurnModel:
        """Read a version's model without changing the registry. May raise `ForeignModelError`."""

    def read_pickle(self, version: str, name: str) -> bytes:
        """Return the stored file of a version's custom model, unchecked. A missing file is empty."""

    def require_own(self, version: str) -> None:
        """Raise `ForeignModelError` if a version is not a c45churn model. This is quicker than `load`."""

    def decided_state(self) -> str | None:
        """Return the fingerprint of the training state under which promotion was last decided."""

    def set_decided_state(self, fingerprint: str) -> None: ...


class Tracker(Protocol):
    @property
    def registry(self) -> Registry: ...

    def require_reachable(self) -> None:
        """Fail within seconds if a configured server does not answer."""

    def connect(self) -> RunLogger:
        """Connect in order to write, which is slow and needs the workspace's write lock."""


class RunLogger(Protocol):
    """Records runs and metrics. Logging the same decision, month or result twice changes nothing."""

    def log_training(self, model: ChurnModel) -> str:
        """Log the training run, register the model, and return its new version."""

    def log_decision(self, version: str, decision: Decision) -> None:
        """Log why a version was promoted or rejected. This sets the version's `has_decision`."""

    def log_trial(self, version: str, decision: Decision) -> None:
        """Log what would have become of a version in a dry run. It can still get a decision later."""

    def log_manual_promotion(self, version: str, previous: str | None, *, by_alias: bool = False) -> None:
        """`by_alias` means that the user changed the registry itself, at some time since the last run."""

    def log_comparison(self, comparison: Comparison) -> None:
        """Log each version's metrics under the month's name. This sets the versions' `compared_on`."""

    def withdraw_comparison(self, month: str, versions: Sequence[str]) -> None:
        """Void these versions' metrics of a month, which no longer compare with those of the others."""

    def log_realised(self, results: Sequence[Realised]) -> None:
        """Log how good past scores turned out to be. `results` must be all that `list_realised` returns."""

    def log_month(
        self, version: str, month: str, drift: Sequence[Drift], report: Path, out: Path, psi_warning: float
    ) -> None:
        """Log a scored month's drift and its report, which is a file under the output folder `out`."""

    def log_backtest(self, months: Sequence[BacktestMonth], parameters: Mapping[str, object]) -> None: ...

    def log_forecast(self, forecast: Forecast) -> None:
        """Log the lifetime model's run, or add to it what has happened since."""

    def log_uplift(self, model: UpliftModel) -> str:
        """Log an uplift model, and return the id of its run."""


def require_champion(registry: Registry) -> str:
    version = registry.champion()
    if version is None:
        raise InputError("no_champion_yet")
    return version


def read_model(registry: Registry, db: Database, version: str) -> ChurnModel:
    """Return a version's model, from the warehouse's copy if possible, because that is much quicker."""
    from c45core.models.document import load_model  # imports SciPy, which `churn status` does not need

    # A shared registry's version numbers need not mean the same models as the warehouse's copies.
    if registry.belongs_to_workspace and version in list_versions(db):
        return with_estimators(registry, db, version, load_model(db, version))
    return with_estimators(registry, db, version, registry.load(version))


def with_estimators(registry: Registry, db: Database, version: str, model: ChurnModel) -> ChurnModel:
    """Let a version score with its custom models. They are fetched only then, and only if trained here."""
    from c45core.models.custom.checksums import is_recorded  # imports SciPy too

    if not model.custom_models:
        return model
    return model.with_pickles(partial(registry.read_pickle, version), partial(is_recorded, db))
