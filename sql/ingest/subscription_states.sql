-- One row for each day on which a customer's periods change. It holds from `day` until before `until`.
-- A spell is a stretch of being a customer, in which no gap is longer than `grace` days.
-- Every column but `until` and `has_left` depends only on that day and earlier ones.
with events as (
    select id, start as day, 1 as change, revenue, null::varchar as reason from {{ periods }}
    union all
    select id, stop, -1, revenue, reason from {{ periods }} where stop is not null
),

days as (
    select
        id,
        day,
        sum(change)::integer as opened,
        coalesce(sum(change) filter (revenue is not null), 0)::integer as opened_with_revenue,
        coalesce(sum(change * revenue), 0)::bigint as revenue_change,
        max(change) = 1 as has_start,
        max(reason) as reason
    from events
    group by id, day
),

running as (
    select
        *,
        (sum(opened) over so_far)::integer as open_periods,
        sum(opened_with_revenue) over so_far > 0 as has_revenue,
        (sum(revenue_change) over so_far)::bigint as revenue,
        count(*) filter (has_start) over so_far as starts,
        lead(day) over so_far as next_day,
        open_periods = opened and coalesce(day - lag(day) over so_far > {{ grace }}, true) as begins_spell,
        open_periods = 0 and coalesce(next_day - day > {{ grace }}, true) as has_left
    from days
    window so_far as (partition by id order by day rows unbounded preceding)
)

select
    id,
    day,
    case when has_left then day + {{ grace }} else next_day end as until,
    has_left,
    next_day - day as days_to_next,
    reason,
    max(day) filter (begins_spell) over so_far as spell_start,
    (count(*) filter (begins_spell) over so_far - 1)::integer as cancellations,
    (starts - max(starts) filter (begins_spell) over so_far)::integer as renewals,
    open_periods,
    case when has_revenue or open_periods = 0 then revenue end as revenue,
    last_value(case when begins_spell then 0 else nullif(revenue_change, 0) end ignore nulls) over so_far as revenue_change
from running
window so_far as (partition by id order by day rows unbounded preceding)
