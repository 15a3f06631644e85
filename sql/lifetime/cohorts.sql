{% macro sizes(stays, key) %}
-- One row for each value of `key`, with its subscribers.
select {{ key }} as key, count(*) as subscribers from {{ stays }} where joined is not null group by key order by key
{% endmacro %}

{% macro quartiles(stays) %}
-- One row: how many values there are, and the edges between their quartiles.
select
    count(distinct value) as count,
    list_filter(quantile_disc(value, [0.25, 0.5, 0.75]), lambda edge: edge < max(value)) as edges
from {{ stays }}
where joined is not null
{% endmacro %}

{% macro banded(stays, edges) %}
-- The stays, with each value replaced by the number of its band.
select * replace (0{% for edge in edges %} + (value > {{ edge | literal }})::integer{% endfor %} as value) from {{ stays }}
{% endmacro %}

{% macro curves(stays, groups, key, observed) %}
-- One row for each group and age in months: the Kaplan-Meier estimate, with its 95% interval by the exponential
-- Greenwood formula. `groups` gives the group of each value of `key`. Group 0 is everybody.
with counted as (
    select joined, "first", "last", has_left, {{ key }} as key, count(*) as count
    from {{ stays }}
    where joined is not null
    group by all
),

grouped as (
    select counted.*, 0 as group_number from counted
    union all
    select counted.*, group_number from counted join {{ groups }} as groups on counted.key is not distinct from groups.key
),

life_table as (
    select
        group_number,
        month - joined as months,
        sum(count)::bigint as at_risk,
        coalesce(sum(count) filter (has_left and month = "last"), 0)::bigint as "left"
    from (select *, unnest(range("first", "last" + 1)) as month from grouped)
    {% if observed is not none %}
    where month = joined or month in ({{ observed | join(", ") }})
    {% endif %}
    group by all
),

estimates as (
    select
        *,
        product(1 - "left" / at_risk) over so_far as retention,
        sqrt(sum("left" / at_risk / (at_risk - "left")) over so_far) as log_error
    from life_table
    window so_far as (partition by group_number order by months)
    -- A curve ends before the first age at which nobody was observed.
    qualify months = count(*) filter (months > 0) over so_far
)

select
    group_number,
    months,
    at_risk,
    "left",
    retention,
    {% for name, sign in (("low", 1), ("high", -1)) %}
    if(retention in (0, 1), retention, pow(retention, exp({{ sign }} * 1.959963984540054 * log_error / -ln(retention)))) as {{ name }},
    {% endfor %}
from estimates
order by group_number, months
{% endmacro %}
