"""The options that several commands share, and how a result is printed."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from flows.display.verbosity import set_verbose

if TYPE_CHECKING:
    from flows.display.summary import Summary

DATA = "The data (remembered after the first run)"
DATABASE = "Reading from a database"
SPARK = "On Spark"
POSITIVE = "The label of those who left, if it is not Yes, 1 or the like."


Folder = Annotated[
    Path | None,
    Option(
        "--workspace",
        metavar="DIR",
        help="The folder that holds all state. Default: CHURN_WORKSPACE, else ./churn-workspace.",
    ),
]
Verbose = Annotated[
    bool,
    Option(
        "--verbose",
        "-v",
        metavar="",
        callback=set_verbose,
        help="Show Prefect's and MLflow's logs, and tracebacks.",
    ),
]
Json = Annotated[bool, Option("--json", metavar="", help="Print JSON.")]
Files = Annotated[
    list[Path] | None,
    Argument(metavar="FILE", help="CSV, TSV, Parquet or xlsx files, or folders of them.", show_default=False),
]

Id = Annotated[
    str | None,
    Option("--id", metavar="COLUMN", help="The column that identifies a subscriber.", rich_help_panel=DATA),
]
Label = Annotated[
    str | None, Option(metavar="COLUMN", help="The column that says who left.", rich_help_panel=DATA)
]
Positive = Annotated[
    str | None,
    Option(
        metavar="VALUE",
        help=POSITIVE,
        rich_help_panel=DATA,
    ),
]
MonthColumn = Annotated[
    str | None,
    Option(
        metavar="COLUMN",
        help="The column that gives each row's month, or two: year,month.",
        rich_help_panel=DATA,
    ),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="Such as gb18030 or cp1252. Default: utf-8.", rich_help_panel=DATA),
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.", rich_help_panel=DATA)]

Decimal = Annotated[
    str | None,
    Option(metavar=".|,", help="The decimal mark, where 1,234 could mean either.", rich_help_panel=DATA),
]
DateFormat = Annotated[
    str | None,
    Option(
        metavar="FORMAT", help="Such as %d/%m/%Y, where 03/04/2026 could mean either.", rich_help_panel=DATA
    ),
]

DatabaseUrl = Annotated[
    str | None,
    Option(
        "--database",
        metavar="URL",
        help="A SQLAlchemy URL. The password comes from CHURN_DB_PASSWORD.",
        rich_help_panel=DATABASE,
    ),
]
DatabaseTable = Annotated[
    str | None, Option("--table", metavar="NAME", help="The table to read.", rich_help_panel=DATABASE)
]
DatabaseQuery = Annotated[
    str | None, Option("--query", metavar="SQL", help="Or the query to read.", rich_help_panel=DATABASE)
]

Engine = Annotated[
    Literal["duckdb", "spark"],
    Option(help="spark works on --table, on the cluster that churn.yml names.", rich_help_panel=SPARK),
]
SparkTable = Annotated[
    str | None,
    Option("--table", metavar="NAME|PATH", help="A table, or Parquet files.", rich_help_panel=SPARK),
]

ExtractMonth = Annotated[
    str | None,
    Option(
        "--month",
        metavar="M",
        help="The extract's month, such as 2026-03. Default: from a column or its name.",
    ),
]
StoredMonth = Annotated[
    str | None, Option("--month", metavar="M", help="A stored month. Default: the newest.")
]
Replace = Annotated[bool, Option("--replace", metavar="", help="Replace what is stored for the month.")]
Confirm = Annotated[
    bool, Option("--confirm", metavar="", help="Accept a large change in the row count or the churn rate.")
]
TreeMode = Annotated[
    Literal["ranking", "c45", "paper"] | None, Option("--mode", help="The kind of tree. Default: ranking.")
]
Members = Annotated[
    Literal["all", "c45"] | None,
    Option(
        "--models",
        help="all blends the tree with CART, a forest and a GBM; c45 keeps it alone. Default: all.",
    ),
]
Out = Annotated[
    Path | None, Option(metavar="FILE", help="Also write the scores here: .csv, .parquet or .xlsx.")
]
ScoresOut = Annotated[
    str | None,
    Option(
        "--out",
        metavar="FILE",
        help="Also write the scores here: .csv, .parquet or .xlsx. On Spark: their table or Parquet path.",
    ),
]
MinVotes = Annotated[
    str | None, Option(metavar="N|all", help="List only those whom this many of the models vote for.")
]
Version = Annotated[
    str | None, Option("--version", metavar="N", help="A version of the model. Default: the champion.")
]


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2, ensure_ascii=False, default=str))


def print_summary(summary: "Summary", as_json: bool) -> None:
    if as_json:
        print_json(summary.to_json())
    else:
        summary.print()
