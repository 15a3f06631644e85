{# Dates also come as text beside a word such as "active", as 20260331, and as Excel's count of days. #}
{% macro day(source, type) -%}
{% if type == "number" %}
case
    when {{ source }} between 19000101 and 99991231 then try_strptime({{ source }}::bigint::varchar, '%Y%m%d')::date
    when {{ source }} between 25569 and 54789 then date '1899-12-30' + {{ source }}::integer
end
{% else %}
nullif(nullif(try_cast({{ source }} as date), 'infinity'), '-infinity')
{% endif %}
{%- endmacro %}

{% macro some_leavers(table) %}
-- One row for each of a few leavers.
select * exclude (id) from {{ table | identifier }} where label = 1 limit 200
{% endmacro %}

{% macro by_value(table, source) %}
-- One row for each value of a column, with its leavers and stayers.
select {{ source }}, count(*) filter (where label = 1) as leavers, count(*) filter (where label = 0) as stayers
from {{ table | identifier }}
group by {{ source }}
{% endmacro %}

{% macro dated_shares(table, types) %}
-- One row: for each column, the share of a sample of leavers who have a date in it.
select
{% for source, type in types.items() %}
    count({{ day(source, type) }}) / count(*) as {{ source }},
{% endfor %}
from {{ table | identifier }}
{% endmacro %}

{% macro leavers_by_month(table, source, type) %}
-- One row for each month in which leavers' subscriptions ended, with how the stayers' dates compare.
with days as materialized (
    select {{ day(source, type) }} as day, sum(leavers)::bigint as leavers, sum(stayers)::bigint as stayers
    from {{ table | identifier }}
    group by day
),

-- What most stayers have: a blank, 9999-12-31 or the day of export.
open_end as (
    select day, stayers from days order by stayers desc, day desc nulls first limit 1
),

ended as (
    select *, sum(leavers) over (order by day) / sum(leavers) over () as leavers_so_far
    from days
    where day is not null and day is distinct from (select day from open_end)
)

select
    strftime(day, '%Y-%m') as month,
    sum(leavers)::bigint as leavers,
    (select stayers from open_end) as open_stayers,
    -- The last few leavers may have given notice for a later day.
    (
        select coalesce(sum(stayers), 0)::bigint
        from ended
        where day <= (select min(day) from ended where leavers_so_far >= 0.9)
    ) as ended_stayers
from ended
where leavers > 0
group by month
order by month
{% endmacro %}
