"""Limits on the size of a user's condition. Parsers are recursive, so a larger one would crash or hang."""

from typing import TYPE_CHECKING

from c45core.errors import SettingsError

if TYPE_CHECKING:
    from sqlglot import exp

MAX_CHARACTERS = 100_000
MAX_TERMS = 500  # DuckDB takes an expression up to 1,000 levels deep, and each term adds one.
# Python allows 1,000 nested calls. sqlglot makes some twenty for a bracket, and a few for an operator.
MAX_BRACKETS, MAX_LEVELS = 25, 100
SHOWN_CHARACTERS = 200


def shortened(text: str) -> str:
    return text if len(text) <= SHOWN_CHARACTERS else f"{text[:SHOWN_CHARACTERS]}…"


def check_tokens(text: str) -> None:
    """Refuse a condition that is too long or too deep to be given to the parser."""
    from sqlglot import Parser, TokenType, tokenize  # slow to import, and most workspaces have no condition

    if len(text) > MAX_CHARACTERS:
        raise _too_long(text, f"is longer than {MAX_CHARACTERS:,} characters")
    tokens = tokenize(text, read="duckdb")
    if sum(token.token_type in (TokenType.AND, TokenType.OR) for token in tokens) >= MAX_TERMS:
        raise _too_long(text, f"joins more than {MAX_TERMS} terms with `and` or `or`")
    depth = 0
    for position, token in enumerate(tokens):
        depth += {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}.get(token.token_type, 0)
        if depth > MAX_BRACKETS:
            raise too_deep(text)
        # The parser tries `date(` as a type and then as a function, which doubles its time at each level.
        is_opening = token.token_type in (TokenType.L_PAREN, TokenType.L_BRACKET)
        if is_opening and position and (before := tokens[position - 1]).token_type in Parser.TYPE_TOKENS:
            raise SettingsError(
                f"The condition `{shortened(text)}` holds the function `{before.text}`, which is not "
                "allowed. Compare the column as it is."
            )


def check_tree(text: str, tree: "exp.Expr") -> None:
    """Refuse a syntax tree that is too deep. A chain of `and`, or of `or`, counts as one level."""
    pending = [(tree, 1)]
    while pending:
        node, level = pending.pop()
        if level > MAX_LEVELS:
            raise too_deep(text)
        for child in node.iter_expressions():
            is_chained = node.key in ("and", "or") and child.key == node.key
            pending.append((child, level if is_chained else level + 1))


def too_deep(text: str) -> SettingsError:
    return SettingsError(
        f"The condition `{shortened(text)}` is nested too deeply. Write it with at most {MAX_BRACKETS} "
        f"levels of brackets, and fewer than {MAX_LEVELS} operators applied to one value."
    )


def _too_long(text: str, fault: str) -> SettingsError:
    return SettingsError(
        f"The condition `{shortened(text)}` {fault}. Write many values of one column as `plan in (1, 2, 3)`, "
        "or add a column to the extract that says who meets the condition."
    )
