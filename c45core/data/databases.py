"""Which table or query of another database is read."""

import os
from typing import TYPE_CHECKING, Self

from pydantic import ConfigDict, Field, model_validator

from c45core.errors import InputError
from c45core.settings import Section, setting

if TYPE_CHECKING:
    from sqlalchemy import URL

PASSWORD_VARIABLE = "CHURN_DB_PASSWORD"
# For a CRM that does not share the password of the database with the extracts.
CRM_PASSWORD_VARIABLE = "CHURN_CRM_PASSWORD"


class DatabaseSource(Section):
    model_config = ConfigDict(hide_input_in_errors=True)

    url: str = Field(
        description="The database's SQLAlchemy URL, such as postgresql+psycopg://user@host/name. Leave the "
        f"password out, and put it in the environment variable {PASSWORD_VARIABLE}."
    )
    table: str | None = setting(None, "The table or view to read, written as name or schema.name.")
    query: str | None = setting(None, "A SELECT statement to run instead of reading a table.")

    @model_validator(mode="after")
    def _complete_and_without_password(self) -> Self:
        if (self.table is None) == (self.query is None):
            raise InputError("database_needs_table_or_query")
        check_url(self.url)
        return self

    @property
    def name(self) -> str:
        return self.table or "query"

    @property
    def password_variable(self) -> str:
        return PASSWORD_VARIABLE

    def __str__(self) -> str:
        return f"{self.name} at {self.url.partition('?')[0]}"


class CrmSource(DatabaseSource):
    """A table or query of the CRM, which is read with the password that deliveries use."""

    @property
    def password_variable(self) -> str:
        return crm_password_variable()


def crm_password_variable() -> str:
    return CRM_PASSWORD_VARIABLE if os.environ.get(CRM_PASSWORD_VARIABLE) else PASSWORD_VARIABLE


def check_url(url: str) -> "URL":
    """Refuse a URL that holds a password, before anything stores or logs it."""
    from sqlalchemy import exc, make_url  # slow to import, and most commands read no database

    try:
        parsed = make_url(url)
    except (exc.ArgumentError, ValueError):
        raise InputError("database_invalid_url") from None
    options = " ".join(f"{key}={value}" for key, value in parsed.query.items()).lower()
    if parsed.password or "password=" in options or "pwd=" in options or "passwd=" in options:
        raise InputError("database_url_has_password", variable=PASSWORD_VARIABLE)
    return parsed
