"""What all sections of the settings files have in common."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """An unknown key is an error. A field's description becomes its comment in a new churn.yml."""

    model_config = ConfigDict(extra="forbid", frozen=True)
