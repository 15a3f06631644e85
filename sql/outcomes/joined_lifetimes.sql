-- One row for each subscriber of some months: their first and last month with an outcome, whether they then left,
-- and a joined table's columns. Those without a row count too, since a table may list only today's subscribers.
with months (month, position) as (
    values {% for name, position in months.items() %}({{ name | literal }}, {{ position }}){{ ", " if not loop.last }}{% endfor %}

),

lifetimes as (
    select
        subscriber_id,
        min(position) as start_month,
        max(position) as last_month,
        arg_max(churned, position) as has_ended
    from outcomes
    inner join months using (month)
    group by subscriber_id
)

select start_month, last_month, has_ended, {{ columns | map(attribute="source") | join(", ") }}
from lifetimes
left join {{ table | identifier }} as joined on lifetimes.subscriber_id = joined.id
