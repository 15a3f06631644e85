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
    day
from {{ events | identifier }}
where day between date '{{ month }}-01' and date '{{ end }}'
{% endmacro %}

{% macro variety(events, columns, month, end) %}
-- One row: how many values each category has in the month, roughly, and whether each number has any.
select
    {% for column in columns %}
    {{ "count" if column.type == "number" else "approx_count_distinct" }}({{ column.source }}) as {{ column.source }},
    {% endfor %}
    count(*) as events
from ({{ of_month(events, columns, month, end) }}) as events
{% endmacro %}

{% macro values(sources, events, columns, month, end) %}
-- One row for each value of these categories in the month.
{% for source in sources %}
{{ "union all" if not loop.first }}
select distinct '{{ source }}' as source, {{ source }} as value
from ({{ of_month(events, columns, month, end) }}) as events
where {{ source }} is not null
{% endfor %}
{% endmacro %}

{% macro summary(fields, events, columns, month, end) %}
-- One row for each subscriber with an event in the month. Sums are rounded, so that row order cannot show.
select
    id,
    {% for field, summed, by, value in fields %}
    {% if summed %}
    round(fsum({{ "case when %s = %s then %s end" % (by, value | literal, summed) if by else summed }}), 6) as {{ field }},
    {% else %}
    count(case when {{ by }} = {{ value | literal }} then 1 end) as {{ field }},
    {% endif %}
    {% endfor %}
    count(*) as events,
    bit_count(bit_or(cast(1 as bigint) << day(day))) as active_days,
    min(day) as first_day,
    max(day) as last_day
from ({{ of_month(events, columns, month, end) }}) as events
group by id
{% endmacro %}

{% macro store_summary(table, summary) %}
-- One row stored for each row of a month's summary.
create or replace table {{ table | identifier }} as from {{ summary | identifier }}
{% endmacro %}

{% macro subscribers(table, fields) %}
-- One row: how many subscribers have each kind of event.
select
    {% for field in fields %}
    count(*) filter (where {{ field }} > 0) as {{ field }},
    {% endfor %}
    count(*) as subscribers
from {{ table | identifier }}
{% endmacro %}

{% macro days(events, sources) %}
-- One row for each day of a delivery, with a digest that does not depend on the order of rows.
select
    day,
    count(id) as events,
    count(*) - count(id) as without_id,
    cast(sum(cast(hash({{ (["id"] + sources | sort) | join(", ") }}) >> 24 as bigint)) filter (where id is not null) as varchar) as fingerprint
from {{ events | identifier }}
group by day
order by day
{% endmacro %}

{% macro create(table, columns) %}
-- Makes a log's table, and gives it the columns that it lacks.
create table if not exists {{ table | identifier }} (id varchar not null, day date not null);
{% for source, type in columns.items() %}
alter table {{ table | identifier }} add column if not exists {{ source }} {{ "double" if type == "number" else "varchar" }};
{% endfor %}
{% endmacro %}

{% macro clear(table, days) %}
-- Removes the events of these days.
delete from {{ table | identifier }} where day in ({{ days | map("literal") | join(", ") }})
{% endmacro %}

{% macro add(table, events, first, last, kept_days) %}
-- One row stored for each event of a delivery, but for the days that are stored already.
insert into {{ table | identifier }} by name
select * from {{ events | identifier }}
where id is not null and day between date '{{ first }}' and date '{{ last }}'
{% if kept_days %}
    and day not in ({{ kept_days | map("literal") | join(", ") }})
{% endif %}
{% endmacro %}

{% macro with_ids(events, last) %}
-- One row for each event of a delivery that counts.
select * from {{ events | identifier }} where id is not null and day <= date '{{ last }}'
{% endmacro %}

{% macro matches(own, others) %}
-- One row: the subscribers of a log, and how many of them are in other tables.
with ids as (
    {% for table in own %}
    {{ "union all" if not loop.first }}
    select id from {{ table | identifier }}
    {% endfor %}
)

select
    count(*) as ids,
    count(*) filter (where id in (
        {% for table in others %}
        {{ "union all" if not loop.first }}
        select id from {{ table | identifier }}
        {% endfor %}
    )) as matched,
    min(id) as example
from ids
{% endmacro %}

{% macro active_snapshot(table, select) %}
-- One row stored for each subscriber who was active.
create or replace table {{ table | identifier }} as
select distinct id, null::tinyint as label from ({{ select }})
{% endmacro %}
