"""The sentences that say why churn moved. They are plain text, which a template escapes."""

from dataclasses import replace

from c45core.evaluation.why.result import ChurnChange, Part, Segment
from c45core.report.formatting import Formatter, count, percent
from c45core.tree.using.phrasing import join_conditions, word_conditions


class WhyWords:
    def __init__(self, words: Formatter) -> None:
        self.words = words

    def headline(self, why: ChurnChange) -> str:
        """Return one sentence with the change and the segment that accounts for most of it."""
        t = self.words
        direction = "steady" if not why.is_beyond_chance else "rose" if why.more_leavers > 0 else "fell"
        rates = {"before": percent(why.before.rate), "now": percent(why.now.rate)}
        change = t(
            f"why_{direction}",
            churn=self._subject(why),
            month=t.month(why.month),
            earlier=t.months(why.earlier),
            **rates,
        )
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

    def _subject(self, why: ChurnChange) -> str:
        churn = self.words("why_churn" if why.horizon == 1 else "why_churn_within", months=why.horizon)
        return self.words("why_eligible", churn=churn) if why.is_eligible_only else churn

    def sentence(self, part: Part) -> str:
        """Describe a part. The sentence is shown without the table, so it names the excluded segments."""
        segment = self.segment(part)
        if part.excluded:
            others = self.words("why_or").join(self._joined(part, other) for other in part.excluded)
            segment = self.words("why_excluding", segment=segment, others=others)
        kind: str = part.kind
        # A segment that had a few subscribers is not new, and one that keeps a few is not gone.
        if kind != "rate" and part.before.subscribers and part.now.subscribers:
            kind = "grew" if part.share_now > part.share_before else "shrank"
        elif kind == "mix":
            kind = "new" if part.now.subscribers else "gone"
        before, now = part.rates
        return self.words(
            f"why_part_{kind}",
            segment=segment,
            before=percent(before),
            now=percent(now),
            share_before=percent(part.share_before),
            share_now=percent(part.share_now),
            leavers=self.leavers(part.more_leavers),
        )

    def conditions(self, part: Part) -> tuple[str, ...]:
        return self._worded(part, part.conditions)

    def segment(self, part: Part) -> str:
        return self._joined(part, part.conditions) if part.conditions else self.words("why_rest")

    def _joined(self, part: Part, segment: Segment) -> str:
        return join_conditions(self._worded(part, segment), self.words.language)

    def _worded(self, part: Part, segment: Segment) -> tuple[str, ...]:
        attributes = [
            replace(
                self.words.for_display(attribute.name),
                values=attribute.values,
                has_others=attribute.has_others,
            )
            for attribute in part.attributes
        ]
        return word_conditions(segment, attributes, self.words.language)

    def leavers(self, more: float) -> str:
        key = "why_more" if more >= 0 else "why_fewer"
        return self.words(f"{key}_one" if round(abs(more)) == 1 else key, count=count(abs(more)))

    def signed(self, leavers: float) -> str:
        return f"{leavers:+,.0f}".replace("-", "−") if round(leavers) else "0"

    def span(self, before: float | None, now: float | None) -> str:
        return f"{percent(before)} → {percent(now)}"

    def split(self, why: ChurnChange) -> str:
        """Say how many more or fewer left, and how much of that comes from mix and from rate."""
        key = "why_split" if len(why.parts) > 1 else "why_unsplit"
        values = {"mix": self.signed(why.of_mix), "rate": self.signed(why.of_rate)}
        return self.words(key, leavers=self.leavers(why.more_leavers), **values)

    def notes(self, why: ChurnChange) -> list[str]:
        keys = [
            why.segments and why.rest_has_moved and "why_rest_moved",
            why.by is None and len(why.segments) > 1 and "why_overlap",
            why.contacts_only and f"why_contacts_{why.contacts_only}",
        ]
        return [self.words(key) for key in keys if key]
