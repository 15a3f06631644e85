"""The members of the blend."""

from collections.abc import Iterable

MEMBER_NAMES = ("c45", "cart", "forest", "gbm")


def describe_members(names: Iterable[str] = MEMBER_NAMES) -> str:
    """Return the members beside the tree as an English list: "CART, a forest and a GBM"."""
    phrases = {"cart": "CART", "forest": "a forest", "gbm": "a GBM"}
    *others, last = (phrases[name] for name in names if name in phrases)
    return f"{', '.join(others)} and {last}" if others else last
