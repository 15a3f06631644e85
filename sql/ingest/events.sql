{# Adding a batch of events to its log. warehouse/events.sql describes an event's columns. #}
{% from "warehouse/events.sql" import union_of %}

{# Whether an event lies in any of the spans of time. #}
{% macro is_within(spans) -%}
({% for span in spans -%}
day + to_microseconds(time) between timestamp '{{ span.first }}' and timestamp '{{ span.last }}' or {% endfor %}false)
{%- endmacro %}

{% macro is_on(days) -%}
{{ "day in ('%s')" % days | join("', '") if days else "false" }}
{%- endmacro %}

{% macro daily_counts(events, sources, is_stored, days=none, within=none) %}
-- One row for each day that has rows, with a fingerprint that does not depend on their order.
-- `days` and the spans `within` limit the rows, if they are given.
{# Fingerprints are stored, and DuckDB's `hash` may change with its version. On Spark it is xxHash64, which is fixed. #}
{# In a stored fingerprint, an empty column counts as an absent one. #}
{% set md5_term %}md5_number(concat(id{% for source in sources | sort %}, '|{{ source }}=' || {{ source }}{% endfor %})) >> 88{% endset %}
{% set term = md5_term if is_stored else "hash(%s) >> 24" % (["id"] + sources | sort) | join(", ") %}
select
    day,
    count(id) as events,
    count(*) - count(id) as without_id,
    count(time) filter (where id is not null) as timed,
    min(time) filter (where id is not null) as first_time,
    max(time) filter (where id is not null) as last_time,
    cast(sum(cast({{ term }} as bigint)) filter (where id is not null) as varchar) as fingerprint
from {{ events | identifier }}
{{ "where " ~ is_on(days) if days }} {{ "and " ~ is_within(within) if within is not none }}
group by day
order by day
{% endmacro %}

{% macro create_or_extend(table, columns) %}
-- Creates a log's table, or adds the columns that it lacks. One row is an event.
create table if not exists {{ table | identifier }} (id varchar not null, day date not null, time bigint);
{% for source, type in columns.items() %}
alter table {{ table | identifier }} add column if not exists {{ source }} {{ "double" if type == "number" else "varchar" }};
{% endfor %}
{% endmacro %}

{% macro delete_replaced(table, overlap) %}
-- Removes the events that a batch replaces.
delete from {{ table | identifier }}
where {{ is_on(overlap.differing) }}
{% if overlap.kept %}
    and (not {{ is_on(overlap.kept) }} or {{ is_within([overlap.scope]) }})
{% endif %}
{% endmacro %}

{% macro insert_new(table, events, first, last, overlap, spans) %}
-- One row stored for each event of a batch that is not stored already.
insert into {{ table | identifier }} by name
select * from {{ events | identifier }}
where id is not null and day between date '{{ first }}' and date '{{ last }}'
    and not {{ is_on(overlap.same) }}
{% if overlap.extended %}
    and not ({{ is_on(overlap.extended) }} and {{ is_within(spans) }})
{% endif %}
{% endmacro %}

{% macro union(selects) %}
-- One row for each event of several parts, some of which may lack a column.
-- The time of day becomes a number, which every engine can hold.
select * replace (epoch_us(time) as time)
from (
{% for select in selects %}
    {{ "union all by name" if not loop.first }}
    ({{ select }})
{% endfor %}
)
{% endmacro %}

{% macro all_columns(select, absent) %}
-- One row for each event of a batch, with the columns of its log that it lacks.
select *{% for source in absent %}, null as {{ source }}{% endfor %} from ({{ select }})
{% endmacro %}

{% macro first_rows(select, sources, rows) %}
-- One row for each of a batch's first events.
select {{ sources | join(", ") }} from ({{ select }}) limit {{ rows }}
{% endmacro %}

{% macro with_ids(events, last) %}
-- One row for each event of a batch that has an id and is not after the last day.
select * from {{ events | identifier }} where id is not null and day <= date '{{ last }}'
{% endmacro %}

{% macro id_matches(own, others) %}
-- One row: the subscribers of a log, and how many of them are in other tables.
select
    count(*) as ids,
    count(*) filter (where id in ({{ union_of(others, "id") }})) as matched,
    min(id) as example
from ({{ union_of(own, "id") }})
{% endmacro %}

{% macro id_like_columns(table, sources) %}
-- One row: for each numeric column, whether its values look like phone numbers or serial numbers.
select
{% for source in sources %}
    bool_and({{ source }} = floor({{ source }})) and avg(({{ source }} % 10 = 0)::integer) < 0.5
    and (
        quantile_disc({{ source }}, 0.05) >= greatest(1e5, least(1e9, 10 ** floor(log10(greatest(max({{ source }}), 1)))))
        or (count(distinct {{ source }}) = count(*) and count(*) >= 100 and max({{ source }}) - min({{ source }}) < 2 * count(*))
    ) as {{ source }},
{% endfor %}
from {{ table | identifier }}
{% endmacro %}

{% macro count_before(events, month) %}
-- One row: a batch's events, and how many of them are before a month.
select count(*) as events, count(*) filter (where day < date '{{ month }}-01') as earlier from {{ events | identifier }}
{% endmacro %}

{% macro since(events, month) %}
-- One row for each event of a batch that is not before a month.
select * from {{ events | identifier }} where day is null or day >= date '{{ month }}-01'
{% endmacro %}
