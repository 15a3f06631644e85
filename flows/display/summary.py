"""A result as text and JSON, for the terminal and for Prefect. It holds aggregates only.

The text gives the result first, then the notes that may need action, and then the next step.
"""

import json
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import rich.table
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from c45core.wording import Message, tr
from flows.display.notes import group_repeats, with_workspace

# A pipe or a log gets whole lines, so that a path or a rule can be searched for.
UNBOUNDED_WIDTH = 10_000
# Lines come in the order of their topics: what to do, how earlier months went, the model, and the data.
TOPICS = [
    *("failed", "demo", "workspace", "trial", "contacts", "erased", "not_reached"),
    *("list", "offers", "ranking", "expected", "scored", "at_risk", "delivered"),
    *("retention", "revenue", "forecast", "forecast_test", "forecast_result"),
    *("campaign", "return", "realised", "uplift", "qini"),
    *("champion", "test", "model", "members", "scorecard"),
    *(
        "export",
        "data",
        "joined",
        "events",
        "outcomes",
        "activity",
        "attributes",
        "dropped",
        "inbox",
        "mlflow",
    ),
    *("targets", "control", "report", "scores", "lifetimes", "file"),
]


@dataclass
class Table:
    """Columns are numbers, aligned to the right, except for those at the positions in `text_columns`."""

    title: str
    headers: list[str]
    rows: list[list[str]]
    text_columns: tuple[int, ...] = ()


@dataclass
class Summary:
    facts: list[tuple[str, str]] = field(default_factory=list)  # a topic, and its text
    tables: list[Table] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    files: list[tuple[str, Path]] = field(default_factory=list)  # a topic, and its file
    next_steps: list[Message] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)  # what --json prints
    failures: list[Message] = field(default_factory=list)  # of steps that the run went on after
    links: list[tuple[str, str]] = field(default_factory=list)  # for Prefect alone

    def extend(self, other: Self) -> Self:
        self.facts += other.facts
        self.tables += other.tables
        self.notes += [note for note in other.notes if note not in self.notes]
        self.files += other.files
        self.next_steps += other.next_steps
        self.failures += other.failures
        self.links += other.links
        for key, value in other.data.items():
            self.data[key] = self.data.get(key, []) + value if isinstance(value, list) else value
        return self

    def to_json(self) -> dict[str, Any]:
        return {
            **self.data,
            "warnings": [*map(str, self.notes)],
            "files": [str(path) for _, path in self.files],
        }

    @property
    def contents(self) -> str:
        """The labels of the summary's lines, for the description of Prefect's artifact."""
        labels = [label for label, _ in labelled(self.facts)] + [table.title for table in self.tables[:1]]
        return tr("comma").join(dict.fromkeys(labels)) or tr("summary_nothing_new")

    def to_markdown(self, for_prefect: Callable[[str], str] = str) -> str:
        """`for_prefect` adds to a piece of advice how to follow it in Prefect."""

        def bullets(lines: Sequence[tuple[str, str]]) -> str:
            return "\n".join(f"- **{label}:** {_prose(text)}" for label, text in lines)

        failures = [("failed", for_prefect(failure.worded())) for failure in self.failures]
        blocks = [bullets(labelled([*failures, *self.facts]))]
        for table in self.tables:
            rows = [[_escaped(cell) for cell in row] for row in [table.headers, *table.rows]]
            rows.insert(1, ["---" if at in table.text_columns else "--:" for at in range(len(table.headers))])
            blocks += [f"**{_escaped(table.title)}**", "\n".join(f"| {' | '.join(row)} |" for row in rows)]
        files = labelled([(topic, str(path)) for topic, path in self.files])
        blocks.append("\n".join(f"- **{label}:** {_escaped(path)}" for label, path in files))
        blocks += [f"[{_escaped(label)}]({url})" for label, url in self.links]
        blocks.append(bullets([(label, for_prefect(text)) for label, text in self._advice()]))
        return "\n\n".join(filter(None, blocks))

    def print(self, as_json: bool = False) -> None:
        if as_json:
            print_json(self.to_json())
            return
        console = Console(width=None if sys.stdout.isatty() else UNBOUNDED_WIDTH)
        facts = labelled(self.facts)
        advice = [(label, with_workspace(text)) for label, text in self._advice()]
        files = labelled([(topic, short_path(path)) for topic, path in self.files])
        width = max((cell_len(label) for label, _ in [*facts, *files, *advice]), default=0) + 2
        # A path is never wrapped, because it is there to be copied.
        paths = Text("\n").join(Text.assemble((set_cell_size(a, width), "bold"), path) for a, path in files)
        texts = [
            _rendered(console, _grid(facts, "bold", width)),
            *(_rendered(console, _rich_table(table)) for table in self.tables),
            _rendered(console, paths, soft_wrap=True),
            _rendered(console, _grid(advice, "bold yellow", width)),
        ]
        print("\n\n".join(filter(None, texts)))

    def _advice(self) -> list[tuple[str, str]]:
        notes = [(tr("topic_note"), note.worded()) for note in group_repeats(self.notes)]
        return notes + [(tr("topic_next"), step.worded()) for step in self.next_steps]


def labelled(lines: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Sort lines by their topics, and replace each topic by its label."""
    return [
        (tr(f"topic_{topic}"), text) for topic, text in sorted(lines, key=lambda line: TOPICS.index(line[0]))
    ]


def headers(*names: str) -> list[str]:
    return [tr(f"header_{name}") for name in names]


def paragraph(*sentences: object) -> str:
    """Join sentences, leaving out anything that is no text. So a sentence can be `condition and tr(...)`."""
    return tr("summary_sentence_gap").join(text for text in sentences if text and isinstance(text, str))


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2, ensure_ascii=False, default=str))


def short_path(path: Path) -> str:
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def _grid(lines: list[tuple[str, str]], style: str, width: int) -> rich.table.Table:
    grid = rich.table.Table.grid()
    grid.add_column(style=style, min_width=width, no_wrap=True)
    grid.add_column(overflow="fold")
    for label, text in lines:
        grid.add_row(Text(label), Text(text))
    return grid


def _rich_table(table: Table) -> rich.table.Table:
    columns = rich.table.Table(box=None, pad_edge=False, header_style="dim")
    for position, header in enumerate(table.headers):
        is_text = position in table.text_columns
        columns.add_column(Text(header), justify="left" if is_text else "right", overflow="fold")
    for row in table.rows:
        columns.add_row(*map(Text, row))
    titled = rich.table.Table.grid()
    titled.add_row(Text(table.title, "bold"))
    titled.add_row(columns)
    return titled


def _rendered(console: Console, block: rich.table.Table | Text, soft_wrap: bool = False) -> str:
    with console.capture() as capture:
        console.print(block, soft_wrap=soft_wrap)
    return "\n".join(line.rstrip() for line in capture.get().splitlines())


def _prose(text: str) -> str:
    """Commands and settings, which messages put in backticks, become code. All else is plain text."""
    pieces = re.split(r"(`[^`\n]+`)", text)
    return "".join(piece if place % 2 else _escaped(piece) for place, piece in enumerate(pieces))


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~])", r"\\\1", text.replace("\n", " "))
