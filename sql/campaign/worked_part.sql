{% macro depths() %}
-- One row for each month and budget group with contacts: the position at which the calls stopped.
-- That is where the share of contacted targets falls below half its mean, so a stray call further down does not count.
with targets as (
    select month, coalesce(budget_group, '') as budget_group, position, contacts.subscriber_id is not null as is_contacted
    from selections
    left join contacts using (month, subscriber_id)
    where not is_control and month in (select month from contacts)
),

running as (
    select
        *,
        count(*) over so_far as targets,
        2 * sum(is_contacted::integer) over so_far * count(*) over whole
        - count(*) over so_far * sum(is_contacted::integer) over whole as surplus
    from targets
    window whole as (partition by month, budget_group), so_far as (partition by month, budget_group order by position)
)

select month, budget_group, position as last_position, targets
from running
where is_contacted
qualify row_number() over (partition by month, budget_group order by surplus desc, position desc) = 1
{% endmacro %}

{% macro size(month) %}
-- One row: how many of a month's targets lie above the position at which the calls stopped.
select cast(coalesce(sum(targets), 0) as bigint) as targets from ({{ depths() }}) where month = {{ month | literal }}
{% endmacro %}
