"""Why churn moved, in words. All of it is plain text, which a template escapes."""

from c45core.evaluation.why.result import Condition, Part, Why
from c45core.report.words import Words, count, percent
from c45core.tree.using.phrasing import join_conditions, word_missing, word_range
from c45core.wording import say


class WhyWords:
    def __init__(self, words: Words) -> None:
        self.words = words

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
        return t(
            key,
            change=change,
            segment=first and self.sentence(first),
            other=other,
            by=why.by and t.label(why.by),
        )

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
        return [*map(self._condition, part.conditions)]

    def _condition(self, condition: Condition) -> str:
        attribute, language = self.words.spoken(condition.attribute), self.words.language
        if condition.is_missing:
            return word_missing(attribute, language)
        if condition.is_other:
            return f"{attribute.label} = {say(language, 'rule_other')}"
        if (value := condition.value) is not None:
            return f"{attribute.label} = {value if isinstance(value, str) else attribute.number(value)}"
        return word_range(attribute, condition.above, condition.up_to, language)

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
