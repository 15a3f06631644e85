"""The period that a count or a rate of leavers covers."""

from dataclasses import dataclass, replace
from typing import Self

from c45core.outcomes.settings import OutcomeSettings
from c45core.wording import Language, say


@dataclass(frozen=True)
class Period:
    """The `horizon` months that begin `gap` months after a snapshot."""

    horizon: int = 1
    gap: int = 0

    @classmethod
    def of(cls, settings: OutcomeSettings) -> Self:
        return cls(settings.horizon, settings.gap)

    def with_horizon(self, horizon: int | None) -> Self:
        """A stored model or outcome has its own horizon, unless it is of format 1."""
        return replace(self, horizon=horizon or self.horizon)

    def worded(self, language: Language) -> str:
        key = f"period_{'month' if self.horizon == 1 else 'months'}{'_after_gap' if self.gap else ''}"
        return say(language, key, months=self.horizon, first=self.gap + 1, last=self.gap + self.horizon)

    def __str__(self) -> str:
        return self.worded("en")
