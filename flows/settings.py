"""The flags that describe an extract, as a parameter of the flows."""

from pydantic import BaseModel, ConfigDict, Field

from c45core.reading.options import Reading
from c45core.workspace.layers import Layer


class ReadingFlags(BaseModel):
    """The id and label columns, and how to read the files. The workspace remembers them."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: str | None = Field(default=None, description="The column that identifies a subscriber.")
    label: str | None = Field(default=None, description="The column that says who left.")
    positive: str | None = Field(default=None, description="The label's value for those who left.")
    month_column: str | None = Field(default=None, description="The column with each row's month.")
    encoding: str | None = Field(default=None, description="The encoding, if it is not UTF-8.")
    sheet: str | None = Field(default=None, description="The sheet to read from a workbook.")
    decimal: str | None = Field(default=None, description="The decimal mark: a point or a comma.")
    date_format: str | None = Field(default=None, description="The format of dates, such as %d/%m/%Y.")

    def as_layer(self) -> Layer:
        reading = set(Reading.model_fields)
        return {**self.model_dump(exclude=reading), "reading": self.model_dump(include=reading)}
