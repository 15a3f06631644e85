{# Adding a batch of events to its log. warehouse/events.sql describes an event's columns. #}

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

{% macro daily_counts(events, sources, is_stored) %}
-- One row for each day of a batch, with a fingerprint that does not depend on the order of rows.
{# Fingerprints are stored, and DuckDB's `hash` may change with its version. On Spark it is xxHash64, which is fixed. #}
{% set term = event_hash(sources) if is_stored else "hash(%s) >> 24" % (["id"] + sources | sort) | join(", ") %}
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

{% macro count_days(events, sources, days, within) %}
-- One row for each of these days that has events (within the spans, if given), with their fingerprint.
select day, count(*) as events, count(time) as timed, sum(({{ event_hash(sources) }})::bigint)::varchar as fingerprint
from {{ events | identifier }}
where id is not null and {{ is_on(days) }} {{ "and " ~ is_within(within) if within is not none }}
group by day
{% endmacro %}

{% macro create(table, columns) %}
-- A log's table. One row is an event.
create table {{ table | identifier }} (
    id varchar not null,
    day date not null,
    time bigint,
    {% for source, type in columns.items() %}
    {{ source }} {{ "double" if type == "number" else "varchar" }},
    {% endfor %}
)
{% endmacro %}

{% macro add_column(table, source, type) %}
alter table {{ table | identifier }} add column {{ source }} {{ "double" if type == "number" else "varchar" }}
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
