{# An event has its `id`, its `day`, and as `time` the microseconds since midnight, if they are known. #}

{# The rows of several tables. #}
{% macro union_of(tables, columns) %}
{% for table in tables %}
{{ "union all" if not loop.first }} select {{ columns }} from {{ table | identifier }}
{% endfor %}
{% endmacro %}

{# The events of a month, with each column as the type that it has today. #}
{% macro of_month(events, columns, month, end) %}
select
    {% for column in columns %}
    {% if column.type == column.stored %}
    {{ column.source }},
    {% elif column.type == "number" %}
    try_cast({{ column.source }} as double) as {{ column.source }},
    {% else %}
    regexp_replace(cast({{ column.source }} as varchar), '[.]0$', '') as {{ column.source }},
    {% endif %}
    {% endfor %}
    id,
    day,
    day(day) * 86400000000 + coalesce(time, 0) as moment
from {{ events | identifier }}
where day between date '{{ month }}-01' and date '{{ end }}'
{% endmacro %}

{% macro cardinality(events, columns, month, end) %}
-- One row: each category's approximate number of distinct values in the month, and each number's count of values.
select
    {% for column in columns %}
    {{ "count" if column.type == "number" else "approx_count_distinct" }}({{ column.source }}) as {{ column.source }},
    {% endfor %}
    count(*) as events
from ({{ of_month(events, columns, month, end) }}) as events
{% endmacro %}

{% macro distinct_values(sources, events, columns, month, end) %}
-- One row for each value of these categories in the month.
{% for source in sources %}
{{ "union all" if not loop.first }}
select distinct '{{ source }}' as source, {{ source }} as value
from ({{ of_month(events, columns | selectattr("source", "eq", source), month, end) }}) as events
where {{ source }} is not null
{% endfor %}
{% endmacro %}

{% macro summary(fields, numbers, events, columns, month, end) %}
-- One row for each subscriber with an event in the month. Sums are rounded, so that row order cannot change them.
with totals as (
    select
        id,
        {% for field, summed, by, value in fields %}
        {% if summed %}
        round(fsum({{ "case when %s = %s then %s end" % (by, value | literal, summed) if by else summed }}), 6) as {{ field }},
        {% else %}
        count(case when {{ by }} = {{ value | literal }} then 1 end) as {{ field }},
        {% endif %}
        {% endfor %}
        {% for field, source in numbers %}
        count({{ source }}) as {{ field }}_count,
        max(case when {{ source }} is not null then moment end) as {{ field }}_moment,
        {% endfor %}
        count(*) as events,
        bit_count(bit_or(cast(1 as bigint) << day(day))) as active_days,
        min(day) as first_day,
        max(day) as last_day
    from ({{ of_month(events, columns, month, end) }}) as events
    group by id
){% if numbers %},

-- Events of the same moment have no order, so their values are averaged.
latest as (
    select
        {% for field, source in numbers %}
        {% set value = "case when moment = %s_moment then %s end" % (field, source) %}
        round(fsum({{ value }}) / nullif(count({{ value }}), 0), 6) as {{ field }}_last,
        {% endfor %}
        events.id
    from ({{ of_month(events, columns, month, end) }}) as events
    inner join totals on events.id = totals.id
    where moment >= least({% for field, _ in numbers %}{{ field }}_moment, {% endfor %}null)
    group by events.id
)
{% endif %}

select
    totals.id,
    {% for field, _, _, _ in fields %}
    {{ field }},
    {% endfor %}
    {% for field, _ in numbers %}
    {{ field }}_count,
    {{ field }}_last,
    {% endfor %}
    totals.events,
    active_days,
    first_day,
    last_day
from totals
{{ "left join latest on totals.id = latest.id" if numbers }}
{% endmacro %}

{% macro store_summary(table, summary) %}
-- One row stored for each row of a month's summary.
create or replace table {{ table | identifier }} as from {{ summary | identifier }}
{% endmacro %}

{% macro subscribers_by_kind(table, fields) %}
-- One row: how many subscribers have each kind of event.
select
    {% for field in fields %}
    count(*) filter (where {{ field }} > 0) as {{ field }},
    {% endfor %}
    count(*) as subscribers
from {{ table | identifier }}
{% endmacro %}

{% macro add_time(table) %}
-- Adds the column of times to a log's table of format 2.
alter table {{ table | identifier }} add column if not exists time bigint
{% endmacro %}

{% macro active_on_one_day(tables) %}
-- One row: how many subscribers of these summaries had events on one day only.
select count(*) filter (where days = 1) as subscribers
from (select id, sum(active_days) as days from ({{ union_of(tables, "id, active_days") }}) group by id)
{% endmacro %}

{% macro active_snapshot(table, select) %}
-- One row stored for each subscriber who was active.
create or replace table {{ table | identifier }} as
select distinct id, null::tinyint as label from ({{ select }})
{% endmacro %}
