"""The answer to one of a manager's questions, in words."""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["plain", "good", "care", "bad"]


@dataclass(frozen=True)
class Caution:
    """A reason to doubt the list, with the section that explains it."""

    section: str
    text: str
    is_grave: bool = False  # The list should not be used until this is mended.


@dataclass(frozen=True)
class Verdict:
    """All of it is plain text, which the template escapes."""

    headline: str
    details: tuple[str, ...] = ()
    tone: Tone = "plain"
    cautions: tuple[Caution, ...] = ()
    by_subject: tuple[tuple[str, str], ...] = ()  # a line for each subject, such as an offer


def verdict(headline: str, *details: str | None, tone: Tone = "plain") -> Verdict:
    """Return a verdict with the details that apply."""
    return Verdict(headline, tuple(filter(None, details)), tone)
