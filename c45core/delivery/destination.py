"""The section `deliver` of churn.yml: where a month is delivered, and whether its targets or its scores."""

from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from c45core.data.databases import CRM_PASSWORD_VARIABLE, PASSWORD_VARIABLE, check_url
from c45core.errors import InputError
from c45core.settings import Section, setting
from c45core.wording import Message

What = Literal["targets", "scores"]


class Destination(Section):
    model_config = ConfigDict(hide_input_in_errors=True)

    url: str = Field(
        description="The database's SQLAlchemy URL, without the password. That is read from the environment "
        f"variable {CRM_PASSWORD_VARIABLE}, or else from {PASSWORD_VARIABLE}."
    )
    table: str = Field(
        description="The table to write to, as name or schema.name. It is created if it does not exist.",
        pattern=r"[^.\s]$",
    )
    what: What = setting(
        "targets", "What to write: targets (the subscribers to contact) or scores (every subscriber's risk)."
    )

    @model_validator(mode="after")
    def _without_password(self) -> Self:
        url = check_url(self.url)
        if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
            raise InputError("delivery_sqlite_without_file")
        return self

    @property
    def message(self) -> Message:
        """The table and its database, without the URL's options."""
        return Message("delivery_table", {"table": self.table, "url": self.url.partition("?")[0]})

    def __str__(self) -> str:
        return str(self.message)
