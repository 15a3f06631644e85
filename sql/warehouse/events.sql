{# An event has its `id`, its `day`, and as `time` the microseconds since midnight, if they are known. #}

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
from ({{ of_month(events, columns | selectattr("source", "eq", source), month, end) }}) as events
where {{ source }} is not null
{% endfor %}
{% endmacro %}

{% macro summary(fields, numbers, events, columns, month, end) %}
-- One row for each subscriber with an event in the month. Sums are rounded, so that row order cannot show.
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

{% macro subscribers(table, fields) %}
-- One row: how many subscribers have each kind of event.
select
    {% for field in fields %}
    count(*) filter (where {{ field }} > 0) as {{ field }},
    {% endfor %}
    count(*) as subscribers
from {{ table | identifier }}
{% endmacro %}

{# Whether an event lies in any of the spans of time. #}
{% macro is_within(spans) -%}
({% for span in spans -%}
day + to_microseconds(time) between timestamp '{{ span.first }}' and timestamp '{{ span.last }}' or {% endfor %}false)
{%- endmacro %}

{% macro is_on(days) -%}
{{ "day in ('%s')" % days | join("', '") if days else "false" }}
{%- endmacro %}

{# An event's term in its day's fingerprint. An empty column counts as an absent one. #}
{% macro event_hash(sources) -%}
md5_number(concat(id{% for source in sources | sort %}, '|{{ source }}=' || {{ source }}{% endfor %})) >> 88
{%- endmacro %}

{% macro days(events, sources, is_local) %}
-- One row for each day of a delivery, with a fingerprint that does not depend on the order of rows.
{# Fingerprints are stored, and DuckDB's `hash` may change with its version. On Spark it is xxHash64, which is fixed. #}
{% set term = event_hash(sources) if is_local else "hash(%s) >> 24" % (["id"] + sources | sort) | join(", ") %}
select
    day,
    count(id) as events,
    count(*) - count(id) as without_id,
    count(time) filter (where id is not null) as timed,
    min(time) filter (where id is not null) as first_time,
    max(time) filter (where id is not null) as last_time,
    cast(sum(cast({{ term }} as bigint)) filter (where id is not null) as varchar) as fingerprint
from {{ events | identifier }}
group by day
order by day
{% endmacro %}

{% macro some_days(events, sources, days, within) %}
-- One row for each of these days that has events, or has some within the spans, with their fingerprint.
select day, count(*) as events, count(time) as timed, sum(({{ event_hash(sources) }})::bigint)::varchar as fingerprint
from {{ events | identifier }}
where id is not null and {{ is_on(days) }} {{ "and " ~ is_within(within) if within is not none }}
group by day
{% endmacro %}

{% macro create(table, columns, known) %}
-- Makes a log's table, or gives it the columns that are not `known` to be there.
{% if known is none %}
create table {{ table | identifier }} (
    id varchar not null,
    day date not null,
    time bigint,
    {% for source, type in columns.items() %}
    {{ source }} {{ "double" if type == "number" else "varchar" }},
    {% endfor %}
)
{% else %}
{{ add_time(table) }};
{% for source, type in columns.items() if source not in known %}
alter table {{ table | identifier }} add column {{ source }} {{ "double" if type == "number" else "varchar" }};
{% endfor %}
{% endif %}
{% endmacro %}

{% macro add_time(table) %}
-- Gives the table of an older release the column of times.
alter table {{ table | identifier }} add column if not exists time bigint
{% endmacro %}

{% macro clear(table, overlap) %}
-- Removes the events that a delivery replaces.
delete from {{ table | identifier }}
where {{ is_on(overlap.differing) }}
{% if overlap.kept %}
    and (not {{ is_on(overlap.kept) }} or {{ is_within([overlap.scope]) }})
{% endif %}
{% endmacro %}

{% macro add(table, events, first, last, overlap, spans) %}
-- One row stored for each event of a delivery that is not stored already.
insert into {{ table | identifier }} by name
select * from {{ events | identifier }}
where id is not null and day between date '{{ first }}' and date '{{ last }}'
    and not {{ is_on(overlap.same) }}
{% if overlap.extended %}
    and not ({{ is_on(overlap.extended) }} and {{ is_within(spans) }})
{% endif %}
{% endmacro %}

{% macro all_columns(select, absent) %}
-- One row for each event of a delivery, with the columns of its log that it lacks.
select *{% for source in absent %}, null as {{ source }}{% endfor %} from ({{ select }})
{% endmacro %}

{% macro with_times(select) %}
-- One row for each event that was read, with its time of day as a number, which every engine can hold.
select * replace (epoch_us(time) as time) from ({{ select }})
{% endmacro %}

{% macro first_rows(select, sources, rows) %}
-- One row for each of a delivery's first events.
select {{ sources | join(", ") }} from ({{ select }}) limit {{ rows }}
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

{% macro seen_once(tables) %}
-- One row: how many subscribers of these summaries had events on one day only.
select count(*) filter (where days = 1) as subscribers
from (
    select id, sum(active_days) as days
    from (
    {% for table in tables %}
        {{ "union all" if not loop.first }}
        select id, active_days from {{ table | identifier }}
    {% endfor %}
    )
    group by id
)
{% endmacro %}

{% macro active_snapshot(table, select) %}
-- One row stored for each subscriber who was active.
create or replace table {{ table | identifier }} as
select distinct id, null::tinyint as label from ({{ select }})
{% endmacro %}
