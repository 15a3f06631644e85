"""The flags that several commands share."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from c45core.errors import VERBOSE_VARIABLE

DATA = "The data (remembered after the first run)"
DATABASE = "Reading from a database"
SPARK = "On Spark"


def flag(name: str, metavar: str, help: str, panel: str | None = None, **more: Any) -> Any:
    """A switch has no `metavar`."""
    return Option(*name.split(), metavar=metavar, help=help, rich_help_panel=panel, **more)


def _set_verbose(verbose: bool) -> None:
    if verbose:
        os.environ[VERBOSE_VARIABLE] = "1"


Text = str | None
_FOLDER = "The folder for data, models and results. Default: CHURN_WORKSPACE, or else ./churn-workspace."
_VERBOSE = "Show Prefect's and MLflow's logs, and tracebacks."
_FILES = "CSV, TSV, Parquet or xlsx files, or folders of them."
_MODELS = (
    "all blends the tree with the other models, c45 uses the tree alone, and a name under custom_models in "
    "churn.yml uses that model alone. Default: all."
)
_ENGINE = "duckdb works in the workspace. spark works on --table, on the cluster that churn.yml names."
_MODE = (
    "The kind of tree: ranking gives the best lists, c45 is textbook C4.5, and paper is Hu Zeliang's "
    "variant, with one attribute for each level. Default: ranking."
)
POSITIVE = "The label's value for those who left, if it is not Yes, 1 or the like."
OUT = "Also write the scores to this file: .csv, .parquet or .xlsx."
URL = "The database, as a SQLAlchemy URL without its password, which comes from CHURN_DB_PASSWORD."

Folder = Annotated[Path | None, flag("--workspace", "DIR", _FOLDER)]
Verbose = Annotated[bool, flag("--verbose -v", "", _VERBOSE, callback=_set_verbose)]
Json = Annotated[bool, flag("--json", "", "Print the result as JSON.")]
Files = Annotated[list[Path] | None, Argument(metavar="FILE", help=_FILES, show_default=False)]

Id = Annotated[Text, flag("--id", "COLUMN", "The column that identifies a subscriber.", DATA)]
Label = Annotated[
    Text,
    flag(
        "--label",
        "COLUMN",
        "The column that says who left within the following month, or within --horizon months.",
        DATA,
    ),
]
Positive = Annotated[Text, flag("--positive", "VALUE", POSITIVE, DATA)]
MonthColumn = Annotated[
    Text,
    flag(
        "--month-column",
        "COLUMN",
        "The column with each row's month, or two columns, such as year,month.",
        DATA,
    ),
]

Engine = Annotated[Literal["duckdb", "spark"], Option(help=_ENGINE, rich_help_panel=SPARK)]
ScoresOut = Annotated[Text, flag("--out", "FILE", f"{OUT} On Spark, a table or a Parquet path.")]
SparkTable = Annotated[
    Text, flag("--table", "NAME|PATH", "A table of the cluster, or the path of Parquet files.", SPARK)
]

ExtractMonth = Annotated[
    Text,
    flag(
        "--month",
        "M",
        "The extract's month, such as 2026-03. Default: from its month column or its file name.",
    ),
]
StoredMonth = Annotated[Text, flag("--month", "M", "A stored month. Default: the newest.")]
Replace = Annotated[bool, flag("--replace", "", "Replace what is stored for the month.")]
Confirm = Annotated[
    bool,
    flag(
        "--confirm", "", "Accept a large change in the row count or the churn rate, once you have checked it."
    ),
]
TreeMode = Annotated[Literal["ranking", "c45", "paper"] | None, Option("--mode", help=_MODE)]
Members = Annotated[Text, Option("--models", metavar="all|c45|NAME", help=_MODELS)]
MinVotes = Annotated[
    Text,
    flag("--min-votes", "N|all", "List only subscribers whom this many members of the blend rank as risky."),
]
Version = Annotated[Text, flag("--version", "N", "A version of the model. Default: the champion.")]

Encoding = Annotated[
    Text,
    flag(
        "--encoding", "NAME", "The encoding of text files, such as gb18030 or cp1252. Default: utf-8.", DATA
    ),
]
Sheet = Annotated[Text, flag("--sheet", "NAME", "The sheet to read from a workbook.", DATA)]
Decimal = Annotated[Text, flag("--decimal", ".|,", "The decimal mark, if 1,234 could mean either.", DATA)]
DateFormat = Annotated[
    Text,
    flag(
        "--date-format",
        "FORMAT",
        "The format of dates, such as %d/%m/%Y, if 03/04/2026 could mean either.",
        DATA,
    ),
]
Url = Annotated[Text, flag("--database", "URL", URL, DATABASE)]
DatabaseTable = Annotated[Text, flag("--table", "NAME", "The table to read.", DATABASE)]
Query = Annotated[Text, flag("--query", "SQL", "A query to read, in place of a table.", DATABASE)]
