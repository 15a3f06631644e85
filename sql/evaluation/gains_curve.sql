-- One row for each percent of the subscribers, riskiest first: the leavers found and expected by then.
-- A tie that spans the cut counts in proportion.
with spans as (
    select
        (leavers_above + stayers_above) * 100 / {{ total | literal }} as from_percent,
        (leavers + stayers) * 100 / {{ total | literal }} as width,
        leavers_above,
        leavers,
        expected_above,
        score * (leavers + stayers) as expected
    from {{ ranked | identifier }}
),

spans_at_a_cut as (
    select from_percent, width, leavers_above, leavers, expected_above, expected
    from spans
    where floor(from_percent - 1e-6) < floor(from_percent + width + 1e-6)
),

digits as (
    select digit from (values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) as digits (digit)
),

cuts as (
    select tens.digit * 10 + units.digit + 1 as percent_called
    from digits as tens
    cross join digits as units
)

select
    percent_called,
    max(leavers_above + leavers * least(1, (percent_called - from_percent) / width)) as leavers,
    max(expected_above + expected * least(1, (percent_called - from_percent) / width)) as expected
from cuts
inner join spans_at_a_cut on from_percent <= percent_called
group by percent_called
order by percent_called
