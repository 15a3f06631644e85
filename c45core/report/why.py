"""Why churn moved, in words. All of it is plain text, which a template escapes."""

from c45core.evaluation.why.result import Condition, Part, Why
from c45core.report.words import Words, count, percent
from c45core.tree.using.phrasing import join_conditions, word_value
from c45core.wording import Language, say


def word_condition(name: str, condition: Condition, language: Language) -> str:
    """The one place where a condition gets its words. `name` is how its attribute is to be called."""
    if condition.is_missing:
        return say(language, "rule_missing", name=name)
    if condition.is_other:
        return f"{name} = {say(language, 'rule_other')}"
    if condition.value is not None:
        return f"{name} = {word_value(condition.value)}"
    low, high = (None if edge is None else word_value(edge) for edge in (condition.above, condition.up_to))
    if low and high:
        return f"{low} < {name} <= {high}"
    if low or high:
        return f"{name} > {low}" if low else f"{name} <= {high}"
    return say(language, "rule_known", name=name)


def why_headline(why: Why, language: Language) -> str:
    return WhyWords(language).headline(why)


class WhyWords:
    def __init__(self, language: Language) -> None:
        self.words = Words(language)

    def headline(self, why: Why) -> str:
        """One sentence: the change, and what most accounts for it."""
        t = self.words
        direction = "steady" if not why.is_beyond_chance else "rose" if why.more_leavers > 0 else "fell"
        rates = {"before": percent(why.before.rate), "now": percent(why.now.rate)}
        change = t(f"why_{direction}", month=t.month(why.month), earlier=t.months(why.earlier), **rates)
        first = next(iter(why.segments), None)
        opposed = [part for part in why.segments[1:] if first and part.more_leavers * first.more_leavers < 0]
        if not why.is_beyond_chance:
            key = "why_offset" if opposed else "why_yet" if first else "why_chance"
        elif first is None:
            key = "why_even" if why.by is None else "why_even_by"
        elif first.more_leavers / why.more_leavers < 0:
            key = "why_despite"
        else:
            key = "why_mostly" if first.more_leavers / why.more_leavers > 0.5 else "why_partly"
        other = opposed and self.sentence(opposed[0])
        return t(key, change=change, segment=first and self.sentence(first), other=other, by=why.by)

    def sentence(self, part: Part) -> str:
        grew = part.share_now > part.share_before
        return self.words(
            f"why_part_{('grew' if grew else 'shrank') if part.kind == 'mix' else part.kind}",
            segment=self.segment(part),
            before=percent(part.before.rate),
            now=percent(part.now.rate),
            share_before=percent(part.share_before),
            share_now=percent(part.share_now),
            leavers=self.leavers(part.more_leavers),
        )

    def conditions(self, part: Part) -> list[str]:
        return [word_condition(one.attribute, one, self.words.language) for one in part.conditions]

    def segment(self, part: Part) -> str:
        if not part.conditions:
            return self.words("why_rest")
        return join_conditions(self.conditions(part), self.words.language)

    def leavers(self, more: float) -> str:
        key = "why_more" if more >= 0 else "why_fewer"
        return self.words(f"{key}_one" if round(abs(more)) == 1 else key, count=count(abs(more)))

    def signed(self, leavers: float) -> str:
        return f"{leavers:+,.0f}".replace("-", "−") if round(leavers) else "0"

    def span(self, before: float | None, now: float | None) -> str:
        return f"{percent(before)} → {percent(now)}"

    def split(self, why: Why) -> str:
        """The change in leavers, and how much of it is mix."""
        key = "why_split" if len(why.parts) > 1 else "why_unsplit"
        figures = {"mix": self.signed(why.of_mix), "rate": self.signed(why.of_rate)}
        return self.words(key, leavers=self.leavers(why.more_leavers), **figures)

    def notes(self, why: Why) -> list[str]:
        keys = [
            why.segments and why.rest_has_moved and "why_rest_moved",
            why.by is None and len(why.segments) > 1 and "why_overlap",
            why.contacts_only and f"why_contacts_{why.contacts_only}",
        ]
        return [self.words(key) for key in keys if key]
