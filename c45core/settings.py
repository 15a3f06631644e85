"""What all sections of the settings files have in common."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Section(BaseModel):
    """An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def setting(default: object, description: str, **bounds: Any) -> Any:
    """The description becomes its comment in a new churn.yml."""
    return Field(default, description=description, **bounds)
