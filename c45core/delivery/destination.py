"""The section `deliver` of churn.yml: where a month is delivered, and whether its targets or its scores."""

from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from c45core.data.databases import PASSWORD_VARIABLE, check_url
from c45core.settings import Section, setting

What = Literal["targets", "scores"]


class Destination(Section):
    model_config = ConfigDict(hide_input_in_errors=True)

    url: str = Field(description=f"A SQLAlchemy URL with no password: that comes from {PASSWORD_VARIABLE}.")
    table: str = Field(description="A table, as name or schema.name.", pattern=r"[^.\s]$")
    what: What = setting("targets", "targets for those to call, or scores for every subscriber.")

    @model_validator(mode="after")
    def _without_password(self) -> Self:
        url = check_url(self.url)
        if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
            raise ValueError("The SQLite URL names no file. Write it as sqlite:///crm.db.")
        return self

    def __str__(self) -> str:
        return f"{self.table} at {self.url.partition('?')[0]}"
