"""The sentences that say why churn moved. They are plain text, which a template escapes."""

from dataclasses import replace

from c45core.evaluation.why.result import ChurnChange, Part, Segment
from c45core.report.formatting import Formatter, count, percent, signed
from c45core.tree.using.phrasing import join_conditions, word_conditions


class WhyFormatter(Formatter):
    """A formatter that also describes a change in churn."""

    def headline(self, why: ChurnChange) -> str:
        """Return one sentence with the change and the segment that accounts for most of it."""
        direction = "steady" if not why.is_beyond_chance else "rose" if why.more_leavers > 0 else "fell"
        churn = self("why_churn" if why.horizon == 1 else "why_churn_within", months=why.horizon)
        change = self(
            f"why_{direction}",
            churn=self("why_eligible", churn=churn) if why.is_eligible_only else churn,
            month=self.month(why.month),
            earlier=self.months(why.earlier),
            before=percent(why.before.rate),
            now=percent(why.now.rate),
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
        segment, other = first and self.sentence(first), opposed and self.sentence(opposed[0])
        return self(key, change=change, segment=segment, other=other, by=why.by and self.label(why.by))

    def sentence(self, part: Part) -> str:
        """Describe a part. The sentence is shown without the table, so it names the excluded segments."""
        segment = self.segment(part)
        if part.excluded:
            others = self("why_or").join(self._joined(part, other) for other in part.excluded)
            segment = self("why_excluding", segment=segment, others=others)
        kind: str = part.kind
        # A segment that had a few subscribers is not new, and one that keeps a few is not gone.
        if kind != "rate" and part.before.subscribers and part.now.subscribers:
            kind = "grew" if part.share_now > part.share_before else "shrank"
        elif kind == "mix":
            kind = "new" if part.now.subscribers else "gone"
        before, now = part.rates
        return self(
            f"why_part_{kind}",
            segment=segment,
            before=percent(before),
            now=percent(now),
            share_before=percent(part.share_before),
            share_now=percent(part.share_now),
            leavers=self.leavers(part.more_leavers),
        )

    def segment(self, part: Part) -> str:
        return self._joined(part, part.conditions) if part.conditions else self("why_rest")

    def _joined(self, part: Part, segment: Segment) -> str:
        return join_conditions(self.conditions(part, segment), self.language)

    def conditions(self, part: Part, segment: Segment) -> tuple[str, ...]:
        attributes = [
            replace(self.for_display(each.name), values=each.values, has_others=each.has_others)
            for each in part.attributes
        ]
        return word_conditions(segment, attributes, self.language)

    def leavers(self, more: float) -> str:
        key = "why_more" if more >= 0 else "why_fewer"
        return self(f"{key}_one" if round(abs(more)) == 1 else key, count=count(abs(more)))

    def split(self, why: ChurnChange) -> str:
        """Say how many more or fewer left, and how much of that comes from mix and from rate."""
        key = "why_split" if len(why.parts) > 1 else "why_unsplit"
        values = {"mix": signed(why.of_mix), "rate": signed(why.of_rate)}
        return self(key, leavers=self.leavers(why.more_leavers), **values)

    def notes(self, why: ChurnChange) -> list[str]:
        keys = [
            why.segments and why.rest_has_moved and "why_rest_moved",
            why.by is None and len(why.segments) > 1 and "why_overlap",
            why.contacts_only and f"why_contacts_{why.contacts_only}",
        ]
        return [self(key) for key in keys if key]
