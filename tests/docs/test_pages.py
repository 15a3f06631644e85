"""The manual agrees with the code, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from c45core.campaign.list_columns import LIST_COLUMNS
from tests.docs.generate import PAGES, ROOT, flags_of, leaf_commands, load_app, regenerated

ALL_PAGES = sorted(
    path.relative_to(ROOT).as_posix() for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
)
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
SPAN = re.compile(r"`([^`]+)`")
# `churn` at the start of a command, perhaps after a prompt, variables, a cron schedule or its folder.
CALL = re.compile(r"(?:^(?:\$ )?(?:\w+=\S* +)*|/bin/)churn +(.+)")


@pytest.fixture(scope="module")
def app():
    return load_app()


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def anchors(text):
    """Return the anchors that GitHub gives to the headings."""
    headings = re.findall(r"^#+ (.+)", FENCE.sub("", text), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(text, path):
    for link in re.findall(r"\]\(([^)\s]+)\)", SPAN.sub("", FENCE.sub("", text))):
        if re.match(r"\w+:", link):
            continue
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        if not target.exists() or (anchor and anchor not in anchors(read(target))):
            yield link


def unknown_commands_and_flags(text, app):
    """Check each `churn ...` in the code, and each flag that stands alone in backticks."""
    commands = leaf_commands(app)
    flags = {
        name: {
            "--help",
            *(spelling for flag in flags_of(command) for spelling in flag.opts + flag.secondary_opts),
        }
        for name, command in {**commands, "": app}.items()
    }
    spans = [" ".join(span.split()) for span in SPAN.findall(FENCE.sub("", text))]
    lines = [line for _, code in FENCE.findall(text) for line in code.replace("\\\n", " ").splitlines()]
    for call in filter(None, (CALL.search(line.strip()) for line in [*spans, *lines])):
        words = shlex.split(call[1].partition(" | ")[0], comments=True)
        name = next((name for name in commands if words[: len(name.split())] == name.split()), "")
        if not name and not words[0].startswith("-") and words[0] != "COMMAND":
            yield f"churn {words[0]}"
            continue
        yield from (f"churn {name} {word}" for word in words if word[:2] == "--" and word not in flags[name])
    known = {"--env-manager"}.union(*flags.values())  # That one is MLflow's.
    yield from (flag for span in spans for flag in re.findall(r"^--[\w-]+", span) if flag not in known)


@pytest.mark.parametrize("page", PAGES)
def test_the_generated_tables_are_up_to_date(page):
    assert read(page) == regenerated(page), "Run `python -m tests.docs.generate`."


@pytest.mark.parametrize("page", ALL_PAGES)
def test_links_and_anchors_resolve(page):
    assert [*broken_links(read(page), ROOT / page)] == []


@pytest.mark.parametrize("page", ALL_PAGES)
def test_commands_and_flags_exist(page, app):
    assert [*unknown_commands_and_flags(read(page), app)] == []


def test_the_index_links_to_every_page():
    linked = {Path("docs", link).as_posix() for link in re.findall(r"\]\((.+?)\)", read("docs/README.md"))}
    assert {page for page in ALL_PAGES if page.startswith("docs/")} - linked == {"docs/README.md"}


def test_every_column_of_the_list_is_described():
    section = read("docs/reference/outputs.md").split("## Targets and control group")[1].split("\n## ")[0]
    assert LIST_COLUMNS.keys() - set(SPAN.findall(section)) == set()


def test_the_checks_find_mistakes(app):
    links = "[a](gone.md) [b](#tutorial) [c](#gone) [d](reference/files.md#gone) [e](https://example.com)"
    assert [*broken_links(links, ROOT / "docs/README.md")] == ["gone.md", "#gone", "reference/files.md#gone"]
    code = "`churn rum`, `--idd`\n```sh\nchurn export sql --dialect duckdb\n$ churn status \\\n --top 3\n```"
    assert [*unknown_commands_and_flags(code, app)] == ["churn rum", "churn status --top", "--idd"]
    assert [*unknown_commands_and_flags("`churn tree` or `churn export-sql`.", app)] == ["churn export-sql"]
