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
)

select
    percent_called,
    max(leavers_above + leavers * least(1, (percent_called - from_percent) / width)) as leavers,
    max(expected_above + expected * least(1, (percent_called - from_percent) / width)) as expected
from (select unnest(generate_series(1, 100)) as percent_called) as cuts
inner join spans on from_percent <= percent_called
-- Only the few spans that contain a cut need to be joined.
where floor(from_percent - 1e-6) < floor(from_percent + width + 1e-6)
group by percent_called
order by percent_called
