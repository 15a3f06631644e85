"""A result as text and JSON, for the terminal and for Prefect. It holds aggregates only."""

import json
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import rich.table
from rich.console import Console
from rich.text import Text

# A pipe or a log gets whole lines, so that a path or a rule can be searched for.
UNBOUNDED_WIDTH = 10_000


@dataclass
class Table:
    """Columns are numbers, aligned to the right, except for those whose headers are in `text_columns`."""

    title: str
    headers: list[str]
    rows: list[list[str]]
    text_columns: tuple[str, ...] = ()


@dataclass
class Summary:
    facts: list[tuple[str, str]] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    files: list[tuple[str, Path]] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)  # what --json prints
    failures: list[str] = field(default_factory=list)  # of steps that the run went on after
    links: list[tuple[str, str]] = field(default_factory=list)  # for Prefect alone

    def extend(self, other: Self) -> None:
        self.facts += other.facts
        self.tables += other.tables
        self.warnings += [warning for warning in other.warnings if warning not in self.warnings]
        self.files += other.files
        self.advice += other.advice
        self.failures += other.failures
        self.links += other.links
        for key, value in other.data.items():
            self.data[key] = self.data.get(key, []) + value if isinstance(value, list) else value

    def to_json(self) -> dict[str, Any]:
        return {**self.data, "warnings": self.warnings, "files": [str(path) for _, path in self.files]}

    @property
    def contents(self) -> str:
        """A few words on what the summary holds, for the description of Prefect's artifact."""
        labels = [label for label, _ in self.facts] + [table.title.partition(",")[0] for table in self.tables]
        if self.warnings:
            labels.append("notes")
        if self.files:
            labels.append("where the files are")
        return ", ".join(
            dict.fromkeys(
                label if label[1].isupper() else label[0].lower() + label[1:] for label in labels if label
            )
        )

    def to_markdown(self) -> str:
        facts = [*(("Failed", failure) for failure in self.failures), *self.facts]
        blocks = ["\n".join(f"- **{label}:** {_prose(text)}" for label, text in facts)]
        for table in self.tables:
            rows = [[_escaped(cell) for cell in row] for row in [table.headers, *table.rows]]
            rows.insert(1, ["---" if header in table.text_columns else "--:" for header in table.headers])
            blocks += [f"**{_escaped(table.title)}**", "\n".join(f"| {' | '.join(row)} |" for row in rows)]
        blocks.append("\n".join(f"- **Note:** {_prose(warning)}" for warning in self.warnings))
        blocks.append("\n".join(f"- **{label}:** {_escaped(str(path))}" for label, path in self.files))
        blocks += [f"[{_escaped(label)}]({url})" for label, url in self.links]
        blocks += map(_prose, self.advice)
        return "\n\n".join(filter(None, blocks))

    def print(self, as_json: bool = False) -> None:
        if as_json:
            print_json(self.to_json())
            return
        console = Console(width=None if sys.stdout.isatty() else UNBOUNDED_WIDTH)
        width = max(len(label) for label, _ in [*self.facts, *self.files, ("Note", "")]) + 2
        blocks = [_labelled(self.facts, "bold", width)] if self.facts else []
        blocks += map(_rich_table, self.tables)
        if self.warnings:
            blocks.append(_labelled([("Note", warning) for warning in self.warnings], "bold yellow", width))
        texts = [_rendered(console, block) for block in blocks]
        if self.files:
            # Never wrapped: a path is there to be copied.
            lines = [
                Text.assemble((label.ljust(width), "bold"), short_path(path)) for label, path in self.files
            ]
            texts.append(_rendered(console, Text("\n").join(lines), soft_wrap=True))
        texts += [_rendered(console, Text(line)) for line in self.advice]
        print("\n\n".join(texts))


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2, ensure_ascii=False, default=str))


def short_path(path: Path) -> str:
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def _labelled(lines: list[tuple[str, str]], style: str, width: int) -> rich.table.Table:
    grid = rich.table.Table.grid()
    grid.add_column(style=style, min_width=width, no_wrap=True)
    grid.add_column(overflow="fold")
    for label, text in lines:
        grid.add_row(Text(label), Text(text))
    return grid


def _rich_table(table: Table) -> rich.table.Table:
    columns = rich.table.Table(box=None, pad_edge=False, header_style="dim")
    for header in table.headers:
        is_text = header in table.text_columns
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
