"""The flags that describe an extract, as a parameter of the flows."""

from pydantic import BaseModel, ConfigDict

from c45core.reading.options import Reading
from c45core.workspace.layers import Layer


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
